/* One send, receive or probe, from its start until the caller has seen it complete. */
#ifndef CTI_P2P_REQUEST_H
#define CTI_P2P_REQUEST_H

#include "cti/base/assert.h"
#include "cti/p2p/group.h"
#include "cti/p2p/span.h"

typedef enum { CTI_REQUEST_MOVING, CTI_REQUEST_POSTED, CTI_REQUEST_COMPLETE } cti_request_state;

struct CTI_Request_s {
    cti_link link; /* in a queue of posted receives, or among the spares */
    CTI_Group group;
    cti_span span;
    uint64_t id;
    uint64_t partner; /* the id of the message that it matched, or 0 */
    size_t size;      /* of the message, once that is known */
    int peer, tag;
    CTI_Event_subject role;
    cti_request_state state;
    int result;
    bool collective;
    bool cancelled;
    bool announced;              /* its peer has been sent a WAITING frame */
    uint8_t checks_without_peer; /* liveness checks in a row at which all who could complete it had finalised */
    uint32_t last_check;
    cti_rendezvous *rendezvous;
};

static inline void cti_request_init(CTI_Request request, CTI_Group group, CTI_Event_subject role, const cti_span *span,
                                    int peer, int tag, bool collective)
{
    *request = (struct CTI_Request_s){.group = group,
                                      .span = *span,
                                      .id = ++group->endpoint->last_id,
                                      .size = span->size,
                                      .peer = peer,
                                      .tag = tag,
                                      .role = role,
                                      .collective = collective};
}

#ifdef CTI_WITHOUT_EVENTS /* the baseline of the benchmark of events */
#define CTI_IS_WATCHED(group) ((void)(group), false)
#else
#define CTI_IS_WATCHED(group) CTI_UNLIKELY((group)->events.active)
#endif

/* Marks a function that takes `watched` as a constant. It is compiled once with events and once without, so its caller
 * tests for them once and not at every event. */
#define CTI_SPECIALISED static inline __attribute__((always_inline))

void cti_group_raise(CTI_Group group, CTI_Event_info info);
void cti_request_raise(CTI_Request request, int event);

static inline void cti_request_event(CTI_Request request, int event)
{
    if (CTI_IS_WATCHED(request->group)) cti_request_raise(request, event);
}

static inline void cti_request_complete(CTI_Request request, int result)
{
    CTI_ASSERT(request->state != CTI_REQUEST_COMPLETE && !request->rendezvous);
    request->result = result;
    request->state = CTI_REQUEST_COMPLETE;
    cti_request_event(request, CTI_EVENT_REQ_COMPLETE);
}

/* All of its data has moved. */
CTI_SPECIALISED void cti_request_finish(CTI_Request request, bool watched)
{
    CTI_ASSERT(request->state == CTI_REQUEST_MOVING && !request->rendezvous);
    if (watched) cti_request_raise(request, CTI_EVENT_REQ_XFER_END);
    request->result = request->size > request->span.size ? CTI_ERR_TRUNCATED : CTI_SUCCESS;
    request->state = CTI_REQUEST_COMPLETE;
    if (watched) cti_request_raise(request, CTI_EVENT_REQ_COMPLETE);
}

/* Sets the error text of a request that has ended badly. */
void cti_request_explain(CTI_Request request);

/* Gives a complete request's outcome to the caller. */
static inline int cti_request_notify(CTI_Request request, CTI_Status *status)
{
    cti_request_event(request, CTI_EVENT_REQ_NOTIFY);
    if (status) {
        const bool has_message = request->role == CTI_SUBJECT_SEND || request->partner;
        *status = (CTI_Status){.peer = request->peer,
                               .tag = request->tag,
                               .size = has_message ? request->size : 0,
                               .error = request->result,
                               .cancelled = request->cancelled};
    }
    if (CTI_UNLIKELY(request->result != CTI_SUCCESS)) cti_request_explain(request);
    return request->result;
}

#endif
