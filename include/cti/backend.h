/* The table that a backend fills in. A backend delivers bounded frames reliably, in order per peer, and knows nothing
 * of groups, tags, datatypes or collectives.
 *
 * A module is a file cti-NAME.so that defines `const CTI_Backend CTI_Backend_module`. It does not link libcti: all
 * that it needs comes in the host table. One thread at a time calls into one open backend. */
#ifndef CTI_BACKEND_H
#define CTI_BACKEND_H

#include "error.h"

CTI_BEGIN_DECLS

enum {
    CTI_BACKEND_ABI = 1,
    /* The smallest frame limit that a backend may have: CTI_EAGER_LIMIT and a header. */
    CTI_MIN_FRAME_LIMIT = 8192 + 64,
    /* From send: no room now. The core calls progress and tries again. */
    CTI_BACKEND_BUSY = -1,
};

/* What the core does for a backend. It lasts until close returns. */
typedef struct {
    size_t size; /* of this table */
    void *core;

    /* Hands over one frame, aligned to 8 bytes, from inside progress. It never calls back into the backend. */
    void (*deliver)(void *core, int peer, const void *frame, size_t size);

    /* CTI_Error_set. Every failing slot returns through it. */
    int (*fail)(int code, const char *format, ...) CTI_PRINTF(2);

    /* One line on standard error, under CTI_LOG=debug. */
    void (*log)(const char *format, ...) CTI_PRINTF(1);

    /* CTI_Error_message, for passing a failure on to other ranks. */
    const char *(*error_message)(void);

    /* CTI_TIMEOUT in nanoseconds, or 0, for the waits inside open and close. */
    uint64_t timeout;

    /* NULL, or lets the host program's MPI make progress. A wait inside open calls it about every millisecond. */
    void (*poll_host)(void);
} CTI_Backend_host;

/* What open finds out. The core zeroes it first. */
typedef struct {
    int rank;
    int size;
    size_t frame_limit; /* the largest frame, header and payload together */
    const int *nodes;   /* for each rank, the lowest rank on its node; lasts until close. NULL: all share one */
    int cores;          /* that this node's ranks may use between them, the same on each. 0: all that are online */
} CTI_Backend_job;

typedef enum {
    CTI_PEER_ALIVE,  /* or not known to be otherwise */
    CTI_PEER_CLOSED, /* it has finalised, and progress can deliver all that it sent without waiting */
    CTI_PEER_DEAD,
} CTI_Peer_state;

/* One contiguous buffer on its way, outside frames. The core owns it; the backend sets done and result. */
typedef struct {
    int peer;
    uint32_t id; /* the same on both sides, below 2^30, and unique among the receiver's transfers */
    void *buffer;
    size_t size;
    bool done;
    int result;
    void *backend_data;
} CTI_Transfer;

typedef struct {
    size_t size; /* of this table, which grows at its end */
    uint32_t abi;
    const char *name;

    /* Describes what it would run on in one line, or fails with why it cannot run. Joins nothing. */
    int (*probe)(const CTI_Backend_host *host, char *detail, size_t detail_size);

    /* Joins the job. origin is NULL from CTI_Init, and the caller's from CTI_Group_open. */
    int (*open)(const CTI_Backend_host *host, const void *origin, CTI_Backend_job *job, void **state);

    /* Takes header and payload as one frame, or returns CTI_BACKEND_BUSY. Never waits, and keeps neither pointer.
     * A frame that it took arrives even if this rank makes no further call. peer is never this rank.
     * An error fails the groups that hold this peer. */
    int (*send)(void *state, int peer, const void *header, size_t header_size, const void *payload,
                size_t payload_size);

    /* Delivers some of the frames that have arrived, at least one if there are any, and moves transfers on.
     * Never waits. An error fails every group. */
    int (*progress)(void *state);

    /* Ends the whole job. If it returns, or is NULL, the core ends this process. */
    void (*abort)(void *state, int code);

    /* Leaves the job and frees state, also after an error or a peer's death. */
    int (*close)(void *state);

    /* The rest may be NULL. */

    /* Sleeps until progress may have work, or for about this long. Without it the core naps between polls. */
    void (*sleep)(void *state, uint64_t nanoseconds);

    /* Asked about ten times a second during a long wait. Never waits, so a verdict may take several calls. */
    CTI_Peer_state (*peer_state)(void *state, int peer);

    /* Copy straight from and to a peer's memory, or return false so that the data goes another way.
     * After seal returns, no peer's copy touches this rank's memory again. All three or none. */
    bool (*read)(void *state, int peer, uint64_t address, void *buffer, size_t size);
    bool (*write)(void *state, int peer, uint64_t address, const void *buffer, size_t size);
    void (*seal)(void *state);

    /* Zero-copy transfers. The receiver starts first, and may decline by returning false; if it does not, the sender
     * starts. After transfer_cancel returns, the backend touches neither the transfer nor its buffer.
     * All three or none. */
    bool (*transfer_receive)(void *state, CTI_Transfer *transfer);
    void (*transfer_send)(void *state, CTI_Transfer *transfer);
    void (*transfer_cancel)(void *state, CTI_Transfer *transfer);

    /* For a backend that cannot keep send's promise alone: false while a frame that it took still needs progress to
     * leave. A blocking call does not return before it is true. */
    bool (*flushed)(void *state);
} CTI_Backend;

CTI_API extern const CTI_Backend CTI_Backend_module;

CTI_END_DECLS
#endif
