#include "cti/p2p/request.h"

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
