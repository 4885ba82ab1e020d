/* The public calls that end requests. */
#include "cti/p2p/handle.h"
#include "cti/p2p/match.h"
#include "cti/p2p/wait.h"

#include <stdio.h>

static int check(const char *call, size_t count, const CTI_Request requests[])
{
    if (count && !requests) return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: the request's address is null", call);
    for (size_t i = 0; i < count; i++)
        if (requests[i]) CTI_TRY(cti_return(call, requests[i]->group, cti_check_outside_callback(requests[i]->group)));
    return CTI_SUCCESS;
}

/* The request is complete or null. */
static int retire(const char *call, CTI_Request *request, CTI_Status *status)
{
    if (!*request) {
        if (status) *status = (CTI_Status){.peer = CTI_ANY_SOURCE, .tag = CTI_ANY_TAG};
        return CTI_SUCCESS;
    }
    CTI_Request retired = *request;
    if (retired->role == CTI_SUBJECT_SEND && retired->result == CTI_SUCCESS)
        retired->result = cti_wait_flushed(retired->group);
    const int result = cti_return(call, retired->group, cti_request_notify(retired, status));
    cti_request_free(retired);
    *request = CTI_REQUEST_NULL;
    return result;
}

static void progress_each_endpoint(cti_waiter *waiter, size_t count, const CTI_Request requests[])
{
    const cti_endpoint *previous = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!requests[i] || requests[i]->group->endpoint == previous) continue;
        cti_endpoint *endpoint = requests[i]->group->endpoint;
        const uint64_t moves = endpoint->moves;
        cti_progress(endpoint);
        if (endpoint->moves != moves) waiter->idle_since = 0;
        if (previous) waiter->several_endpoints = true;
        previous = endpoint;
    }
}

static bool share_an_endpoint(size_t count, const CTI_Request requests[])
{
    const cti_endpoint *shared = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!requests[i]) continue;
        if (shared && requests[i]->group->endpoint != shared) return false;
        shared = requests[i]->group->endpoint;
    }
    return true;
}

/* Waits for the first request. Its peer may be waiting for one of the others, so those move and are watched too. */
static void wait_for_first(size_t count, const CTI_Request requests[], bool one_endpoint)
{
    CTI_Request first = requests[0];
    if (count == 1 || cti_request_needs_own_send(first)) cti_request_wait(first);
    for (cti_waiter waiter = {.needs_all = true}; first->state != CTI_REQUEST_COMPLETE;) {
        progress_each_endpoint(&waiter, one_endpoint ? 1 : count, requests);
        if (first->state != CTI_REQUEST_COMPLETE) cti_waiter_idle(&waiter, first->group->endpoint, count, requests);
    }
}

static int wait_all(const char *call, size_t count, CTI_Request requests[], CTI_Status statuses[])
{
    CTI_TRY(check(call, count, requests));
    int first_error = CTI_SUCCESS;
    char first_text[CTI_ERROR_TEXT_SIZE];
    const bool one_endpoint = share_an_endpoint(count, requests);
    for (size_t i = 0; i < count; i++) {
        if (requests[i]) wait_for_first(count - i, requests + i, one_endpoint);
        const int result = retire(call, &requests[i], statuses ? &statuses[i] : NULL);
        if (result == CTI_SUCCESS || first_error != CTI_SUCCESS) continue;
        first_error = result;
        (void)snprintf(first_text, sizeof first_text, "%s", CTI_Error_message());
    }
    return first_error == CTI_SUCCESS ? CTI_SUCCESS : CTI_FAIL(first_error, "%s", first_text);
}

int CTI_Wait(CTI_Request *request, CTI_Status *status)
{
    return wait_all(__func__, 1, request, status);
}

int CTI_Waitall(size_t count, CTI_Request requests[], CTI_Status statuses[])
{
    return wait_all(__func__, count, requests, statuses);
}

static bool can_retire_now(CTI_Request request)
{
    if (!request) return true;
    if (request->state != CTI_REQUEST_COMPLETE) return false;
    return request->role != CTI_SUBJECT_SEND || request->group->failure || cti_is_flushed(request->group->endpoint);
}

int CTI_Test(CTI_Request *request, bool *complete, CTI_Status *status)
{
    CTI_TRY(check(__func__, 1, request));
    CTI_TRY(cti_return(__func__, CTI_GROUP_NULL, cti_check_output(complete)));
    CTI_Request tested = *request;
    if (!can_retire_now(tested)) cti_progress(tested->group->endpoint);
    if (!can_retire_now(tested)) cti_poll_missed(tested);
    *complete = can_retire_now(tested);
    return *complete ? retire(__func__, request, status) : CTI_SUCCESS;
}

/* The first complete request; failing that, the first that can complete; failing that, the first. count if none. */
static size_t most_promising(size_t count, const CTI_Request requests[])
{
    size_t best = count;
    for (size_t i = 0; i < count; i++) {
        if (!requests[i]) continue;
        if (requests[i]->state == CTI_REQUEST_COMPLETE) return i;
        if (best == count || (cti_request_needs_own_send(requests[best]) && !cti_request_needs_own_send(requests[i])))
            best = i;
    }
    return best;
}

int CTI_Waitany(size_t count, CTI_Request requests[], size_t *index, CTI_Status *status)
{
    CTI_TRY(check(__func__, count, requests));
    CTI_TRY(cti_return(__func__, CTI_GROUP_NULL, cti_check_output(index)));
    cti_waiter waiter = {0};
    progress_each_endpoint(&waiter, count, requests);
    while ((*index = most_promising(count, requests)) < count && requests[*index]->state != CTI_REQUEST_COMPLETE) {
        CTI_Request request = requests[*index];
        if (cti_request_needs_own_send(request))
            cti_receive_withdraw(request, CTI_ERR_DEADLOCK);
        else
            cti_waiter_idle(&waiter, request->group->endpoint, count, requests);
        progress_each_endpoint(&waiter, count, requests);
    }
    return retire(__func__, *index < count ? &requests[*index] : &(CTI_Request){CTI_REQUEST_NULL}, status);
}

int CTI_Cancel(CTI_Request request)
{
    if (!request) return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: the request is null", __func__);
    CTI_TRY(check(__func__, 1, &request));
    if (request->state != CTI_REQUEST_POSTED) return CTI_SUCCESS;
    request->cancelled = true;
    cti_receive_withdraw(request, CTI_SUCCESS);
    return CTI_SUCCESS;
}
