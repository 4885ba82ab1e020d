/* One open pmix backend: shared memory to the ranks of its node, and libfabric to the rest. */
#ifndef CTI_BACKENDS_PMIX_JOB_H
#define CTI_BACKENDS_PMIX_JOB_H

#include "backends/pmix/launcher.h"
#include "backends/pmix/lifeline.h"
#include "backends/pmix/ofi/ofi.h"
#include "backends/shm/shm.h"

typedef struct {
    cti_shm_port port; /* open under CTI_TRANSPORT=ofi too, since it tells who on the node is alive */
    cti_shm_segment segment;
    bool port_is_open;
    bool uses_rings;
    int *node_indices; /* for each rank, its index on this node or -1 */
    int *node_ranks;   /* for each index, its rank */
    int *nodes;

    cti_ofi *ofi;           /* NULL if the rings carry everything */
    cti_lifeline *lifeline; /* NULL in a job on one node */

    cti_launcher launcher;
} cti_pmix_job;

int cti_pmix_join(const CTI_Backend_host *host, cti_pmix_job **made);
void cti_pmix_leave(cti_pmix_job *job);
CTI_Peer_state cti_pmix_peer_state(void *state, int peer);

#endif
