#include "cti/p2p/request.h"

void cti_group_raise(CTI_Group group, CTI_Event_info info)
{
    if (!(group->events.active & 1U << info.event)) return;
    const bool was_in_callback = group->endpoint->in_callback;
    group->endpoint->in_callback = true;
    cti_hub_fire(&group->events, &info);
    group->endpoint->in_callback = was_in_callback;
}

void cti_request_raise(CTI_Request request, int event)
{
    if (request->operation) return;
    cti_group_raise(request->group, (CTI_Event_info){.event = event,
                                                     .subject = request->role,
                                                     .id = request->id,
                                                     .partner = request->partner,
                                                     .peer = request->peer,
                                                     .tag = request->tag,
                                                     .size = request->size});
}

void cti_request_make_ready(CTI_Request request)
{
    cti_endpoint *endpoint = request->group->endpoint;
    cti_list_append(&endpoint->ready_requests, &request->entry.link);
    endpoint->has_deferred_work = true;
}

void cti_request_complete_in_background(CTI_Request request)
{
    cti_operation *operation = request->operation;
    CTI_ASSERT(!operation || operation->pending > 0);
    if (!operation)
        cti_request_make_ready(request);
    else if (--operation->pending == 0 && operation->is_waiting)
        cti_request_make_ready(&operation->request);
}

void cti_request_explain(CTI_Request request)
{
    const bool is_own_error = !request->operation; /* a collective fails only with its group */
    if (is_own_error && request->result == CTI_ERR_TRUNCATED)
        (void)CTI_Error_set(request->result,
                            "a message of %zu bytes from rank %d, tag %d, does not fit a buffer of %zu", request->size,
                            request->peer, request->tag, request->span.size);
    else if (is_own_error && request->result == CTI_ERR_DEADLOCK)
        (void)CTI_Error_set(request->result, "only this rank could %s the message, and it has not",
                            request->role == CTI_SUBJECT_SEND ? "receive" : "send");
    else
        (void)cti_group_failure(request->group);
}
