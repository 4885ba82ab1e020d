/* Frames as MPI messages. */
#include "backends/mpi/channel.h"
#include "cti/base/checked.h"
#include "cti/base/clock.h"
#include "cti/base/copy.h"

#include <stdlib.h>
#include <string.h>

enum { TAG_FRAME, TAG_PIECE, TAG_CLOSE };

enum {
    /* A message of CTI_EAGER_LIMIT must leave without its receiver's help, and Open MPI's own limit within a node is
     * 4096 bytes with its header. Such a frame goes as pieces, the last of them with TAG_FRAME. */
    PIECE_SIZE = 4000,
    OUTGOING_LIMIT = 32,
    /* Frames for a peer that is gone are dropped, until the sender has to wait and find out. */
    DROP_LIMIT = 1024,
};

static cti_mpi_outgoing *spare_message(cti_mpi_channel *channel)
{
    cti_mpi_outgoing *message = TAILQ_FIRST(&channel->spare);
    if (CTI_LIKELY(message)) return message;
    message = malloc(sizeof *message);
    if (message) TAILQ_INSERT_HEAD(&channel->spare, message, link);
    return message;
}

/* Sends the first spare message, which stays spare if MPI is done with it at once. */
static int post(cti_mpi_channel *channel, cti_mpi_outgoing *message, size_t size, int peer, int tag)
{
    int done = 0;
    CTI_MPI_TRY(&channel->host, MPI_Isend, message->bytes, (int)size, MPI_BYTE, peer, tag, channel->frames,
                &message->request);
    CTI_MPI_TRY(&channel->host, MPI_Test, &message->request, &done, MPI_STATUS_IGNORE);
    if (CTI_LIKELY(done)) return CTI_SUCCESS;
    message->peer = peer;
    message->is_piece = size <= PIECE_SIZE;
    message->awaited = true;
    TAILQ_REMOVE(&channel->spare, message, link);
    TAILQ_INSERT_TAIL(&channel->outgoing, message, link);
    channel->outgoing_count++;
    return CTI_SUCCESS;
}

int cti_mpi_send(void *state, int peer, const void *header, size_t header_size, const void *payload,
                 size_t payload_size)
{
    cti_mpi_channel *channel = state;
    if (CTI_UNLIKELY(channel->unusable)) return channel->host.fail(CTI_ERR_BACKEND, "%s", channel->unusable);
    if (CTI_UNLIKELY(channel->peers[peer].state != CTI_PEER_ALIVE)) {
        if (channel->peers[peer].dropped == DROP_LIMIT) return CTI_BACKEND_BUSY;
        channel->peers[peer].dropped++;
        return CTI_SUCCESS;
    }
    if (channel->outgoing_count >= OUTGOING_LIMIT) return CTI_BACKEND_BUSY;

    const size_t piece_size = header_size + payload_size <= CTI_MIN_FRAME_LIMIT ? PIECE_SIZE : CTI_MPI_FRAME_LIMIT;
    size_t sent = 0;
    do {
        cti_mpi_outgoing *message = spare_message(channel);
        if (!message) return channel->host.fail(CTI_ERR_MEMORY, "out of memory");
        const size_t part = cti_size_min(payload_size - sent, piece_size - header_size);
        cti_copy(message->bytes, header, header_size);
        if (part) cti_copy(message->bytes + header_size, (const char *)payload + sent, part);
        sent += part;
        CTI_TRY(post(channel, message, header_size + part, peer, sent < payload_size ? TAG_PIECE : TAG_FRAME));
        header_size = 0;
    } while (sent < payload_size);
    return CTI_SUCCESS;
}

int cti_mpi_send_close_notices(cti_mpi_channel *channel)
{
    if (channel->left || channel->unusable) return CTI_SUCCESS;
    channel->left = true;
    for (int step = 1; step < channel->size; step++) {
        const int peer = (channel->rank + step) % channel->size;
        if (channel->peers[peer].state == CTI_PEER_DEAD) continue;
        CTI_MPI_TRY(&channel->host, MPI_Isend, NULL, 0, MPI_BYTE, peer, TAG_CLOSE, channel->frames,
                    &channel->peers[peer].close_notice);
    }
    return CTI_SUCCESS;
}

