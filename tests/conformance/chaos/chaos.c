#include "chaos.h"

#include "cti/base/clock.h"
#include "cti/p2p/frame.h"
#include "tests/support/random.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct chaos_frame {
    size_t size;
    bool is_fragment;
    uint64_t bytes[];
};

/* In the inbox of the rank that started it. */
struct chaos_transfer {
    chaos_transfer *next;
    CTI_Transfer *transfer;
    bool is_send, arrived;
};

typedef struct {
    const CTI_Backend_host *host;
    chaos_network *network;
    chaos_inbox *inbox;
    int rank;
    rng random;
    unsigned stalls[CHAOS_MAX_RANKS]; /* for how many more polls each peer's frames are held back */
    bool knows_dead[CHAOS_MAX_RANKS];
} endpoint;

static bool one_in(endpoint *self, uint64_t times)
{
    return rng_below(&self->random, times) == 0;
}

static void lock(const endpoint *self)
{
    pthread_mutex_lock(&self->network->lock);
}

static void unlock(const endpoint *self)
{
    pthread_mutex_unlock(&self->network->lock);
}

static int chaos_probe(const CTI_Backend_host *host, char *detail, size_t detail_size)
{
    (void)host;
    (void)snprintf(detail, detail_size, "an unruly network between threads, for tests");
    return CTI_SUCCESS;
}

static int chaos_open(const CTI_Backend_host *host, const void *origin, CTI_Backend_job *job, void **state)
{
    const chaos_origin *place = origin;
    if (!place) return host->fail(CTI_ERR_BACKEND, "the chaos backend opens only through CTI_Group_open");
    endpoint *self = malloc(sizeof *self);
    if (!self) return host->fail(CTI_ERR_MEMORY, "out of memory");
    chaos_network *network = place->network;
    *self = (endpoint){
        .host = host,
        .network = network,
        .inbox = &network->inboxes[place->rank],
        .rank = place->rank,
        .random = {network->seed * CHAOS_MAX_RANKS + (uint64_t)place->rank},
    };
    job->rank = place->rank;
    job->size = network->size;
    job->frame_limit = network->frame_limit;
    job->nodes = network->nodes;
    job->cores = network->cores;
    *state = self;
    return CTI_SUCCESS;
}

/* Each peer loses some of the last frames that it was sent. */
static void die(endpoint *self)
{
    lock(self);
    self->inbox->dead = self->inbox->sealed = true;
    for (int peer = 0; peer < self->network->size; peer++) {
        chaos_queue *queue = &self->network->inboxes[peer].from[self->rank];
        while (queue->count && one_in(self, 2)) free(queue->frames[--queue->count]);
    }
    unlock(self);
}

static int chaos_send(void *state, int peer, const void *header, size_t header_size, const void *payload,
                      size_t payload_size)
{
    endpoint *self = state;
    if (self->inbox->dies_at_send && --self->inbox->dies_at_send == 0) die(self);
    if (self->inbox->dead) return self->host->fail(CTI_ERR_BACKEND, "this rank is dead");
    const size_t size = header_size + payload_size;
    if (peer == self->rank || size > self->network->frame_limit)
        return self->host->fail(CTI_ERR_BACKEND, "the core may not send %zu bytes to rank %d", size, peer);
    chaos_frame *frame = malloc(sizeof *frame + size);
    if (!frame) return self->host->fail(CTI_ERR_MEMORY, "out of memory");
    *frame = (chaos_frame){size, ((const cti_header *)header)->kind == CTI_FRAME_DATA};
    memcpy(frame->bytes, header, header_size);
    if (payload_size) memcpy((char *)frame->bytes + header_size, payload, payload_size);
    if (self->network->corrupts && frame->is_fragment && peer == self->network->size - 1)
        ((char *)frame->bytes)[size - 1] ^= 1;

    lock(self);
    chaos_inbox *inbox = &self->network->inboxes[peer];
    chaos_queue *queue = &inbox->from[self->rank];
    const bool refused = queue->count == CHAOS_QUEUE_DEPTH || one_in(self, 8);
    self->network->refused += refused;
    if (refused || inbox->closed)
        free(frame);
    else
        queue->frames[queue->count++] = frame;
    unlock(self);
    return refused ? CTI_BACKEND_BUSY : CTI_SUCCESS;
}

/* Any fragment, or the first frame that is not one. */
static chaos_frame *take_frame(endpoint *self, chaos_queue *queue)
{
    size_t at = rng_below(&self->random, queue->count);
    if (!queue->frames[at]->is_fragment)
        for (at = 0; queue->frames[at]->is_fragment;) at++;
    self->network->reordered += at > 0 && queue->frames[at]->is_fragment && queue->frames[0]->is_fragment;
    chaos_frame *taken = queue->frames[at];
    for (queue->count--; at < queue->count; at++) queue->frames[at] = queue->frames[at + 1];
    return taken;
}

static void deliver_from(endpoint *self, int peer)
{
    chaos_queue *queue = &self->inbox->from[peer];
    if (self->stalls[peer] && self->stalls[peer]--) return;
    for (bool more = queue->count; more; more = queue->count && !one_in(self, 4)) {
        if (one_in(self, 12)) {
            self->stalls[peer] = (unsigned)rng_below(&self->random, 8);
            self->network->delayed++;
            return;
        }
        chaos_frame *frame = take_frame(self, queue);
        unlock(self);
        self->host->deliver(self->host->core, peer, frame->bytes, frame->size);
        free(frame);
        lock(self);
    }
}

