#include "cti/coll/step.h"

#include "cti/p2p/match.h"
#include "cti/p2p/send.h"
#include "cti/p2p/wait.h"

static inline int in_group(const cti_team *team, int peer)
{
    return team->members ? team->members[peer] : peer;
}

static inline int tag_of(const cti_team *team)
{
    return (int)team->group->entry.number;
}

static inline bool send_at_once(const cti_team *team, int peer, const cti_span *data)
{
    return cti_send_at_once(team->group, data, in_group(team, peer), tag_of(team), true);
}

static void start_send(const cti_team *team, int peer, const cti_span *data, bool attended, CTI_Request send)
{
    cti_request_init(send, team->group, CTI_SUBJECT_SEND, data, in_group(team, peer), tag_of(team), true);
    cti_send_start(send, attended);
}

static inline void start_receive(const cti_team *team, int peer, const cti_span *room, CTI_Request receive)
{
    cti_request_init(receive, team->group, CTI_SUBJECT_RECV, room, in_group(team, peer), tag_of(team), true);
    cti_receive_start(receive);
}

/* A collective's request fails only with its group. */
static inline int finish(CTI_Request request)
{
    cti_request_wait(request);
    return request->result;
}

int cti_step_send(const cti_team *team, int peer, cti_span data)
{
    if (send_at_once(team, peer, &data)) return CTI_SUCCESS;
    struct CTI_Request_s send;
    start_send(team, peer, &data, true, &send);
    return finish(&send);
}

int cti_step_receive(const cti_team *team, int peer, cti_span room)
{
    struct CTI_Request_s receive;
    start_receive(team, peer, &room, &receive);
    return finish(&receive);
}

int cti_step_exchange(const cti_team *team, int to, cti_span data, int from, cti_span room)
{
    if (send_at_once(team, to, &data)) return cti_step_receive(team, from, room);
    struct CTI_Request_s send;
    start_send(team, to, &data, false, &send);
    const int received = cti_step_receive(team, from, room);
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
    if (!send_at_once(batch->team, peer, &data))
        start_send(batch->team, peer, &data, batch->team->size == 2, next_request(batch));
}

void cti_batch_receive(cti_batch *batch, int peer, cti_span room)
{
    start_receive(batch->team, peer, &room, next_request(batch));
}

int cti_batch_wait(cti_batch *batch)
{
    for (int i = 0; i < batch->count; i++) cti_request_wait(&batch->requests[i]);
    batch->count = 0;
    return batch->team->group->failure;
}

int cti_step_send_to_all(const cti_team *team, cti_span data)
{
    cti_batch batch;
    cti_batch_begin(&batch, team);
    for (int places = 1; places < team->size; places++) cti_batch_send(&batch, cti_team_ahead(team, places), data);
    return cti_batch_wait(&batch);
}
