#include "bindings/mpi/message/request.h"

#include "bindings/mpi/message/buffered.h"

#include <stdlib.h>

static void destroy(Object *object)
{
    Request *request = (Request *)object;
    object_release(request->transfer.comm);
    object_release(request->transfer.buffer.datatype);
    free(request->extra);
}

int request_create(const Transfer *transfer, Request **made)
{
    CTI_TRY(object_create((Object){KIND_REQUEST, .destroy = destroy}, sizeof **made, made));
    (*made)->transfer = *transfer;
    (*made)->envelope = NO_MESSAGE;
    object_hold(transfer->comm);
    if (transfer->buffer.datatype) object_hold(transfer->buffer.datatype);
    return MPI_SUCCESS;
}

static int start_transfer(const Transfer *transfer, CTI_Request *pending)
{
    const CTI_Group group = transfer->comm->group;
    const Buffer *buffer = &transfer->buffer;
    if (transfer->mode == MODE_BUFFERED) return buffered_send(transfer);
    if (transfer->mode == MODE_RECEIVE)
        return CTI_Irecv(group, buffer->out, buffer->count, buffer->type, transfer->peer, transfer->tag, pending);
    return (transfer->mode == MODE_SYNCHRONOUS ? CTI_Issend : CTI_Isend)(group, buffer->in, buffer->count, buffer->type,
                                                                         transfer->peer, transfer->tag, pending);
}

int request_start(Request *request)
{
    const bool to_nobody = request->transfer.peer == MPI_PROC_NULL;
    if (!to_nobody) CTI_TRY(start_transfer(&request->transfer, &request->pending));
    request->active = true;
    request->result = MPI_SUCCESS;
    request->envelope = to_nobody ? FROM_NOBODY : NO_MESSAGE;
    return MPI_SUCCESS;
}

int request_start_exchange(Request *request, const Transfer *sent)
{
    CTI_TRY(request_start(request));
    if (sent->peer == MPI_PROC_NULL) return MPI_SUCCESS;
    request->has_two_parts = true;
    request->next = request->pending;
    if (request->next == CTI_REQUEST_NULL) request->transfer.mode = MODE_STANDARD; /* the envelope stays nobody's */
    const int status = start_transfer(sent, &request->pending);
    if (status == MPI_SUCCESS || request->next == CTI_REQUEST_NULL) return status;
    (void)CTI_Cancel(request->next);
    (void)CTI_Wait(&request->next, NULL);
    return status;
}

int request_hand_over(int status, Request *made, MPI_Request *handle)
{
    if (status == MPI_SUCCESS)
        *handle = made->object.handle;
    else
        object_release(made);
    return status;
}

void request_settle(Request *request, int result, const CTI_Status *status)
{
    request->pending = request->next;
    request->next = CTI_REQUEST_NULL;
    if (request->result == MPI_SUCCESS) request->result = result;
    if (request->pending != CTI_REQUEST_NULL) return;
    const bool received = request->transfer.mode == MODE_RECEIVE;
    if (received) request->envelope = envelope_of(request->transfer.comm, status, SIZE_MAX);
    if (request->result == MPI_SUCCESS && request->finish) request->result = request->finish(request);
    if (received && request->result == CTI_ERR_TRUNCATED) request->envelope.size = transfer_room(&request->transfer);
}

void request_wait(Request *request)
{
    while (request->pending != CTI_REQUEST_NULL) {
        CTI_Status status = {0};
        const int result = CTI_Wait(&request->pending, &status);
        request_settle(request, result, &status);
    }
}

void request_test(Request *request)
{
    while (request->pending != CTI_REQUEST_NULL) {
        CTI_Status status = {0};
        bool complete = false;
        const int result = CTI_Test(&request->pending, &complete, &status);
        if (request->pending != CTI_REQUEST_NULL) return;
        request_settle(request, result, &status);
    }
}

static int start_persistent(MPI_Request handle, MPI_Comm *comm)
{
    Request *request = NULL;
    CTI_TRY(find_request(handle, &request));
    *comm = request->transfer.comm->object.handle;
    if (request->persistent && !request->active) return request_start(request);
    return FAIL(MPI_ERR_REQUEST, "the request is %s", request->persistent ? "active" : "not persistent");
}

static int start_all(const char *function, int count, const MPI_Request requests[])
{
    MPI_Comm comm = SELF;
    int status = count >= 0 ? NEED_ARRAY(requests, count) : check_count(count);
    for (int i = 0; i < count && status == MPI_SUCCESS; i++) status = start_persistent(requests[i], &comm);
    return error_outcome(function, comm, status);
}

int PMPI_Start(MPI_Request *request)
{
    return start_all(__func__, 1, request);
}

int PMPI_Startall(int count, MPI_Request requests[])
{
    return start_all(__func__, count, requests);
}

static int find_message_request(const MPI_Request *handle, Request **found)
{
    CTI_TRY(NEED(handle));
    CTI_TRY(find_request(*handle, found));
    if ((*found)->transfer.mode != MODE_COLLECTIVE && !(*found)->has_two_parts) return MPI_SUCCESS;
    return FAIL(MPI_ERR_REQUEST, "the request of a collective or of MPI_Isendrecv cannot be cancelled or freed");
}

/* Only a receive is withdrawn. The standard has deprecated cancelling a send, and lets it fail. */
int PMPI_Cancel(MPI_Request *request)
{
    Request *found = NULL;
    STEP(SELF, find_message_request(request, &found));
    if (found->pending == CTI_REQUEST_NULL || found->finish) return MPI_SUCCESS;
    return OUTCOME(found->transfer.comm->object.handle, CTI_Cancel(found->pending));
}

int PMPI_Request_free(MPI_Request *request)
{
    Request *found = NULL;
    STEP(SELF, find_message_request(request, &found));
    if (found->finish) request_wait(found); /* a matched message, which is on its way into the request's own memory */
    if (found->pending != CTI_REQUEST_NULL) STEP(SELF, CTI_Request_free(&found->pending));
    object_release(found);
    *request = MPI_REQUEST_NULL;
    return MPI_SUCCESS;
}
