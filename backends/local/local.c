/* The backend whose ranks are the processes of `cti run`. */
#include "backends/local/job.h"
#include "backends/shm/shm.h"
#include "cti/base/status.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    cti_shm_port port; /* first, for the slots that are the port's own calls */
    cti_shm_segment segment;
    cti_placement place;
    cti_shm_memory table;
    cti_shm_key table_key;
} local_rank;

static int local_probe(const CTI_Backend_host *host, char *detail, size_t detail_size)
{
    (void)host;
    (void)snprintf(detail, detail_size, "the processes of cti run, over shared memory");
    return CTI_SUCCESS;
}

/* NOLINTBEGIN(cert-err34-c): the launcher wrote these numbers, and a wrong key opens nothing */
static int read_variables(local_rank *self)
{
    const char *job = getenv(CTI_LOCAL_JOB), *rank = getenv(CTI_LOCAL_RANK), *size = getenv(CTI_LOCAL_SIZE);
    if (!job || !rank || !size) return CTI_FAIL(CTI_ERR_BACKEND, "cti run did not start this process");
    cti_placement *place = &self->place;
    cti_shm_key *key = &self->table_key;
    place->rank = place->node_index = atoi(rank);
    place->size = place->node_size = atoi(size);
    if (sscanf(job, CTI_LOCAL_JOB_FORMAT, &key->process, &key->descriptor, &key->nonce) != 3 || place->rank < 0 ||
        place->rank >= place->size || place->size > CTI_LOCAL_MAX_RANKS)
        return CTI_FAIL(CTI_ERR_BACKEND, "the CTI_LOCAL_ variables are not as cti run sets them");
    return CTI_SUCCESS;
}
/* NOLINTEND(cert-err34-c) */

static int open_table(local_rank *self)
{
    const cti_placement *place = &self->place;
    CTI_TRY(read_variables(self));
    if (cti_shm_memory_join(place->host, cti_shm_table_size(place->size), &self->table_key, &self->table) !=
        CTI_SUCCESS)
        return CTI_FAIL(CTI_ERR_BACKEND, "%s: is " CTI_LOCAL_JOB " stale?", CTI_Error_message());
    /* A program that a rank starts inherits its variables. The locks after the launcher's tell who is in the job. */
    if (cti_shm_memory_lock(place->host, &self->table, place->size + place->rank) != CTI_SUCCESS)
        return CTI_FAIL(CTI_ERR_STATE, "another process is rank %d of this job: set CTI_BACKEND=serial to run alone",
                        place->rank);
    return CTI_SUCCESS;
}

static int exchange(const local_rank *self, int status, const void *own, size_t size, void *all)
{
    const cti_shm_entry entry = cti_shm_entry_make(self->place.host, status, own, size);
    return cti_shm_table_exchange(&self->table, &self->place, &entry, size, all);
}

/* Rank 0 makes the segment. The second exchange tells that all have opened their ports. */
static int open_port(local_rank *self, cti_shm_key keys[])
{
    const cti_placement *place = &self->place;
    cti_shm_key key = {0};
    int status = keys ? CTI_SUCCESS : CTI_OUT_OF_MEMORY();
    if (keys && place->rank == 0) status = cti_shm_create(place->host, place->size, &key, &self->segment);
    CTI_TRY(exchange(self, status, &key, sizeof key, keys));
    if (place->rank != 0) status = cti_shm_join(place->host, place->size, keys, &self->segment);
    if (status == CTI_SUCCESS) status = cti_shm_open(place->host, &self->segment, place->rank, NULL, &self->port);
    return exchange(self, status, NULL, 0, NULL);
}

static int local_close(void *state)
{
    local_rank *self = state;
    cti_shm_close(&self->port);
    cti_shm_unmap(&self->segment);
    cti_shm_memory_unmap(&self->table);
    free(self);
    return CTI_SUCCESS;
}

static int local_open(const CTI_Backend_host *host, const void *origin, CTI_Backend_job *job, void **state)
{
    if (origin) return CTI_FAIL(CTI_ERR_ARGUMENT, "the local backend opens the whole job, and takes no origin");
    local_rank *self = calloc(1, sizeof *self);
    if (!self) return CTI_OUT_OF_MEMORY();
    self->place.host = host;
    int status = open_table(self);
    if (status == CTI_SUCCESS) {
        cti_shm_key *keys = calloc((size_t)self->place.size, sizeof *keys);
        status = open_port(self, keys);
        free(keys);
    }
    if (status != CTI_SUCCESS) {
        (void)local_close(self);
        return status;
    }
    *job = (CTI_Backend_job){.rank = self->place.rank,
                             .size = self->place.size,
                             .frame_limit = CTI_SHM_FRAME_LIMIT,
                             .cores = cti_shm_cores(&self->port)};
    *state = self;
    return CTI_SUCCESS;
}

static void local_abort(void *state, int code)
{
    const local_rank *self = state;
    const int rank = self->place.rank;
    const union sigval value = {.sival_int = rank * CTI_LOCAL_CODES + (int)((unsigned)code % CTI_LOCAL_CODES)};
    /* Without the lock the launcher has ended, and its process id may be another's. */
    if (!cti_shm_memory_is_unlocked(&self->table, rank))
        (void)sigqueue(self->table_key.process, CTI_LOCAL_ABORT_SIGNAL, value);
}

const CTI_Backend cti_local_backend = {
    .size = sizeof(CTI_Backend),
    .abi = CTI_BACKEND_ABI,
    .name = "local",
    .probe = local_probe,
    .open = local_open,
    .send = cti_shm_send,
    .progress = cti_shm_progress,
    .abort = local_abort,
    .close = local_close,
    .sleep = cti_shm_sleep,
    .peer_state = cti_shm_peer_state,
    .read = cti_shm_read,
    .write = cti_shm_write,
    .seal = cti_shm_seal,
};
