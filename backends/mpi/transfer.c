/* Large buffers as MPI messages of their own, so that MPI's zero-copy protocols carry them. */
#include "backends/mpi/channel.h"
#include "cti/base/checked.h"
#include "cti/base/clock.h"

#include <stdlib.h>

enum {
    CHUNK_SIZE = 1 << 30,      /* since MPI counts in an int */
    NANOSECONDS_PER_BYTE = 10, /* on a slow network */
};

typedef struct cti_mpi_transfer {
    LIST_ENTRY(cti_mpi_transfer) link;
    CTI_Transfer *owner; /* NULL once cancelled */
    MPI_Request request;
    bool sending;
    int peer;
    int tag;
    size_t offset; /* of the next chunk */
    size_t chunk_size;
    void *sink;
} cti_mpi_transfer;

static int tag_of(const cti_mpi_channel *channel, const CTI_Transfer *transfer)
{
    return (int)(transfer->id % (uint32_t)channel->tag_limit);
}

static int post_chunk(cti_mpi_channel *channel, cti_mpi_transfer *move)
{
    char *bytes = (char *)move->owner->buffer + move->offset;
    const size_t size = cti_size_min(move->owner->size - move->offset, CHUNK_SIZE);
    move->offset += size;
    move->chunk_size = size;
    channel->active_until = cti_size_max(channel->active_until, cti_clock_now() + size * NANOSECONDS_PER_BYTE);
    if (move->sending)
        CTI_MPI_TRY(&channel->host, MPI_Isend, bytes, (int)size, MPI_BYTE, move->peer, move->tag, channel->bulk,
                    &move->request);
    else
        CTI_MPI_TRY(&channel->host, MPI_Irecv, bytes, (int)size, MPI_BYTE, move->peer, move->tag, channel->bulk,
                    &move->request);
    return CTI_SUCCESS;
}

static void forget(cti_mpi_transfer *move)
{
    LIST_REMOVE(move, link);
    free(move->sink);
    free(move);
}

static int start(cti_mpi_channel *channel, CTI_Transfer *transfer, bool sending)
{
    if (channel->unusable) return channel->host.fail(CTI_ERR_BACKEND, "%s", channel->unusable);
    cti_mpi_transfer *move = malloc(sizeof *move);
    if (!move) return channel->host.fail(CTI_ERR_MEMORY, "out of memory");
    *move = (cti_mpi_transfer){
        .owner = transfer, .sending = sending, .peer = transfer->peer, .tag = tag_of(channel, transfer)};
    LIST_INSERT_HEAD(&channel->transfers, move, link);
    const int result = post_chunk(channel, move);
    if (result == CTI_SUCCESS)
        transfer->backend_data = move;
    else
        forget(move);
    return result;
}

/* Declines while the tag is taken, which can happen where MPI has fewer tags than there are ids. */
bool cti_mpi_transfer_receive(void *state, CTI_Transfer *transfer)
{
    cti_mpi_channel *channel = state;
    for (const cti_mpi_transfer *move = LIST_FIRST(&channel->transfers); move; move = LIST_NEXT(move, link))
        if (!move->sending && move->peer == transfer->peer && move->tag == tag_of(channel, transfer)) return false;
    return start(channel, transfer, false) == CTI_SUCCESS;
}

void cti_mpi_transfer_send(void *state, CTI_Transfer *transfer)
{
    transfer->result = start(state, transfer, true);
    transfer->done = transfer->result != CTI_SUCCESS;
}

static void advance(cti_mpi_channel *channel, cti_mpi_transfer *move)
{
    int done = 0;
    const int code = PMPI_Test(&move->request, &done, MPI_STATUS_IGNORE);
    if (code == MPI_SUCCESS && !done) return;
    CTI_Transfer *owner = move->owner;
    if (owner) {
        int result = code == MPI_SUCCESS ? CTI_SUCCESS : cti_mpi_fail(&channel->host, "MPI_Test", code);
        if (result == CTI_SUCCESS && move->offset < owner->size) {
            result = post_chunk(channel, move);
            if (result == CTI_SUCCESS) return;
        }
        owner->result = result;
        owner->done = true;
        owner->backend_data = NULL;
    }
    forget(move);
}

void cti_mpi_transfers_progress(cti_mpi_channel *channel)
{
    for (cti_mpi_transfer *move = LIST_FIRST(&channel->transfers), *next = NULL; move; move = next) {
        next = LIST_NEXT(move, link);
        advance(channel, move);
    }
}

static bool await(cti_mpi_transfer *move, MPI_Status *status)
{
    int done = 0;
    for (const uint64_t began = cti_clock_now(); cti_clock_now() - began < CTI_SECOND;) {
        if (PMPI_Test(&move->request, &done, status) != MPI_SUCCESS || done) return true;
        cti_clock_nap(cti_clock_pause(began));
    }
    return false;
}

/* MPI cannot stop a message that is under way, so this waits for it. If the peer does not play its part, the only
 * way to keep MPI from the buffer is never to call it again. A receive that had not begun is posted again into a sink,
 * which lets the sender's side end. */
void cti_mpi_transfer_cancel(void *state, CTI_Transfer *transfer)
{
    cti_mpi_channel *channel = state;
    cti_mpi_transfer *move = transfer->backend_data;
    if (!move) return;
    move->owner = NULL;
    transfer->backend_data = NULL;
    if (channel->unusable) return;

    MPI_Status status = {0};
    int withdrawn = 0;
    if (!move->sending) PMPI_Cancel(&move->request);
    if (!await(move, &status)) {
        channel->unusable = "MPI holds a transfer that it can neither finish nor withdraw";
        channel->stuck = true;
        return;
    }
    if (!move->sending) PMPI_Test_cancelled(&status, &withdrawn);
    if (withdrawn) move->sink = malloc(move->chunk_size);
    if (!move->sink || PMPI_Irecv(move->sink, (int)move->chunk_size, MPI_BYTE, move->peer, move->tag, channel->bulk,
                                  &move->request) != MPI_SUCCESS)
        forget(move);
}

void cti_mpi_transfers_release(cti_mpi_channel *channel)
{
    for (cti_mpi_transfer *move = LIST_FIRST(&channel->transfers), *next = NULL; move; move = next) {
        next = LIST_NEXT(move, link);
        if (move->owner) move->owner->backend_data = NULL;
        MPI_Status status;
        if (!move->sending) PMPI_Cancel(&move->request);
        if (!await(move, &status)) {
            PMPI_Request_free(&move->request);
            move->sink = NULL; /* MPI keeps it */
        }
        forget(move);
    }
}
