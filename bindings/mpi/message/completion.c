/* Waiting for requests and testing them. */
#include "bindings/mpi/message/request.h"

#include <stdlib.h>
#include <string.h>

typedef enum {
    WAIT,
    TEST,
    LOOK, /* as MPI_Request_get_status: a test that leaves the request as it is */
} Manner;

/* One call on an array of requests. */
typedef struct {
    const char *function;
    Manner manner;
    int count;
    union {
        MPI_Request *handles;
        const MPI_Request *looked_at;
    };
    int first_failure;
    Comm *failed_comm; /* held, so that its handler is there when the failure is raised */
} Completion;

/* NULL for a null or inactive request. */
static Request *active_at(const Completion *call, int index)
{
    Request *request = object_at(call->handles[index], KIND_REQUEST);
    return request && request->active ? request : NULL;
}

static bool is_pending(const Request *request)
{
    return request && request->pending != CTI_REQUEST_NULL;
}

/* The first handle from `from` on that is not null, or the count. A loop over MPI_Waitany leaves long runs of nulls.
 * memcmp passes them fast, since a run that equals itself moved by one is all alike. */
static int skip_nulls(const Completion *call, int from)
{
    enum { RUN = 128 };
    const MPI_Request *handles = call->looked_at;
    while (from < call->count && handles[from] == MPI_REQUEST_NULL) {
        const bool at_run = from % RUN == 0 && call->count - from > RUN;
        from += at_run && memcmp(handles + from, handles + from + 1, RUN * sizeof *handles) == 0 ? RUN : 1;
    }
    return from;
}

static int check_array(const Completion *call)
{
    CTI_TRY(check_count(call->count));
    return call->count == 0 || call->handles ? MPI_SUCCESS
                                             : FAIL(MPI_ERR_REQUEST, "the address of the request is null");
}

static int check_requests(const Completion *call)
{
    Request *request = NULL;
    CTI_TRY(check_array(call));
    for (int i = 0; i < call->count; i++)
        if (call->handles[i] != MPI_REQUEST_NULL) CTI_TRY(find_request(call->handles[i], &request));
    return MPI_SUCCESS;
}

static void status_fill_empty(MPI_Status *status)
{
    status_fill(status, NO_MESSAGE);
    if (status) status->MPI_ERROR = MPI_SUCCESS;
}

/* Hands over the outcome of a request that is not pending. */
static void report(Completion *call, int index, MPI_Status *status)
{
    Request *request = active_at(call, index);
    if (!request) {
        status_fill_empty(status);
        return;
    }
    status_fill(status, request->envelope);
    if (request->result != MPI_SUCCESS && !call->failed_comm) {
        call->first_failure = request->result;
        call->failed_comm = object_hold(request->transfer.comm);
    }
    if (call->manner == LOOK) return;
    request->active = false;
    if (request->persistent) return;
    object_release(request);
    call->handles[index] = MPI_REQUEST_NULL;
}

/* Reports the listed requests, or the first `count` if there is no list. Only if one has failed do the statuses get
 * their MPI_ERROR. */
static void report_several(Completion *call, int count, const int indices[], MPI_Status statuses[])
{
    bool any_failed = false;
    for (int i = 0; i < count; i++) {
        const Request *request = active_at(call, indices ? indices[i] : i);
        any_failed |= request && request->result != MPI_SUCCESS;
    }
    for (int i = 0; i < count; i++) {
        const int index = indices ? indices[i] : i;
        const Request *request = active_at(call, index);
        if (statuses && request && any_failed) statuses[i].MPI_ERROR = error_code_of(request->result);
        report(call, index, statuses ? &statuses[i] : MPI_STATUS_IGNORE);
    }
    if (any_failed) call->first_failure = -MPI_ERR_IN_STATUS;
}

static int end(Completion *call, int status)
{
    if (!call->failed_comm) return error_outcome(call->function, SELF, status);
    const int code = error_raise(call->function, call->failed_comm->object.handle, call->first_failure);
    object_release(call->failed_comm);
    return code;
}

/* Settles the requests that are complete, after waiting for one if `wait` says so. */
static int settle_some(const Completion *call, bool wait)
{
    const size_t room = (size_t)call->count;
    CTI_Status *statuses =
        malloc(room * (sizeof(CTI_Status) + sizeof(size_t) + sizeof(CTI_Request) + sizeof(Request *)));
    if (!statuses) return CTI_OUT_OF_MEMORY();
    size_t *indices = (size_t *)(statuses + room);
    CTI_Request *pending = (CTI_Request *)(indices + room);
    Request **owners = (Request **)(pending + room);
    size_t count = 0;
    for (int i = 0; (i = skip_nulls(call, i)) < call->count; i++) {
        Request *request = active_at(call, i);
        if (!is_pending(request)) continue;
        owners[count] = request;
        pending[count++] = request->pending;
        request->pending = CTI_REQUEST_NULL; /* so that CTI does not free twice one that is listed twice */
    }
    size_t complete = 0;
    const int status = (wait ? CTI_Waitsome : CTI_Testsome)(count, pending, &complete, indices, statuses);
    for (size_t i = 0; i < count; i++) owners[i]->pending = pending[i];
    for (size_t i = 0; i < complete; i++) request_settle(owners[indices[i]], statuses[i].error, &statuses[i]);
    free(statuses);
    return complete ? MPI_SUCCESS : status;
}

static int count_pending(const Completion *call)
{
    int pending = 0;
    for (int i = 0; i < call->count; i++) pending += is_pending(active_at(call, i));
    return pending;
}

