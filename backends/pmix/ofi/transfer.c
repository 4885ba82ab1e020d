/* Large buffers as tagged messages, straight from and to the caller's memory, one chunk at a time.
 *
 * An unmatched message can stall all that follows it. So the receiver posts first, and one that cancels goes on taking
 * the sender's chunks, into a scratch buffer, the sink. */
#include "backends/pmix/ofi/endpoint.h"
#include "cti/base/checked.h"

#include <rdma/fi_errno.h>
#include <rdma/fi_tagged.h>
#include <stdlib.h>

enum { CHUNK_SIZE = 8 << 20 };

typedef enum { READY, POSTED, FINISHED, FAILED } phase;

typedef struct cti_ofi_transfer {
    cti_ofi_operation operation;
    LIST_ENTRY(cti_ofi_transfer) link;
    CTI_Transfer *owner; /* NULL once cancelled. Only the rank's own thread touches what it points to */
    char *buffer;
    size_t size;
    size_t offset;
    uint64_t tag;
    int peer;
    bool sending;
    phase phase;
    struct fid_mr *region; /* of the chunk */
} cti_ofi_transfer;

static size_t chunk_size(const cti_ofi *ofi, const cti_ofi_transfer *move)
{
    return cti_size_min(move->size - move->offset, cti_size_min(CHUNK_SIZE, ofi->info->ep_attr->max_msg_size));
}

static void deregister(cti_ofi_transfer *move)
{
    if (move->region) fi_close(&move->region->fid);
    move->region = NULL;
}

static void forget(cti_ofi_transfer *move)
{
    deregister(move);
    LIST_REMOVE(move, link);
    free(move);
}

/* The transfer then stays as it is: the core cancels it once it knows why, or the loss breaks the endpoint. */
static void give_up(cti_ofi *ofi, cti_ofi_transfer *move, int error)
{
    move->phase = FAILED;
    cti_ofi_peer_lost(ofi, move->peer, error);
}

static void on_chunk(cti_ofi *ofi, cti_ofi_operation *operation, int error, size_t size)
{
    cti_ofi_transfer *move = (cti_ofi_transfer *)operation;
    deregister(move);
    if (!error && !move->sending && size != chunk_size(ofi, move)) error = FI_ETRUNC;
    if (!error) move->offset += chunk_size(ofi, move);
    move->phase = move->offset == move->size ? FINISHED : READY;
    if (error && (move->owner || error != FI_ECANCELED)) give_up(ofi, move, error);
}

static void post_chunk(cti_ofi *ofi, cti_ofi_transfer *move)
{
    char *bytes = move->owner ? move->buffer + move->offset : ofi->sink;
    const size_t size = chunk_size(ofi, move);
    if (move->sending && ofi->peers[move->peer].connection == CTI_OFI_GONE) {
        move->phase = FAILED;
        return;
    }
    if (!move->region) {
        const int code = cti_ofi_register(ofi, bytes, size, move->sending ? FI_SEND : FI_RECV, &move->region);
        if (code != 0) {
            cti_ofi_break(ofi, CTI_ERR_BACKEND, "cannot register %zu bytes: %s", size, ofi->library.strerror(-code));
            return;
        }
    }
    void *descriptor = fi_mr_desc(move->region);
    const ssize_t code =
        move->sending
            ? fi_tsend(ofi->endpoint, bytes, size, descriptor, ofi->peers[move->peer].address, move->tag, move)
            : fi_trecv(ofi->endpoint, bytes, size, descriptor, FI_ADDR_UNSPEC, move->tag, 0, move);
    if (code == 0)
        move->phase = POSTED;
    else if (code != -FI_EAGAIN)
        give_up(ofi, move, (int)-code);
}

void cti_ofi_transfers_progress(cti_ofi *ofi)
{
    for (cti_ofi_transfer *move = LIST_FIRST(&ofi->transfers), *next = NULL; move; move = next) {
        next = LIST_NEXT(move, link);
        if (move->phase == READY && move->buffer) post_chunk(ofi, move);
        if (move->phase != FINISHED || !move->buffer || (move->owner && !ofi->delivering)) continue;
        if (move->owner) {
            move->owner->backend_data = NULL;
            move->owner->result = CTI_SUCCESS;
            move->owner->done = true;
        }
        forget(move);
    }
}

