/* The public calls that end requests. */
#include "cti/base/checked.h"
#include "cti/p2p/handle.h"
#include "cti/p2p/match.h"
#include "cti/p2p/wait.h"

#include <stdio.h>

/* The first error among the requests that one call retires. Only the code is initialised, as the text is long. */
typedef struct {
    int code;
    char text[CTI_ERROR_TEXT_SIZE];
} first_error;

static const CTI_Status empty_status = {.peer = CTI_ANY_SOURCE, .tag = CTI_ANY_TAG};

static int check_output(const char *call, const void *output)
{
    return cti_return(call, CTI_GROUP_NULL, cti_check_output(output));
}

static int check_array(const char *call, size_t count, const CTI_Request requests[])
{
    return count && !requests ? CTI_FAIL(CTI_ERR_ARGUMENT, "%s: the request's address is null", call) : CTI_SUCCESS;
}

static int check_request(const char *call, CTI_Request request)
{
    return request ? cti_return(call, request->group, cti_check_outside_callback(request->group)) : CTI_SUCCESS;
}

static int check_requests(const char *call, size_t count, const CTI_Request requests[])
{
    CTI_TRY(check_array(call, count, requests));
    for (size_t i = 0; i < count; i++) CTI_TRY(check_request(call, requests[i]));
    return CTI_SUCCESS;
}

/* Gives the outcome of a request that is complete or null, and frees it. */
static int retire(const char *call, CTI_Request *request, CTI_Status *status)
{
    CTI_Request retired = *request;
    if (!retired) {
        if (status) *status = empty_status;
        return CTI_SUCCESS;
    }
    if (retired->role == CTI_SUBJECT_SEND && retired->result == CTI_SUCCESS)
        retired->result = cti_wait_flushed(retired->group);
    const int result = cti_return(call, retired->group, cti_request_notify(retired, status));
    cti_request_free(retired);
    *request = CTI_REQUEST_NULL;
    return result;
}

static void note_result(first_error *first, int result)
{
    if (result == CTI_SUCCESS || first->code != CTI_SUCCESS) return;
    first->code = result;
    (void)snprintf(first->text, sizeof first->text, "%s", CTI_Error_message());
}

static int report(const first_error *first)
{
    return first->code == CTI_SUCCESS ? CTI_SUCCESS : CTI_FAIL(first->code, "%s", first->text);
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
    if (first->state == CTI_REQUEST_COMPLETE) cti_progress_background(first->group->endpoint);
    if (count == 1 || cti_request_needs_own_rank(first)) cti_request_wait(first);
    for (cti_waiter waiter = {.needs_all = true}; first->state != CTI_REQUEST_COMPLETE;) {
        progress_each_endpoint(&waiter, one_endpoint ? 1 : count, requests);
        if (first->state != CTI_REQUEST_COMPLETE) cti_waiter_idle(&waiter, first->group->endpoint, count, requests);
    }
}

static int wait_all(const char *call, size_t count, CTI_Request requests[], CTI_Status statuses[])
{
    first_error first;
    first.code = CTI_SUCCESS;
    const bool one_endpoint = share_an_endpoint(count, requests);
    for (size_t i = 0; i < count; i++) {
        if (requests[i]) wait_for_first(count - i, requests + i, one_endpoint);
        note_result(&first, retire(call, &requests[i], statuses ? &statuses[i] : NULL));
    }
    return report(&first);
}

int CTI_Wait(CTI_Request *request, CTI_Status *status)
{
    CTI_TRY(check_requests(__func__, 1, request));
    if (*request) wait_for_first(1, request, true);
    return retire(__func__, request, status);
}

int CTI_Waitall(size_t count, CTI_Request requests[], CTI_Status statuses[])
{
    CTI_TRY(check_requests(__func__, count, requests));
    return wait_all(__func__, count, requests, statuses);
}

