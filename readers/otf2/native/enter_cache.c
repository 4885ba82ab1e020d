#include "readers/otf2/native/enter_cache.h"

#include <stdlib.h>

enum { FIRST_SIZE = 64, LARGEST_SIZE = 1 << 16 };

void cti_otf2_enter_cache_free(cti_otf2_enter_cache *cache)
{
    free(cache->keys);
    free(cache->tallies);
    free(cache->callers);
}

static int store(cti_otf2_enter_cache *cache, uint64_t key, cti_tally *tally, uint64_t caller)
{
    if (caller && !cache->callers) cache->callers = calloc(cache->mask + 1, sizeof *cache->callers);
    if (caller && !cache->callers) return CTI_OUT_OF_MEMORY();
    const size_t slot = cti_otf2_enter_cache_slot(cache, key);
    cache->evictions += cache->keys[slot] != 0 && cache->keys[slot] != key;
    cache->keys[slot] = key;
    cache->tallies[slot] = tally;
    if (cache->callers) cache->callers[slot] = caller;
    return CTI_SUCCESS;
}

/* The cache starts small, since most locations of a wide trace meet few regions. */
static int grow(cti_otf2_enter_cache *cache)
{
    const size_t size = cache->keys ? 4 * (cache->mask + 1) : FIRST_SIZE;
    cti_otf2_enter_cache grown = {calloc(size, sizeof *grown.keys), calloc(size, sizeof *grown.tallies),
                                  .mask = size - 1};
    int status = grown.keys && grown.tallies ? CTI_SUCCESS : CTI_OUT_OF_MEMORY();
    for (size_t i = 0; status == CTI_SUCCESS && cache->keys && i <= cache->mask; i++)
        if (cache->keys[i])
            status = store(&grown, cache->keys[i], cache->tallies[i], cache->callers ? cache->callers[i] : 0);
    cti_otf2_enter_cache unused = status == CTI_SUCCESS ? *cache : grown;
    if (status == CTI_SUCCESS) *cache = grown;
    cti_otf2_enter_cache_free(&unused);
    return status;
}

int cti_otf2_enter_cache_put(cti_otf2_enter_cache *cache, uint64_t key, cti_tally *tally, uint64_t caller)
{
    if (!cache->keys || (cache->evictions > cache->mask / 64 && cache->mask + 1 < LARGEST_SIZE)) CTI_TRY(grow(cache));
    return store(cache, key, tally, caller);
}
