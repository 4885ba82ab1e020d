/* The messages of the collective in progress. Between two ranks they match in the order that they are started, and
 * both sides must give the same size. Peers are ranks in the subset. */
#ifndef CTI_COLL_STEP_H
#define CTI_COLL_STEP_H

#include "cti/coll/subset.h"
#include "cti/p2p/request.h"

int cti_step_send(const cti_subset *subset, int peer, cti_span data);
int cti_step_send_to_all(const cti_subset *subset, cti_span data);
int cti_step_receive(const cti_subset *subset, int peer, cti_span room);
int cti_step_exchange(const cti_subset *subset, int to, cti_span data, int from, cti_span room);

enum { CTI_BATCH_SIZE = 32 };

/* Messages that are under way together. A full batch waits for them before it starts another. */
typedef struct {
    const cti_subset *subset;
    int count;
    struct CTI_Request_s requests[CTI_BATCH_SIZE];
} cti_batch;

static inline void cti_batch_begin(cti_batch *batch, const cti_subset *subset)
{
    batch->subset = subset;
    batch->count = 0;
}

void cti_batch_send(cti_batch *batch, int peer, cti_span data);
void cti_batch_receive(cti_batch *batch, int peer, cti_span room);

/* Must follow, and leaves the batch empty. */
int cti_batch_wait(cti_batch *batch);

#endif
