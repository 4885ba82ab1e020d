/* Sends and receives. */
#include "bindings/mpi/message/buffered.h"
#include "bindings/mpi/message/request.h"

#include <stdlib.h>

static inline int send_now(const Transfer *transfer)
{
    const Buffer *buffer = &transfer->buffer;
    if (transfer->peer == MPI_PROC_NULL) return MPI_SUCCESS;
    if (transfer->mode == MODE_BUFFERED) return buffered_send(transfer);
    return (transfer->mode == MODE_SYNCHRONOUS ? CTI_Ssend : CTI_Send)(transfer->comm->group, buffer->in, buffer->count,
                                                                       buffer->type, transfer->peer, transfer->tag);
}

static inline int receive_now(const Transfer *transfer, MPI_Status *status)
{
    const Buffer *buffer = &transfer->buffer;
    if (transfer->peer == MPI_PROC_NULL) {
        status_fill(status, FROM_NOBODY);
        return MPI_SUCCESS;
    }
    CTI_Status received = {0};
    const int result = CTI_Recv(transfer->comm->group, buffer->out, buffer->count, buffer->type, transfer->peer,
                                transfer->tag, status ? &received : NULL);
    status_fill(status, envelope_of(transfer->comm, &received, transfer_room(transfer)));
    return result;
}

static int make_request(const Transfer *transfer, bool persistent, MPI_Request *request)
{
    Request *made = NULL;
    CTI_TRY(NEED(request));
    CTI_TRY(request_create(transfer, &made));
    made->persistent = persistent;
    return request_hand_over(persistent ? MPI_SUCCESS : request_start(made), made, request);
}

/* A mode of sending has a blocking, a non-blocking and a persistent call. */
#define DEFINE_SENDS(mode, blocking, nonblocking, persistent)                                         \
    int blocking(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm) \
    {                                                                                                 \
        Transfer transfer;                                                                            \
        STEP(comm, transfer_of(mode, buf, count, datatype, dest, tag, comm, &transfer));              \
        return OUTCOME(comm, send_now(&transfer));                                                    \
    }                                                                                                 \
    DEFINE_REQUEST_CALL(mode, nonblocking, const void, false)                                         \
    DEFINE_REQUEST_CALL(mode, persistent, const void, true)

#define DEFINE_REQUEST_CALL(mode, name, Data, is_persistent)                                                   \
    int name(Data *buf, /* NOLINT(*-macro-parentheses) */ int count, MPI_Datatype datatype, int peer, int tag, \
             MPI_Comm comm, MPI_Request *request)                                                              \
    {                                                                                                          \
        Transfer transfer;                                                                                     \
        STEP(comm, transfer_of(mode, buf, count, datatype, peer, tag, comm, &transfer));                       \
        return OUTCOME(comm, make_request(&transfer, is_persistent, request));                                 \
    }

DEFINE_SENDS(MODE_STANDARD, PMPI_Send, PMPI_Isend, PMPI_Send_init)
DEFINE_SENDS(MODE_STANDARD, PMPI_Rsend, PMPI_Irsend, PMPI_Rsend_init)
DEFINE_SENDS(MODE_SYNCHRONOUS, PMPI_Ssend, PMPI_Issend, PMPI_Ssend_init)
DEFINE_SENDS(MODE_BUFFERED, PMPI_Bsend, PMPI_Ibsend, PMPI_Bsend_init)
DEFINE_REQUEST_CALL(MODE_RECEIVE, PMPI_Irecv, void, false)
DEFINE_REQUEST_CALL(MODE_RECEIVE, PMPI_Recv_init, void, true)

int PMPI_Recv(void *buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm, MPI_Status *status)
{
    Transfer transfer;
    STEP(comm, transfer_of(MODE_RECEIVE, buf, count, datatype, source, tag, comm, &transfer));
    return OUTCOME(comm, receive_now(&transfer, status));
}

