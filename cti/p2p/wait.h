/* Waiting: a brief spin, then yielding, then sleep, with a look at the peers now and then. */
#ifndef CTI_P2P_WAIT_H
#define CTI_P2P_WAIT_H

#include "cti/p2p/progress.h"
#include "cti/p2p/request.h"

/* A zeroed one starts a wait. */
typedef struct {
    unsigned polls, idle_polls;
    uint64_t moves;
    uint64_t start, idle_since, next_check;
    bool needs_all;         /* the wait is for the first request and then the others, not for any one */
    bool several_endpoints; /* it can sleep on only one of them, so it must wake often */
} cti_waiter;

/* Spins, yields or sleeps after a poll that has not ended the wait. Some of the requests may be null. */
void cti_waiter_idle(cti_waiter *waiter, cti_endpoint *endpoint, size_t count, const CTI_Request requests[]);

/* For a test or probe that found nothing, so that a caller's own polling loop also yields and sees failures.
 * needs_all: the caller needs every one of the requests, and not just any one. Some of them may be null. */
void cti_poll_missed(size_t count, const CTI_Request requests[], bool needs_all);

/* True for a request that only its own rank could satisfy. */
static inline bool cti_request_needs_own_rank(CTI_Request request)
{
    const bool unmatched = request->state == CTI_REQUEST_POSTED || request->role == CTI_SUBJECT_PROBE;
    return unmatched && (request->peer == request->group->rank || request->group->size == 1);
}

void cti_request_block(CTI_Request request);

static inline void cti_request_wait(CTI_Request request)
{
    if (request->state != CTI_REQUEST_COMPLETE) cti_request_block(request);
}

int cti_block_until_flushed(CTI_Group group);

/* Waits until what this rank has sent will arrive even if it makes no further call. */
static inline int cti_wait_flushed(CTI_Group group)
{
    return cti_is_flushed(group->endpoint) ? CTI_SUCCESS : cti_block_until_flushed(group);
}

#endif
