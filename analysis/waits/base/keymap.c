#include "analysis/waits/base/keymap.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 256 };

static int rehash(KeyMap *map, size_t capacity)
{
    KeyMap made = {.slots = calloc(capacity, sizeof *made.slots), .capacity = capacity};
    if (!made.slots) return CTI_OUT_OF_MEMORY();
    for (size_t i = 0; i < map->capacity; i++) {
        if (!map->slots[i].value) continue;
        *keymap_probe(&made, map->slots[i].key) = map->slots[i];
        made.count++;
    }
    free(map->slots);
    *map = made;
    return CTI_SUCCESS;
}

int keymap_grow(KeyMap *map)
{
    return rehash(map, map->capacity ? 2 * map->capacity : FIRST_CAPACITY);
}

void keymap_clear(KeyMap *map, KeySlot *slot)
{
    const size_t mask = map->capacity - 1;
    size_t gap = (size_t)(slot - map->slots);

    /* A probe stops at a free slot, so keys whose probes pass the gap move back into it. */
    for (size_t at = (gap + 1) & mask; map->slots[at].value; at = (at + 1) & mask) {
        const size_t home = high_half(key_hash(map->slots[at].key));
        if (((at - home) & mask) < ((at - gap) & mask)) continue;
        map->slots[gap] = map->slots[at];
        gap = at;
    }
    map->slots[gap].value = 0;
    map->count--;
}

int keymap_update(KeyMap *map, int (*visit)(KeySlot *slot, void *arg), void *arg)
{
    if (!map->count) return CTI_SUCCESS;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].value) CTI_TRY(visit(&map->slots[i], arg));
    return rehash(map, map->capacity);
}
