/* The pmix backend's table, which routes each call to shared memory or to libfabric. */
#include "backends/pmix/job.h"
#include "cti/base/checked.h"
#include "cti/base/status.h"

#include <stdio.h>
#include <string.h>

static int pmix_probe(const CTI_Backend_host *host, char *detail, size_t detail_size)
{
    const char *version = cti_pmix_version();
    const int length = (int)strcspn(version, "(");
    unsigned major = 0, minor = 0;
    char device[CTI_OFI_NAME_SIZE];
    if (cti_ofi_version(host, &major, &minor) != CTI_SUCCESS)
        (void)snprintf(detail, detail_size, "%.*son one node only: %s", length, version, host->error_message());
    else if (cti_ofi_find_unused_device(device))
        (void)snprintf(
            detail, detail_size,
            "%.*swith libfabric %u.%u over TCP: RDMA device %s is unused, unless FI_PROVIDER names its provider",
            length, version, major, minor, device);
    else
        (void)snprintf(detail, detail_size, "%.*swith libfabric %u.%u", length, version, major, minor);
    return CTI_SUCCESS;
}

static int pmix_open(const CTI_Backend_host *host, const void *origin, CTI_Backend_job *found, void **state)
{
    if (origin) return host->fail(CTI_ERR_ARGUMENT, "the pmix backend opens the whole job, and takes no origin");
    cti_pmix_job *job = NULL;
    CTI_TRY(cti_pmix_join(host, &job));
    found->rank = job->place.rank;
    found->size = job->place.size;
    found->frame_limit = CTI_SHM_FRAME_LIMIT;
    found->nodes = job->nodes;
    found->cores = cti_shm_cores(&job->port);
    *state = job;
    return CTI_SUCCESS;
}

static bool shares_rings(const cti_pmix_job *job, int peer)
{
    return job->uses_rings && job->node_indices[peer] >= 0;
}

static int pmix_send(void *state, int peer, const void *header, size_t header_size, const void *payload,
                     size_t payload_size)
{
    cti_pmix_job *job = state;
    if (CTI_LIKELY(shares_rings(job, peer)))
        return cti_shm_send(&job->port, job->node_indices[peer], header, header_size, payload, payload_size);
    return cti_ofi_send(job->ofi, peer, header, header_size, payload, payload_size);
}

static int pmix_progress(void *state)
{
    cti_pmix_job *job = state;
    if (CTI_UNLIKELY(atomic_load_explicit(&cti_pmix_launcher_lost, memory_order_relaxed)))
        return cti_pmix_report_lost(job->place.host);
    cti_shm_progress(&job->port);
    return job->ofi ? cti_ofi_progress(job->ofi) : CTI_SUCCESS;
}

/* No call waits on a futex and a descriptor at once, so a rank with both kinds of peer sleeps in short pauses. */
static void pmix_sleep(void *state, uint64_t nanoseconds)
{
    cti_pmix_job *job = state;
    if (!job->ofi) {
        cti_shm_sleep(&job->port, nanoseconds);
    } else if (!job->uses_rings || job->place.node_size == 1) {
        cti_ofi_sleep(job->ofi, nanoseconds);
    } else {
        const uint64_t pause = cti_size_min(nanoseconds, cti_ofi_pause(job->ofi));
        if (cti_ofi_is_transferring(job->ofi))
            cti_ofi_sleep(job->ofi, pause);
        else
            cti_shm_sleep(&job->port, pause);
    }
}

static bool pmix_read(void *state, int peer, uint64_t address, void *buffer, size_t size)
{
    cti_pmix_job *job = state;
    return shares_rings(job, peer) && cti_shm_read(&job->port, job->node_indices[peer], address, buffer, size);
}

static bool pmix_write(void *state, int peer, uint64_t address, const void *buffer, size_t size)
{
    cti_pmix_job *job = state;
    return shares_rings(job, peer) && cti_shm_write(&job->port, job->node_indices[peer], address, buffer, size);
}

static bool pmix_transfer_receive(void *state, CTI_Transfer *transfer)
{
    cti_pmix_job *job = state;
    return !shares_rings(job, transfer->peer) && cti_ofi_transfer_receive(job->ofi, transfer);
}

static void pmix_transfer_send(void *state, CTI_Transfer *transfer)
{
    cti_ofi_transfer_send(((cti_pmix_job *)state)->ofi, transfer);
}

static void pmix_transfer_cancel(void *state, CTI_Transfer *transfer)
{
    cti_ofi_transfer_cancel(((cti_pmix_job *)state)->ofi, transfer);
}

const CTI_Backend CTI_Backend_module = {
    .size = sizeof(CTI_Backend),
    .abi = CTI_BACKEND_ABI,
    .name = "pmix",
    .probe = pmix_probe,
    .open = pmix_open,
    .send = pmix_send,
    .progress = pmix_progress,
    .abort = cti_pmix_abort,
    .close = cti_pmix_close,
    .sleep = pmix_sleep,
    .peer_state = cti_pmix_peer_state,
    .read = pmix_read,
    .write = pmix_write,
    .seal = cti_shm_seal,
    .transfer_receive = pmix_transfer_receive,
    .transfer_send = pmix_transfer_send,
    .transfer_cancel = pmix_transfer_cancel,
};
