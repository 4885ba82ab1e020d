#include "cti/coll/scratch.h"

#include "cti/base/checked.h"
#include "cti/base/status.h"

#include <stdalign.h>
#include <stdlib.h>

enum { SMALLEST_BLOCK = 768, LARGEST_GROWTH = 16 << 20, LARGEST_KEPT = 32 << 20 };

typedef struct cti_scratch_block {
    struct cti_scratch_block *older;
    size_t size, used;
    alignas(CTI_SCRATCH_ALIGNMENT) char bytes[];
} block;

/* The new block has room for the older one's contents too, so that one block will do next time. */
static block *grow(block *older, size_t needed)
{
    const size_t size = cti_size_max(needed + (older ? cti_size_min(older->size, LARGEST_GROWTH) : 0), SMALLEST_BLOCK);
    block *made = aligned_alloc(CTI_SCRATCH_ALIGNMENT, sizeof *made + size);
    if (made) *made = (block){.older = older, .size = size};
    return made;
}

void *cti_scratch_take(cti_scratch *scratch, cti_endpoint *endpoint, size_t size)
{
    if (CTI_UNLIKELY(size > PTRDIFF_MAX / 2)) return NULL;
    size = (size + CTI_SCRATCH_ALIGNMENT - 1) & -(size_t)CTI_SCRATCH_ALIGNMENT;
    if (!scratch->newest) {
        scratch->newest = endpoint->scratch;
        endpoint->scratch = NULL;
    }
    block *newest = scratch->newest;
    if (CTI_UNLIKELY(!newest || size > newest->size - newest->used)) {
        newest = grow(newest, size);
        if (!newest) return NULL;
        scratch->newest = newest;
    }
    newest->used += size;
    return newest->bytes + (newest->used - size);
}

static void free_blocks(block *newest)
{
    for (block *older = NULL; newest; newest = older) {
        older = newest->older;
        free(newest);
    }
}

void cti_scratch_release(cti_scratch scratch, cti_endpoint *endpoint)
{
    block *newest = scratch.newest;
    block *kept = endpoint->scratch;
    if (!newest || newest->size > LARGEST_KEPT || (kept && kept->size >= newest->size)) {
        free_blocks(newest);
        return;
    }
    free_blocks(kept);
    free_blocks(newest->older);
    newest->older = NULL;
    newest->used = 0;
    endpoint->scratch = newest;
}
