#include "cti/p2p/channel.h"

#include "cti/base/checked.h"
#include "cti/base/clock.h"
#include "cti/p2p/liveness.h"
#include "cti/p2p/mismatch.h"
#include "cti/p2p/outbox.h"
#include "cti/p2p/wait.h"

/* A verdict on another node's rank takes several checks, so a check also asks about the ranks that come next. */
enum { RANKS_AHEAD = 64 };

typedef struct {
    CTI_Group group;
    cti_channel channel;
    int peer;
    bool peer_has_left;
    uint64_t start, next_check;
    cti_waiter waiter;
} channel_wait;

static int check_peer(channel_wait *wait, uint64_t now)
{
    CTI_Group group = wait->group;
    cti_endpoint *endpoint = group->endpoint;
    wait->next_check = now + 50 * CTI_MILLISECOND;
    if (cti_member_state(group, wait->peer) != CTI_PEER_ALIVE) {
        wait->peer_has_left = true;
        cti_receive_leftovers(endpoint);
        return CTI_SUCCESS;
    }
    if (wait->channel == CTI_CHANNEL_SHRINK) {
        for (int rank = wait->peer + 1; rank < group->size && rank - wait->peer <= RANKS_AHEAD; rank++)
            cti_check_for_death(group, rank);
        cti_mismatch_search(group);
    }
    if (!endpoint->host.timeout || now - wait->start < endpoint->host.timeout) return CTI_SUCCESS;
    return CTI_FAIL(CTI_ERR_TIMEOUT, "rank %d gave up after CTI_TIMEOUT, %g s, waiting for rank %d", group->rank,
                    (double)endpoint->host.timeout / 1e9, wait->peer);
}

/* Comes after an attempt that has not ended the wait. A success means that another is worth making. */
static int wait_a_little(channel_wait *wait)
{
    CTI_Group group = wait->group;
    cti_endpoint *endpoint = group->endpoint;
    if (wait->channel != CTI_CHANNEL_SHRINK && group->failure) return cti_group_failure(group);
    if (wait->channel == CTI_CHANNEL_SHRINK && endpoint->failure) return endpoint->failure;
    if (wait->peer_has_left) cti_mark_failed(group, wait->peer);
    if (cti_has_failed(group, wait->peer)) return CTI_PEER_IS_GONE;

    const uint64_t now = cti_clock_now();
    if (!wait->start) {
        wait->start = now;
        wait->next_check = now + CTI_MILLISECOND;
    }
    if (now >= wait->next_check) return check_peer(wait, now);
    cti_waiter_idle(&wait->waiter, endpoint, 0, NULL);
    cti_progress(endpoint);
    return CTI_SUCCESS;
}

/* Frames go straight to the backend, since the outbox could hold them up behind other messages. */
int cti_channel_send(CTI_Group group, cti_channel channel, int peer, const void *bytes, size_t size)
{
    const cti_header header = cti_header_make(group, CTI_FRAME_CHANNEL, (int)channel);
    channel_wait wait = {.group = group, .channel = channel, .peer = peer};
    for (size_t sent = 0; sent < size;) {
        const size_t part = cti_size_min(size - sent, CTI_EAGER_LIMIT);
        const int status =
            cti_outbox_try(group->endpoint, cti_group_member(group, peer), &header, (const char *)bytes + sent, part);
        if (status == CTI_SUCCESS)
            sent += part;
        else if (status == CTI_ERR_PEER && !group->endpoint->backend.peer_state)
            wait.peer_has_left = true; /* such a backend has no other way to say so */
        else if (status != CTI_BACKEND_BUSY)
            return status;
        if (status != CTI_SUCCESS) CTI_TRY(wait_a_little(&wait));
    }
    return CTI_SUCCESS;
}

int cti_channel_receive(CTI_Group group, cti_channel channel, int peer, void *bytes, size_t size)
{
    cti_source *source = cti_group_source(group, peer);
    if (!source) return CTI_OUT_OF_MEMORY();
    cti_channel_buffer *buffer = &source->channels[channel];
    channel_wait wait = {.group = group, .channel = channel, .peer = peer};
    while (buffer->arrived.bytes.count - buffer->read < size) {
        if (buffer->arrived.status != CTI_SUCCESS) return CTI_OUT_OF_MEMORY();
        CTI_TRY(wait_a_little(&wait));
    }
    memcpy(bytes, buffer->arrived.bytes.items + buffer->read, size);
    buffer->read += size;
    if (buffer->read == buffer->arrived.bytes.count) buffer->read = buffer->arrived.bytes.count = 0;
    return CTI_SUCCESS;
}
