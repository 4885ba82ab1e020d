/* A count-min sketch: sums by key in fixed memory. It never gives less than a key's true sum, and it is the same
 * however the additions were shared among ranks. */
#ifndef ANALYSIS_CALLTREE_SKETCH_H
#define ANALYSIS_CALLTREE_SKETCH_H

#include "cti/group.h"

typedef struct Sketch Sketch;

/* free() ends it. */
int sketch_create(Sketch **made);

/* Keys must look random. */
void sketch_add(Sketch *sketch, uint64_t key, uint64_t weight);

/* Collective. Gives every rank the sums of all. */
int sketch_merge(Sketch *sketch, CTI_Group group);

/* The lowest power of two that at most about `most_keys` reach, and that few others seem to. The latter leaves under
 * 100,000. */
uint64_t sketch_threshold(const Sketch *sketch, size_t most_keys);

/* False only if the key's sum is below the threshold. */
bool sketch_may_reach(const Sketch *sketch, uint64_t key, uint64_t threshold);

#endif
