/* The events of a trace, as cti/reader.h delivers them from any format.
 *
 * On one location, calls are balanced and properly nested, and their times never go backwards. */
#ifndef CTI_RECORD_H
#define CTI_RECORD_H

#include "api.h"

CTI_BEGIN_DECLS

typedef enum {
    CTI_RECORD_ENTER,
    CTI_RECORD_LEAVE,
    CTI_RECORD_SEND,       /* blocking or not */
    CTI_RECORD_RECEIVE,    /* when it completes */
    CTI_RECORD_COLLECTIVE, /* when it completes, on each rank that takes part */
} CTI_Record_kind;

/* Only the fields that belong to a record's kind are set. */
typedef struct {
    uint64_t time;
    uint8_t kind;       /* a CTI_Record_kind */
    bool clipped;       /* enter, leave: it stands at the window's edge. A clipped enter is not a new call */
    uint16_t operation; /* collective: see CTI_Collective_name */
    uint32_t region;    /* enter, leave */
    union {
        uint64_t inclusive; /* leave: the call's whole cost, in the selected metric */
        struct {
            uint64_t bytes;
            uint32_t peer; /* a world rank */
            uint32_t tag;
        } message;
        struct {
            uint64_t sent, received; /* bytes */
        } collective;
    };
} CTI_Record;

/* Operations are below this, and alike on every rank. */
enum { CTI_COLLECTIVE_LIMIT = 256 };

/* "barrier", "bcast", "allreduce" and so on, or "unknown". Never NULL. */
CTI_API const char *CTI_Collective_name(unsigned operation);

CTI_END_DECLS
#endif
