/* Probes. A matched probe takes its message out of reach by starting to receive it, into memory of its own. */
#include "bindings/mpi/message/request.h"

#include <stdlib.h>

typedef struct {
    Object object;
    Comm *comm;
    CTI_Request pending;
    void *packed;
} Message;

DEFINE_FIND(find_message, MPI_Message, Message, KIND_MESSAGE)

static void destroy(Object *object)
{
    Message *message = (Message *)object;
    object_release(message->comm);
    free(message->packed);
}

static int take_message(Comm *comm, const CTI_Status *seen, MPI_Message *handle)
{
    Message *made = NULL;
    CTI_TRY(object_create((Object){KIND_MESSAGE, .destroy = destroy}, sizeof *made, &made));
    made->comm = object_hold(comm);
    made->packed = malloc(cti_size_max(seen->size, 1));
    const int status =
        made->packed ? CTI_Irecv(comm->group, made->packed, seen->size, CTI_BYTE, seen->peer, seen->tag, &made->pending)
                     : CTI_OUT_OF_MEMORY();
    if (status == MPI_SUCCESS)
        *handle = made->object.handle;
    else
        object_release(made);
    return status;
}

/* It waits if `flag` is NULL, and matches unless `message` is. */
static int probe(int source, int tag, MPI_Comm comm, int *flag, MPI_Message *message, MPI_Status *status)
{
    Transfer wanted;
    CTI_Status seen;
    bool found = true;
    CTI_TRY(transfer_address(MODE_RECEIVE, source, tag, comm, &wanted));
    if (source != MPI_PROC_NULL)
        CTI_TRY(flag ? CTI_Iprobe(wanted.comm->group, wanted.peer, wanted.tag, &found, &seen)
                     : CTI_Probe(wanted.comm->group, wanted.peer, wanted.tag, &seen));
    if (flag) *flag = found;
    if (!found) return MPI_SUCCESS;
    status_fill(status, source == MPI_PROC_NULL ? FROM_NOBODY : envelope_of(wanted.comm, &seen, SIZE_MAX));
    if (!message) return MPI_SUCCESS;
    *message = MPI_MESSAGE_NO_PROC;
    return source == MPI_PROC_NULL ? MPI_SUCCESS : take_message(wanted.comm, &seen, message);
}

int PMPI_Probe(int source, int tag, MPI_Comm comm, MPI_Status *status)
{
    return OUTCOME(comm, probe(source, tag, comm, NULL, NULL, status));
}

int PMPI_Iprobe(int source, int tag, MPI_Comm comm, int *flag, MPI_Status *status)
{
    STEP(comm, NEED(flag));
    return OUTCOME(comm, probe(source, tag, comm, flag, NULL, status));
}

int PMPI_Mprobe(int source, int tag, MPI_Comm comm, MPI_Message *message, MPI_Status *status)
{
    STEP(comm, NEED(message));
    return OUTCOME(comm, probe(source, tag, comm, NULL, message, status));
}

int PMPI_Improbe(int source, int tag, MPI_Comm comm, int *flag, MPI_Message *message, MPI_Status *status)
{
    STEP(comm, NEED(flag));
    STEP(comm, NEED(message));
    return OUTCOME(comm, probe(source, tag, comm, flag, message, status));
}

static int unpack_message(const Request *request)
{
    const Buffer *buffer = &request->transfer.buffer;
    const size_t size = request->envelope.size;
    const size_t room = transfer_room(&request->transfer);
    CTI_TRY(CTI_Unpack(buffer->out, buffer->count, buffer->type, 0, request->extra, cti_size_min(size, room)));
    return size <= room ? MPI_SUCCESS : CTI_FAIL(CTI_ERR_TRUNCATED, "%zu bytes do not fit a buffer of %zu", size, room);
}

/* Turns the message into a request. */
static int receive_message(void *buf, int count, MPI_Datatype datatype, MPI_Message *handle, MPI_Request *request)
{
    Transfer wanted;
    Message *message = NULL;
    Request *made = NULL;
    CTI_TRY(NEED(handle));
    CTI_TRY(NEED(request));
    if (*handle != MPI_MESSAGE_NO_PROC) CTI_TRY(find_message(*handle, &message));
    CTI_TRY(transfer_of(MODE_RECEIVE, buf, count, datatype, MPI_PROC_NULL, 0,
                        message ? message->comm->object.handle : SELF, &wanted));
    CTI_TRY(request_create(&wanted, &made));
    const int status = request_start(made); /* from nobody, so this only makes it active */
    if (message) {
        made->pending = message->pending;
        made->finish = unpack_message;
        made->extra = message->packed;
        message->packed = NULL;
        object_release(message);
    }
    *handle = MPI_MESSAGE_NULL;
    return request_hand_over(status, made, request);
}

static MPI_Comm comm_of(const MPI_Message *handle)
{
    const Message *message = handle ? object_at(*handle, KIND_MESSAGE) : NULL;
    return message ? message->comm->object.handle : SELF;
}

int PMPI_Imrecv(void *buf, int count, MPI_Datatype datatype, MPI_Message *message, MPI_Request *request)
{
    STEP(comm_of(message), receive_message(buf, count, datatype, message, request));
    return MPI_SUCCESS;
}

int PMPI_Mrecv(void *buf, int count, MPI_Datatype datatype, MPI_Message *message, MPI_Status *status)
{
    MPI_Request request = MPI_REQUEST_NULL;
    STEP(comm_of(message), receive_message(buf, count, datatype, message, &request));
    return request_complete(__func__, &request, status);
}
