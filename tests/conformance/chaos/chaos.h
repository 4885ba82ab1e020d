/* The chaos backend, for tests. It does all that a backend may to trip the core: it refuses and delays frames,
 * interleaves peers, reorders fragments, makes up nodes and lets ranks die. Each thread opens one endpoint with
 * CTI_Group_open. */
#ifndef CTI_CONFORMANCE_CHAOS_H
#define CTI_CONFORMANCE_CHAOS_H

#include <cti/backend.h>

#include <pthread.h>

enum { CHAOS_MAX_RANKS = 16, CHAOS_QUEUE_DEPTH = 8 };

typedef struct chaos_frame chaos_frame;
typedef struct chaos_transfer chaos_transfer;

typedef struct {
    chaos_frame *frames[CHAOS_QUEUE_DEPTH];
    size_t count;
} chaos_queue;

/* What peers reach of one endpoint. */
typedef struct {
    chaos_queue from[CHAOS_MAX_RANKS];
    chaos_transfer *transfers;
    bool sealed, closed, dead;
    uint64_t dies_at_send; /* the rank may set this, to die at that send from now. All its later calls fail */
} chaos_inbox;

/* The test sets the first part, and zeroes the rest. */
typedef struct {
    int size;
    uint64_t seed;
    size_t frame_limit;
    const int *nodes;
    int cores; /* that each node claims: with fewer than its ranks, the core prefers flat algorithms to trees */
    bool copies, transfers; /* whether the optional ways to move large data sometimes work */
    bool corrupts;          /* fragments to the last rank, against the rules, to show that the suite notices */
    bool naps;              /* a long wait sleeps, and does not just yield */
    bool slow_verdicts;     /* a rank may have to ask several times to learn of a death */
    pthread_mutex_t lock;

    chaos_inbox inboxes[CHAOS_MAX_RANKS];
    size_t refused, delayed, reordered, copied, transferred;
} chaos_network;

typedef struct {
    chaos_network *network;
    int rank;
} chaos_origin;

#endif
