/* A direct-mapped cache from the bytes of an enter record to its region's tally. It saves decoding the id, mapping it,
 * and two hash look-ups. A zeroed one is empty. */
#ifndef CTI_READERS_OTF2_ENTER_CACHE_H
#define CTI_READERS_OTF2_ENTER_CACHE_H

#include "readers/core/calls/stack.h"

typedef struct {
    uint64_t *keys; /* 0 marks a free slot */
    cti_tally **tallies;
    /* For a calling context that has a parent, the leave_key of the call below, or else 0. NULL while all are 0. */
    uint64_t *callers;
    size_t mask;
    size_t evictions;
} cti_otf2_enter_cache;

/* The low bits of the id, which spread the usual runs of ids without a collision. */
static inline size_t cti_otf2_enter_cache_slot(const cti_otf2_enter_cache *cache, uint64_t key)
{
    return key >> 16 & cache->mask;
}

int cti_otf2_enter_cache_put(cti_otf2_enter_cache *cache, uint64_t key, cti_tally *tally, uint64_t caller);
void cti_otf2_enter_cache_free(cti_otf2_enter_cache *cache);

#endif
