#include "readers/core/paths.h"

#include <stdlib.h>

static int add_path(cti_paths *paths, cti_path node)
{
    CTI_TRY(CTI_ARRAY_PUSH(&paths->nodes, node));
    return cti_map_put(&paths->by_parent_and_region, cti_pair(node.parent, node.region), paths->nodes.count);
}

static int copy_borrowed(cti_paths *paths)
{
    cti_paths copy = {0};
    int status = CTI_SUCCESS;
    for (size_t i = 0; i < paths->nodes.count && status == CTI_SUCCESS; i++)
        status = add_path(&copy, paths->nodes.items[i]);
    if (status == CTI_SUCCESS)
        *paths = copy;
    else
        cti_paths_free(&copy);
    return status;
}

int cti_paths_extend(cti_paths *paths, uint32_t *path, uint32_t region)
{
    size_t found = cti_map_get(&paths->by_parent_and_region, cti_pair(*path, region));
    if (found == CTI_ABSENT) {
        if (paths->borrowed) CTI_TRY(copy_borrowed(paths));
        CTI_TRY(add_path(paths, (cti_path){*path, region, cti_paths_get(paths, *path).depth + 1}));
        found = paths->nodes.count;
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
    if (paths->borrowed) return;
    free(paths->nodes.items);
    cti_map_free(&paths->by_parent_and_region);
}
