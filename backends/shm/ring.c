/* Putting frames into an inbox, taking them out, and sleeping on an empty one. */
#include "backends/shm/inbox.h"
#include "cti/base/assert.h"
#include "cti/base/copy.h"
#include "cti/base/status.h"

enum { FRAMES_PER_PROGRESS = 32, REUSED_BYTES = 4096 };

static uint16_t lap_of(uint64_t position)
{
    return (uint16_t)(position / CTI_SHM_CELLS + 1);
}

static bool is_filled(const cti_shm_inbox *inbox, uint64_t position)
{
    return atomic_load_explicit(&inbox->cells[position % CTI_SHM_CELLS].lap, memory_order_acquire) == lap_of(position);
}

static uint64_t end_of(uint64_t start, size_t size)
{
    return start + (size + CTI_SHM_LINE - 1) / CTI_SHM_LINE * CTI_SHM_LINE;
}

static bool has_free_cell(cti_shm_inbox *inbox)
{
    if (CTI_LIKELY(inbox->cells_sent - inbox->cells_seen_taken < CTI_SHM_CELLS)) return true;
    inbox->cells_seen_taken = atomic_load_explicit(&inbox->cells_taken, memory_order_acquire);
    return inbox->cells_sent - inbox->cells_seen_taken < CTI_SHM_CELLS;
}

/* A short frame arrives sooner in cache lines that were used a moment ago. So an empty ring starts its next lap when
 * frames are about to leave its first bytes. It looks only then, since looking costs a cache miss. */
static void restart_if_empty(cti_shm_inbox *inbox, size_t size)
{
    const size_t used = inbox->bytes_sent % CTI_SHM_BYTES;
    if (used == 0 || used > REUSED_BYTES || used + size <= REUSED_BYTES) return;
    if (atomic_load_explicit(&inbox->bytes_taken, memory_order_acquire) != inbox->bytes_sent) return;
    const uint64_t next_lap = inbox->bytes_sent + CTI_SHM_BYTES - used;
    inbox->bytes_seen_taken = next_lap;
    atomic_signal_fence(memory_order_seq_cst); /* in the other order, a death here would leave the ring looking full */
    inbox->bytes_sent = next_lap;
}

/* Room for a frame too large for its cell, in one piece, or NULL. */
static unsigned char *claim_bytes(cti_shm_inbox *inbox, cti_shm_cell *cell, size_t size)
{
    restart_if_empty(inbox, size);
    const size_t before_wrap = CTI_SHM_BYTES - inbox->bytes_sent % CTI_SHM_BYTES;
    const uint64_t start = inbox->bytes_sent + (size <= before_wrap ? 0 : before_wrap);
    const uint64_t end = end_of(start, size);
    if (end - inbox->bytes_seen_taken > CTI_SHM_BYTES) {
        inbox->bytes_seen_taken = atomic_load_explicit(&inbox->bytes_taken, memory_order_acquire);
        if (end - inbox->bytes_seen_taken > CTI_SHM_BYTES) return NULL;
    }
    CTI_ASSERT(start % CTI_SHM_LINE == 0 && start % CTI_SHM_BYTES + size <= CTI_SHM_BYTES);
    inbox->bytes_sent = end;
    cell->start = start;
    return inbox->bytes + start % CTI_SHM_BYTES;
}

int cti_shm_send(void *state, int peer, const void *header, size_t header_size, const void *payload,
                 size_t payload_size)
{
    const cti_shm_port *port = state;
    CTI_ASSERT(peer >= 0 && peer < port->segment.ranks && header_size + payload_size <= CTI_SHM_FRAME_LIMIT);
    cti_shm_inbox *inbox = &port->segment.inboxes[peer];
    int unlocked = 0;
    if (!atomic_compare_exchange_strong_explicit(&inbox->lock, &unlocked, port->index + 1, memory_order_acquire,
                                                 memory_order_relaxed))
        return CTI_BACKEND_BUSY;

    const size_t size = header_size + payload_size;
    const uint64_t position = inbox->cells_sent;
    cti_shm_cell *cell = &inbox->cells[position % CTI_SHM_CELLS];
    unsigned char *frame = NULL;
    if (has_free_cell(inbox)) frame = size <= CTI_SHM_INLINE ? cell->frame : claim_bytes(inbox, cell, size);
    if (frame) {
        CTI_ASSERT(!is_filled(inbox, position));
        cti_copy(frame, header, header_size);
        cti_copy(frame + header_size, payload, payload_size);
        cell->sender = (uint16_t)port->index;
        cell->size = (uint32_t)size;
        atomic_store_explicit(&cell->lap, lap_of(position), memory_order_release);
        atomic_signal_fence(memory_order_seq_cst); /* cti_shm_recover needs the lap stored before the count */
        inbox->cells_sent = position + 1;
    }
    atomic_store_explicit(&inbox->lock, 0, memory_order_release);

    if (CTI_UNLIKELY(atomic_load_explicit(&inbox->asleep, memory_order_relaxed)) && atomic_exchange(&inbox->asleep, 0))
        cti_shm_futex_wake(&inbox->asleep);
    return frame ? CTI_SUCCESS : CTI_BACKEND_BUSY;
}

void cti_shm_recover(const cti_shm_port *port, cti_shm_inbox *inbox)
{
    int holder = atomic_load(&inbox->lock);
    if (holder == 0 || !cti_shm_is_dead(port, holder - 1)) return;
    if (!atomic_compare_exchange_strong(&inbox->lock, &holder, port->index + 1)) return;
    if (is_filled(inbox, inbox->cells_sent)) inbox->cells_sent++;
    atomic_store(&inbox->lock, 0);
}

int cti_shm_progress(void *state)
{
    cti_shm_port *port = state;
    cti_shm_inbox *inbox = port->inbox;
    for (int taken = 0; taken < FRAMES_PER_PROGRESS && is_filled(inbox, port->next_cell); taken++) {
        const cti_shm_cell *cell = &inbox->cells[port->next_cell % CTI_SHM_CELLS];
        CTI_ASSERT(cell->sender < port->segment.ranks && cell->size <= CTI_SHM_FRAME_LIMIT);
        const int sender = port->job_ranks ? port->job_ranks[cell->sender] : cell->sender;
        if (cell->size <= CTI_SHM_INLINE) {
            port->host->deliver(port->host->core, sender, cell->frame, cell->size);
        } else {
            CTI_ASSERT(cell->start >= atomic_load_explicit(&inbox->bytes_taken, memory_order_relaxed));
            port->host->deliver(port->host->core, sender, inbox->bytes + cell->start % CTI_SHM_BYTES, cell->size);
            atomic_store_explicit(&inbox->bytes_taken, end_of(cell->start, cell->size), memory_order_release);
        }
        atomic_store_explicit(&inbox->cells_taken, ++port->next_cell, memory_order_release);
    }
    return CTI_SUCCESS;
}

void cti_shm_sleep(void *state, uint64_t nanoseconds)
{
    const cti_shm_port *port = state;
    /* Senders read `asleep` without a fence, since one would slow every message, so a sender may just miss it. Its
     * frame is then visible within nanoseconds, which the yield covers. At worst the timeout ends the sleep. */
    cti_shm_inbox *inbox = port->inbox;
    atomic_store(&inbox->asleep, 1);
    sched_yield();
    if (!is_filled(inbox, port->next_cell)) cti_shm_futex_wait(&inbox->asleep, 1, nanoseconds);
    atomic_store(&inbox->asleep, 0);
}
