#include "cti/p2p/group.h"

#include <stdio.h>
#include <stdlib.h>

/* Where the context is, or belongs, in the endpoint's table. */
static size_t position_of(const cti_endpoint *endpoint, uint32_t context)
{
    size_t low = 0;
    for (size_t high = endpoint->groups.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (endpoint->groups.items[middle]->context < context)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static CTI_Group insert(cti_endpoint *endpoint, size_t position, uint32_t context)
{
    CTI_Group group = calloc(1, sizeof *group);
    if (!group || CTI_ARRAY_PUSH(&endpoint->groups, group) != CTI_SUCCESS) {
        free(group);
        cti_endpoint_fail(endpoint, CTI_OUT_OF_MEMORY());
        return NULL;
    }
    CTI_Group *groups = endpoint->groups.items;
    for (size_t i = endpoint->groups.count - 1; i > position; i--) groups[i] = groups[i - 1];
    groups[position] = group;
    group->endpoint = endpoint;
    group->context = context;
    group->failed_rank = CTI_NO_RANK;
    return group;
}

CTI_Group cti_group_find(cti_endpoint *endpoint, uint32_t context)
{
    const size_t position = position_of(endpoint, context);
    if (position < endpoint->groups.count && endpoint->groups.items[position]->context == context)
        return endpoint->recent_group = endpoint->groups.items[position];
    return context < endpoint->next_context ? NULL : insert(endpoint, position, context);
}

static void free_queues(cti_queues *queues)
{
    cti_list_free(&queues->unexpected.entries);
    cti_queue_drop_index(&queues->unexpected);
    cti_queue_drop_index(&queues->posted);
}

void cti_group_destroy(CTI_Group group)
{
    cti_endpoint *endpoint = group->endpoint;
    endpoint->recent_group = NULL;
    endpoint->groups.count--;
    for (size_t i = position_of(endpoint, group->context); i < endpoint->groups.count; i++)
        endpoint->groups.items[i] = endpoint->groups.items[i + 1];

    for (size_t rank = 0; rank < group->sources.capacity; rank++) {
        cti_source *source = group->sources.items[rank];
        if (!source) continue;
        endpoint->queued_bytes -= source->queued_bytes;
        free_queues(&source->user);
        free_queues(&source->collective);
        for (int channel = 0; channel < CTI_CHANNEL_COUNT; channel++)
            free(source->channels[channel].arrived.bytes.items);
        free(source);
    }
    cti_queue_drop_index(&group->any_source_receives);
    cti_queue_drop_index(&group->arrivals);
    free(group->sources.items);
    free(group->members);
    free(group->topology);
    free(group->failure_text);
    free(group);
}

cti_source *cti_group_add_source(CTI_Group group, int rank)
{
    cti_source *source = NULL;
    if (CTI_ARRAY_RESERVE(&group->sources, (size_t)rank + 1) == CTI_SUCCESS)
        source = group->sources.items[rank] = calloc(1, sizeof *source);
    if (!source) cti_group_fail(group, CTI_OUT_OF_MEMORY(), CTI_TELL_MEMBERS);
    return source;
}

void cti_group_fail(CTI_Group group, int code, cti_telling telling)
{
    if (group->failure) return;
    group->failure = code;
    group->failure_text = strdup(CTI_Error_message());
    group->must_tell = telling == CTI_TELL_MEMBERS;
    group->endpoint->has_new_failure = true;
    group->endpoint->has_deferred_work = true;
}

cti_rank_name cti_group_name_rank(CTI_Group group, int rank)
{
    cti_rank_name name;
    const int member = cti_group_member(group, rank);
    if (member == rank)
        (void)snprintf(name.text, sizeof name.text, "rank %d", rank);
    else
        (void)snprintf(name.text, sizeof name.text, "rank %d (world rank %d)", rank, member);
    return name;
}

void cti_group_lose_rank(CTI_Group group, int rank)
{
    cti_mark_failed(group, rank);
    if (group->failure) return;
    group->failed_rank = rank;
    const bool has_finalised = rank == group->rank || cti_member_state(group, rank) == CTI_PEER_CLOSED;
    (void)CTI_Error_set(0, "%s %s", cti_group_name_rank(group, rank).text,
                        has_finalised ? "finalised while it was awaited" : "has died");
    cti_group_fail(group, CTI_ERR_PEER, CTI_TELL_MEMBERS);
}

void cti_endpoint_overflow(cti_endpoint *endpoint)
{
    CTI_Group group = NULL;
    int sender = 0;
    size_t most = 0;
    for (size_t i = 0; i < endpoint->groups.count; i++) {
        CTI_Group each = endpoint->groups.items[i];
        for (size_t rank = 0; rank < each->sources.capacity; rank++) {
            const cti_source *source = each->sources.items[rank];
            if (!source || source->queued_bytes <= most) continue;
            group = each;
            sender = (int)rank;
            most = source->queued_bytes;
        }
    }
    if (!group || group->failure) return; /* settling that failure will free the memory */
    (void)CTI_Error_set(0,
                        "%s sends faster than %s receives: its unreceived messages take %zu bytes there, and those of "
                        "all senders may take %zu (CTI_QUEUE_LIMIT)",
                        cti_group_name_rank(group, sender).text, cti_group_name_rank(group, group->rank).text, most,
                        endpoint->queue_limit);
    cti_group_fail(group, CTI_ERR_LIMIT, CTI_TELL_MEMBERS);
}

void cti_member_fail(cti_endpoint *endpoint, int member, int code)
{
    for (size_t i = 0; i < endpoint->groups.count; i++) {
        CTI_Group group = endpoint->groups.items[i];
        for (int rank = 0; rank < group->size; rank++)
            if (cti_group_member(group, rank) == member) cti_group_fail(group, code, CTI_TELL_MEMBERS);
    }
}

void cti_endpoint_fail(cti_endpoint *endpoint, int code)
{
    endpoint->failure = code;
    for (size_t i = 0; i < endpoint->groups.count; i++)
        cti_group_fail(endpoint->groups.items[i], code, CTI_TELL_NOBODY);
}
