#include "readers/core/paths.h"

#include <stdlib.h>

int cti_paths_extend(cti_paths *paths, uint32_t *path, uint32_t region)
{
    const uint64_t key = cti_pair(*path, region);
    size_t found = cti_map_get(&paths->by_parent_and_region, key);
    if (found == CTI_ABSENT) {
        const cti_path node = {*path, region, cti_paths_get(paths, *path).depth + 1};
        CTI_TRY(CTI_ARRAY_PUSH(&paths->nodes, node));
        found = paths->nodes.count;
        CTI_TRY(cti_map_put(&paths->by_parent_and_region, key, found));
    }
    *path = (uint32_t)found;
    return CTI_SUCCESS;
}

int cti_paths_list(const cti_paths *paths, uint32_t path, cti_region_list *list)
{
    cti_path node = cti_paths_get(paths, path);
    CTI_TRY(CTI_ARRAY_RESERVE(list, node.depth));
    list->count = node.depth;
    for (; node.depth > 0; node = cti_paths_get(paths, node.parent)) list->items[node.depth - 1] = node.region;
    return CTI_SUCCESS;
}

void cti_paths_free(cti_paths *paths)
{
    free(paths->nodes.items);
    cti_map_free(&paths->by_parent_and_region);
}
