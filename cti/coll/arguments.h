/* The checks that come before a collective's task begins. An error here concerns this rank alone, and leaves the group
 * usable. */
#ifndef CTI_COLL_ARGUMENTS_H
#define CTI_COLL_ARGUMENTS_H

#include "cti/base/checked.h"
#include "cti/coll/subset.h"
#include "cti/collective.h"
#include "cti/p2p/handle.h"

/* Comes first, and gives the group that the caller's handle stands for. */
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

/* cti_span_make, for an argument that must be a real buffer. */
static inline int cti_buffer_make(const void *buf, size_t count, CTI_Type type, cti_span *span)
{
    if (CTI_UNLIKELY(buf == CTI_IN_PLACE && count))
        return CTI_FAIL(CTI_ERR_ARGUMENT, "CTI_IN_PLACE cannot stand for this buffer on this rank");
    return cti_span_make(buf, count, type, span);
}

static inline int cti_count_for_all(CTI_Group group, size_t count, size_t *total)
{
    if (CTI_LIKELY(CTI_CHECKED_MUL(count, group->size, total))) return CTI_SUCCESS;
    return CTI_FAIL(CTI_ERR_LIMIT, "%zu items for each of %d ranks overflow a size", count, group->size);
}

/* A buffer that has count items for each rank. */
static inline int cti_buffer_make_for_all(CTI_Group group, const void *buf, size_t count, CTI_Type type, cti_span *span)
{
    size_t total = 0;
    CTI_TRY(cti_count_for_all(group, count, &total));
    return cti_buffer_make(buf, total, type, span);
}

#endif
