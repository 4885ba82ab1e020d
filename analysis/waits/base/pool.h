/* An array whose items are handed out by index and used again. Index 0 stands for none. Taking an item may move them
 * all, and releasing one leaves it as it is. A zeroed pool is empty. */
#ifndef ANALYSIS_WAITS_BASE_POOL_H
#define ANALYSIS_WAITS_BASE_POOL_H

#include "cti/base/array.h"

#include <stdlib.h>

typedef CTI_ARRAY(uint32_t) FreeList;

#define POOL(type)       \
    struct {             \
        type *items;     \
        size_t capacity; \
        FreeList free;   \
    }

/* items_address is as for cti_array_grow. */
int pool_grow(void *items_address, size_t *capacity, size_t item_size, FreeList *free_list);

/* The index of an item for the caller to fill, or 0 if memory ran out. */
#define POOL_TAKE(pool)                                                                                        \
    (CTI_LIKELY((pool)->free.count) ||                                                                         \
             pool_grow(&(pool)->items, &(pool)->capacity, sizeof *(pool)->items, &(pool)->free) == CTI_SUCCESS \
         ? (pool)->free.items[--(pool)->free.count]                                                            \
         : 0)

#define POOL_RELEASE(pool, index) ((void)((pool)->free.items[(pool)->free.count++] = (index)))
#define POOL_TAKEN(pool) ((pool)->capacity ? (pool)->capacity - 1 - (pool)->free.count : 0)
#define POOL_FREE(pool) (free((pool)->items), free((pool)->free.items))

#endif
