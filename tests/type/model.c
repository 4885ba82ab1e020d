#include "tests/type/model.h"

#include <stdlib.h>

void map_add(type_map *map, map_entry entry)
{
    if (CTI_ARRAY_PUSH(&map->entries, entry) != CTI_SUCCESS) abort();
}

static void add_copy(type_map *map, const type_map *item, ptrdiff_t offset)
{
    for (size_t i = 0; i < item->entries.count; i++) {
        map_entry entry = item->entries.items[i];
        entry.offset += offset;
        map_add(map, entry);
    }
    if (!item->marked) return;
    if (!map->marked || item->lowest_mark + offset < map->lowest_mark) map->lowest_mark = item->lowest_mark + offset;
    if (!map->marked || item->highest_mark + offset > map->highest_mark)
        map->highest_mark = item->highest_mark + offset;
    map->marked = true;
}

void map_add_block(type_map *map, const type_map *item, size_t count, ptrdiff_t offset)
{
    const ptrdiff_t extent = count > 1 ? map_bounds(item).extent : 0;
    for (size_t i = 0; i < count; i++) add_copy(map, item, offset + (ptrdiff_t)i * extent);
}

void map_resize(type_map *map, ptrdiff_t lower_bound, ptrdiff_t extent)
{
    map->marked = true;
    map->lowest_mark = lower_bound;
    map->highest_mark = lower_bound + extent;
}

type_bounds map_bounds(const type_map *map)
{
    size_t size = 0;
    size_t alignment = 1;
    ptrdiff_t low = 0;
    ptrdiff_t high = 0;
    for (size_t i = 0; i < map->entries.count; i++) {
        const map_entry entry = map->entries.items[i];
        if (i == 0 || entry.offset < low) low = entry.offset;
        if (i == 0 || entry.offset + (ptrdiff_t)entry.size > high) high = entry.offset + (ptrdiff_t)entry.size;
        if (entry.alignment > alignment) alignment = entry.alignment;
        size += entry.size;
    }
    if (map->marked)
        return (type_bounds){size, map->lowest_mark, map->highest_mark - map->lowest_mark, low, high - low};
    ptrdiff_t extent = high - low;
    while (extent % (ptrdiff_t)alignment != 0) extent++;
    return (type_bounds){size, low, extent, low, high - low};
}
