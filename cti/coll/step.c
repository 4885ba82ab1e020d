#include "cti/coll/step.h"

#include "cti/p2p/match.h"
#include "cti/p2p/send.h"
#include "cti/p2p/wait.h"

static inline int in_group(const cti_subset *subset, int peer)
{
    CTI_ASSERT(peer >= 0 && peer < subset->size && peer != subset->rank);
    return subset->members ? subset->members[peer] : peer;
}

static inline int tag_of(const cti_subset *subset)
{
    return (int)subset->group->entry.number;
}

static inline bool send_at_once(const cti_subset *subset, int peer, const cti_span *data)
{
    return cti_send_at_once(subset->group, data, in_group(subset, peer), tag_of(subset), true);
}

static void start_send(const cti_subset *subset, int peer, const cti_span *data, bool attended, CTI_Request send)
{
    cti_request_init(send, subset->group, CTI_SUBJECT_SEND, data, in_group(subset, peer), tag_of(subset), true);
    cti_send_start(send, attended);
}

static inline void start_receive(const cti_subset *subset, int peer, const cti_span *room, CTI_Request receive)
{
    cti_request_init(receive, subset->group, CTI_SUBJECT_RECV, room, in_group(subset, peer), tag_of(subset), true);
    cti_receive_start(receive);
}

/* A collective's request fails only with its group. */
static inline int finish(CTI_Request request)
{
    cti_request_wait(request);
    return request->result;
}

int cti_step_send(const cti_subset *subset, int peer, cti_span data)
{
    if (send_at_once(subset, peer, &data)) return CTI_SUCCESS;
    struct CTI_Request_s send;
    start_send(subset, peer, &data, true, &send);
    return finish(&send);
}

int cti_step_receive(const cti_subset *subset, int peer, cti_span room)
{
    struct CTI_Request_s receive;
    start_receive(subset, peer, &room, &receive);
    return finish(&receive);
}

int cti_step_exchange(const cti_subset *subset, int to, cti_span data, int from, cti_span room)
{
    if (send_at_once(subset, to, &data)) return cti_step_receive(subset, from, room);
    struct CTI_Request_s send;
    start_send(subset, to, &data, false, &send);
    const int received = cti_step_receive(subset, from, room);
    const int sent = finish(&send);
    return received != CTI_SUCCESS ? received : sent;
}

static CTI_Request next_request(cti_batch *batch)
{
    if (batch->count == CTI_BATCH_SIZE) (void)cti_batch_wait(batch); /* the group remembers a failure */
    return &batch->requests[batch->count++];
}

void cti_batch_send(cti_batch *batch, int peer, cti_span data)
{
    if (!send_at_once(batch->subset, peer, &data))
        start_send(batch->subset, peer, &data, batch->subset->size == 2, next_request(batch));
}

void cti_batch_receive(cti_batch *batch, int peer, cti_span room)
{
    start_receive(batch->subset, peer, &room, next_request(batch));
}

int cti_batch_wait(cti_batch *batch)
{
    for (int i = 0; i < batch->count; i++) cti_request_wait(&batch->requests[i]);
    batch->count = 0;
    return batch->subset->group->failure;
}

int cti_step_send_to_all(const cti_subset *subset, cti_span data)
{
    cti_batch batch;
    cti_batch_begin(&batch, subset);
    for (int places = 1; places < subset->size; places++)
        cti_batch_send(&batch, cti_subset_ahead(subset, places), data);
    return cti_batch_wait(&batch);
}
