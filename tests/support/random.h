/* A seeded generator (SplitMix64) that gives the same numbers everywhere. Needs no Criterion. */
#ifndef TESTS_SUPPORT_RANDOM_H
#define TESTS_SUPPORT_RANDOM_H

#include <stddef.h>
#include <stdint.h>

/* Start one as `rng random = {seed}`. */
typedef struct {
    uint64_t state;
} rng;

static inline uint64_t rng_next(rng *random)
{
    uint64_t mixed = random->state += 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111ebU;
    return mixed ^ (mixed >> 31);
}

/* In [0, limit), or 0 if limit is. */
static inline uint64_t rng_below(rng *random, uint64_t limit)
{
    return limit ? rng_next(random) % limit : 0;
}

/* In [low, high]. */
static inline int64_t rng_between(rng *random, int64_t low, int64_t high)
{
    return low + (int64_t)rng_below(random, (uint64_t)(high - low) + 1);
}

/* In [0, 1). */
static inline double rng_fraction(rng *random)
{
    return (double)(rng_next(random) >> 11) * 0x1p-53;
}

static inline void rng_fill(rng *random, void *buffer, size_t size)
{
    for (size_t i = 0; i < size; i++) ((unsigned char *)buffer)[i] = (unsigned char)rng_next(random);
}

#endif
