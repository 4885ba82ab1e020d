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

void cti_map_remove(cti_map *map, uint64_t key)
{
    if (cti_map_get(map, key) == CTI_ABSENT) return;
    cti_map_slot *slot = cti_map_probe(map, key);
    slot->index_plus_one = 0;
    map->count--;
    /* The keys that follow may have been placed past this slot, so they are placed again. */
    const size_t mask = map->capacity - 1;
    for (size_t at = (size_t)(slot - map->slots + 1) & mask; map->slots[at].index_plus_one; at = (at + 1) & mask) {
        const cti_map_slot moved = map->slots[at];
        map->slots[at].index_plus_one = 0;
        *cti_map_probe(map, moved.key) = moved;
    }
}

void cti_map_free(cti_map *map)
{
    free(map->slots);
    *map = (cti_map){0};
}
