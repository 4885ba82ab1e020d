/* Relating each rank's clock to rank 0's. */
#ifndef CTI_RECORDER_CLOCK_H
#define CTI_RECORDER_CLOCK_H

#include "cti/group.h"

/* At local time `at`, rank 0's clock read at + offset, give or take error. */
typedef struct {
    uint64_t at;
    int64_t offset;
    int64_t parent_offset; /* the part of offset that leads to the rank that this one asked */
    uint64_t error;
} cti_clock_fix;

/* Collective, in log(ranks) steps. *fix is zeroed or holds the previous fix, whose offset stays unless the measurement
 * contradicts it. So ranks that share a clock keep it exactly. */
int cti_clock_measure(CTI_Group group, cti_clock_fix *fix);

/* A local time on rank 0's clock, with the drift between two fixes taken as steady. */
uint64_t cti_clock_convert(const cti_clock_fix *first, const cti_clock_fix *last, uint64_t time);

#endif
