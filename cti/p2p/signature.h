/* Which collective a message belongs to. Every such message carries its signature, so that ranks that disagree get
 * an error and never each other's data. */
#ifndef CTI_P2P_SIGNATURE_H
#define CTI_P2P_SIGNATURE_H

#include "cti/group.h"

#include <string.h>

/* A collective's non-blocking form, and its typed form unless listed, go by the same name. */
#define CTI_CALL_LIST(X)   \
    X(Agree)               \
    X(Allgather)           \
    X(Allgatherv)          \
    X(Allgatherv_typed)    \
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
    X(Gatherv_typed)       \
    X(Group_dup)           \
    X(Group_include)       \
    X(Group_shrink)        \
    X(Group_split)         \
    X(Group_split_by_node) \
    X(Reduce)              \
    X(Reduce_blobs)        \
    X(Reduce_scatter)      \
    X(Reduce_scatterv)     \
    X(Scan)                \
    X(Scatter)             \
    X(Scatterv)            \
    X(Scatterv_alloc)      \
    X(Scatterv_typed)

#define CTI_CALL_ENUMERATOR(name) CTI_CALL_##name,
typedef enum { CTI_CALL_NONE, CTI_CALL_LIST(CTI_CALL_ENUMERATOR) CTI_CALL_COUNT } cti_call;
#undef CTI_CALL_ENUMERATOR

static inline bool cti_call_combines(cti_call call)
{
    return call == CTI_CALL_Allreduce || call == CTI_CALL_Reduce || call == CTI_CALL_Scan || call == CTI_CALL_Exscan ||
           call == CTI_CALL_Reduce_scatter || call == CTI_CALL_Reduce_scatterv;
}

/* Whether every rank gives all ranks' sizes, so that the signature has their checksum in place of a root. */
static inline bool cti_call_has_checksum(cti_call call)
{
    return call == CTI_CALL_Allgatherv_typed || call == CTI_CALL_Reduce_scatterv;
}

static inline uint32_t cti_checksum_add(uint32_t checksum, uint64_t value)
{
    return (uint32_t)((checksum + value + 1) * 0x9E3779B97F4A7C15U >> 32);
}

enum { CTI_NO_ROOT = -1 };
#define CTI_SIZE_VARIES UINT64_MAX

/* All zeros for a user's message. It has no padding. */
typedef struct {
    uint64_t size;
    union {
        int32_t root;
        uint32_t checksum;
    };
    uint16_t call;
    uint8_t op;      /* of a reduction */
    uint8_t element; /* its basic type */
} cti_signature;

/* One call of a collective, as one rank made it. */
typedef struct {
    cti_signature signature;
    uint32_t number; /* collectives are counted from 1 in each group */
} cti_entry;

/* Field by field. A copy of an entry that has just been written uses wide loads, which must wait until the narrow
 * stores before them reach the cache: a tenth of a small collective's time. */
static inline void cti_entry_set(cti_entry *entry, cti_signature signature, uint32_t number)
{
    entry->signature.size = signature.size;
    entry->signature.root = signature.root;
    entry->signature.call = signature.call;
    entry->signature.op = signature.op;
    entry->signature.element = signature.element;
    entry->number = number;
}

static inline bool cti_signature_equal(const cti_signature *a, const cti_signature *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

#endif
