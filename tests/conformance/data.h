/* What the cases send: patterns that differ at every offset and for every key, in scratch memory. */
#ifndef CTI_CONFORMANCE_DATA_H
#define CTI_CONFORMANCE_DATA_H

#include "check.h"
#include "suite.h"

/* Every buffer is followed by GUARD bytes of POISON. */
enum { GUARD = 32, POISON = 0xEE };

/* Compares two buffers and their guards. */
#define SAME_BUFFER(got, wanted, size) SAME_BYTES(got, wanted, (size) + GUARD)

/* SplitMix64. */
static inline uint64_t scramble(uint64_t value)
{
    value = (value + 0x9E3779B97F4A7C15U) * 0xBF58476D1CE4E5B9U;
    value = (value ^ value >> 27) * 0x94D049BB133111EBU;
    return value ^ value >> 31;
}

static inline size_t random_below(uint64_t *state, size_t limit)
{
    return scramble((*state)++) % limit;
}

/* The key of what one rank gives another. */
static inline int pair_key(int from, int to)
{
    return from * CTI_MAX_THREAD_RANKS + to;
}

void fill(void *buffer, size_t size, int key);
void *poisoned(size_t size);
void *patterned(size_t size, int key);

/* Every rank's part in rank order, where rank r has key first_key + r * key_step. */
void *all_parts(const party *p, size_t size, int first_key, int key_step);

/* Collective. A group of at most so many ranks, which the caller frees. Elsewhere its handle is null. */
party first_ranks(const party *p, int count);

/* Runs one step for each size on either side of a protocol's limits, from changing roots, and for small sizes from
 * each root. Sizes stop where `copies` of one would make the job slow. */
void sweep(const party *p, size_t copies, void (*run)(const party *p, size_t size, int root));

/* The same, for a call without a root. */
void sweep_sizes(const party *p, size_t copies, void (*run)(const party *p, size_t size));

#endif
