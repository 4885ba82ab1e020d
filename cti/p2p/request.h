/* One send, receive, probe or collective, from its start until the caller has seen it complete. */
#ifndef CTI_P2P_REQUEST_H
#define CTI_P2P_REQUEST_H

#include "cti/base/assert.h"
#include "cti/base/specialised.h"
#include "cti/p2p/group.h"
#include "cti/p2p/span.h"

typedef enum {
    CTI_REQUEST_MOVING,
    CTI_REQUEST_POSTED, /* a receive that has not matched, or such a synchronous send to this rank itself */
    CTI_REQUEST_COMPLETE,
} cti_request_state;

struct CTI_Request_s {
    cti_queue_entry entry; /* among the posted receives. Its link also serves the endpoint's ready and spare lists */
    CTI_Group group;
    cti_operation *operation; /* the collective that it belongs to or stands for, or NULL */
    cti_span span;
    uint64_t id;
    uint64_t partner; /* the id of the message that it matched, or 0 */
    size_t size;      /* of the message, once that is known */
    int peer, tag;
    CTI_Event_subject role;
    cti_request_state state;
    int result;
    uint32_t last_check;
    bool in_background; /* nobody polls it: the caller has freed it, or it is a non-blocking collective's message */
    bool cancelled;
    bool announced;              /* its peer has been sent a WAITING frame */
    uint8_t checks_without_peer; /* liveness checks in a row at which all who could complete it had finalised */
    cti_rendezvous *rendezvous;
    void (*on_ready)(CTI_Request request); /* deferred work, for a request in the endpoint's ready list */
};

typedef int cti_advance(cti_operation *operation);

/* One collective call on this rank. operation.h says how to use it. */
struct cti_operation {
    CTI_Group group;
    cti_entry entry;
    CTI_Request messages; /* an array, of which the first `count` have been started since the last wait */
    int count;
    bool is_checkpoint;
    cti_advance *advance; /* NULL for a blocking call, which uses none of what follows */

    int pending;     /* those of the messages that are not complete */
    int status;      /* the latest from advance */
    bool is_waiting; /* the last of them to complete makes it ready */
    void (*release)(cti_operation *operation);
    cti_link in_group, in_endpoint;
    struct CTI_Request_s request; /* the caller's. It has the role of a send, since it too must be flushed */
};

/* Field by field, since zeroing the whole struct takes measurably longer. */
static inline void cti_request_init(CTI_Request request, CTI_Group group, CTI_Event_subject role, const cti_span *span,
                                    int peer, int tag, cti_operation *operation)
{
    request->group = group;
    request->operation = operation;
    request->span = *span;
    request->id = ++group->endpoint->last_id;
    request->partner = 0;
    request->size = span->size;
    request->peer = peer;
    request->tag = tag;
    request->role = role;
    request->state = CTI_REQUEST_MOVING;
    request->result = CTI_SUCCESS;
    request->last_check = 0;
    request->in_background = request->cancelled = request->announced = false;
    request->checks_without_peer = 0;
    request->rendezvous = NULL;
}

/* True for the request that a non-blocking collective gives its caller. */
static inline bool cti_request_is_operation(CTI_Request request)
{
    return request->operation && request == &request->operation->request;
}

/* The number of the oldest collective that this rank has not finished. Some collective must be unfinished. */
static inline uint32_t cti_oldest_unfinished(CTI_Group group)
{
    const cti_operation *oldest = CTI_OWNER(group->unfinished.first, cti_operation, in_group);
    return CTI_UNLIKELY(oldest) ? oldest->entry.number : group->entry.number;
}

/* The header of a message, or of a frame about one. operation is NULL for a user's. */
static inline cti_header cti_message_header(CTI_Group group, cti_frame_kind kind, int tag,
                                            const cti_operation *operation)
{
    if (!operation) return cti_header_make(group, kind, tag);
    const uint32_t overlap = operation->entry.number - cti_oldest_unfinished(group);
    return (cti_header){.kind = (uint16_t)kind,
                        .overlap = overlap < CTI_OVERLAP_UNKNOWN ? (uint16_t)overlap : CTI_OVERLAP_UNKNOWN,
                        .context = group->context,
                        .source = group->rank,
                        .tag = tag,
                        .signature = operation->entry.signature};
}

/* A CTI_SPECIALISED function that takes this as the constant `watched` is compiled once with events and once without,
 * so its caller tests for them once and not at every event. */
#ifdef CTI_WITHOUT_EVENTS /* the baseline of the benchmark of events */
#define CTI_IS_WATCHED(group) ((void)(group), false)
#else
#define CTI_IS_WATCHED(group) CTI_UNLIKELY((group)->events.active)
#endif

void cti_group_raise(CTI_Group group, CTI_Event_info info);
void cti_request_raise(CTI_Request request, int event);

static inline void cti_request_event(CTI_Request request, int event)
{
    if (CTI_IS_WATCHED(request->group)) cti_request_raise(request, event);
}

/* Has its on_ready called by the next progress. */
void cti_request_make_ready(CTI_Request request);

/* Tells a request's collective, or has a freed request recycled. */
void cti_request_complete_in_background(CTI_Request request);

static inline void cti_request_complete(CTI_Request request, int result)
{
    CTI_ASSERT(request->state != CTI_REQUEST_COMPLETE && !request->rendezvous);
    request->result = result;
    request->state = CTI_REQUEST_COMPLETE;
    cti_request_event(request, CTI_EVENT_REQ_COMPLETE);
    if (request->in_background) cti_request_complete_in_background(request);
}

/* All of its data has moved. */
CTI_SPECIALISED void cti_request_finish(CTI_Request request, bool watched)
{
    CTI_ASSERT(request->state == CTI_REQUEST_MOVING && !request->rendezvous);
    if (watched) cti_request_raise(request, CTI_EVENT_REQ_XFER_END);
    request->result = request->size > request->span.size ? CTI_ERR_TRUNCATED : CTI_SUCCESS;
    request->state = CTI_REQUEST_COMPLETE;
    if (watched) cti_request_raise(request, CTI_EVENT_REQ_COMPLETE);
    if (CTI_UNLIKELY(request->in_background)) cti_request_complete_in_background(request);
}

/* Sets the error text of a request that has ended badly. */
void cti_request_explain(CTI_Request request);

/* Gives a complete request's result, and its status if that is wanted. */
static inline int cti_request_outcome(CTI_Request request, CTI_Status *status)
{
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

/* The same, as the last step of a request's life. */
static inline int cti_request_notify(CTI_Request request, CTI_Status *status)
{
    cti_request_event(request, CTI_EVENT_REQ_NOTIFY);
    return cti_request_outcome(request, status);
}

#endif
