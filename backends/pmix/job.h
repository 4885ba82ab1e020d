/* One open pmix backend: shared memory to the ranks of its node, and libfabric to the rest. */
#ifndef CTI_BACKENDS_PMIX_JOB_H
#define CTI_BACKENDS_PMIX_JOB_H

#include "backends/pmix/client.h"
#include "backends/pmix/detector.h"
#include "backends/pmix/ofi/ofi.h"
#include "backends/shm/shm.h"

typedef struct {
    cti_shm_port port; /* first, for cti_shm_seal. Always open, since it also tells who on the node is alive */
    cti_shm_segment segment;
    bool uses_rings;
    int *node_indices; /* for each rank, its index on this node or -1 */
    int *nodes;

    cti_ofi *ofi;           /* NULL if the rings carry everything */
    cti_detector *detector; /* NULL in a job on one node */

    cti_placement place;
} cti_pmix_job;

int cti_pmix_join(const CTI_Backend_host *host, cti_pmix_job **made);
int cti_pmix_close(void *state);
CTI_Peer_state cti_pmix_peer_state(void *state, int peer);

#endif