/* True if retiring it would not wait. */
static bool is_done(CTI_Request request)
{
    if (request->state != CTI_REQUEST_COMPLETE) return false;
    return request->role != CTI_SUBJECT_SEND || request->group->failure || cti_is_flushed(request->group->endpoint);
}

static bool are_all_done(size_t count, const CTI_Request requests[])
{
    for (size_t i = 0; i < count; i++)
        if (requests[i] && !is_done(requests[i])) return false;
    return true;
}

static int test_all(const char *call, size_t count, const CTI_Request requests[], bool *complete)
{
    CTI_TRY(check_requests(call, count, requests));
    CTI_TRY(check_output(call, complete));
    if (count == 1 && requests[0] && is_done(requests[0]))
        cti_progress_background(requests[0]->group->endpoint);
    else
        progress_each_endpoint(&(cti_waiter){0}, count, requests);
    if (!are_all_done(count, requests)) cti_poll_missed(count, requests, true);
    *complete = are_all_done(count, requests);
    return CTI_SUCCESS;
}

int CTI_Test(CTI_Request *request, bool *complete, CTI_Status *status)
{
    CTI_TRY(test_all(__func__, 1, request, complete));
    return *complete ? retire(__func__, request, status) : CTI_SUCCESS;
}

int CTI_Testall(size_t count, CTI_Request requests[], bool *complete, CTI_Status statuses[])
{
    CTI_TRY(test_all(__func__, count, requests, complete));
    return *complete ? wait_all(__func__, count, requests, statuses) : CTI_SUCCESS;
}

int CTI_Request_peek(CTI_Request request, bool *complete, CTI_Status *status)
{
    CTI_TRY(test_all(__func__, 1, &request, complete));
    if (!request) return retire(__func__, &request, status);
    return *complete ? cti_return(__func__, request->group, cti_request_outcome(request, status)) : CTI_SUCCESS;
}

/* The first request from `from` on that is not null, or count. A loop that retires one request at a time leaves long
 * runs of nulls, which memcmp passes several times faster than a loop would. */
static inline size_t skip_nulls(size_t count, const CTI_Request requests[], size_t from)
{
    static const CTI_Request nulls[256];
    const size_t run = CTI_LENGTH(nulls);
    while (from < count && !requests[from])
        from += from % run == 0 && count - from >= run && memcmp(requests + from, nulls, sizeof nulls) == 0 ? run : 1;
    return from;
}

/* The first complete request from `from` on, or count. For a call that must not wait, it must be done as well. */
static size_t find_complete(size_t count, const CTI_Request requests[], size_t from, bool may_wait)
{
    for (size_t i = from; (i = skip_nulls(count, requests, i)) < count; i++)
        if (requests[i]->state == CTI_REQUEST_COMPLETE && (may_wait || is_done(requests[i]))) return i;
    return count;
}

static size_t wait_for_any(size_t count, const CTI_Request requests[])
{
    for (cti_waiter waiter = {0};;) {
        progress_each_endpoint(&waiter, count, requests);
        const size_t found = find_complete(count, requests, 0, true);
        if (found < count) return found;
        size_t possible = 0;
        while (possible < count && (!requests[possible] || cti_request_needs_own_rank(requests[possible]))) possible++;
        if (possible < count)
            cti_waiter_idle(&waiter, requests[possible]->group->endpoint, count, requests);
        else
            cti_request_withdraw(requests[skip_nulls(count, requests, 0)], CTI_ERR_DEADLOCK);
    }
}

static size_t test_for_any(size_t count, const CTI_Request requests[])
{
    progress_each_endpoint(&(cti_waiter){0}, count, requests);
    const size_t found = find_complete(count, requests, 0, false);
    if (found < count) return found;
    cti_poll_missed(count, requests, false);
    return find_complete(count, requests, 0, false);
}

