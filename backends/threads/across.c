/* The backend of each thread of CTI_Run_across. */
#include "backends/threads/across.h"

#include "cti/base/assert.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HEADER_LIMIT = 64 };

typedef struct {
    cti_shm_port port; /* first, for the slots that are the port's own calls */
    cti_across *across;
    const CTI_Backend_host *core;
    CTI_Backend_host port_host; /* the core's table, but delivering through unwrap */
    int first;                  /* the joint rank of this process's first thread */
    bool closed[];              /* by joint rank: what its router has answered */
} across_rank;

static void unwrap(void *state, int index, const void *frame, size_t size)
{
    across_rank *self = state;
    const cti_envelope *envelope = frame;
    if (index != self->across->threads)
        self->core->deliver(self->core->core, self->first + index, frame, size);
    else if (envelope->kind == CTI_PACKET_CLOSED)
        self->closed[envelope->from] = true;
    else
        self->core->deliver(self->core->core, envelope->from, envelope + 1, size - sizeof *envelope);
}

static int across_open(const CTI_Backend_host *host, const void *origin, CTI_Backend_job *job, void **state)
{
    const cti_across_origin *place = origin;
    cti_across *across = place->across;
    const int size = across->members * across->threads;
    across_rank *self = calloc(1, sizeof *self + (size_t)size * sizeof *self->closed);
    if (!self) return CTI_OUT_OF_MEMORY();
    *self =
        (across_rank){.across = across, .core = host, .port_host = *host, .first = across->member * across->threads};
    self->port_host.core = self;
    self->port_host.deliver = unwrap;
    const int status = cti_shm_open(&self->port_host, &across->segment, place->index, NULL, &self->port);
    if (status != CTI_SUCCESS) {
        free(self);
        return status;
    }
    *job = (CTI_Backend_job){.rank = self->first + place->index,
                             .size = size,
                             .frame_limit = CTI_SHM_FRAME_LIMIT - sizeof(cti_envelope),
                             .nodes = across->nodes,
                             .cores = across->cores};
    *state = self;
    return CTI_SUCCESS;
}

static bool is_local(const across_rank *self, int peer)
{
    return peer >= self->first && peer - self->first < self->across->threads;
}

static int post(across_rank *self, cti_packet_kind kind, int peer, const void *header, size_t header_size,
                const void *payload, size_t payload_size)
{
    struct {
        cti_envelope envelope;
        char header[HEADER_LIMIT];
    } head = {.envelope = {self->first + self->port.index, peer, kind}};
    CTI_ASSERT(header_size <= sizeof head.header);
    if (header_size) memcpy(head.header, header, header_size);
    return cti_shm_send(&self->port, self->across->threads, &head, sizeof head.envelope + header_size, payload,
                        payload_size);
}

static int across_send(void *state, int peer, const void *header, size_t header_size, const void *payload,
                       size_t payload_size)
{
    across_rank *self = state;
    if (!is_local(self, peer)) return post(self, CTI_PACKET_FRAME, peer, header, header_size, payload, payload_size);
    return cti_shm_send(&self->port, peer - self->first, header, header_size, payload, payload_size);
}

static int across_progress(void *state)
{
    across_rank *self = state;
    cti_shm_progress(&self->port);
    const int failure = atomic_load(&self->across->failure);
    return failure == CTI_SUCCESS ? CTI_SUCCESS : CTI_FAIL(failure, "%s", self->across->failure_text);
}

static void across_abort(void *state, int code)
{
    cti_across *across = ((across_rank *)state)->across;
    atomic_store(&across->abort_code, code);
    atomic_store(&across->aborting, true);
    while (atomic_load(&across->failure) == CTI_SUCCESS) usleep(1000); /* the router ends the process meanwhile */
}

static int across_close(void *state)
{
    cti_shm_close(state);
    free(state);
    return CTI_SUCCESS;
}

static CTI_Peer_state across_peer_state(void *state, int peer)
{
    across_rank *self = state;
    if (is_local(self, peer)) return cti_shm_peer_state(&self->port, peer - self->first);
    if (self->closed[peer]) return CTI_PEER_CLOSED;
    (void)post(self, CTI_PACKET_QUERY, peer, NULL, 0, NULL, 0); /* if there is no room, the core asks again */
    return CTI_PEER_ALIVE;
}

const CTI_Backend cti_across_backend = {
    .size = sizeof(CTI_Backend),
    .abi = CTI_BACKEND_ABI,
    .name = "threads",
    .open = across_open,
    .send = across_send,
    .progress = across_progress,
    .abort = across_abort,
    .close = across_close,
    .sleep = cti_shm_sleep,
    .peer_state = across_peer_state,
};
