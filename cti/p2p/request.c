#include "cti/p2p/request.h"

#include "cti/p2p/failure.h"

#include <stdlib.h>

void cti_group_raise(CTI_Group group, CTI_Event_info info)
{
    if (!(group->events.active & 1U << info.event)) return;
    group->endpoint->in_callback = true;
    cti_hub_fire(&group->events, &info);
    group->endpoint->in_callback = false;
}

void cti_request_raise(CTI_Request request, int event)
{
    if (request->collective) return;
    cti_group_raise(request->group, (CTI_Event_info){.event = event,
                                                     .subject = request->role,
                                                     .id = request->id,
                                                     .partner = request->partner,
                                                     .peer = request->peer,
                                                     .tag = request->tag,
                                                     .size = request->size});
}

void cti_request_explain(CTI_Request request)
{
    if (request->result == CTI_ERR_TRUNCATED)
        (void)CTI_Error_set(request->result,
                            "a message of %zu bytes from rank %d, tag %d, does not fit a buffer of %zu", request->size,
                            request->peer, request->tag, request->span.size);
    else if (request->result == CTI_ERR_DEADLOCK)
        (void)CTI_Error_set(request->result, "only this rank could send the message, and it has not");
    else
        (void)cti_group_failure(request->group);
}

int cti_request_new(CTI_Group group, CTI_Event_subject role, const cti_span *span, int peer, int tag, CTI_Request *made)
{
    cti_endpoint *endpoint = group->endpoint;
    CTI_Request request = CTI_OWNER(cti_list_pop(&endpoint->spare_requests), struct CTI_Request_s, link);
    if (!request) {
        request = malloc(sizeof *request);
        if (!request || CTI_ARRAY_PUSH(&endpoint->requests, request) != CTI_SUCCESS) {
            free(request);
            return CTI_OUT_OF_MEMORY();
        }
    }
    cti_request_init(request, group, role, span, peer, tag, false);
    if (span->type) cti_type_retain(span->type);
    group->holds++;
    *made = request;
    return CTI_SUCCESS;
}

static void drop_type(CTI_Request request)
{
    if (request->span.type) cti_type_release(request->span.type);
    request->span.type = CTI_TYPE_NULL;
}

void cti_request_free(CTI_Request request)
{
    drop_type(request);
    cti_list_prepend(&request->group->endpoint->spare_requests, &request->link);
    (void)cti_group_release(request->group); /* the request's own result is what the caller asked for */
}

void cti_request_free_all(cti_endpoint *endpoint)
{
    for (size_t i = 0; i < endpoint->requests.count; i++) {
        drop_type(endpoint->requests.items[i]);
        free(endpoint->requests.items[i]);
    }
    free(endpoint->requests.items);
}
