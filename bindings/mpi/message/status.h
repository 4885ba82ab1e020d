/* MPI_Status. The fields that the standard leaves to the library hold a message's size, and whether it was cancelled.
 */
#ifndef BINDINGS_MPI_MESSAGE_STATUS_H
#define BINDINGS_MPI_MESSAGE_STATUS_H

#include "bindings/mpi/comm/comm.h"
#include "cti/base/checked.h"
#include "cti/message.h"

#include <string.h>

typedef struct {
    int source, tag;
    size_t size;
    bool cancelled;
} Envelope;

#define NO_MESSAGE ((Envelope){.source = MPI_ANY_SOURCE, .tag = MPI_ANY_TAG})
#define FROM_NOBODY ((Envelope){.source = MPI_PROC_NULL, .tag = MPI_ANY_TAG})

enum { STATUS_SIZE = 0, STATUS_CANCELLED = 2 };

/* `room` is the bytes that the receive could take. */
static inline Envelope envelope_of(const Comm *comm, const CTI_Status *received, size_t room)
{
    return (Envelope){received->peer - comm->first_peer, received->tag, cti_size_min(received->size, room),
                      received->cancelled};
}

/* Leaves MPI_ERROR as it is, as the standard asks. */
static inline void status_fill(MPI_Status *status, Envelope envelope)
{
    if (status == MPI_STATUS_IGNORE) return;
    status->MPI_SOURCE = envelope.source;
    status->MPI_TAG = envelope.tag;
    memcpy(&status->MPI_internal[STATUS_SIZE], &envelope.size, sizeof envelope.size);
    status->MPI_internal[STATUS_CANCELLED] = envelope.cancelled;
}

#endif
