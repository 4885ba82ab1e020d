#include "cti/p2p/operation.h"

/* Those that a finished checkpoint held back may go on, up to and including the next checkpoint. */
static void let_later_ones_start(const cti_operation *checkpoint)
{
    CTI_Group group = checkpoint->group;
    group->checkpoint = NULL;
    for (cti_link *link = checkpoint->in_group.next; link && !group->checkpoint; link = link->next) {
        cti_operation *later = CTI_OWNER(link, cti_operation, in_group);
        CTI_ASSERT(later->count == 0 && later->status == CTI_OPERATION_PENDING);
        if (later->is_checkpoint) group->checkpoint = later;
        cti_request_make_ready(&later->request);
    }
}

static void finish(cti_operation *operation)
{
    CTI_Group group = operation->group;
    if (group->checkpoint == operation) let_later_ones_start(operation);
    cti_list_remove(&group->unfinished, &operation->in_group);
    group->endpoint->background_count--;
    cti_request_complete(&operation->request, group->failure);
}

static void resume(CTI_Request request)
{
    cti_operation *operation = request->operation;
    CTI_Group group = operation->group;
    CTI_ASSERT(operation->pending == 0 && !group->endpoint->in_callback);
    operation->is_waiting = false;
    group->endpoint->in_callback = true; /* advance may call a user's operator */
    while (operation->status == CTI_OPERATION_PENDING && operation->pending == 0 && !group->failure) {
        operation->count = 0;
        operation->status = operation->advance(operation);
    }
    group->endpoint->in_callback = false;
    if (operation->status != CTI_OPERATION_PENDING && operation->status != CTI_SUCCESS)
        cti_group_fail(group, operation->status, CTI_TELL_MEMBERS);
    operation->is_waiting = operation->pending > 0;
    if (!operation->is_waiting) finish(operation);
}

void cti_operation_start(cti_operation *operation, cti_advance *advance, void (*release)(cti_operation *operation),
                         CTI_Request *request)
{
    CTI_Group group = operation->group;
    cti_endpoint *endpoint = group->endpoint;
    operation->advance = advance;
    operation->release = release;
    operation->pending = 0;
    operation->status = CTI_OPERATION_PENDING;
    operation->is_waiting = false;
    *request = &operation->request;
    cti_request_init(*request, group, CTI_SUBJECT_SEND, &(cti_span){0}, CTI_ANY_SOURCE, CTI_ANY_TAG, operation);
    (*request)->on_ready = resume;

    group->holds++;
    endpoint->background_count++;
    cti_list_append(&group->unfinished, &operation->in_group);
    cti_list_append(&endpoint->operations, &operation->in_endpoint);
    if (group->checkpoint) return;
    if (operation->is_checkpoint) group->checkpoint = operation;
    resume(*request);
    if (endpoint->has_deferred_work) cti_do_deferred_work(endpoint); /* answers offers, and settles a failure */
}
