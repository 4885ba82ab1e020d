/* Joining and leaving the job. Joining takes two exchanges: one of addresses, and one that says all are connected. A
 * rank that fails still takes part in the next, so that the others fail with its error instead of waiting. */
#include "backends/pmix/job.h"

#include "cti/base/settings.h"
#include "cti/base/status.h"

#include <string.h>

typedef struct {
    int32_t node;
    int32_t uses_rings;
    cti_shm_key segment; /* from a node's lowest rank */
    cti_lifeline_card lifeline;
    cti_ofi_card ofi;
} card;

CTI_Peer_state cti_pmix_peer_state(void *state, int peer)
{
    cti_pmix_job *job = state;
    const int index = job->node_indices[peer];
    return index >= 0 ? cti_shm_peer_state(&job->port, index) : cti_lifeline_state(job->lifeline, peer);
}

static int open_network(cti_pmix_job *job, bool spans_nodes, card *own)
{
    const cti_launcher *launcher = &job->launcher;
    const cti_ofi_job ofi_job = {.rank = launcher->rank,
                                 .size = launcher->size,
                                 .spans_nodes = spans_nodes,
                                 .frame_limit = CTI_SHM_FRAME_LIMIT,
                                 .peer_state = cti_pmix_peer_state,
                                 .arg = job};
    CTI_TRY(cti_ofi_open(launcher->host, &ofi_job, &own->ofi, &job->ofi));
    if (!spans_nodes) return CTI_SUCCESS;
    cti_ip_address address;
    CTI_TRY(cti_ofi_ip_address(job->ofi, &address));
    return cti_lifeline_open(launcher->host, launcher->rank, launcher->size, &address, &own->lifeline, &job->lifeline);
}

static int prepare(cti_pmix_job *job, card *own)
{
    const cti_launcher *launcher = &job->launcher;
    const CTI_Backend_host *host = launcher->host;
    const char *transport = cti_setting_get(CTI_SETTING_TRANSPORT);
    job->uses_rings = !transport || strcmp(transport, "auto") == 0;
    if (!job->uses_rings && strcmp(transport, "ofi") != 0)
        return host->fail(CTI_ERR_ARGUMENT, "CTI_TRANSPORT is '%s', and must be auto or ofi", transport);

    job->nodes = calloc((size_t)launcher->size, sizeof *job->nodes);
    job->node_indices = calloc((size_t)launcher->size, sizeof *job->node_indices);
    job->node_ranks = calloc((size_t)launcher->node_size, sizeof *job->node_ranks);
    if (!job->nodes || !job->node_indices || !job->node_ranks) return host->fail(CTI_ERR_MEMORY, "out of memory");

    const bool spans_nodes = launcher->node_size < launcher->size;
    host->log("pmix: rank %d of %d, with %d on its node: %s", launcher->rank, launcher->size, launcher->node_size,
              !job->uses_rings ? "libfabric carries everything, since CTI_TRANSPORT=ofi"
              : spans_nodes    ? "shared memory within the node, and libfabric between nodes"
                               : "shared memory carries everything, so libfabric is not loaded");
    own->node = launcher->node;
    own->uses_rings = job->uses_rings;
    if (launcher->rank == launcher->node)
        CTI_TRY(cti_shm_create(host, launcher->node_size, &own->segment, &job->segment));
    return spans_nodes || !job->uses_rings ? open_network(job, spans_nodes, own) : CTI_SUCCESS;
}

