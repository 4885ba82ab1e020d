/* What public calls share: resolving a group's handle, checking arguments, and naming the call in an error. */
#ifndef CTI_P2P_HANDLE_H
#define CTI_P2P_HANDLE_H

#include "cti/p2p/endpoint.h"
#include "cti/p2p/progress.h"

/* What CTI_GROUP_WORLD means: on a thread of CTI_Run its team, and on any other thread the process's job. */
extern _Thread_local CTI_Group cti_team_world;
extern CTI_Group cti_process_world;

/* NULL for a null handle, or for the world before there is one. */
static inline CTI_Group cti_handle_group(CTI_Group handle)
{
    if (handle != CTI_GROUP_WORLD) return handle;
    CTI_Group team = cti_team_world;
    return team ? team : cti_process_world;
}

static inline int cti_handle_resolve(CTI_Group handle, CTI_Group *group)
{
    *group = cti_handle_group(handle);
    if (*group) return CTI_SUCCESS;
    if (!handle) return CTI_FAIL(CTI_ERR_ARGUMENT, "the group is null");
    return CTI_FAIL(CTI_ERR_STATE, "there is no CTI_GROUP_WORLD before CTI_Init, or after CTI_Finalize");
}

static inline int cti_check_outside_callback(CTI_Group group)
{
    if (CTI_UNLIKELY(group->endpoint->in_callback))
        return CTI_FAIL(CTI_ERR_STATE, "an event's callback or an operator cannot make this call");
    return CTI_SUCCESS;
}

/* Resolves the handle for a call that communicates, which needs a group that has not failed. */
static inline int cti_handle_enter(CTI_Group handle, CTI_Group *group)
{
    CTI_TRY(cti_handle_resolve(handle, group));
    CTI_TRY(cti_check_outside_callback(*group));
    cti_progress_background((*group)->endpoint);
    return CTI_UNLIKELY((*group)->failure) ? cti_group_failure(*group) : CTI_SUCCESS;
}

static inline int cti_check_rank(CTI_Group group, const char *role, int rank)
{
    if (CTI_LIKELY(rank >= 0 && rank < group->size)) return CTI_SUCCESS;
    return CTI_FAIL(CTI_ERR_ARGUMENT, "%s %d is outside a group of %d", role, rank, group->size);
}

static inline int cti_check_output(const void *address)
{
    return CTI_LIKELY(address) ? CTI_SUCCESS : CTI_FAIL(CTI_ERR_ARGUMENT, "an output's address is null");
}

void cti_error_locate(const char *call, CTI_Group handle);

/* Ends a public call: an error's text gets the call's name and the rank in front. */
static inline int cti_return(const char *call, CTI_Group handle, int status)
{
    if (CTI_UNLIKELY(status != CTI_SUCCESS)) cti_error_locate(call, handle);
    return status;
}

#endif
