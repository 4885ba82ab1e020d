/* A hash map from two words to one that is not 0. Unlike cti_map, it can remove keys. A zeroed one is empty. */
#ifndef ANALYSIS_WAITS_BASE_KEYMAP_H
#define ANALYSIS_WAITS_BASE_KEYMAP_H

#include "cti/base/status.h"

typedef struct {
    uint64_t first, second;
} Key;

typedef struct {
    Key key;
    uint64_t value; /* 0 marks a free slot */
} KeySlot;

typedef struct {
    KeySlot *slots;  /* free(slots) ends the map */
    size_t capacity; /* a power of two */
    size_t count;
} KeyMap;

static inline uint64_t word_of(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

static inline uint32_t high_half(uint64_t word)
{
    return (uint32_t)(word >> 32);
}

static inline uint64_t key_hash(Key key)
{
    const uint64_t mixed = key.first * 0xD1342543DE82EF95U + key.second;
    return (mixed ^ mixed >> 32) * 0x9E3779B97F4A7C15U;
}

/* The key's slot, or the free one where it belongs. The map must have slots. */
static inline KeySlot *keymap_probe(const KeyMap *map, Key key)
{
    for (size_t at = high_half(key_hash(key));; at++) {
        KeySlot *slot = &map->slots[at & (map->capacity - 1)];
        if (!slot->value || (slot->key.first == key.first && slot->key.second == key.second)) return slot;
    }
}

/* The key's value, or 0. */
static inline uint64_t keymap_get(const KeyMap *map, Key key)
{
    return map->count ? keymap_probe(map, key)->value : 0;
}

/* Small maps are kept sparse, since each collision costs a mispredicted branch. Large ones save memory. */
static inline bool keymap_is_full(const KeyMap *map)
{
    const size_t quarters = map->capacity <= 1024 ? 1 : map->capacity < 1 << 20 ? 2 : 3;
    return 4 * map->count >= quarters * map->capacity;
}

int keymap_grow(KeyMap *map);

/* Gives the key's slot, in which the value is 0 if the key is new, or NULL if memory ran out. The slot lasts until the
 * map next changes, and must be changed through keymap_set. */
static inline KeySlot *keymap_slot(KeyMap *map, Key key)
{
    if (CTI_UNLIKELY(keymap_is_full(map)) && keymap_grow(map) != CTI_SUCCESS) return NULL;
    KeySlot *slot = keymap_probe(map, key);
    slot->key.first = key.first;
    slot->key.second = key.second;
    return slot;
}

static inline void keymap_set(KeyMap *map, KeySlot *slot, uint64_t value)
{
    map->count += !slot->value;
    slot->value = value;
}

/* Adds or replaces. */
static inline int keymap_put(KeyMap *map, Key key, uint64_t value)
{
    KeySlot *slot = keymap_slot(map, key);
    if (!slot) return CTI_ERR_MEMORY;
    keymap_set(map, slot, value);
    return CTI_SUCCESS;
}

/* Of a slot that is in use. */
void keymap_clear(KeyMap *map, KeySlot *slot);

/* Returns the value that the key had, or 0. */
static inline uint64_t keymap_remove(KeyMap *map, Key key)
{
    KeySlot *slot = map->count ? keymap_probe(map, key) : NULL;
    const uint64_t value = slot ? slot->value : 0;
    if (value) keymap_clear(map, slot);
    return value;
}

/* Calls visit for each slot in use, in no stated order. It may change the value, and 0 removes the key. */
int keymap_update(KeyMap *map, int (*visit)(KeySlot *slot, void *arg), void *arg);

#endif
