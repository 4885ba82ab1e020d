#ifndef BINDINGS_MPI_MESSAGE_BUFFERED_H
#define BINDINGS_MPI_MESSAGE_BUFFERED_H

#include "bindings/mpi/message/transfer.h"

/* Sends a copy, and returns at once. */
int buffered_send(const Transfer *transfer);

/* Waits until all copies have left. */
int buffered_sends_flush(void);

#endif
