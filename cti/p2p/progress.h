/* Polling the backend. Delivery must not call the backend again, so it defers what needs that until the poll returns.
 */
#ifndef CTI_P2P_PROGRESS_H
#define CTI_P2P_PROGRESS_H

#include "cti/p2p/group.h"

/* Ends the requests of groups that have newly failed, and tells the other members, who may be waiting for this rank
 * and not for the cause. */
void cti_failures_settle(cti_endpoint *endpoint);

/* For an error in the middle of a call that other ranks take part in. They would go on waiting for this one, so it
 * fails the group. Gives the group's failure, which may be an earlier one. */
int cti_group_drop_out(CTI_Group group, int code);

/* Settles failures, moves large messages on, sends the frames that have been waiting for room, and advances
 * non-blocking collectives. */
void cti_do_deferred_work(cti_endpoint *endpoint);

static inline void cti_progress(cti_endpoint *endpoint)
{
    const int status = endpoint->backend.progress(endpoint->state);
    if (CTI_UNLIKELY(status != CTI_SUCCESS)) cti_endpoint_fail(endpoint, status);
    if (CTI_UNLIKELY(endpoint->has_deferred_work)) cti_do_deferred_work(endpoint);
}

/* For a call that might not poll otherwise, so that non-blocking collectives and freed requests move in every call. */
static inline void cti_progress_background(cti_endpoint *endpoint)
{
    if (CTI_UNLIKELY(endpoint->background_count)) cti_progress(endpoint);
}

#endif
