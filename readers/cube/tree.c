#include "readers/cube/tree.h"

#include "cti/base/checked.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool drives_devices(const char *paradigm)
{
    return strcmp(paradigm, "cuda") == 0 || strcmp(paradigm, "hip") == 0 || strcmp(paradigm, "opencl") == 0 ||
           strcmp(paradigm, "openacc") == 0;
}

/* Score-P's regions get the same classes as they do in its traces. */
static CTI_Class class_of(const cti_cube_region_definition *region)
{
    static const struct {
        CTI_Class time_class;
        const char *names[13];
    } roles[] = {
        {CTI_CLASS_COMPUTATION,
         {"loop", "parallel", "sections", "section", "workshare", "single", "single sblock", "master",
          "critical sblock", "ordered sblock", "task", "untied task"}},
        {CTI_CLASS_POINT_TO_POINT, {"point2point", "rma"}},
        {CTI_CLASS_COLLECTIVE,
         {"one2all", "all2one", "all2all", "other collective", "barrier", "implicit barrier", "critical", "atomic",
          "flush", "ordered", "taskwait", "thread wait"}},
        {CTI_CLASS_IO, {"file_io", "file_io metadata", "file io", "file io metadata"}},
        {CTI_CLASS_OTHER, {"artificial", "task create", "thread create", "allocate", "deallocate", "reallocate"}},
    };
    if (strcmp(region->paradigm, "measurement") == 0) return CTI_CLASS_OTHER;
    if (strstr(region->role, "barrier") && drives_devices(region->paradigm)) return CTI_CLASS_DEVICE_WAIT;
    if (strcmp(region->role, "function") == 0)
        return strcmp(region->paradigm, "compiler") == 0 ? CTI_CLASS_COMPUTATION : CTI_CLASS_BY_NAME;
    for (size_t i = 0; i < CTI_LENGTH(roles); i++)
        for (const char *const *name = roles[i].names; *name; name++)
            if (strcmp(*name, region->role) == 0) return roles[i].time_class;
    return CTI_CLASS_BY_NAME;
}

static int add_regions(const cti_cube_anchor *anchor, cti_catalog *catalog, cti_map *region_of_id)
{
    for (size_t i = 0; i < anchor->regions.count; i++) {
        const cti_cube_region_definition *defined = &anchor->regions.items[i];
        uint32_t index = 0;
        CTI_TRY(cti_catalog_add_region(catalog, defined->name, defined->paradigm, class_of(defined), &index));
        CTI_TRY(cti_catalog_place_region(catalog, index, defined->file, defined->line));
        const size_t earlier = cti_map_get(region_of_id, defined->id);
        if (earlier != CTI_ABSENT && earlier != index)
            return CTI_FAIL(CTI_ERR_FORMAT, "region %" PRIu32 " is defined twice, with different names", defined->id);
        CTI_TRY(cti_map_put(region_of_id, defined->id, index));
    }
    return CTI_SUCCESS;
}

static int add_nodes(const cti_cube_anchor *anchor, const cti_map *region_of_id, cti_cube_tree *tree)
{
    for (size_t i = 0; i < tree->count; i++) {
        const cti_cube_call_definition *call = &anchor->calls.items[i];
        const size_t region = cti_map_get(region_of_id, call->region_id);
        if (region == CTI_ABSENT)
            return CTI_FAIL(CTI_ERR_FORMAT, "a call path names region %" PRIu32 ", which is not defined",
                            call->region_id);
        tree->nodes[i] = (cti_cube_node){.parent = call->parent, .region = (uint32_t)region};
    }
    return CTI_SUCCESS;
}

static int mark_recursion(cti_cube_tree *tree, size_t region_count)
{
    size_t *open_calls = calloc(region_count, sizeof *open_calls);
    if (!open_calls) return CTI_OUT_OF_MEMORY();
    cti_cube_node *nodes = tree->nodes;
    for (size_t i = 0, top = CTI_ABSENT; i < tree->count; top = i++) {
        for (; top != nodes[i].parent; top = nodes[top].parent) open_calls[nodes[top].region]--;
        nodes[i].recursive = open_calls[nodes[i].region]++ > 0;
    }
    free(open_calls);
    return CTI_SUCCESS;
}

/* Going through the nodes in preorder, a root takes the next position, and each node's children take those after. */
static int find_inclusive_order(cti_cube_tree *tree)
{
    /* For each node: the number of its children until it is reached, and then the position of its next child. */
    size_t *children = calloc(tree->count, sizeof *children);
    if (!children) return CTI_OUT_OF_MEMORY();
    for (size_t i = 0; i < tree->count; i++)
        if (tree->nodes[i].parent != CTI_ABSENT) children[tree->nodes[i].parent]++;
    for (size_t i = 0, next = 0; i < tree->count; i++) {
        const size_t parent = tree->nodes[i].parent;
        tree->inclusive_order[parent == CTI_ABSENT ? next++ : children[parent]++] = i;
        const size_t child_count = children[i];
        children[i] = next;
        next += child_count;
    }
    free(children);
    return CTI_SUCCESS;
}

int cti_cube_tree_build(const cti_cube_anchor *anchor, cti_catalog *catalog, cti_cube_tree *tree)
{
    const size_t count = anchor->calls.count;
    if (count == 0) return CTI_FAIL(CTI_ERR_FORMAT, "it defines no call paths");
    *tree = (cti_cube_tree){count, calloc(count, sizeof *tree->nodes), calloc(count, sizeof *tree->inclusive_order)};
    if (!tree->nodes || !tree->inclusive_order) return CTI_OUT_OF_MEMORY();
    cti_map region_of_id = {0};
    int status = add_regions(anchor, catalog, &region_of_id);
    if (status == CTI_SUCCESS) status = add_nodes(anchor, &region_of_id, tree);
    cti_map_free(&region_of_id);
    CTI_TRY(status);
    CTI_TRY(mark_recursion(tree, catalog->regions.count));
    return find_inclusive_order(tree);
}

void cti_cube_tree_free(cti_cube_tree *tree)
{
    free(tree->nodes);
    free(tree->inclusive_order);
}
