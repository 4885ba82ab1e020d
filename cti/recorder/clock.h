/* Relating each rank's clock to rank 0's. */
#ifndef CTI_RECORDER_CLOCK_H
#define CTI_RECORDER_CLOCK_H

#include "cti/group.h"

/* One measurement: at local time `at`, rank 0's clock read at + offset, give or take error. */
typedef struct {
    uint64_t at;
    int64_t offset;
    int64_t parent_offset; /* the part of offset between this rank and its parent in the tree */
    uint64_t error;
} cti_clock_sync;

/* Collective, in log(ranks) steps. *sync is zeroed or holds the previous one, whose offset stays unless the measurement
 * contradicts it. So ranks that share a clock keep it exactly. */
int cti_clock_measure(CTI_Group group, cti_clock_sync *sync);

/* A local time on rank 0's clock, with the drift between two syncs taken as steady. */
uint64_t cti_clock_convert(const cti_clock_sync *first, const cti_clock_sync *last, uint64_t time);

#endif
