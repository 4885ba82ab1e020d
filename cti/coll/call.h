/* The beginning and end that every collective shares. */
#ifndef CTI_COLL_CALL_H
#define CTI_COLL_CALL_H

#include "cti/coll/subset.h"
#include "cti/p2p/handle.h"
#include "cti/p2p/wait.h"

/* Comes first. Until cti_call_begin, an error concerns this rank alone and leaves the group usable. */
static inline int cti_call_enter(CTI_Group handle, CTI_Group *group)
{
    CTI_TRY(cti_handle_enter(handle, group));
    return CTI_LIKELY((*group)->topology) ? CTI_SUCCESS : cti_topology_make(*group);
}

static inline int cti_call_enter_rooted(CTI_Group handle, int root, CTI_Group *group)
{
    CTI_TRY(cti_call_enter(handle, group));
    return cti_check_rank(*group, "root", root);
}

static inline void cti_call_begin_as(CTI_Group group, cti_signature signature)
{
    group->earlier[group->entry.number % CTI_REMEMBERED_ENTRIES] = group->entry;
    group->entry = (cti_entry){signature, group->entry.number + 1};
}

static inline void cti_call_begin(CTI_Group group, cti_call call, int root, uint64_t size)
{
    cti_call_begin_as(group, (cti_signature){.size = size, .root = root, .call = (uint16_t)call});
}

/* A rank that drops out halfway would leave the others waiting, so any error fails the group. */
static inline int cti_call_end(CTI_Group group, int status)
{
    if (CTI_LIKELY(status == CTI_SUCCESS)) return cti_wait_flushed(group);
    cti_group_fail(group, status, CTI_TELL_MEMBERS);
    cti_failures_settle(group->endpoint);
    return cti_group_failure(group);
}

/* Memory for the collective in progress, kept between calls. NULL if there is none. */
char *cti_call_scratch(CTI_Group group, size_t size);

/* Memory that the caller will own. Never NULL on success, even for no bytes. */
int cti_call_allocate(size_t size, void **memory);

/* Ends an _alloc call: hands the memory over, or frees it after an error. */
int cti_call_end_alloc(CTI_Group group, int status, void *memory, size_t size, void **out, size_t *total);

/* The whole of a buffer that has count items for each rank. */
int cti_span_make_for_all(CTI_Group group, const void *buf, size_t count, CTI_Type type, cti_span *span);

#endif
