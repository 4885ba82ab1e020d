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

    /* Under CTI_READ_REQUESTS. Each has its request in its details. */
    CTI_RECORD_SEND_COMPLETE,  /* of a non-blocking send */
    CTI_RECORD_RECEIVE_POSTED, /* the start of a non-blocking receive */
    CTI_RECORD_CANCELLED,      /* a request ends without its message */

    CTI_RECORD_COLLECTIVE_BEGIN, /* under CTI_READ_COLLECTIVE_BEGINS, for blocking ones only */

    /* Under CTI_READ_THREADS. */
    CTI_RECORD_FORK,       /* on the thread that starts a team */
    CTI_RECORD_JOIN,       /* on the same thread, after the team's end */
    CTI_RECORD_TEAM_BEGIN, /* on each thread of a team, which is the communicator in the details */
    CTI_RECORD_TEAM_END,

    /* Under CTI_READ_ONE_SIDED, with message.bytes and message.peer. An atomic operation is a put, a get or both. */
    CTI_RECORD_PUT, /* the data goes to the peer */
    CTI_RECORD_GET, /* the data comes from the peer */

    CTI_RECORD_COPY, /* under CTI_READ_COPIES, with message.bytes. Its operation is a CTI_Copy_direction */

    CTI_RECORD_REMOTE_SEND, /* under CTI_READ_REMOTE_SENDS: another rank's send, which this location recorded for it */

    CTI_RECORD_COUNTER, /* under CTI_READ_COUNTERS: one value of a sampled counter */
} CTI_Record_kind;

typedef enum {
    CTI_COPY_TO_DEVICE,
    CTI_COPY_TO_HOST,
    CTI_COPY_BETWEEN_DEVICES,
    CTI_COPY_WITHIN_HOST
} CTI_Copy_direction;

/* Only the fields that belong to a record's kind are set. */
typedef struct {
    uint64_t time;
    uint8_t kind;       /* a CTI_Record_kind */
    bool clipped;       /* enter, leave: made at a window's edge or a task switch. Such an enter is no new call */
    uint16_t operation; /* collective: see CTI_Collective_name */
    union {
        uint32_t region;  /* enter, leave */
        uint32_t sender;  /* remote send: a world rank */
        uint32_t counter; /* counter: an index for CTI_Reader_counter */
    };
    union {
        uint64_t inclusive; /* leave: the cost since its enter record, in the selected metric */
        double value;       /* counter: in its unit, and finite */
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

#define CTI_NO_COMMUNICATOR UINT32_MAX
#define CTI_NO_ROOT UINT32_MAX

/* What does not fit in a CTI_Record. Enters and leaves have none. See CTI_Location_reader_next. */
typedef struct {
    uint64_t request; /* unique in its process until it completes */

    /* Of a message, a collective or a team: an index for CTI_Reader_communicator, alike on every rank. A value past
     * the last index stands for one that the input does not define. */
    uint32_t communicator;
    uint32_t root;    /* of a collective: a world rank, or CTI_NO_ROOT */
    bool nonblocking; /* a send, receive or collective has a request */
    uint8_t reserved[7];
} CTI_Record_details;

/* Operations are below this, and alike on every rank. */
enum { CTI_COLLECTIVE_LIMIT = 256 };

/* "barrier", "bcast", "allreduce" and so on, or "unknown". Never NULL. */
CTI_API const char *CTI_Collective_name(unsigned operation);

CTI_END_DECLS
#endif
