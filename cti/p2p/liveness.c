#include "cti/p2p/liveness.h"

#include "cti/base/clock.h"
#include "cti/p2p/mismatch.h"
#include "cti/p2p/outbox.h"
#include "cti/p2p/progress.h"

#include <stdio.h>

enum {
    OTHERS_PER_CHECK = 16, /* members that are not awaited are asked about in turns */
    DRAIN_LIMIT = 4096,    /* polls: a bound is needed, since others may never stop sending */
    RANKS_NAMED = 16,

    /* One is not enough: a peer may have left because of a failure, and news of that cause may still be on its way. */
    CHECKS_BEFORE_GIVING_UP = 2,
};

/* Steps through the unfinished messages that a request waits for, from *position = 0 until NULL. For a message's
 * request that is the request itself. A collective that is held back waits for the messages of the checkpoint. */
static CTI_Request next_awaited(CTI_Request request, int *position)
{
    if (request->state == CTI_REQUEST_COMPLETE) return NULL;
    if (!cti_request_is_operation(request)) return (*position)++ == 0 ? request : NULL;
    const cti_operation *operation = request->operation;
    if (!operation->is_waiting && request->group->checkpoint) operation = request->group->checkpoint;
    while (*position < operation->count) {
        CTI_Request message = &operation->messages[(*position)++];
        if (message->state != CTI_REQUEST_COMPLETE) return message;
    }
    return NULL;
}

void cti_receive_leftovers(cti_endpoint *endpoint)
{
    uint64_t moves = 0;
    int polls = 0;
    do {
        moves = endpoint->moves;
        cti_progress(endpoint);
    } while (endpoint->moves != moves && ++polls < DRAIN_LIMIT);
}

/* First receives what a departed peer had sent, which may be the awaited message or news of an earlier failure. */
static bool is_still_awaited(CTI_Request request)
{
    cti_endpoint *endpoint = request->group->endpoint;
    const uint64_t arrivals = endpoint->last_id;
    const uint64_t id = request->id;
    cti_receive_leftovers(endpoint);
    if (request->role == CTI_SUBJECT_PROBE && endpoint->last_id != arrivals) return false; /* it must look again */
    if (request->id != id) return false; /* its collective has gone on, and has reused it for a later message */
    return request->state != CTI_REQUEST_COMPLETE && !request->group->failure;
}

/* Asking the backend may take a system call, and thousands of requests may have the same peer. */
static CTI_Peer_state recent_state(CTI_Group group, int rank)
{
    uint64_t *seen_alive = &group->endpoint->seen_alive[cti_group_member(group, rank)];
    const uint64_t now = cti_clock_now();
    if (now - *seen_alive < 10 * CTI_MILLISECOND) return CTI_PEER_ALIVE;
    const CTI_Peer_state state = cti_member_state(group, rank);
    if (state == CTI_PEER_ALIVE) *seen_alive = now;
    return state;
}

static CTI_Peer_state check_member(CTI_Request request, int rank)
{
    const CTI_Peer_state state = recent_state(request->group, rank);
    if (state == CTI_PEER_DEAD && is_still_awaited(request)) cti_group_lose_rank(request->group, rank);
    return state;
}

/* True if nobody who could end the wait is left. */
static bool have_peers_finalised(CTI_Request request)
{
    if (request->peer != CTI_ANY_SOURCE) return check_member(request, request->peer) == CTI_PEER_CLOSED;
    CTI_Group group = request->group;
    for (int rank = 0; rank < group->size; rank++)
        if (rank != group->rank && check_member(request, rank) != CTI_PEER_CLOSED) return false;
    return group->size > 1;
}

/* Tells the peer which collective this rank waits in, so that a mismatch is found even if both sides only receive. */
static void announce(CTI_Request message)
{
    const cti_header header = cti_message_header(message->group, CTI_FRAME_WAITING, message->tag, message->operation);
    cti_outbox_add_control(message->group, message->peer, &header, NULL, 0, NULL, NULL);
    message->announced = true;
}

void cti_liveness_check_peers(CTI_Request request)
{
    CTI_Request message = NULL;
    for (int position = 0; !request->group->failure && (message = next_awaited(request, &position));) {
        if (message->operation && !message->announced && recent_state(message->group, message->peer) == CTI_PEER_ALIVE)
            announce(message);
        if (have_peers_finalised(message) && message->checks_without_peer < CHECKS_BEFORE_GIVING_UP)
            message->checks_without_peer++;
    }
}

static CTI_Request message_without_peer(CTI_Request request)
{
    CTI_Request message = NULL;
    for (int position = 0; (message = next_awaited(request, &position));)
        if (message->checks_without_peer == CHECKS_BEFORE_GIVING_UP) break;
    return message;
}

bool cti_request_has_no_peer(CTI_Request request)
{
    return message_without_peer(request);
}

void cti_liveness_check(CTI_Request request)
{
    CTI_Group group = request->group;
    cti_mismatch_search(group);
    cti_liveness_check_peers(request);
    for (int i = 0; i < OTHERS_PER_CHECK && i < group->size && !group->failure; i++) {
        group->next_to_check = (group->next_to_check + 1) % group->size;
        check_member(request, (group->rank + group->next_to_check) % group->size);
    }
}

void cti_liveness_give_up(CTI_Request request)
{
    CTI_Group group = request->group;
    CTI_Request message = message_without_peer(request);
    if (!message || !is_still_awaited(message)) return;
    if (message->peer != CTI_ANY_SOURCE) {
        cti_group_lose_rank(group, message->peer);
        return;
    }
    (void)CTI_Error_set(0, "%s and every other rank finalised while a message was awaited",
                        cti_group_name_rank(group, (group->rank + 1) % group->size).text);
    cti_group_fail(group, CTI_ERR_PEER, CTI_TELL_NOBODY);
    for (int rank = 0; rank < group->size; rank++)
        if (rank != group->rank) cti_mark_failed(group, rank);
}

static bool has_posted_receive(CTI_Group group, int rank)
{
    const cti_source *source = (size_t)rank < group->sources.capacity ? group->sources.items[rank] : NULL;
    return source && (cti_queue_first(&source->user.posted) || cti_queue_first(&source->collective.posted));
}

static bool awaits(CTI_Request request, int rank)
{
    CTI_Request message = NULL;
    for (int position = 0; (message = next_awaited(request, &position));)
        if (message->peer == CTI_ANY_SOURCE ? rank != request->group->rank : rank == message->peer) return true;
    return false;
}

void cti_liveness_time_out(CTI_Request request)
{
    CTI_Group group = request->group;
    char ranks[RANKS_NAMED * sizeof ", rank 2147483647" + sizeof " and more"] = "";
    int length = 0;
    for (int rank = 0, named = 0; rank < group->size && named <= RANKS_NAMED; rank++) {
        if (!awaits(request, rank) && !has_posted_receive(group, rank)) continue;
        char *end = ranks + length;
        const size_t room = sizeof ranks - (size_t)length;
        length += named < RANKS_NAMED ? snprintf(end, room, "%srank %d", named ? ", " : "", rank)
                                      : snprintf(end, room, " and more");
        named++;
    }
    cti_group_fail(group,
                   CTI_FAIL(CTI_ERR_TIMEOUT, "rank %d gave up after CTI_TIMEOUT, %g s, waiting for %s", group->rank,
                            (double)group->endpoint->host.timeout / 1e9, ranks),
                   CTI_TELL_MEMBERS);
}