static int start(cti_ofi *ofi, CTI_Transfer *transfer, bool sending)
{
    cti_ofi_transfer *move = malloc(sizeof *move);
    if (!move) return ofi->host->fail(CTI_ERR_MEMORY, "out of memory");
    *move = (cti_ofi_transfer){.operation.complete = on_chunk,
                               .owner = transfer,
                               .buffer = transfer->buffer,
                               .size = transfer->size,
                               .tag = transfer->id,
                               .peer = transfer->peer,
                               .sending = sending};
    transfer->backend_data = move;
    pthread_mutex_lock(&ofi->lock);
    LIST_INSERT_HEAD(&ofi->transfers, move, link);
    if (ofi->status == CTI_SUCCESS) post_chunk(ofi, move);
    pthread_mutex_unlock(&ofi->lock);
    return CTI_SUCCESS;
}

bool cti_ofi_transfer_receive(cti_ofi *ofi, CTI_Transfer *transfer)
{
    return transfer->size > 0 && start(ofi, transfer, false) == CTI_SUCCESS;
}

void cti_ofi_transfer_send(cti_ofi *ofi, CTI_Transfer *transfer)
{
    transfer->result = start(ofi, transfer, true);
    transfer->done = transfer->result != CTI_SUCCESS;
}

/* A chunk that is under way cannot be withdrawn, but the peer's progress thread soon ends it. If the peer is stopped or
 * cut off, only closing the endpoint gets the buffer back. */
static void finish_chunk(cti_ofi *ofi, cti_ofi_transfer *move)
{
    if (!move->sending && ofi->status == CTI_SUCCESS) fi_cancel(&ofi->endpoint->fid, move);
    const uint64_t deadline = cti_clock_deadline(CTI_SECOND);
    for (cti_ofi_poll(ofi); move->phase == POSTED; cti_ofi_poll(ofi)) {
        if (ofi->status != CTI_SUCCESS || cti_clock_now() > deadline) {
            cti_ofi_break(ofi, CTI_ERR_PEER, "closed the endpoint to end a transfer with rank %d", move->peer);
            cti_ofi_close_endpoint(ofi);
            move->phase = FAILED;
            return;
        }
        cti_ofi_idle(ofi, 10 * CTI_MILLISECOND);
    }
}

void cti_ofi_transfer_cancel(cti_ofi *ofi, CTI_Transfer *transfer)
{
    cti_ofi_transfer *move = transfer->backend_data;
    if (!move) return;
    transfer->backend_data = NULL;
    pthread_mutex_lock(&ofi->lock);
    move->owner = NULL;
    move->buffer = NULL; /* so that cti_ofi_transfers_progress skips it */
    if (move->phase == POSTED) finish_chunk(ofi, move);
    deregister(move);
    if (!move->sending && move->phase == READY) {
        if (!ofi->sink) ofi->sink = malloc(CHUNK_SIZE);
        move->buffer = ofi->sink;
    }
    if (!move->buffer) forget(move);
    pthread_mutex_unlock(&ofi->lock);
}

bool cti_ofi_is_transferring(cti_ofi *ofi)
{
    pthread_mutex_lock(&ofi->lock);
    const bool any = !LIST_EMPTY(&ofi->transfers);
    pthread_mutex_unlock(&ofi->lock);
    return any;
}

void cti_ofi_transfers_deregister(cti_ofi *ofi)
{
    for (cti_ofi_transfer *move = LIST_FIRST(&ofi->transfers); move; move = LIST_NEXT(move, link)) deregister(move);
}

void cti_ofi_transfers_free(cti_ofi *ofi)
{
    for (cti_ofi_transfer *move = LIST_FIRST(&ofi->transfers), *next = NULL; move; move = next) {
        next = LIST_NEXT(move, link);
        forget(move);
    }
    free(ofi->sink);
}
