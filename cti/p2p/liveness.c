#include "cti/p2p/liveness.h"

#include "cti/p2p/mismatch.h"
#include "cti/p2p/outbox.h"
#include "cti/p2p/progress.h"

#include <stdio.h>

enum {
    OTHERS_PER_CHECK = 16, /* members that are not awaited are asked about in turns */
    DRAIN_LIMIT = 4096,    /* polls: a bound is needed, since others may never stop sending */
    RANKS_NAMED = 16,
};

/* First receives what a departed peer had sent, which may be the awaited message or news of an earlier failure. */
static bool is_still_awaited(CTI_Request request)
{
    cti_endpoint *endpoint = request->group->endpoint;
    const uint64_t arrivals = endpoint->last_id;
    uint64_t moves = 0;
    int polls = 0;
    do {
        moves = endpoint->moves;
        cti_progress(endpoint);
    } while (endpoint->moves != moves && ++polls < DRAIN_LIMIT && request->state != CTI_REQUEST_COMPLETE);
    if (request->role == CTI_SUBJECT_PROBE && endpoint->last_id != arrivals) return false; /* it must look again */
    return request->state != CTI_REQUEST_COMPLETE && !request->group->failure;
}

static void fail_naming(CTI_Group group, int rank, const char *fate)
{
    const int member = cti_group_member(group, rank);
    if (member == rank)
        (void)CTI_Error_set(0, "rank %d %s", rank, fate);
    else
        (void)CTI_Error_set(0, "rank %d (world rank %d) %s", rank, member, fate);
    cti_group_fail(group, CTI_ERR_PEER, CTI_TELL_MEMBERS);
}

static CTI_Peer_state check_member(CTI_Request request, int rank)
{
    const CTI_Peer_state state = cti_member_state(request->group, rank);
    if (state == CTI_PEER_DEAD && is_still_awaited(request)) fail_naming(request->group, rank, "has died");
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

void cti_liveness_check_peers(CTI_Request request)
{
    if (have_peers_finalised(request)) {
        if (!cti_request_has_no_peer(request)) request->checks_without_peer++;
    } else if (request->collective && !request->announced && !request->group->failure) {
        const cti_header header = cti_header_make(request->group, CTI_FRAME_WAITING, request->tag, true);
        cti_outbox_add_control(request->group, request->peer, &header, NULL, 0, NULL, NULL);
        request->announced = true;
    }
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
    if (!is_still_awaited(request)) return;
    if (request->peer == CTI_ANY_SOURCE)
        fail_naming(group, (group->rank + 1) % group->size,
                    "and every other rank finalised while a message was awaited");
    else
        fail_naming(group, request->peer, "finalised while it was awaited");
}

static bool has_posted_receive(CTI_Group group, int rank)
{
    const cti_source *source = (size_t)rank < group->sources.capacity ? group->sources.items[rank] : NULL;
    return source && (source->user.posted.first || source->collective.posted.first);
}

void cti_liveness_time_out(CTI_Request request)
{
    CTI_Group group = request->group;
    char ranks[RANKS_NAMED * sizeof ", rank 2147483647" + sizeof " and more"] = "";
    int length = 0;
    for (int rank = 0, named = 0; rank < group->size && named <= RANKS_NAMED; rank++) {
        const bool awaited = request->peer == CTI_ANY_SOURCE ? rank != group->rank : rank == request->peer;
        if (!awaited && !has_posted_receive(group, rank)) continue;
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
