#include "readers/otf2/enter_cache.h"

#include <stdlib.h>

enum { FIRST_SIZE = 64, LARGEST_SIZE = 1 << 16 };

void cti_otf2_enter_cache_free(cti_otf2_enter_cache *cache)
{
    free(cache->keys);
    free(cache->tallies);
    free(cache->callers);
}

static void store(cti_otf2_enter_cache *cache, uint64_t key, cti_tally *tally, uint64_t caller)
{
    const size_t slot = cti_otf2_enter_cache_slot(cache, key);
    cache->evictions += cache->keys[slot] != 0 && cache->keys[slot] != key;
    cache->keys[slot] = key;
    cache->tallies[slot] = tally;
    cache->callers[slot] = caller;
}

/* The cache starts small, since most locations of a wide trace meet few regions. */
static int grow(cti_otf2_enter_cache *cache)
{
    cti_otf2_enter_cache old = *cache;
    const size_t size = old.keys ? 4 * (old.mask + 1) : FIRST_SIZE;
    *cache = (cti_otf2_enter_cache){calloc(size, sizeof *old.keys), calloc(size, sizeof *old.tallies),
                                    calloc(size, sizeof *old.callers), size - 1, 0};
    if (!cache->keys || !cache->tallies || !cache->callers) {
        cti_otf2_enter_cache_free(cache);
        *cache = old;
        return CTI_OUT_OF_MEMORY();
    }
    for (size_t i = 0; old.keys && i <= old.mask; i++)
        if (old.keys[i]) store(cache, old.keys[i], old.tallies[i], old.callers[i]);
    cti_otf2_enter_cache_free(&old);
    return CTI_SUCCESS;
}

int cti_otf2_enter_cache_put(cti_otf2_enter_cache *cache, uint64_t key, cti_tally *tally, uint64_t caller)
{
    if (!cache->keys || (cache->evictions > cache->mask / 8 && cache->mask + 1 < LARGEST_SIZE)) CTI_TRY(grow(cache));
    store(cache, key, tally, caller);
    return CTI_SUCCESS;
}
