/* A thread's side of the bridge. */
#include "backends/threads/bridge.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HEADER_LIMIT = 64 };

typedef struct {
    cti_bridge *bridge;
    cti_shm_port port;
    const CTI_Backend_host *core;
    CTI_Backend_host unwrapper; /* stands between the port and the core */
    int first;                  /* the joint rank of this process's first thread */
    bool closed[];              /* by joint rank: what its router has answered */
} bridged_rank;

static void unwrap(void *state, int index, const void *frame, size_t size)
{
    bridged_rank *self = state;
    const cti_envelope *envelope = frame;
    if (index != self->bridge->threads)
        self->core->deliver(self->core->core, self->first + index, frame, size);
    else if (envelope->kind == CTI_LETTER_CLOSED)
        self->closed[envelope->from] = true;
    else
        self->core->deliver(self->core->core, envelope->from, envelope + 1, size - sizeof *envelope);
}

static int bridge_open(const CTI_Backend_host *host, const void *origin, CTI_Backend_job *job, void **state)
{
    const cti_bridge_seat *seat = origin;
    cti_bridge *bridge = seat->bridge;
    const int size = bridge->members * bridge->threads;
    bridged_rank *self = calloc(1, sizeof *self + (size_t)size * sizeof *self->closed);
    if (!self) return CTI_OUT_OF_MEMORY();
    *self =
        (bridged_rank){.bridge = bridge, .core = host, .unwrapper = *host, .first = bridge->member * bridge->threads};
    self->unwrapper.core = self;
    self->unwrapper.deliver = unwrap;
    const int status = cti_shm_open(&self->unwrapper, &bridge->segment, seat->index, NULL, &self->port);
    if (status != CTI_SUCCESS) {
        free(self);
        return status;
    }
    *job = (CTI_Backend_job){.rank = self->first + seat->index,
                             .size = size,
                             .frame_limit = CTI_SHM_FRAME_LIMIT - sizeof(cti_envelope),
                             .nodes = bridge->nodes,
                             .cores = bridge->cores};
    *state = self;
    return CTI_SUCCESS;
}

static bool is_local(const bridged_rank *self, int peer)
{
    return peer >= self->first && peer - self->first < self->bridge->threads;
}

static int post(bridged_rank *self, cti_letter_kind kind, int peer, const void *header, size_t header_size,
                const void *payload, size_t payload_size)
{
    struct {
        cti_envelope envelope;
        char header[HEADER_LIMIT];
    } head = {.envelope = {self->first + self->port.index, peer, kind}};
    assert(header_size <= sizeof head.header);
    if (header_size) memcpy(head.header, header, header_size);
    return cti_shm_send(&self->port, self->bridge->threads, &head, sizeof head.envelope + header_size, payload,
                        payload_size);
}

static int bridge_send(void *state, int peer, const void *header, size_t header_size, const void *payload,
                       size_t payload_size)
{
    bridged_rank *self = state;
    if (!is_local(self, peer)) return post(self, CTI_LETTER_FRAME, peer, header, header_size, payload, payload_size);
    return cti_shm_send(&self->port, peer - self->first, header, header_size, payload, payload_size);
}

static int bridge_progress(void *state)
{
    bridged_rank *self = state;
    cti_shm_progress(&self->port);
    const int failure = atomic_load(&self->bridge->failure);
    return failure == CTI_SUCCESS ? CTI_SUCCESS : CTI_FAIL(failure, "%s", self->bridge->failure_text);
}

static void bridge_abort(void *state, int code)
{
    cti_bridge *bridge = ((bridged_rank *)state)->bridge;
    atomic_store(&bridge->abort_code, code);
    atomic_store(&bridge->aborting, true);
    while (atomic_load(&bridge->failure) == CTI_SUCCESS) usleep(1000); /* the router ends the process meanwhile */
}

static int bridge_close(void *state)
{
    cti_shm_close(&((bridged_rank *)state)->port);
    free(state);
    return CTI_SUCCESS;
}

static void bridge_sleep(void *state, uint64_t nanoseconds)
{
    cti_shm_sleep(&((bridged_rank *)state)->port, nanoseconds);
}

static CTI_Peer_state bridge_peer_state(void *state, int peer)
{
    bridged_rank *self = state;
    if (is_local(self, peer)) return cti_shm_peer_state(&self->port, peer - self->first);
    if (self->closed[peer]) return CTI_PEER_CLOSED;
    (void)post(self, CTI_LETTER_QUERY, peer, NULL, 0, NULL, 0); /* if there is no room, the core asks again */
    return CTI_PEER_ALIVE;
}

const CTI_Backend cti_bridge_backend = {
    .size = sizeof(CTI_Backend),
    .abi = CTI_BACKEND_ABI,
    .name = "threads",
    .open = bridge_open,
    .send = bridge_send,
    .progress = bridge_progress,
    .abort = bridge_abort,
    .close = bridge_close,
    .sleep = bridge_sleep,
    .peer_state = bridge_peer_state,
};
