#include "cti/p2p/progress.h"

#include "cti/p2p/match.h"
#include "cti/p2p/outbox.h"
#include "cti/p2p/rendezvous.h"

static void withdraw_all(CTI_Group group, const cti_list *receives)
{
    while (receives->first)
        cti_receive_withdraw(CTI_OWNER(receives->first, struct CTI_Request_s, link), group->failure);
}

static void tell_members(CTI_Group group)
{
    const cti_header header = cti_header_make(group, CTI_FRAME_FAILED, group->failure, false);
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
    withdraw_all(group, &group->any_source_receives);
    for (size_t rank = 0; rank < group->sources.capacity; rank++) {
        const cti_source *source = group->sources.items[rank];
        if (!source) continue;
        withdraw_all(group, &source->user.posted);
        withdraw_all(group, &source->collective.posted);
    }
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

void cti_do_deferred_work(cti_endpoint *endpoint)
{
    if (endpoint->has_new_failure) cti_failures_settle(endpoint);
    cti_rendezvous_progress(endpoint);
    cti_outbox_flush(endpoint);
    endpoint->has_deferred_work = endpoint->has_new_failure || endpoint->busy_backlogs.first ||
                                  endpoint->due_rendezvous.first || endpoint->transfers.first;
}