/* Gives whether no request is pending any more. */
static int settle_all(const Completion *call, int *flag)
{
    CTI_TRY(check_requests(call));
    if (call->manner == WAIT || call->count == 1) {
        for (int i = 0; i < call->count; i++)
            if (active_at(call, i)) (call->manner == WAIT ? request_wait : request_test)(active_at(call, i));
    } else if (count_pending(call) > 0) {
        CTI_TRY(settle_some(call, false));
    }
    return give_int(count_pending(call) == 0, flag);
}

static int complete_one(Completion call, int *flag, MPI_Status *status)
{
    const int result = settle_all(&call, flag);
    if (result == MPI_SUCCESS && *flag) report(&call, 0, status);
    return end(&call, result);
}

static int complete_all(Completion call, int *flag, MPI_Status statuses[])
{
    const int result = settle_all(&call, flag);
    if (result == MPI_SUCCESS && *flag) report_several(&call, call.count, NULL, statuses);
    return end(&call, result);
}

/* Lists up to `most` active requests that are not pending, and gives their number, or MPI_UNDEFINED if none is active.
 * It checks the handles as far as it looks. */
static int list_settled(const Completion *call, int most, int indices[], int *listed)
{
    int found = 0;
    bool any_active = false;
    for (int i = 0; found < most && (i = skip_nulls(call, i)) < call->count; i++) {
        Request *request = NULL;
        CTI_TRY(find_request(call->handles[i], &request));
        any_active |= request->active;
        if (request->active && !is_pending(request)) indices[found++] = i;
    }
    return give_int(any_active ? found : MPI_UNDEFINED, listed);
}

static int find_settled(const Completion *call, int most, int indices[], int *found)
{
    CTI_TRY(check_array(call));
    CTI_TRY(NEED_ARRAY(indices, most));
    CTI_TRY(list_settled(call, most, indices, found));
    while (*found == 0) {
        CTI_TRY(settle_some(call, call->manner == WAIT));
        CTI_TRY(list_settled(call, most, indices, found));
        if (call->manner != WAIT) break;
    }
    return MPI_SUCCESS;
}

static int complete_any(Completion call, int *index, int *flag, MPI_Status *status)
{
    int found = 0;
    int result = find_settled(&call, 1, index, &found);
    if (result == MPI_SUCCESS) result = give_int(found != 0, flag);
    if (result != MPI_SUCCESS) return end(&call, result);
    if (found == 1)
        report(&call, *index, status);
    else
        *index = MPI_UNDEFINED;
    if (found == MPI_UNDEFINED) status_fill_empty(status);
    return end(&call, MPI_SUCCESS);
}

static int complete_some(Completion call, int *outcount, int indices[], MPI_Status statuses[])
{
    const int result = find_settled(&call, call.count, indices, outcount);
    if (result == MPI_SUCCESS) report_several(&call, *outcount, indices, statuses);
    return end(&call, result);
}

#define ON(how, number, requests) ((Completion){__func__, how, number, .looked_at = (requests)})

int request_complete(const char *function, MPI_Request *handle, MPI_Status *status)
{
    return complete_one((Completion){function, WAIT, 1, .handles = handle}, &(int){0}, status);
}

int PMPI_Wait(MPI_Request *request, MPI_Status *status)
{
    return request_complete(__func__, request, status);
}

int PMPI_Test(MPI_Request *request, int *flag, MPI_Status *status)
{
    return complete_one(ON(TEST, 1, request), flag, status);
}

int PMPI_Request_get_status(MPI_Request request, int *flag, MPI_Status *status)
{
    return complete_one(ON(LOOK, 1, &request), flag, status);
}

int PMPI_Waitall(int count, MPI_Request requests[], MPI_Status *statuses)
{
    return complete_all(ON(WAIT, count, requests), &(int){0}, statuses);
}

int PMPI_Testall(int count, MPI_Request requests[], int *flag, MPI_Status *statuses)
{
    return complete_all(ON(TEST, count, requests), flag, statuses);
}

int PMPI_Request_get_status_all(int count, const MPI_Request requests[], int *flag, MPI_Status *statuses)
{
    return complete_all(ON(LOOK, count, requests), flag, statuses);
}

int PMPI_Waitany(int count, MPI_Request requests[], int *indx, MPI_Status *status)
{
    return complete_any(ON(WAIT, count, requests), indx, &(int){0}, status);
}

int PMPI_Testany(int count, MPI_Request requests[], int *indx, int *flag, MPI_Status *status)
{
    return complete_any(ON(TEST, count, requests), indx, flag, status);
}

int PMPI_Request_get_status_any(int count, const MPI_Request requests[], int *indx, int *flag, MPI_Status *status)
{
    return complete_any(ON(LOOK, count, requests), indx, flag, status);
}

int PMPI_Waitsome(int incount, MPI_Request requests[], int *outcount, int indices[], MPI_Status *statuses)
{
    return complete_some(ON(WAIT, incount, requests), outcount, indices, statuses);
}

int PMPI_Testsome(int incount, MPI_Request requests[], int *outcount, int indices[], MPI_Status *statuses)
{
    return complete_some(ON(TEST, incount, requests), outcount, indices, statuses);
}

int PMPI_Request_get_status_some(int incount, const MPI_Request requests[], int *outcount, int indices[],
                                 MPI_Status *statuses)
{
    return complete_some(ON(LOOK, incount, requests), outcount, indices, statuses);
}
