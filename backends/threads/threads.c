#include "backends/threads/threads.h"

#include "cti/base/status.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    cti_shm_port port;
    bool owns_segment;
} thread_rank;

static int usable_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 0;
}

static int threads_probe(const CTI_Backend_host *host, char *detail, size_t detail_size)
{
    (void)host;
    (void)snprintf(detail, detail_size, "the threads of CTI_Run, on %d cores", usable_cores());
    return CTI_SUCCESS;
}

static int threads_open(const CTI_Backend_host *host, const void *origin, CTI_Backend_job *job, void **state)
{
    thread_rank *self = calloc(1, sizeof *self);
    if (!self) return CTI_OUT_OF_MEMORY();
    cti_seat seat = origin ? *(const cti_seat *)origin : (cti_seat){0};
    self->owns_segment = !origin;
    int status = origin ? CTI_SUCCESS : cti_shm_create(host, 1, NULL, &seat.segment);
    if (status == CTI_SUCCESS) status = cti_shm_open(host, &seat.segment, seat.index, NULL, &self->port);
    if (status != CTI_SUCCESS) {
        free(self);
        return status;
    }
    *job = (CTI_Backend_job){
        .rank = seat.index, .size = seat.segment.ranks, .frame_limit = CTI_SHM_FRAME_LIMIT, .cores = usable_cores()};
    *state = self;
    return CTI_SUCCESS;
}

static cti_shm_port *port_of(void *state)
{
    return &((thread_rank *)state)->port;
}

static int threads_send(void *state, int peer, const void *header, size_t header_size, const void *payload,
                        size_t payload_size)
{
    return cti_shm_send(port_of(state), peer, header, header_size, payload, payload_size);
}

static int threads_progress(void *state)
{
    cti_shm_progress(port_of(state));
    return CTI_SUCCESS;
}

static int threads_close(void *state)
{
    thread_rank *self = state;
    cti_shm_close(&self->port);
    if (self->owns_segment) cti_shm_unmap(&self->port.segment);
    free(self);
    return CTI_SUCCESS;
}

static void threads_sleep(void *state, uint64_t nanoseconds)
{
    cti_shm_sleep(port_of(state), nanoseconds);
}

static CTI_Peer_state threads_peer_state(void *state, int peer)
{
    return cti_shm_peer_state(port_of(state), peer);
}

static bool threads_read(void *state, int peer, uint64_t address, void *buffer, size_t size)
{
    return cti_shm_read(port_of(state), peer, address, buffer, size);
}

static bool threads_write(void *state, int peer, uint64_t address, const void *buffer, size_t size)
{
    return cti_shm_write(port_of(state), peer, address, buffer, size);
}

static void threads_seal(void *state)
{
    cti_shm_seal(port_of(state));
}

const CTI_Backend cti_threads_backend = {
    .size = sizeof(CTI_Backend),
    .abi = CTI_BACKEND_ABI,
    .name = "threads",
    .probe = threads_probe,
    .open = threads_open,
    .send = threads_send,
    .progress = threads_progress,
    .close = threads_close,
    .sleep = threads_sleep,
    .peer_state = threads_peer_state,
    .read = threads_read,
    .write = threads_write,
    .seal = threads_seal,
};
