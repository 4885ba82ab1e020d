/* The MPI standard's definitions, followed to the letter: a type map is a list of every basic item. */
#ifndef TESTS_TYPE_MODEL_H
#define TESTS_TYPE_MODEL_H

#include "cti/base/array.h"
#include "cti/type.h"

typedef struct {
    ptrdiff_t offset;
    size_t size, alignment;
} map_entry;

/* A zeroed one is empty, and free(map.entries.items) ends it. */
typedef struct {
    CTI_ARRAY(map_entry) entries;
    bool marked;
    ptrdiff_t lowest_mark, highest_mark; /* of the lower and of the upper markers */
} type_map;

typedef struct {
    size_t size;
    ptrdiff_t lower_bound, extent, true_lower_bound, true_extent;
} type_bounds;

void map_add(type_map *map, map_entry entry);

/* Adds count copies of item, one extent apart, from offset on. */
void map_add_block(type_map *map, const type_map *item, size_t count, ptrdiff_t offset);

void map_resize(type_map *map, ptrdiff_t lower_bound, ptrdiff_t extent);
type_bounds map_bounds(const type_map *map);

#endif