/* A send that finds no receive has outlived a cancelled one. */
static void copy_transfer(const endpoint *self, const CTI_Transfer *send)
{
    for (chaos_transfer *each = self->network->inboxes[send->peer].transfers; each; each = each->next)
        if (!each->is_send && !each->arrived && each->transfer->id == send->id && each->transfer->peer == self->rank) {
            memcpy(each->transfer->buffer, send->buffer, send->size);
            each->arrived = true;
            self->network->transferred++;
        }
}

static void unlink_transfer(chaos_transfer **link)
{
    chaos_transfer *gone = *link;
    *link = gone->next;
    free(gone);
}

static void move_transfers(endpoint *self)
{
    for (chaos_transfer **link = &self->inbox->transfers; *link;) {
        const chaos_transfer *each = *link;
        if ((each->is_send || each->arrived) && one_in(self, 2)) {
            if (each->is_send) copy_transfer(self, each->transfer);
            each->transfer->result = CTI_SUCCESS;
            each->transfer->done = true;
            unlink_transfer(link);
        } else {
            link = &(*link)->next;
        }
    }
}

static int chaos_progress(void *state)
{
    endpoint *self = state;
    if (self->inbox->dead) return self->host->fail(CTI_ERR_BACKEND, "this rank is dead");
    const int size = self->network->size;
    const int first = (int)rng_below(&self->random, (uint64_t)size);
    lock(self);
    for (int i = 0; i < size; i++) deliver_from(self, (first + i) % size);
    move_transfers(self);
    unlock(self);
    /* The core spins if it believes in the made-up cores. */
    if (self->network->cores > 1) sched_yield();
    return CTI_SUCCESS;
}

static void chaos_abort(void *state, int code)
{
    (void)state;
    (void)code;
}

static int chaos_close(void *state)
{
    endpoint *self = state;
    lock(self);
    self->inbox->closed = self->inbox->sealed = true;
    for (chaos_queue *queue = self->inbox->from; queue < self->inbox->from + CHAOS_MAX_RANKS; queue++)
        while (queue->count) free(queue->frames[--queue->count]);
    while (self->inbox->transfers) unlink_transfer(&self->inbox->transfers);
    unlock(self);
    free(self);
    return CTI_SUCCESS;
}

static void chaos_sleep(void *state, uint64_t nanoseconds)
{
    const endpoint *self = state;
    if (self->network->naps)
        cti_clock_nap(nanoseconds < 2 * CTI_MILLISECOND ? nanoseconds : 2 * CTI_MILLISECOND);
    else
        sched_yield();
}

static CTI_Peer_state chaos_peer_state(void *state, int peer)
{
    endpoint *self = state;
    lock(self);
    const bool dead = self->network->inboxes[peer].dead;
    const bool gone = self->network->inboxes[peer].closed && self->inbox->from[peer].count == 0;
    unlock(self);
    if (dead && !(self->network->slow_verdicts && one_in(self, 4))) self->knows_dead[peer] = true;
    if (dead) return self->knows_dead[peer] ? CTI_PEER_DEAD : CTI_PEER_ALIVE;
    return gone ? CTI_PEER_CLOSED : CTI_PEER_ALIVE;
}

static bool copy(endpoint *self, int peer, void *to, const void *from, size_t size)
{
    if (!self->network->copies || self->inbox->dead || one_in(self, 3)) return false;
    lock(self);
    const bool allowed = !self->network->inboxes[peer].sealed;
    if (allowed) memcpy(to, from, size);
    self->network->copied += allowed;
    unlock(self);
    return allowed;
}

static void *pointer_at(uint64_t address)
{
    return (void *)(uintptr_t)address;
}

static bool chaos_read(void *state, int peer, uint64_t address, void *buffer, size_t size)
{
    return copy(state, peer, buffer, pointer_at(address), size);
}

static bool chaos_write(void *state, int peer, uint64_t address, const void *buffer, size_t size)
{
    return copy(state, peer, pointer_at(address), buffer, size);
}

static void chaos_seal(void *state)
{
    const endpoint *self = state;
    lock(self);
    self->inbox->sealed = true;
    unlock(self);
}

static void add_transfer(const endpoint *self, CTI_Transfer *transfer, bool is_send)
{
    chaos_transfer *added = malloc(sizeof *added);
    if (!added) abort();
    lock(self);
    *added = (chaos_transfer){.next = self->inbox->transfers, .transfer = transfer, .is_send = is_send};
    self->inbox->transfers = added;
    unlock(self);
}

static bool chaos_transfer_receive(void *state, CTI_Transfer *transfer)
{
    endpoint *self = state;
    if (!self->network->transfers || one_in(self, 3)) return false;
    add_transfer(self, transfer, false);
    return true;
}

static void chaos_transfer_send(void *state, CTI_Transfer *transfer)
{
    add_transfer(state, transfer, true);
}

static void chaos_transfer_cancel(void *state, CTI_Transfer *transfer)
{
    const endpoint *self = state;
    lock(self);
    chaos_transfer **link = &self->inbox->transfers;
    while (*link && (*link)->transfer != transfer) link = &(*link)->next;
    if (*link) unlink_transfer(link);
    unlock(self);
}

const CTI_Backend CTI_Backend_module = {
    .size = sizeof(CTI_Backend),
    .abi = CTI_BACKEND_ABI,
    .name = "chaos",
    .probe = chaos_probe,
    .open = chaos_open,
    .send = chaos_send,
    .progress = chaos_progress,
    .abort = chaos_abort,
    .close = chaos_close,
    .sleep = chaos_sleep,
    .peer_state = chaos_peer_state,
    .read = chaos_read,
    .write = chaos_write,
    .seal = chaos_seal,
    .transfer_receive = chaos_transfer_receive,
    .transfer_send = chaos_transfer_send,
    .transfer_cancel = chaos_transfer_cancel,
};
