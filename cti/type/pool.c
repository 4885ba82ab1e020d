#include "cti/type/pool.h"

#include "cti/base/checked.h"
#include "cti/base/status.h"

#include <stdlib.h>
#include <string.h>

struct cti_allocation {
    struct cti_allocation *earlier;
    max_align_t bytes[];
};

void *cti_pool_take(cti_pool *pool, size_t count, size_t item_size)
{
    if (pool->status != CTI_SUCCESS) return NULL;
    struct cti_allocation *allocation = NULL;
    ptrdiff_t size = 0;
    if (CTI_CHECKED_MUL(count, item_size, &size) && CTI_CHECKED_ADD(size, sizeof *allocation, &size))
        allocation = calloc(1, (size_t)size);
    if (!allocation) {
        pool->status = CTI_OUT_OF_MEMORY();
        return NULL;
    }
    allocation->earlier = pool->latest;
    pool->latest = allocation;
    return allocation->bytes;
}

void *cti_pool_copy(cti_pool *pool, const void *items, size_t count, size_t item_size)
{
    void *copy = cti_pool_take(pool, count, item_size);
    return copy && count > 0 ? memcpy(copy, items, count * item_size) : copy;
}

void cti_pool_free(cti_pool *pool)
{
    while (pool->latest) {
        struct cti_allocation *allocation = pool->latest;
        pool->latest = allocation->earlier;
        free(allocation);
    }
}
