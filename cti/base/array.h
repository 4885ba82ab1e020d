/* Growing arrays. A zeroed one is empty, and free(array.items) ends it. */
#ifndef CTI_BASE_ARRAY_H
#define CTI_BASE_ARRAY_H

#include "cti/base/status.h"

#define CTI_ARRAY(type)         \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

/* Each gives a status, and evaluates `array` more than once. Room that is added is zeroed. */
#define CTI_ARRAY_RESERVE(array, wanted) \
    cti_array_reserve(&(array)->items, &(array)->capacity, wanted, sizeof *(array)->items)
#define CTI_ARRAY_PUSH(array, ...)                               \
    (CTI_ARRAY_RESERVE(array, (array)->count + 1) != CTI_SUCCESS \
         ? CTI_ERR_MEMORY                                        \
         : ((array)->items[(array)->count++] = (__VA_ARGS__), CTI_SUCCESS))

/* items_address is the address of a pointer of any object type. */
int cti_array_grow(void *items_address, size_t *capacity, size_t wanted, size_t item_size);

static inline int cti_array_reserve(void *items_address, size_t *capacity, size_t wanted, size_t item_size)
{
    return wanted <= *capacity ? CTI_SUCCESS : cti_array_grow(items_address, capacity, wanted, item_size);
}

#endif
