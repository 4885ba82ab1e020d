/* A hash map from any 64-bit key to an index. A zeroed one is empty. */
#ifndef CTI_BASE_MAP_H
#define CTI_BASE_MAP_H

#include <stddef.h>
#include <stdint.h>

#define CTI_ABSENT SIZE_MAX

typedef struct {
    uint64_t key;
    size_t index_plus_one; /* 0 marks a free slot */
} cti_map_slot;

typedef struct {
    cti_map_slot *slots;
    size_t capacity; /* a power of two */
    size_t count;
} cti_map;

/* The key's slot, or the free one where it belongs. The map must have slots. */
static inline cti_map_slot *cti_map_probe(const cti_map *map, uint64_t key)
{
    const uint64_t mixed = (key ^ key >> 32) * 0x9E3779B97F4A7C15U;
    for (size_t at = (size_t)(mixed >> 32);; at++) {
        cti_map_slot *slot = &map->slots[at & (map->capacity - 1)];
        if (slot->index_plus_one == 0 || slot->key == key) return slot;
    }
}

/* The key's index, or CTI_ABSENT. */
static inline size_t cti_map_get(const cti_map *map, uint64_t key)
{
    return map->capacity ? cti_map_probe(map, key)->index_plus_one - 1 : CTI_ABSENT;
}

/* Adds or replaces. */
int cti_map_put(cti_map *map, uint64_t key, size_t index);

/* Does nothing if the key is absent. */
void cti_map_remove(cti_map *map, uint64_t key);

void cti_map_free(cti_map *map);

#endif
