#include "cti/base/array.h"

#include "cti/base/checked.h"

#include <stdlib.h>
#include <string.h>

int cti_array_grow(void *items_address, size_t *capacity, size_t wanted, size_t item_size)
{
    const size_t grown = cti_size_max(cti_size_max(wanted, 8), *capacity + *capacity / 2);
    char *items = NULL;
    memcpy(&items, items_address, sizeof items);
    items = reallocarray(items, grown, item_size);
    if (!items) return CTI_OUT_OF_MEMORY();
    memset(items + *capacity * item_size, 0, (grown - *capacity) * item_size);
    memcpy(items_address, &items, sizeof items);
    *capacity = grown;
    return CTI_SUCCESS;
}
