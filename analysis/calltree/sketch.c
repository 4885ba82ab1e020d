#include "analysis/calltree/sketch.h"

#include "cti/base/checked.h"
#include "cti/base/status.h"
#include "cti/reduce.h"

#include <stdlib.h>

/* A key adds to one counter for each part of its bits. With one counter in 8 at the threshold, one key in 8^3 finds
 * all of its counters there by chance. */
enum { INDEX_BITS = 21, COUNTERS = 1 << INDEX_BITS, COUNTERS_PER_KEY = 3, MOST_AT_THRESHOLD = COUNTERS / 8 };

struct Sketch {
    uint64_t counters[COUNTERS];
};

static size_t index_of(uint64_t key, unsigned part)
{
    return (key >> part * INDEX_BITS) % COUNTERS;
}

static uint64_t saturating_sum(uint64_t a, uint64_t b)
{
    return a + b < a ? UINT64_MAX : a + b;
}

int sketch_create(Sketch **made)
{
    *made = calloc(1, sizeof **made);
    return *made ? CTI_SUCCESS : CTI_OUT_OF_MEMORY();
}

void sketch_add(Sketch *sketch, uint64_t key, uint64_t weight)
{
    for (unsigned part = 0; part < COUNTERS_PER_KEY; part++) {
        uint64_t *counter = &sketch->counters[index_of(key, part)];
        *counter = saturating_sum(*counter, weight);
    }
}

static void add_counters(void *lower, const void *upper, size_t count, void *arg)
{
    (void)arg;
    uint64_t *sums = lower;
    const uint64_t *added = upper;
    for (size_t i = 0; i < count; i++) sums[i] = saturating_sum(sums[i], added[i]);
}

int sketch_merge(Sketch *sketch, CTI_Group group)
{
    CTI_Op add = CTI_OP_NULL;
    int result = CTI_Agree(group, CTI_Op_create(add_counters, NULL, &add));
    if (result == CTI_SUCCESS)
        result = CTI_Allreduce(group, sketch->counters, sketch->counters, COUNTERS, CTI_UINT64, add);
    if (add) (void)CTI_Op_free(&add);
    return result;
}

uint64_t sketch_threshold(const Sketch *sketch, size_t most_keys)
{
    const size_t most = cti_size_min(most_keys * COUNTERS_PER_KEY, MOST_AT_THRESHOLD);
    size_t by_highest_bit[64] = {0};
    for (size_t i = 0; i < COUNTERS; i++)
        if (sketch->counters[i]) by_highest_bit[63 - __builtin_clzll(sketch->counters[i])]++;
    unsigned bit = 63;
    size_t reaching = by_highest_bit[bit];
    while (bit > 0 && reaching + by_highest_bit[bit - 1] <= most) reaching += by_highest_bit[--bit];
    return UINT64_C(1) << bit;
}

bool sketch_may_reach(const Sketch *sketch, uint64_t key, uint64_t threshold)
{
    for (unsigned part = 0; part < COUNTERS_PER_KEY; part++)
        if (sketch->counters[index_of(key, part)] < threshold) return false;
    return true;
}