static int send_and_receive(const Transfer *sent, const Transfer *wanted, MPI_Status *status)
{
    if (sent->peer == MPI_PROC_NULL || wanted->peer == MPI_PROC_NULL) {
        CTI_TRY(send_now(sent));
        return receive_now(wanted, status);
    }
    const Buffer *in = &sent->buffer;
    const Buffer *out = &wanted->buffer;
    CTI_Status received = {0};
    const int result = CTI_Sendrecv(sent->comm->group, in->in, in->count, in->type, sent->peer, sent->tag, out->out,
                                    out->count, out->type, wanted->peer, wanted->tag, &received);
    status_fill(status, envelope_of(wanted->comm, &received, transfer_room(wanted)));
    return result;
}

int PMPI_Sendrecv(const void *sendbuf, int sendcount, MPI_Datatype sendtype, int dest, int sendtag, void *recvbuf,
                  int recvcount, MPI_Datatype recvtype, int source, int recvtag, MPI_Comm comm, MPI_Status *status)
{
    Transfer sent;
    Transfer wanted;
    STEP(comm, transfer_of(MODE_STANDARD, sendbuf, sendcount, sendtype, dest, sendtag, comm, &sent));
    STEP(comm, transfer_of(MODE_RECEIVE, recvbuf, recvcount, recvtype, source, recvtag, comm, &wanted));
    return OUTCOME(comm, send_and_receive(&sent, &wanted, status));
}

int PMPI_Sendrecv_replace(void *buf, int count, MPI_Datatype datatype, int dest, int sendtag, int source, int recvtag,
                          MPI_Comm comm, MPI_Status *status)
{
    Transfer sent = {.buffer.type = CTI_BYTE};
    Transfer wanted;
    STEP(comm, transfer_address(MODE_STANDARD, dest, sendtag, comm, &sent));
    STEP(comm, transfer_of(MODE_RECEIVE, buf, count, datatype, source, recvtag, comm, &wanted));
    STEP(comm, buffer_pack(&wanted.buffer, &sent.buffer.out, &sent.buffer.count));
    const int result = send_and_receive(&sent, &wanted, status);
    free(sent.buffer.out);
    return OUTCOME(comm, result);
}

/* With `replace`, it sends a copy of what the receive's buffer holds now. */
static int make_exchange(Transfer *sent, const Transfer *wanted, bool replace, MPI_Request *request)
{
    Request *made = NULL;
    CTI_TRY(NEED(request));
    CTI_TRY(request_create(wanted, &made));
    int status = replace ? buffer_pack(&wanted->buffer, &made->extra, &sent->buffer.count) : MPI_SUCCESS;
    if (replace) sent->buffer.in = made->extra;
    if (status == MPI_SUCCESS) status = request_start_exchange(made, sent);
    return request_hand_over(status, made, request);
}

int PMPI_Isendrecv(const void *sendbuf, int sendcount, MPI_Datatype sendtype, int dest, int sendtag, void *recvbuf,
                   int recvcount, MPI_Datatype recvtype, int source, int recvtag, MPI_Comm comm, MPI_Request *request)
{
    Transfer sent;
    Transfer wanted;
    STEP(comm, transfer_of(MODE_STANDARD, sendbuf, sendcount, sendtype, dest, sendtag, comm, &sent));
    STEP(comm, transfer_of(MODE_RECEIVE, recvbuf, recvcount, recvtype, source, recvtag, comm, &wanted));
    return OUTCOME(comm, make_exchange(&sent, &wanted, false, request));
}

int PMPI_Isendrecv_replace(void *buf, int count, MPI_Datatype datatype, int dest, int sendtag, int source, int recvtag,
                           MPI_Comm comm, MPI_Request *request)
{
    Transfer sent = {.buffer.type = CTI_BYTE};
    Transfer wanted;
    STEP(comm, transfer_address(MODE_STANDARD, dest, sendtag, comm, &sent));
    STEP(comm, transfer_of(MODE_RECEIVE, buf, count, datatype, source, recvtag, comm, &wanted));
    return OUTCOME(comm, make_exchange(&sent, &wanted, true, request));
}
