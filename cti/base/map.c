#include "cti/base/map.h"

#include "cti/base/status.h"

#include <stdlib.h>

static int grow(cti_map *map)
{
    cti_map grown = {.capacity = map->capacity ? 2 * map->capacity : 16, .count = map->count};
    grown.slots = calloc(grown.capacity, sizeof *grown.slots);
    if (!grown.slots) return CTI_OUT_OF_MEMORY();
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].index_plus_one) *cti_map_probe(&grown, map->slots[i].key) = map->slots[i];
    free(map->slots);
    *map = grown;
    return CTI_SUCCESS;
}

int cti_map_put(cti_map *map, uint64_t key, size_t index)
{
    if (2 * map->count >= map->capacity) CTI_TRY(grow(map));
    cti_map_slot *slot = cti_map_probe(map, key);
    map->count += slot->index_plus_one == 0;
    *slot = (cti_map_slot){key, index + 1};
    return CTI_SUCCESS;
}

void cti_map_free(cti_map *map)
{
    free(map->slots);
    *map = (cti_map){0};
}
