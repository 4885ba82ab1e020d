/* The calls on a group that involve no other rank. */
#include "cti/p2p/handle.h"

#include "cti/runtime.h"

_Thread_local CTI_Group cti_team_world;
CTI_Group cti_process_world;

void cti_error_locate(const char *call, CTI_Group handle)
{
    CTI_Group group = cti_handle_group(handle);
    if (group)
        (void)CTI_Error_set(0, "%s on rank %d: %s", call, group->rank, CTI_Error_message());
    else
        (void)CTI_Error_set(0, "%s: %s", call, CTI_Error_message());
}

static int begin_query(const char *call, CTI_Group handle, const void *output, CTI_Group *group)
{
    CTI_TRY(cti_return(call, handle, cti_handle_resolve(handle, group)));
    return cti_return(call, handle, cti_check_output(output));
}

int CTI_Group_size(CTI_Group group, int *size)
{
    CTI_TRY(begin_query(__func__, group, size, &group));
    *size = group->size;
    return CTI_SUCCESS;
}

int CTI_Group_rank(CTI_Group group, int *rank)
{
    CTI_TRY(begin_query(__func__, group, rank, &group));
    *rank = group->rank;
    return CTI_SUCCESS;
}

int CTI_Group_world_rank(CTI_Group group, int rank, int *world_rank)
{
    CTI_TRY(begin_query(__func__, group, world_rank, &group));
    CTI_TRY(cti_return(__func__, group, cti_check_rank(group, "rank", rank)));
    *world_rank = cti_group_member(group, rank);
    return CTI_SUCCESS;
}

int CTI_Group_traffic(CTI_Group group, uint64_t *sent, uint64_t *received)
{
    CTI_TRY(begin_query(__func__, group, sent ? received : NULL, &group));
    *sent = group->bytes_sent;
    *received = group->bytes_received;
    return CTI_SUCCESS;
}

const char *CTI_Backend_name(CTI_Group group)
{
    if (cti_return(__func__, group, cti_handle_resolve(group, &group)) != CTI_SUCCESS) return NULL;
    return group->endpoint->backend.name;
}

int CTI_Group_free(CTI_Group *group)
{
    if (!group || !*group) return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: the group is null", __func__);
    if (*group == CTI_GROUP_WORLD) return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: CTI_GROUP_WORLD cannot be freed", __func__);
    CTI_Group freed = *group;
    CTI_TRY(cti_return(__func__, freed, cti_check_outside_callback(freed)));
    cti_hub_close(&freed->events);
    *group = CTI_GROUP_NULL;
    return cti_return(__func__, CTI_GROUP_NULL, cti_group_release(freed));
}

int CTI_Event_register(CTI_Group group, int event, CTI_Event_callback *callback, void *param, CTI_Event *handle)
{
    CTI_Group watched = NULL;
    CTI_TRY(cti_return(__func__, group, cti_handle_resolve(group, &watched)));
    return cti_return(__func__, group, cti_hub_register(&watched->events, group, event, callback, param, handle));
}
