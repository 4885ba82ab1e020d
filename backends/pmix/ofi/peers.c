/* The state of each connection, from its first use to the last ACK.
 *
 * A provider says "try again" alike for a connection that is forming, one that never will and a peer that is gone, and
 * fails data alike for a broken network and a dead peer. So trouble gets a deadline, and is an error only if the peer
 * is still there when that passes. If it is gone, the core finds out and says so. */
#include "backends/pmix/ofi/endpoint.h"

#include <rdma/fi_errno.h>

enum { CONNECT_SECONDS = 15, EXPLAIN_SECONDS = 3, FLUSH_SECONDS = 3 };
#define REVIEW_PERIOD (100 * CTI_MILLISECOND)

static void expect_by(cti_ofi *ofi, cti_ofi_peer *peer, cti_ofi_connection connection, uint64_t seconds)
{
    const uint64_t now = cti_clock_now();
    peer->connection = connection;
    peer->deadline = now + seconds * CTI_SECOND;
    if (!ofi->review_at) ofi->review_at = now + REVIEW_PERIOD;
}

void cti_ofi_peer_connecting(cti_ofi *ofi, int rank)
{
    ofi->peers[rank].error = FI_ETIMEDOUT;
    expect_by(ofi, &ofi->peers[rank], CTI_OFI_CONNECTING, CONNECT_SECONDS);
}

/* A control message that cannot leave is retried, until a review finds its peer gone. */
void cti_ofi_peer_delayed(cti_ofi *ofi)
{
    ofi->controls_owed = true;
    if (!ofi->review_at) ofi->review_at = cti_clock_now() + REVIEW_PERIOD;
}

void cti_ofi_peer_lost(cti_ofi *ofi, int rank, int error)
{
    cti_ofi_peer *peer = &ofi->peers[rank];
    if (peer->connection >= CTI_OFI_LOST) return;
    peer->error = error;
    expect_by(ofi, peer, CTI_OFI_LOST, EXPLAIN_SECONDS);
}

static bool is_alive(const cti_ofi *ofi, int rank)
{
    return ofi->job.peer_state(ofi->job.arg, rank) == CTI_PEER_ALIVE;
}

static bool is_gone(cti_ofi *ofi, int rank)
{
    cti_ofi_peer *peer = &ofi->peers[rank];
    if (peer->connection != CTI_OFI_GONE && !is_alive(ofi, rank)) peer->connection = CTI_OFI_GONE;
    return peer->connection == CTI_OFI_GONE;
}

/* Time that the rank spent outside CTI does not count, since nobody checked the peer then. */
void cti_ofi_review_peers(cti_ofi *ofi)
{
    const uint64_t now = cti_clock_now();
    if (now < ofi->review_at) return;
    const uint64_t absence = now - ofi->review_at > CTI_SECOND ? now - ofi->review_at : 0;
    ofi->review_at = 0;
    for (int rank = 0; rank < ofi->job.size; rank++) {
        cti_ofi_peer *peer = &ofi->peers[rank];
        const bool lost = peer->connection == CTI_OFI_LOST;
        if ((!lost && peer->connection != CTI_OFI_CONNECTING && !peer->controls_owed) || is_gone(ofi, rank)) continue;
        ofi->review_at = now + REVIEW_PERIOD;
        peer->deadline += absence;
        if (peer->connection != CTI_OFI_CONNECTED && now > peer->deadline)
            cti_ofi_break(ofi, lost ? CTI_ERR_PEER : CTI_ERR_BACKEND, "%s rank %d: %s",
                          lost ? "lost the connection to" : "cannot connect to", rank,
                          ofi->library.strerror(peer->error));
    }
}

void cti_ofi_connect_all(cti_ofi *ofi)
{
    for (int rank = 0; rank < ofi->job.size; rank++)
        if (ofi->peers[rank].added) cti_ofi_send_control(ofi, rank, CTI_OFI_CREDIT);
    for (int rank = 0; rank < ofi->job.size; rank++) {
        while (ofi->peers[rank].connection == CTI_OFI_CONNECTING && ofi->status == CTI_SUCCESS) {
            cti_ofi_idle(ofi, REVIEW_PERIOD);
            cti_ofi_poll(ofi);
            cti_ofi_review_peers(ofi);
        }
    }
}

/* A send's completion does not say that it arrived, and closing a socket can drop what it still holds. */
void cti_ofi_flush(cti_ofi *ofi)
{
    pthread_mutex_lock(&ofi->lock);
    for (int rank = 0; rank < ofi->job.size && ofi->status == CTI_SUCCESS; rank++) {
        cti_ofi_peer *peer = &ofi->peers[rank];
        peer->awaits_ack =
            (peer->sent > 0 || (ofi->connects_at_start && peer->added)) && peer->connection < CTI_OFI_LOST;
        if (peer->awaits_ack) cti_ofi_send_control(ofi, rank, CTI_OFI_FLUSH);
    }
    const uint64_t deadline = cti_clock_deadline(FLUSH_SECONDS * CTI_SECOND);
    for (int rank = 0; rank < ofi->job.size; rank++) {
        for (cti_ofi_poll(ofi); ofi->peers[rank].awaits_ack; cti_ofi_poll(ofi)) {
            if (ofi->status != CTI_SUCCESS || cti_clock_now() > deadline || !is_alive(ofi, rank)) break;
            cti_ofi_idle(ofi, 2 * CTI_MILLISECOND);
        }
    }
    pthread_mutex_unlock(&ofi->lock);
}