/* Finds a complete request, or gives count. *all_null tells why there is none. */
static int find_any(const char *call, size_t count, const CTI_Request requests[], bool may_wait, size_t *index,
                    bool *all_null)
{
    CTI_TRY(check_array(call, count, requests));
    CTI_TRY(check_output(call, index));
    const size_t first = skip_nulls(count, requests, 0);
    *all_null = first == count;
    if (*all_null) {
        *index = count;
        return CTI_SUCCESS;
    }

    /* Usually one poll is enough, and the requests after the first complete one need not be looked at. */
    CTI_TRY(check_request(call, requests[first]));
    cti_progress(requests[first]->group->endpoint);
    size_t found = find_complete(count, requests, first, may_wait);
    if (found < count) {
        CTI_TRY(check_request(call, requests[found]));
    } else {
        CTI_TRY(check_requests(call, count - first, requests + first));
        found = first + (may_wait ? wait_for_any : test_for_any)(count - first, requests + first);
    }
    *index = found;
    return CTI_SUCCESS;
}

int CTI_Waitany(size_t count, CTI_Request requests[], size_t *index, CTI_Status *status)
{
    bool all_null = false;
    CTI_TRY(find_any(__func__, count, requests, true, index, &all_null));
    return retire(__func__, all_null ? &(CTI_Request){CTI_REQUEST_NULL} : &requests[*index], status);
}

int CTI_Testany(size_t count, CTI_Request requests[], size_t *index, bool *complete, CTI_Status *status)
{
    bool all_null = false;
    CTI_TRY(check_output(__func__, complete));
    CTI_TRY(find_any(__func__, count, requests, false, index, &all_null));
    *complete = all_null || *index < count;
    if (!*complete) return CTI_SUCCESS;
    return retire(__func__, all_null ? &(CTI_Request){CTI_REQUEST_NULL} : &requests[*index], status);
}

static int retire_some(const char *call, size_t count, CTI_Request requests[], bool may_wait, size_t *done,
                       size_t indices[], CTI_Status statuses[])
{
    CTI_TRY(check_requests(call, count, requests));
    CTI_TRY(check_output(call, done));
    if (count) CTI_TRY(check_output(call, indices));
    *done = 0;
    if (skip_nulls(count, requests, 0) == count) return CTI_SUCCESS;

    first_error first;
    first.code = CTI_SUCCESS;
    for (size_t i = (may_wait ? wait_for_any : test_for_any)(count, requests); i < count;
         i = find_complete(count, requests, i + 1, may_wait)) {
        note_result(&first, retire(call, &requests[i], statuses ? &statuses[*done] : NULL));
        indices[(*done)++] = i;
    }
    return report(&first);
}

int CTI_Waitsome(size_t count, CTI_Request requests[], size_t *done, size_t indices[], CTI_Status statuses[])
{
    return retire_some(__func__, count, requests, true, done, indices, statuses);
}

int CTI_Testsome(size_t count, CTI_Request requests[], size_t *done, size_t indices[], CTI_Status statuses[])
{
    return retire_some(__func__, count, requests, false, done, indices, statuses);
}

int CTI_Cancel(CTI_Request request)
{
    if (!request) return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: the request is null", __func__);
    CTI_TRY(check_request(__func__, request));
    if (request->role != CTI_SUBJECT_RECV || request->state != CTI_REQUEST_POSTED) return CTI_SUCCESS;
    request->cancelled = true;
    cti_request_withdraw(request, CTI_SUCCESS);
    return CTI_SUCCESS;
}

int CTI_Request_free(CTI_Request *request)
{
    if (!request || !*request) return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: the request is null", __func__);
    CTI_TRY(check_request(__func__, *request));
    if ((*request)->operation)
        return cti_return(__func__, (*request)->group,
                          CTI_FAIL(CTI_ERR_ARGUMENT, "a collective's request must be waited for, and cannot be freed"));
    cti_request_free(*request);
    *request = CTI_REQUEST_NULL;
    return CTI_SUCCESS;
}
