#include "readers/cube/locations.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static CTI_Location_kind kind_of(const char *type)
{
    if (!*type || strcmp(type, "thread") == 0) return CTI_LOCATION_CPU;
    if (strcmp(type, "gpu") == 0 || strcmp(type, "accelerator stream") == 0) return CTI_LOCATION_GPU;
    return strcmp(type, "metric") == 0 ? CTI_LOCATION_METRIC : CTI_LOCATION_OTHER;
}

/* The catalog keeps equal strings once, so a name's address can be its key. */
static int index_groups(const cti_cube_anchor *anchor, cti_map *group_of_name)
{
    bool is_needed = false;
    for (size_t i = 0; i < anchor->groups.count; i++) is_needed |= *anchor->groups.items[i].creator != '\0';
    for (size_t i = 0; is_needed && i < anchor->groups.count; i++)
        CTI_TRY(cti_map_put(group_of_name, (uintptr_t)anchor->groups.items[i].name, i));
    return CTI_SUCCESS;
}

/* The number that Score-P gives an accelerator's group is no world rank, so it takes that of its process. */
static int rank_of(const cti_cube_anchor *anchor, const cti_cube_system_definition *group, const cti_map *group_of_name)
{
    const size_t creator = *group->creator ? cti_map_get(group_of_name, (uintptr_t)group->creator) : CTI_ABSENT;
    return (int)(creator == CTI_ABSENT ? group->rank : anchor->groups.items[creator].rank);
}

/* The part of class "node" around a group. Where there is none, as on Blue Gene, names are unique only within their
 * parent, so the nearest few are joined. */
static int name_node(const cti_cube_anchor *anchor, size_t nearest, cti_catalog *catalog, const char **node)
{
    enum { MOST_LEVELS = 8 };
    const cti_cube_hardware_definition *parts = anchor->hardware.items;
    const char *levels[MOST_LEVELS];
    size_t count = 0;
    for (size_t at = nearest; at != CTI_ABSENT && count < MOST_LEVELS; at = parts[at].parent) {
        *node = levels[count++] = parts[at].name;
        if (strcmp(parts[at].class, "node") != 0) continue;
        if (strncmp(*node, "node ", strlen("node ")) == 0) *node += strlen("node "); /* Score-P puts the class first */
        return CTI_SUCCESS;
    }
    for (; count > 1; count--) CTI_TRY(cti_catalog_keep(catalog, node, "%.200s/%.200s", *node, levels[count - 2]));
    return CTI_SUCCESS;
}

static int add_locations(const cti_cube_anchor *anchor, const cti_map *group_of_name, cti_catalog *catalog)
{
    const size_t count = anchor->locations.count;
    CTI_TRY(CTI_ARRAY_RESERVE(&catalog->locations, count));
    for (size_t i = 0; i < count; i++) {
        const cti_cube_system_definition *defined = &anchor->locations.items[i];
        const cti_cube_system_definition *group = &anchor->groups.items[defined->group];
        if (defined->id >= count)
            return CTI_FAIL(CTI_ERR_FORMAT, "a location has the id %" PRIu32 ", and there are only %zu", defined->id,
                            count);
        CTI_Location *location = &catalog->locations.items[defined->id];
        if (location->label) return CTI_FAIL(CTI_ERR_FORMAT, "two locations have the id %" PRIu32, defined->id);
        *location = (CTI_Location){.label = defined->name,
                                   .process = group->name,
                                   .number = defined->id,
                                   .rank = rank_of(anchor, group, group_of_name),
                                   .kind = kind_of(defined->type)};
        CTI_TRY(name_node(anchor, group->hardware, catalog, &location->node));
    }
    catalog->locations.count = count;
    return cti_catalog_name_locations(catalog);
}

/* Orders indices of the anchor's locations by group, and within one by the file's thread number. */
static int compare_threads(const void *a, const void *b, void *arg)
{
    const cti_cube_system_definition *locations = arg;
    const cti_cube_system_definition *left = &locations[*(const size_t *)a];
    const cti_cube_system_definition *right = &locations[*(const size_t *)b];
    if (left->group != right->group) return left->group < right->group ? -1 : 1;
    if (left->rank != right->rank) return left->rank < right->rank ? -1 : 1;
    return (left->id > right->id) - (left->id < right->id);
}

/* Cube counts a process's threads and GPU streams together, where CTI counts each kind from 0. */
static int number_locations(const cti_cube_anchor *anchor, cti_catalog *catalog)
{
    const size_t count = anchor->locations.count;
    size_t *order = calloc(count, sizeof *order);
    if (!order) return CTI_OUT_OF_MEMORY();
    for (size_t i = 0; i < count; i++) order[i] = i;
    qsort_r(order, count, sizeof *order, compare_threads, anchor->locations.items);
    cti_map latest = {0}; /* number, by rank and kind */
    int status = CTI_SUCCESS;
    for (size_t i = 0; i < count && status == CTI_SUCCESS; i++) {
        CTI_Location *location = &catalog->locations.items[anchor->locations.items[order[i]].id];
        const uint64_t key = (uint64_t)location->rank * CTI_LOCATION_KIND_COUNT + location->kind;
        const size_t before = cti_map_get(&latest, key);
        location->number_in_process = before == CTI_ABSENT ? 0 : (uint32_t)before + 1;
        status = cti_map_put(&latest, key, location->number_in_process);
    }
    cti_map_free(&latest);
    free(order);
    return status;
}

int cti_cube_add_locations(const cti_cube_anchor *anchor, cti_catalog *catalog)
{
    if (anchor->locations.count == 0) return CTI_FAIL(CTI_ERR_FORMAT, "it defines no locations");
    cti_map group_of_name = {0};
    int status = index_groups(anchor, &group_of_name);
    if (status == CTI_SUCCESS) status = add_locations(anchor, &group_of_name, catalog);
    cti_map_free(&group_of_name);
    CTI_TRY(status);
    return number_locations(anchor, catalog);
}