static int reap_outgoing(cti_mpi_channel *channel)
{
    for (cti_mpi_outgoing *message = TAILQ_FIRST(&channel->outgoing), *next = NULL; message; message = next) {
        next = TAILQ_NEXT(message, link);
        int done = 0;
        CTI_MPI_TRY(&channel->host, MPI_Test, &message->request, &done, MPI_STATUS_IGNORE);
        if (!done) continue;
        TAILQ_REMOVE(&channel->outgoing, message, link);
        TAILQ_INSERT_HEAD(&channel->spare, message, link);
        channel->outgoing_count--;
    }
    return CTI_SUCCESS;
}

bool cti_mpi_flushed(void *state)
{
    const cti_mpi_channel *channel = state;
    for (const cti_mpi_outgoing *message = TAILQ_FIRST(&channel->outgoing); message;
         message = TAILQ_NEXT(message, link))
        if (message->awaited) return false;
    return true;
}

/* A flush must not wait for a peer that is gone. Nor may it wait long for Open MPI within a node, which puts a piece in
 * shared memory at once but completes the send only when the receiver has taken it. */
void cti_mpi_review_outgoing(cti_mpi_channel *channel, uint64_t idle_time)
{
    const bool presume_sent = channel->is_open_mpi && idle_time > 20 * CTI_MILLISECOND;
    for (cti_mpi_outgoing *message = TAILQ_FIRST(&channel->outgoing); message; message = TAILQ_NEXT(message, link)) {
        const bool is_near = channel->nodes[message->peer] == channel->nodes[channel->rank];
        if ((presume_sent && message->is_piece && is_near) ||
            cti_mpi_peer_state(channel, message->peer) != CTI_PEER_ALIVE)
            message->awaited = false;
    }
}

static int take_piece(cti_mpi_channel *channel, int rank, size_t size, bool last)
{
    cti_mpi_peer *peer = &channel->peers[rank];
    if (!peer->partial) peer->partial = malloc(CTI_MIN_FRAME_LIMIT);
    if (!peer->partial) return channel->host.fail(CTI_ERR_MEMORY, "out of memory");
    memcpy(peer->partial + peer->partial_size, channel->inbox, size);
    peer->partial_size += size;
    if (!last) return CTI_SUCCESS;

    channel->host.deliver(channel->host.core, rank, peer->partial, peer->partial_size);
    free(peer->partial);
    peer->partial = NULL;
    peer->partial_size = 0;
    return CTI_SUCCESS;
}

static int take_message(cti_mpi_channel *channel, const MPI_Status *status)
{
    cti_mpi_peer *peer = &channel->peers[status->MPI_SOURCE];
    if (CTI_UNLIKELY(status->MPI_TAG == TAG_CLOSE)) {
        peer->state = CTI_PEER_CLOSED;
        return CTI_SUCCESS;
    }
    if (CTI_UNLIKELY(channel->left)) return CTI_SUCCESS;
    channel->idle_since = 0;

    int size = 0;
    CTI_MPI_TRY(&channel->host, MPI_Get_count, status, MPI_BYTE, &size);
    if (status->MPI_TAG == TAG_PIECE || peer->partial)
        return take_piece(channel, status->MPI_SOURCE, (size_t)size, status->MPI_TAG == TAG_FRAME);
    channel->host.deliver(channel->host.core, status->MPI_SOURCE, channel->inbox, (size_t)size);
    return CTI_SUCCESS;
}

/* The receive restarts on the next call, so that a reply does not wait for it. */
int cti_mpi_progress(void *state)
{
    cti_mpi_channel *channel = state;
    if (CTI_UNLIKELY(channel->unusable)) return channel->host.fail(CTI_ERR_BACKEND, "%s", channel->unusable);
    if (channel->outgoing_count) CTI_TRY(reap_outgoing(channel));
    if (!LIST_EMPTY(&channel->transfers)) cti_mpi_transfers_progress(channel);

    if (!channel->receiving) CTI_MPI_TRY(&channel->host, MPI_Start, &channel->receive);
    channel->receiving = true;
    int arrived = 0;
    MPI_Status status;
    CTI_MPI_TRY(&channel->host, MPI_Test, &channel->receive, &arrived, &status);
    channel->receiving = channel->idle = !arrived;
    return arrived ? take_message(channel, &status) : CTI_SUCCESS;
}
