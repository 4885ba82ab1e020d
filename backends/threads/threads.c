#include "backends/threads/threads.h"

#include "cti/base/status.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    cti_shm_port port; /* first, for the slots that are the port's own calls */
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
    cti_threads_origin place = origin ? *(const cti_threads_origin *)origin : (cti_threads_origin){0};
    self->owns_segment = !origin;
    int status = origin ? CTI_SUCCESS : cti_shm_create(host, 1, NULL, &place.segment);
    if (status == CTI_SUCCESS) status = cti_shm_open(host, &place.segment, place.index, NULL, &self->port);
    if (status != CTI_SUCCESS) {
        free(self);
        return status;
    }
    *job = (CTI_Backend_job){
        .rank = place.index, .size = place.segment.ranks, .frame_limit = CTI_SHM_FRAME_LIMIT, .cores = usable_cores()};
    *state = self;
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

const CTI_Backend cti_threads_backend = {
    .size = sizeof(CTI_Backend),
    .abi = CTI_BACKEND_ABI,
    .name = "threads",
    .probe = threads_probe,
    .open = threads_open,
    .send = cti_shm_send,
    .progress = cti_shm_progress,
    .close = threads_close,
    .sleep = cti_shm_sleep,
    .peer_state = cti_shm_peer_state,
    .read = cti_shm_read,
    .write = cti_shm_write,
    .seal = cti_shm_seal,
};
