#include "cti/p2p/failure.h"

#include "cti/p2p/liveness.h"
#include "cti/p2p/match.h"
#include "cti/p2p/rendezvous.h"
#include "cti/p2p/send.h"

void cti_group_fail(CTI_Group group, int code, cti_telling telling)
{
    if (group->failure) return;
    group->failure = code;
    group->failure_text = strdup(CTI_Error_message());
    group->must_tell = telling == CTI_TELL_MEMBERS;
    group->endpoint->has_unsettled_failure = true;
    group->endpoint->has_chores = true;
}

void cti_member_fail(cti_endpoint *endpoint, int member, int code)
{
    for (size_t i = 0; i < endpoint->groups.count; i++) {
        CTI_Group group = endpoint->groups.items[i];
        for (int rank = 0; rank < group->size; rank++)
            if (cti_group_member(group, rank) == member) cti_group_fail(group, code, CTI_TELL_MEMBERS);
    }
}

void cti_failure_hear(CTI_Group group, const cti_header *header, const cti_span *payload)
{
    if (header->kind == CTI_FRAME_FAILED) {
        cti_group_fail(group, CTI_FAIL(header->tag, "%.*s", (int)payload->size, payload->source), CTI_TELL_NOBODY);
        return;
    }
    cti_lane *lane = cti_group_lane(group, header->source);
    if (lane) lane->waiting = (cti_entry){header->signature, (uint32_t)header->tag};
}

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
            cti_outbox_add_note(group, rank, NULL, &header, text, strlen(text));
    }
    cti_outbox_linger(group->endpoint); /* this may be the rank's last call for a long time */
}

static void settle(CTI_Group group)
{
    group->failure_settled = true;
    cti_outbox_abandon(group);
    if (group->must_tell) tell_members(group); /* first, since cancelling a transfer may cost the backend its links */
    cti_rendezvous_abandon(group);
    withdraw_all(group, &group->any_source_receives);
    for (size_t source = 0; source < group->lanes.capacity; source++) {
        const cti_lane *lane = group->lanes.items[source];
        if (!lane) continue;
        withdraw_all(group, &lane->user.posted);
        withdraw_all(group, &lane->collective.posted);
    }
}

void cti_failures_settle(cti_endpoint *endpoint)
{
    while (endpoint->has_unsettled_failure) { /* telling polls the backend, so more may fail */
        endpoint->has_unsettled_failure = false;
        for (size_t i = 0; i < endpoint->groups.count; i++) {
            CTI_Group group = endpoint->groups.items[i];
            if (group->failure && !group->failure_settled) settle(group);
        }
    }
}
