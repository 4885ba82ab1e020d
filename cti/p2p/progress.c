#include "cti/p2p/progress.h"

#include "cti/p2p/match.h"
#include "cti/p2p/outbox.h"
#include "cti/p2p/rendezvous.h"

static void tell_members(CTI_Group group)
{
    cti_header header = cti_header_make(group, CTI_FRAME_FAILED, group->failure);
    header.failed_rank = group->failed_rank;
    const char *text = group->failure_text ? group->failure_text : "out of memory";
    for (int rank = 0; rank < group->size; rank++) {
        if (rank != group->rank && cti_member_state(group, rank) == CTI_PEER_ALIVE)
            cti_outbox_add_control(group, rank, &header, text, strlen(text), NULL, NULL);
    }
    cti_outbox_drain(group->endpoint); /* this may be the rank's last call for a long time */
}

static void settle(CTI_Group group)
{
    group->failure_settled = true;
    cti_outbox_drop(group->endpoint, group);
    if (group->must_tell) tell_members(group); /* first, since cancelling a transfer may close connections */
    cti_rendezvous_abandon(group);
    cti_match_abandon(group);
}

void cti_failures_settle(cti_endpoint *endpoint)
{
    while (endpoint->has_new_failure) { /* settling polls the backend, so more groups may fail */
        endpoint->has_new_failure = false;
        for (size_t i = 0; i < endpoint->groups.count; i++) {
            CTI_Group group = endpoint->groups.items[i];
            if (group->failure && !group->failure_settled) settle(group);
        }
    }
}

int cti_group_drop_out(CTI_Group group, int code)
{
    cti_group_fail(group, code, CTI_TELL_MEMBERS);
    cti_failures_settle(group->endpoint);
    return cti_group_failure(group);
}

static void serve_ready_requests(cti_endpoint *endpoint)
{
    if (endpoint->in_callback) return; /* this is a send inside one of them, and the outer loop will go on */
    for (cti_link *link = NULL; (link = cti_list_pop(&endpoint->ready_requests));) {
        CTI_Request request = CTI_OWNER(link, struct CTI_Request_s, entry.link);
        request->on_ready(request);
        endpoint->moves++;
    }
}

void cti_do_deferred_work(cti_endpoint *endpoint)
{
    do {
        if (endpoint->has_new_failure) cti_failures_settle(endpoint);
        if (endpoint->due_rendezvous.first || endpoint->transfers.first) cti_rendezvous_progress(endpoint);
        if (endpoint->busy_backlogs.first) cti_outbox_flush(endpoint);
        serve_ready_requests(endpoint);
    } while (endpoint->has_new_failure);
    endpoint->has_deferred_work = endpoint->busy_backlogs.first || endpoint->due_rendezvous.first ||
                                  endpoint->transfers.first || endpoint->ready_requests.first;
}
