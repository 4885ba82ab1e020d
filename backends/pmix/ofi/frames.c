/* Frames as untagged messages, into receives that are always posted at full size.
 *
 * A frame is queued in ordinary memory if the progress thread receives it, or if it overtakes another: providers match
 * in order but may complete out of it. A window of credit for each peer bounds what can be queued. */
#include "backends/pmix/ofi/endpoint.h"

#include <rdma/fi_errno.h>
#include <stdalign.h>
#include <stdlib.h>

enum {
    RECEIVE_SLOTS = 32,
    SLOTS = RECEIVE_SLOTS + 96,
    PAGE = 4096,
    WINDOW = 512 * 1024,
    FRAME_COST = 64, /* beyond its size, so that empty frames use credit too */
};

typedef struct cti_ofi_envelope {
    uint32_t kind;
    int32_t sender;
    uint32_t sequence; /* the data frames that came before it */
    uint32_t credit;   /* given back */
    alignas(8) char frame[];
} envelope;

typedef struct cti_ofi_queued {
    TAILQ_ENTRY(cti_ofi_queued) link;
    int sender;
    uint32_t sequence;
    size_t size;
    alignas(8) char frame[];
} queued_frame;

static size_t slot_size(const cti_ofi *ofi)
{
    return (sizeof(envelope) + ofi->job.frame_limit + PAGE - 1) / PAGE * PAGE;
}

static void on_sent(cti_ofi *ofi, cti_ofi_operation *operation, int error, size_t size)
{
    (void)size;
    cti_ofi_slot *slot = (cti_ofi_slot *)operation;
    SLIST_INSERT_HEAD(&ofi->free_slots, slot, link);
    if (error)
        cti_ofi_peer_lost(ofi, slot->peer, error);
    else if (ofi->peers[slot->peer].connection == CTI_OFI_CONNECTING)
        ofi->peers[slot->peer].connection = CTI_OFI_CONNECTED;
}

/* Sends the first free slot, whose frame is filled in. */
static bool post_send(cti_ofi *ofi, int rank, cti_ofi_kind kind, size_t size)
{
    cti_ofi_peer *peer = &ofi->peers[rank];
    cti_ofi_slot *slot = SLIST_FIRST(&ofi->free_slots);
    if (CTI_UNLIKELY(peer->connection == CTI_OFI_UNUSED)) cti_ofi_peer_connecting(ofi, rank);
    *slot->envelope = (envelope){kind, ofi->job.rank, peer->sent, peer->credit_owed};
    slot->peer = rank;
    const ssize_t code = fi_send(ofi->endpoint, slot->envelope, sizeof(envelope) + size, fi_mr_desc(ofi->frame_region),
                                 peer->address, &slot->operation);
    if (CTI_UNLIKELY(code != 0)) {
        if (code != -FI_EAGAIN) cti_ofi_peer_lost(ofi, rank, (int)-code);
        return false;
    }
    SLIST_REMOVE_HEAD(&ofi->free_slots, link);
    peer->credit_owed = 0;
    /* Only a rank that is leaving asks for an ACK, and psm3 crashes on a send to an endpoint that has closed. */
    if (CTI_UNLIKELY(kind == CTI_OFI_ACK)) peer->connection = CTI_OFI_GONE;
    return true;
}

static void post_controls(cti_ofi *ofi, int rank)
{
    cti_ofi_peer *peer = &ofi->peers[rank];
    if (peer->connection >= CTI_OFI_LOST) peer->controls_owed = 0;
    for (cti_ofi_kind kind = CTI_OFI_CREDIT; kind < CTI_OFI_KINDS; kind++)
        if (peer->controls_owed >> kind & 1 && !SLIST_EMPTY(&ofi->free_slots) && post_send(ofi, rank, kind, 0))
            peer->controls_owed &= ~(1U << kind);
    if (peer->controls_owed) cti_ofi_peer_delayed(ofi);
}

void cti_ofi_send_control(cti_ofi *ofi, int peer, cti_ofi_kind kind)
{
    ofi->peers[peer].controls_owed |= 1U << kind;
    post_controls(ofi, peer);
}

static int send_locked(cti_ofi *ofi, int rank, const void *header, size_t header_size, const void *payload,
                       size_t payload_size)
{
    cti_ofi_peer *peer = &ofi->peers[rank];
    const size_t size = header_size + payload_size;
    CTI_TRY(cti_ofi_report(ofi));
    if (peer->connection == CTI_OFI_LOST || peer->credit_used > WINDOW || SLIST_EMPTY(&ofi->free_slots))
        return CTI_BACKEND_BUSY;

    char *frame = SLIST_FIRST(&ofi->free_slots)->envelope->frame;
    memcpy(frame, header, header_size);
    if (payload_size) memcpy(frame + header_size, payload, payload_size);
    /* Frames for a peer that is gone are dropped, until its window is full and the sender has to wait and find out. */
    if (peer->connection != CTI_OFI_GONE && !post_send(ofi, rank, CTI_OFI_DATA, size)) return CTI_BACKEND_BUSY;
    peer->sent++;
    peer->credit_used += (uint32_t)size + FRAME_COST;
    return CTI_SUCCESS;
}

int cti_ofi_send(cti_ofi *ofi, int peer, const void *header, size_t header_size, const void *payload,
                 size_t payload_size)
{
    pthread_mutex_lock(&ofi->lock);
    const int result = send_locked(ofi, peer, header, header_size, payload, payload_size);
    pthread_mutex_unlock(&ofi->lock);
    return result;
}

