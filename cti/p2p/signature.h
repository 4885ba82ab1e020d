/* Which collective a message belongs to. Every such message carries its signature, so that ranks that disagree get
 * an error and never each other's data. */
#ifndef CTI_P2P_SIGNATURE_H
#define CTI_P2P_SIGNATURE_H

#include "cti/group.h"

#include <string.h>

#define CTI_CALL_LIST(X)   \
    X(Agree)               \
    X(Allgather)           \
    X(Allgatherv)          \
    X(Allreduce)           \
    X(Alltoall)            \
    X(Alltoallv)           \
    X(Alltoallv_alloc)     \
    X(Barrier)             \
    X(Bcast)               \
    X(Bcast_alloc)         \
    X(Exscan)              \
    X(Gather)              \
    X(Gatherv)             \
    X(Group_dup)           \
    X(Group_include)       \
    X(Group_split)         \
    X(Group_split_by_node) \
    X(Reduce)              \
    X(Reduce_blobs)        \
    X(Scan)                \
    X(Scatter)             \
    X(Scatterv)            \
    X(Scatterv_alloc)

#define CTI_CALL_ENUMERATOR(name) CTI_CALL_##name,
typedef enum { CTI_CALL_NONE, CTI_CALL_LIST(CTI_CALL_ENUMERATOR) CTI_CALL_COUNT } cti_call;
#undef CTI_CALL_ENUMERATOR

static inline bool cti_call_combines(cti_call call)
{
    return call == CTI_CALL_Allreduce || call == CTI_CALL_Reduce || call == CTI_CALL_Scan || call == CTI_CALL_Exscan;
}

enum { CTI_NO_ROOT = -1 };
#define CTI_SIZE_VARIES UINT64_MAX

/* All zeros for a user's message. It has no padding. */
typedef struct {
    uint64_t size;
    int32_t root;
    uint16_t call;
    uint8_t op;      /* of a reduction */
    uint8_t element; /* its basic type */
} cti_signature;

/* One call of a collective, as one rank made it. */
typedef struct {
    cti_signature signature;
    uint32_t number; /* collectives are counted from 1 in each group */
} cti_entry;

static inline bool cti_signature_equal(const cti_signature *a, const cti_signature *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

#endif
