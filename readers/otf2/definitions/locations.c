/* From OTF2's locations to the catalog's, in order and with their world ranks. */
#include "readers/otf2/definitions/definitions.h"

#include <dirent.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static int by_location_id(const void *left, const void *right)
{
    const OTF2_LocationRef a = ((const cti_otf2_location_definition *)left)->id;
    const OTF2_LocationRef b = ((const cti_otf2_location_definition *)right)->id;
    return (a > b) - (a < b);
}

static int by_process_id(const void *left, const void *right)
{
    const OTF2_LocationGroupRef a = ((const cti_otf2_process_definition *)left)->id;
    const OTF2_LocationGroupRef b = ((const cti_otf2_process_definition *)right)->id;
    return (a > b) - (a < b);
}

/* Most producers write their definitions in order, and checking that is much faster than qsort. */
static void sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    size_t sorted = 1;
    while (sorted < count && compare((char *)items + (sorted - 1) * size, (char *)items + sorted * size) <= 0) sorted++;
    if (sorted < count) qsort(items, count, size, compare);
}

size_t cti_otf2_find_location(const cti_otf2_definitions *definitions, OTF2_LocationRef id)
{
    const cti_otf2_location_definition *all = definitions->locations.items;
    const cti_otf2_location_definition key = {.id = id};
    if (!all) return CTI_ABSENT;
    const cti_otf2_location_definition *found =
        bsearch(&key, all, definitions->locations.count, sizeof key, by_location_id);
    return found ? (size_t)(found - all) : CTI_ABSENT;
}

static const cti_otf2_process_definition *find_process(const cti_otf2_definitions *definitions,
                                                       OTF2_LocationGroupRef id)
{
    const cti_otf2_process_definition key = {.id = id};
    if (definitions->processes.count == 0) return NULL;
    return bsearch(&key, definitions->processes.items, definitions->processes.count, sizeof key, by_process_id);
}

static const cti_otf2_group_definition *find_world(const cti_otf2_definitions *definitions)
{
    const size_t index = cti_map_get(&definitions->list_by_paradigm, OTF2_PARADIGM_MPI);
    return index == CTI_ABSENT || definitions->groups.items[index].size == 0 ? NULL : &definitions->groups.items[index];
}

/* Leaves the map empty if the list names a process twice, as TAU's did before March 2025. */
static int number_by_world(cti_otf2_definitions *definitions, const cti_otf2_group_definition *world,
                           cti_map *rank_by_process)
{
    for (size_t rank = 0; rank < world->size; rank++) {
        const size_t location = cti_otf2_find_location(definitions, world->members[rank]);
        if (location == CTI_ABSENT) {
            CTI_TRY(cti_catalog_warn_once(
                definitions->archive->catalog,
                "MPI ranks such as %zu have no defined location, so their events are missing or have a wrong rank",
                rank));
            continue;
        }
        const OTF2_LocationGroupRef process = definitions->locations.items[location].process;
        if (cti_map_get(rank_by_process, process) != CTI_ABSENT) {
            definitions->world_repeats = true;
            cti_map_free(rank_by_process);
            break;
        }
        CTI_TRY(cti_map_put(rank_by_process, process, rank));
    }
    return CTI_SUCCESS;
}

/* MPI's list of locations says which rank each process is. Without one, they are numbered in the order of their ids. */
static int number_processes(cti_otf2_definitions *definitions, cti_map *rank_by_process)
{
    const cti_otf2_group_definition *world = find_world(definitions);
    if (world) CTI_TRY(number_by_world(definitions, world, rank_by_process));
    const bool numbered = rank_by_process->count > 0;
    for (size_t i = 0; i < definitions->processes.count && !numbered; i++) {
        const cti_otf2_process_definition *process = &definitions->processes.items[i];
        if (process->type != OTF2_LOCATION_GROUP_TYPE_ACCELERATOR &&
            cti_map_get(rank_by_process, process->id) == CTI_ABSENT)
            CTI_TRY(cti_map_put(rank_by_process, process->id, rank_by_process->count));
    }
    definitions->rank_count = world ? world->size : (uint32_t)rank_by_process->count;
    return CTI_SUCCESS;
}

