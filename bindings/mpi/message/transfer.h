/* The arguments of a send or a receive, checked and as CTI takes them. */
#ifndef BINDINGS_MPI_MESSAGE_TRANSFER_H
#define BINDINGS_MPI_MESSAGE_TRANSFER_H

#include "bindings/mpi/comm/comm.h"
#include "bindings/mpi/type/datatype.h"
#include "cti/message.h"

/* A ready send is a standard one. */
typedef enum { MODE_STANDARD, MODE_SYNCHRONOUS, MODE_BUFFERED, MODE_RECEIVE, MODE_COLLECTIVE } Mode;

typedef struct {
    Mode mode;
    Comm *comm;
    Buffer buffer;
    int peer; /* in the communicator's CTI group, or MPI_PROC_NULL */
    int tag;
} Transfer;

/* Sets all but the buffer. */
CTI_SPECIALISED int transfer_address(Mode mode, int peer, int tag, MPI_Comm comm, Transfer *transfer)
{
    CTI_TRY(find_comm(comm, &transfer->comm));
    transfer->mode = mode;
    if (mode == MODE_RECEIVE && peer == MPI_ANY_SOURCE) {
        transfer->peer = CTI_ANY_SOURCE;
    } else if (peer == MPI_PROC_NULL) {
        transfer->peer = MPI_PROC_NULL;
    } else {
        CTI_TRY(check_peer(transfer->comm, peer));
        transfer->peer = transfer->comm->first_peer + peer;
    }
    const bool any_tag = mode == MODE_RECEIVE && tag == MPI_ANY_TAG;
    transfer->tag = any_tag ? CTI_ANY_TAG : tag;
    return any_tag ? MPI_SUCCESS : check_tag(tag);
}

CTI_SPECIALISED int transfer_of(Mode mode, const void *data, int count, MPI_Datatype datatype, int peer, int tag,
                                MPI_Comm comm, Transfer *transfer)
{
    CTI_TRY(transfer_address(mode, peer, tag, comm, transfer));
    return buffer_of(data, count, datatype, &transfer->buffer);
}

/* The bytes that a receive can take. CTI has refused a size that overflows. */
static inline size_t transfer_room(const Transfer *transfer)
{
    return transfer->buffer.count * transfer->buffer.datatype->size;
}

#endif