static bool try_to_deliver(cti_ofi *ofi, int sender, uint32_t sequence, const void *frame, size_t size)
{
    cti_ofi_peer *peer = &ofi->peers[sender];
    if (!ofi->delivering || sequence != peer->delivered) return false;
    ofi->host->deliver(ofi->host->core, sender, frame, size);
    peer->delivered++;
    peer->credit_owed += (uint32_t)size + FRAME_COST;
    if (peer->credit_owed > WINDOW / 2) cti_ofi_send_control(ofi, sender, CTI_OFI_CREDIT);
    return true;
}

static void enqueue(cti_ofi *ofi, const envelope *message, size_t size)
{
    queued_frame *queued = malloc(sizeof *queued + size);
    if (!queued) {
        cti_ofi_break(ofi, CTI_ERR_MEMORY, "out of memory for a frame from rank %d", message->sender);
        return;
    }
    *queued = (queued_frame){.sender = message->sender, .sequence = message->sequence, .size = size};
    memcpy(queued->frame, message->frame, size);
    TAILQ_INSERT_TAIL(&ofi->queued, queued, link);
}

static void deliver_queued(cti_ofi *ofi)
{
    for (bool again = true; again;) {
        again = false;
        for (queued_frame *queued = TAILQ_FIRST(&ofi->queued), *next = NULL; queued; queued = next) {
            next = TAILQ_NEXT(queued, link);
            if (!try_to_deliver(ofi, queued->sender, queued->sequence, queued->frame, queued->size)) continue;
            TAILQ_REMOVE(&ofi->queued, queued, link);
            free(queued);
            again = true;
        }
    }
}

static void take(cti_ofi *ofi, const envelope *message, size_t size)
{
    cti_ofi_peer *peer = &ofi->peers[message->sender];
    if (CTI_UNLIKELY(peer->connection < CTI_OFI_CONNECTED)) peer->connection = CTI_OFI_CONNECTED;
    peer->credit_used -= message->credit;
    if (CTI_LIKELY(message->kind == CTI_OFI_DATA)) {
        peer->arrived++;
        if (!try_to_deliver(ofi, message->sender, message->sequence, message->frame, size)) enqueue(ofi, message, size);
    } else if (message->kind == CTI_OFI_FLUSH) {
        peer->wants_ack = true;
        peer->flush_at = message->sequence;
    } else if (message->kind == CTI_OFI_ACK) {
        peer->awaits_ack = false;
    }
    if (CTI_UNLIKELY(peer->wants_ack) && peer->arrived == peer->flush_at) {
        peer->wants_ack = false;
        cti_ofi_send_control(ofi, message->sender, CTI_OFI_ACK);
    }
}

/* A failed receive does not say whom it was from. Its sender has died, or will see the connection fail. */
static void on_received(cti_ofi *ofi, cti_ofi_operation *operation, int error, size_t size)
{
    cti_ofi_slot *slot = (cti_ofi_slot *)operation;
    const envelope *message = slot->envelope;
    if (!error && size >= sizeof *message && message->sender >= 0 && message->sender < ofi->job.size)
        take(ofi, message, size - sizeof *message);
    SLIST_INSERT_HEAD(&ofi->unposted_slots, slot, link);
}

static void post_receives(cti_ofi *ofi)
{
    for (cti_ofi_slot *slot = NULL; (slot = SLIST_FIRST(&ofi->unposted_slots));) {
        const ssize_t code = fi_recv(ofi->endpoint, slot->envelope, slot_size(ofi), fi_mr_desc(ofi->frame_region),
                                     FI_ADDR_UNSPEC, &slot->operation);
        if (code != 0 && code != -FI_EAGAIN)
            cti_ofi_break(ofi, CTI_ERR_BACKEND, "cannot post a receive: %s", ofi->library.strerror((int)-code));
        if (code != 0) return;
        SLIST_REMOVE_HEAD(&ofi->unposted_slots, link);
    }
}

void cti_ofi_frames_progress(cti_ofi *ofi)
{
    post_receives(ofi);
    if (ofi->delivering && !TAILQ_EMPTY(&ofi->queued)) deliver_queued(ofi);
    if (CTI_LIKELY(!ofi->controls_owed)) return;
    ofi->controls_owed = false;
    for (int rank = 0; rank < ofi->job.size; rank++)
        if (ofi->peers[rank].controls_owed) post_controls(ofi, rank);
}

int cti_ofi_frames_open(cti_ofi *ofi)
{
    ofi->slots = calloc(SLOTS, sizeof *ofi->slots);
    ofi->frame_memory = aligned_alloc(PAGE, SLOTS * slot_size(ofi));
    if (!ofi->slots || !ofi->frame_memory) return -FI_ENOMEM;
    const int code =
        cti_ofi_register(ofi, ofi->frame_memory, SLOTS * slot_size(ofi), FI_SEND | FI_RECV, &ofi->frame_region);
    if (code != 0) return code;

    for (size_t i = 0; i < SLOTS; i++) {
        cti_ofi_slot *slot = &ofi->slots[i];
        slot->envelope = (envelope *)(void *)(ofi->frame_memory + i * slot_size(ofi));
        slot->operation.complete = i < RECEIVE_SLOTS ? on_received : on_sent;
        SLIST_INSERT_HEAD(i < RECEIVE_SLOTS ? &ofi->unposted_slots : &ofi->free_slots, slot, link);
    }
    post_receives(ofi);
    return 0;
}

void cti_ofi_frames_free(cti_ofi *ofi)
{
    for (queued_frame *queued = TAILQ_FIRST(&ofi->queued), *next = NULL; queued; queued = next) {
        next = TAILQ_NEXT(queued, link);
        free(queued);
    }
    free(ofi->frame_memory);
    free(ofi->slots);
}