static int join_node(cti_pmix_job *job, const card cards[])
{
    const cti_launcher *launcher = &job->launcher;
    const CTI_Backend_host *host = launcher->host;
    int count = 0;
    for (int rank = 0; rank < launcher->size; rank++) {
        if (cards[rank].uses_rings != job->uses_rings)
            return host->fail(CTI_ERR_ARGUMENT, "CTI_TRANSPORT differs between ranks %d and %d", launcher->rank, rank);
        job->nodes[rank] = cards[rank].node;
        job->node_indices[rank] = cards[rank].node == launcher->node ? count++ : -1;
        if (job->node_indices[rank] >= 0 && count <= launcher->node_size) job->node_ranks[count - 1] = rank;
    }
    if (count != launcher->node_size)
        return host->fail(CTI_ERR_BACKEND, "the launcher counts %d ranks on this node, but %d say they are on it",
                          launcher->node_size, count);

    if (launcher->rank != launcher->node)
        CTI_TRY(cti_shm_join(host, count, &cards[launcher->node].segment, &job->segment));
    CTI_TRY(cti_shm_open(host, &job->segment, job->node_indices[launcher->rank], job->node_ranks, &job->port));
    job->port_is_open = true;
    return CTI_SUCCESS;
}

/* Connections form on first use, but a wrong interface should fail at once, and not look like a death later. */
static int check_next_node(cti_pmix_job *job)
{
    const cti_launcher *launcher = &job->launcher;
    int next = (launcher->rank + 1) % launcher->size;
    while (job->nodes[next] != next) next = (next + 1) % launcher->size;
    const char *cause = cti_lifeline_check(job->lifeline, next);
    if (!cause) return CTI_SUCCESS;
    return launcher->host->fail(CTI_ERR_BACKEND, "cannot connect to rank %d: %s (%s; FI_TCP_IFACE chooses another)",
                                next, cause, cti_ofi_route(job->ofi));
}

static int connect_ranks(cti_pmix_job *job, const card cards[])
{
    const cti_launcher *launcher = &job->launcher;
    CTI_TRY(join_node(job, cards));
    if (!job->ofi) return CTI_SUCCESS;
    for (int rank = 0; rank < launcher->size; rank++) {
        if (job->lifeline) cti_lifeline_add_peer(job->lifeline, rank, &cards[rank].lifeline);
        if (rank != launcher->rank && (!job->uses_rings || job->node_indices[rank] < 0))
            CTI_TRY(cti_ofi_add_peer(job->ofi, rank, &cards[rank].ofi));
    }
    if (job->lifeline && launcher->rank == launcher->node) CTI_TRY(check_next_node(job));
    return cti_ofi_start(job->ofi);
}

static int meet(cti_pmix_job *job)
{
    const cti_launcher *launcher = &job->launcher;
    card own;
    memset(&own, 0, sizeof own); /* padding travels too */
    card *cards = calloc((size_t)launcher->size, sizeof *cards);
    int result = cards ? prepare(job, &own) : launcher->host->fail(CTI_ERR_MEMORY, "out of memory");
    result = cti_launcher_exchange(launcher, result, &own, sizeof own, cards);
    if (result == CTI_SUCCESS && cards)
        result = cti_launcher_exchange(launcher, connect_ranks(job, cards), NULL, 0, NULL);
    free(cards);
    if (result == CTI_SUCCESS && job->ofi) cti_ofi_settle(job->ofi);
    return result;
}

static void release(cti_pmix_job *job)
{
    if (job->port_is_open) cti_shm_close(&job->port);
    if (job->ofi) cti_ofi_close(job->ofi);
    if (job->lifeline) cti_lifeline_free(job->lifeline);
    if (job->segment.inboxes) cti_shm_unmap(&job->segment);
    cti_launcher_leave();
    free(job->nodes);
    free(job->node_indices);
    free(job->node_ranks);
    free(job);
}

int cti_pmix_join(const CTI_Backend_host *host, cti_pmix_job **made)
{
    cti_pmix_job *job = calloc(1, sizeof *job);
    if (!job) return host->fail(CTI_ERR_MEMORY, "out of memory");
    int result = cti_launcher_join(host, &job->launcher);
    if (result != CTI_SUCCESS) {
        free(job);
        return result;
    }
    result = meet(job);
    if (result == CTI_SUCCESS)
        *made = job;
    else
        release(job);
    return result;
}

/* Peers may hear that this rank has finalised only once they have all that it sent. */
void cti_pmix_leave(cti_pmix_job *job)
{
    if (job->ofi) cti_ofi_flush(job->ofi);
    if (job->lifeline) cti_lifeline_leave(job->lifeline);
    release(job);
}
