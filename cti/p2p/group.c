#include "cti/p2p/group.h"

#include "cti/p2p/failure.h"
#include "cti/p2p/match.h"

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
        cti_endpoint_break(endpoint, CTI_OUT_OF_MEMORY());
        return NULL;
    }
    CTI_Group *groups = endpoint->groups.items;
    for (size_t i = endpoint->groups.count - 1; i > position; i--) groups[i] = groups[i - 1];
    groups[position] = group;
    group->endpoint = endpoint;
    group->context = context;
    return group;
}

CTI_Group cti_group_find(cti_endpoint *endpoint, uint32_t context)
{
    const size_t position = position_of(endpoint, context);
    if (position < endpoint->groups.count && endpoint->groups.items[position]->context == context)
        return endpoint->recent_group = endpoint->groups.items[position];
    return context < endpoint->next_context ? NULL : insert(endpoint, position, context);
}

int cti_group_establish(cti_endpoint *endpoint, uint32_t context, int rank, int size, int *members, CTI_Group *made)
{
    CTI_Group group = cti_group_find(endpoint, context);
    if (!group) {
        free(members);
        return CTI_OUT_OF_MEMORY();
    }
    group->rank = rank;
    group->size = size;
    group->members = members;
    group->holds = 1;
    cti_match_drop_strangers(group);
    endpoint->held_groups++;
    endpoint->next_context = context + 1;
    *made = group;
    return CTI_SUCCESS;
}

static void free_messages(cti_list *messages)
{
    for (cti_link *link = NULL; (link = cti_list_pop(messages));) free(link); /* a message starts with its link */
}

void cti_group_destroy(CTI_Group group)
{
    cti_endpoint *endpoint = group->endpoint;
    endpoint->recent_group = NULL;
    endpoint->groups.count--;
    for (size_t i = position_of(endpoint, group->context); i < endpoint->groups.count; i++)
        endpoint->groups.items[i] = endpoint->groups.items[i + 1];

    for (size_t source = 0; source < group->lanes.capacity; source++) {
        cti_lane *lane = group->lanes.items[source];
        if (!lane) continue;
        free_messages(&lane->user.unexpected);
        free_messages(&lane->collective.unexpected);
        free(lane);
    }
    free(group->lanes.items);
    free(group->members);
    free(group->topology);
    free(group->failure_text);
    free(group);
}

int cti_group_release(CTI_Group group)
{
    if (--group->holds) return CTI_SUCCESS;
    cti_endpoint *endpoint = group->endpoint;
    if (endpoint->has_unsettled_failure) cti_failures_settle(endpoint);
    cti_group_destroy(group);
    return --endpoint->held_groups ? CTI_SUCCESS : cti_endpoint_close(endpoint);
}

cti_lane *cti_group_add_lane(CTI_Group group, int source)
{
    cti_lane *lane = NULL;
    if (CTI_ARRAY_RESERVE(&group->lanes, (size_t)source + 1) == CTI_SUCCESS)
        lane = group->lanes.items[source] = calloc(1, sizeof *lane);
    if (!lane) cti_group_fail(group, CTI_OUT_OF_MEMORY(), CTI_TELL_MEMBERS);
    return lane;
}
