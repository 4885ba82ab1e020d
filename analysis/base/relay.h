/* Carries what the ranks produce to rank 0, in rank order and in bounded memory.
 * A rank works ahead until its buffer is full, and then waits for its turn. */
#ifndef ANALYSIS_BASE_RELAY_H
#define ANALYSIS_BASE_RELAY_H

#include "cti/base/bytes.h"
#include "cti/group.h"

/* Set the first five fields, and zero the rest. */
typedef struct {
    CTI_Group group;
    int rank, ranks;
    int (*consume)(cti_cursor piece, void *arg); /* runs on rank 0 */
    void *arg;
    cti_writer held; /* write here */
    bool ended;
} Relay;

/* Marks a point where a piece may end, and passes the piece on if it is time. */
int relay_offer(Relay *relay);

/* Every rank calls this once, with its result so far, and gets its own result. Frees the relay. */
int relay_finish(Relay *relay, int result);

#endif
