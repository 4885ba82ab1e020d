#include "analysis/waits/base/pool.h"

int pool_grow(void *items_address, size_t *capacity, size_t item_size, FreeList *free_list)
{
    const size_t first_new = *capacity ? *capacity : 1;
    size_t grown = *capacity;
    CTI_TRY(cti_array_grow(items_address, &grown, first_new + 1, item_size));
    CTI_TRY(CTI_ARRAY_RESERVE(free_list, grown));
    *capacity = grown;
    while (grown-- > first_new) free_list->items[free_list->count++] = (uint32_t)grown;
    return CTI_SUCCESS;
}
