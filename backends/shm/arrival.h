/* A rank's wait, inside CTI_Init, for the other ranks to arrive. */
#ifndef CTI_BACKENDS_SHM_ARRIVAL_H
#define CTI_BACKENDS_SHM_ARRIVAL_H

#include "cti/backend.h"

/* Where a rank is in its job. */
typedef struct {
    const CTI_Backend_host *host;
    int rank, size;
    int node_index, node_size; /* the same, among the ranks on its node */
    int *node_ranks;           /* the ranks on its node, in rising order. NULL if the job has one node */
} cti_placement;

static inline int cti_node_rank(const cti_placement *place, int index)
{
    return place->node_ranks ? place->node_ranks[index] : index;
}

/* Set the first three fields, and zero the rest. */
typedef struct {
    const cti_placement *place;
    bool (*has_arrived)(const void *arg, int rank); /* asked only about ranks on this node */
    const void *arg;
    uint64_t start;
    bool announced;
} cti_arrival_wait;

/* Call it before each sleep, which may then last `pause` nanoseconds. It keeps the host's MPI moving, says once on
 * standard error whom a long wait is for, and fails after CTI_TIMEOUT. */
int cti_arrival_wait_check(cti_arrival_wait *wait, uint64_t *pause);

#endif
