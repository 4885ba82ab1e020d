/* Joining and leaving the job. Joining takes two exchanges: one of addresses, and one that says all are connected. A
 * rank that fails still takes part in the next, so that the others fail with its error instead of waiting. */
#include "backends/pmix/job.h"

#include "backends/shm/table.h"
#include "cti/base/settings.h"
#include "cti/base/status.h"

#include <string.h>

typedef struct {
    int32_t node;
    int32_t uses_rings;
    cti_shm_key segment; /* from a node's lowest rank */
    cti_detector_contact detector;
    cti_ofi_contact ofi;
} rank_contact;

_Static_assert(sizeof(rank_contact) <= CTI_SHM_ENTRY_SIZE, "a contact is one entry of an exchange");

CTI_Peer_state cti_pmix_peer_state(void *state, int peer)
{
    cti_pmix_job *job = state;
    const int index = job->node_indices[peer];
    return index >= 0 ? cti_shm_peer_state(&job->port, index) : cti_detector_state(job->detector, peer);
}

static int open_network(cti_pmix_job *job, bool spans_nodes, rank_contact *own)
{
    const cti_placement *place = &job->place;
    const cti_ofi_job ofi_job = {.rank = place->rank,
                                 .size = place->size,
                                 .node_index = place->node_index,
                                 .spans_nodes = spans_nodes,
                                 .frame_limit = CTI_SHM_FRAME_LIMIT,
                                 .peer_state = cti_pmix_peer_state,
                                 .arg = job};
    CTI_TRY(cti_ofi_open(place->host, &ofi_job, &own->ofi, &job->ofi));
    if (!spans_nodes) return CTI_SUCCESS;
    cti_ip_address address;
    CTI_TRY(cti_ofi_ip_address(job->ofi, &address));
    return cti_detector_open(place->host, place->rank, place->size, &address, &own->detector, &job->detector);
}

static int prepare(cti_pmix_job *job, rank_contact *own)
{
    const cti_placement *place = &job->place;
    const CTI_Backend_host *host = place->host;
    const char *transport = cti_setting_get(CTI_SETTING_TRANSPORT);
    job->uses_rings = !transport || strcmp(transport, "auto") == 0;
    if (!job->uses_rings && strcmp(transport, "ofi") != 0)
        return host->fail(CTI_ERR_ARGUMENT, "CTI_TRANSPORT is '%s', and must be auto or ofi", transport);

    job->nodes = calloc((size_t)place->size, sizeof *job->nodes);
    job->node_indices = calloc((size_t)place->size, sizeof *job->node_indices);
    if (!job->nodes || !job->node_indices) return host->fail(CTI_ERR_MEMORY, "out of memory");

    const bool spans_nodes = place->node_size < place->size;
    host->log("pmix: rank %d of %d, with %d on its node: %s", place->rank, place->size, place->node_size,
              !job->uses_rings ? "libfabric carries everything, since CTI_TRANSPORT=ofi"
              : spans_nodes    ? "shared memory within the node, and libfabric between nodes"
                               : "shared memory carries everything, so libfabric is not loaded");
    own->node = place->node_ranks[0];
    own->uses_rings = job->uses_rings;
    if (place->node_index == 0) CTI_TRY(cti_shm_create(host, place->node_size, &own->segment, &job->segment));
    return spans_nodes || !job->uses_rings ? open_network(job, spans_nodes, own) : CTI_SUCCESS;
}

static int join_node(cti_pmix_job *job, const rank_contact contacts[])
{
    const cti_placement *place = &job->place;
    const CTI_Backend_host *host = place->host;
    for (int rank = 0; rank < place->size; rank++) {
        if (contacts[rank].uses_rings != job->uses_rings)
            return host->fail(CTI_ERR_ARGUMENT, "CTI_TRANSPORT differs between ranks %d and %d", place->rank, rank);
        job->nodes[rank] = contacts[rank].node;
        job->node_indices[rank] = -1;
    }
    for (int index = 0; index < place->node_size; index++) job->node_indices[place->node_ranks[index]] = index;

    if (place->node_index != 0)
        CTI_TRY(cti_shm_join(host, place->node_size, &contacts[place->node_ranks[0]].segment, &job->segment));
    return cti_shm_open(host, &job->segment, place->node_index, place->node_ranks, &job->port);
}

/* Connections form on first use, but a wrong interface should fail at once, and not look like a death later. */
static int check_next_node(cti_pmix_job *job)
{
    const cti_placement *place = &job->place;
    int next = (place->rank + 1) % place->size;
    while (job->nodes[next] != next) next = (next + 1) % place->size;
    const char *cause = cti_detector_check(job->detector, next);
    if (!cause) return CTI_SUCCESS;
    return place->host->fail(CTI_ERR_BACKEND, "cannot connect to rank %d: %s (%s; FI_TCP_IFACE chooses another)", next,
                             cause, cti_ofi_route(job->ofi));
}

static int connect_ranks(cti_pmix_job *job, const rank_contact contacts[])
{
    const cti_placement *place = &job->place;
    CTI_TRY(join_node(job, contacts));
    if (!job->ofi) return CTI_SUCCESS;
    for (int rank = 0; rank < place->size; rank++) {
        if (job->detector) cti_detector_add_peer(job->detector, rank, &contacts[rank].detector);
        if (rank != place->rank && (!job->uses_rings || job->node_indices[rank] < 0))
            CTI_TRY(cti_ofi_add_peer(job->ofi, rank, &contacts[rank].ofi));
    }
    if (job->detector && place->node_index == 0) CTI_TRY(check_next_node(job));
    return cti_ofi_start(job->ofi);
}

static int exchange_contacts(cti_pmix_job *job)
{
    const cti_placement *place = &job->place;
    rank_contact own;
    memset(&own, 0, sizeof own); /* padding travels too */
    rank_contact *contacts = calloc((size_t)place->size, sizeof *contacts);
    int result = contacts ? prepare(job, &own) : place->host->fail(CTI_ERR_MEMORY, "out of memory");
    result = cti_pmix_exchange(place, result, &own, sizeof own, contacts);
    if (result == CTI_SUCCESS && contacts)
        result = cti_pmix_exchange(place, connect_ranks(job, contacts), NULL, 0, NULL);
    free(contacts);
    if (result == CTI_SUCCESS && job->ofi) cti_ofi_unlink_memory(job->ofi);
    return result;
}

static void release(cti_pmix_job *job)
{
    cti_shm_close(&job->port);
    if (job->ofi) cti_ofi_close(job->ofi);
    if (job->detector) cti_detector_free(job->detector);
    cti_shm_unmap(&job->segment);
    cti_pmix_disconnect(&job->place);
    free(job->nodes);
    free(job->node_indices);
    free(job);
}

int cti_pmix_join(const CTI_Backend_host *host, cti_pmix_job **made)
{
    cti_pmix_job *job = calloc(1, sizeof *job);
    if (!job) return host->fail(CTI_ERR_MEMORY, "out of memory");
    int result = cti_pmix_connect(host, &job->place);
    if (result != CTI_SUCCESS) {
        free(job);
        return result;
    }
    result = exchange_contacts(job);
    if (result == CTI_SUCCESS)
        *made = job;
    else
        release(job);
    return result;
}

/* Peers may hear that this rank has finalised only once they have all that it sent. */
int cti_pmix_close(void *state)
{
    cti_pmix_job *job = state;
    if (job->ofi) cti_ofi_flush(job->ofi);
    if (job->detector) cti_detector_leave(job->detector);
    release(job);
    return CTI_SUCCESS;
}