static CTI_Location_kind kind_of(OTF2_LocationType type)
{
    switch (type) {
    case OTF2_LOCATION_TYPE_CPU_THREAD: return CTI_LOCATION_CPU;
    case OTF2_LOCATION_TYPE_ACCELERATOR_STREAM: return CTI_LOCATION_GPU;
    case OTF2_LOCATION_TYPE_METRIC: return CTI_LOCATION_METRIC;
    default: return CTI_LOCATION_OTHER;
    }
}

static int add_location(const cti_otf2_definitions *definitions, const cti_otf2_location_definition *defined,
                        const cti_map *rank_by_process)
{
    cti_catalog *catalog = definitions->archive->catalog;
    const cti_otf2_process_definition *process = find_process(definitions, defined->process);
    size_t rank = cti_map_get(rank_by_process, defined->process);
    /* An accelerator belongs to the process that made its context. */
    if (rank == CTI_ABSENT && process) rank = cti_map_get(rank_by_process, process->creator);
    if (rank == CTI_ABSENT && defined->type == OTF2_LOCATION_TYPE_CPU_THREAD && defined->events > 0 &&
        definitions->locations.count > 1)
        CTI_TRY(cti_catalog_warn_once(
            catalog, "the definitions give no rank for locations such as %" PRIu64 ", which are counted under rank 0",
            defined->id));

    CTI_Location location = {
        .number = defined->id, .rank = rank == CTI_ABSENT ? 0 : (int)rank, .kind = kind_of(defined->type)};
    CTI_TRY(cti_catalog_keep_text(catalog, &location.label, cti_otf2_text(definitions, defined->name, "")));
    CTI_TRY(cti_catalog_keep_text(catalog, &location.process,
                                  process ? cti_otf2_text(definitions, process->name, "") : ""));
    if (process) CTI_TRY(cti_catalog_keep_text(catalog, &location.node, cti_otf2_host(definitions, process->node)));
    CTI_TRY(CTI_ARRAY_PUSH(&definitions->archive->declared_events, defined->events));
    return CTI_ARRAY_PUSH(&catalog->locations, location);
}

/* Sorts them, and keeps one for each id. */
static int sort_locations(cti_otf2_definitions *definitions)
{
    cti_otf2_location_definition *locations = definitions->locations.items;
    sort(locations, definitions->locations.count, sizeof *locations, by_location_id);
    size_t kept = 1;
    for (size_t i = 1; i < definitions->locations.count; i++) {
        const cti_otf2_location_definition *last = &locations[kept - 1];
        if (locations[i].id != last->id)
            locations[kept++] = locations[i];
        else if (locations[i].type != last->type || locations[i].process != last->process)
            CTI_TRY(cti_otf2_warn_of_conflict(definitions, "location", last->id));
    }
    definitions->locations.count = kept;
    return CTI_SUCCESS;
}

/* Without MPI's list, only its event file shows that a location has lost its definition. */
static int check_event_files(const cti_otf2_definitions *definitions)
{
    DIR *folder = opendir(definitions->archive->stem);
    int status = CTI_SUCCESS;
    for (const struct dirent *entry = NULL; folder && status == CTI_SUCCESS && (entry = readdir(folder));) {
        char *rest = NULL;
        const uint64_t id = strtoull(entry->d_name, &rest, 10);
        if (rest != entry->d_name && strcmp(rest, ".evt") == 0 && cti_otf2_find_location(definitions, id) == CTI_ABSENT)
            status = cti_catalog_warn_once(definitions->archive->catalog,
                                           "event files such as %s are left out, since no location is defined for them",
                                           entry->d_name);
    }
    if (folder) (void)closedir(folder);
    return status;
}

int cti_otf2_resolve_locations(cti_otf2_definitions *definitions)
{
    if (!definitions->locations.items) return CTI_SUCCESS;
    CTI_TRY(sort_locations(definitions));
    if (!find_world(definitions)) CTI_TRY(check_event_files(definitions));
    sort(definitions->processes.items, definitions->processes.count, sizeof *definitions->processes.items,
         by_process_id);

    cti_map rank_by_process = {0};
    int status = number_processes(definitions, &rank_by_process);
    for (size_t i = 0; i < definitions->locations.count && status == CTI_SUCCESS; i++)
        status = add_location(definitions, &definitions->locations.items[i], &rank_by_process);
    cti_map_free(&rank_by_process);
    CTI_TRY(status);
    CTI_TRY(cti_catalog_name_locations(definitions->archive->catalog));
    return cti_catalog_number_locations(definitions->archive->catalog);
}
