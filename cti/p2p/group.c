#include "cti/p2p/group.h"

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
    return group;
}

CTI_Group cti_group_find(cti_endpoint *endpoint, uint32_t context)
{
    const size_t position = position_of(endpoint, context);
    if (position < endpoint->groups.count && endpoint->groups.items[position]->context == context)
        return endpoint->recent_group = endpoint->groups.items[position];
    return context < endpoint->next_context ? NULL : insert(endpoint, position, context);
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
        cti_list_free(&source->user.unexpected);
        cti_list_free(&source->collective.unexpected);
        free(source);
    }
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
    for (size_t i = 0; i < endpoint->groups.count; i++)
        cti_group_fail(endpoint->groups.items[i], code, CTI_TELL_NOBODY);
}
