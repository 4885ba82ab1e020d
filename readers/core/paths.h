/* Call paths, each kept once and known by a number. A zeroed set holds only the empty path, which is number 0. */
#ifndef CTI_READERS_PATHS_H
#define CTI_READERS_PATHS_H

#include "cti/base/array.h"
#include "cti/base/map.h"

enum { CTI_EMPTY_PATH = 0 };

typedef struct {
    uint32_t parent; /* the path without its last region */
    uint32_t region;
    uint32_t depth;
} cti_path;

typedef struct {
    CTI_ARRAY(cti_path) nodes; /* of paths 1, 2, ... */
    cti_map by_parent_and_region;
    bool borrowed; /* both are another set's, until this one grows */
} cti_paths;

typedef CTI_ARRAY(uint32_t) cti_region_list;

/* Two numbers as one key of a map. */
static inline uint64_t cti_pair(uint32_t first, uint64_t second)
{
    return second << 32 | first;
}

static inline cti_path cti_paths_get(const cti_paths *paths, uint32_t path)
{
    return path == CTI_EMPTY_PATH ? (cti_path){.region = UINT32_MAX} : paths->nodes.items[path - 1];
}

/* Replaces *path with the path that is longer by one region. */
int cti_paths_extend(cti_paths *paths, uint32_t *path, uint32_t region);

/* Replaces the list with the path's regions, caller first. */
int cti_paths_list(const cti_paths *paths, uint32_t path, cti_region_list *list);

void cti_paths_free(cti_paths *paths);

#endif
