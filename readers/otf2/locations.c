/* From OTF2's locations to the catalog's, in order and with their world ranks. */
#include "readers/otf2/definitions.h"

#include <inttypes.h>
#include <stdlib.h>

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

static const cti_otf2_location_definition *find_location(const cti_otf2_definitions *definitions, OTF2_LocationRef id)
{
    const cti_otf2_location_definition key = {.id = id};
    return bsearch(&key, definitions->locations.items, definitions->locations.count, sizeof key, by_location_id);
}

static const cti_otf2_process_definition *find_process(const cti_otf2_definitions *definitions,
                                                       OTF2_LocationGroupRef id)
{
    const cti_otf2_process_definition key = {.id = id};
    if (definitions->processes.count == 0) return NULL;
    return bsearch(&key, definitions->processes.items, definitions->processes.count, sizeof key, by_process_id);
}

/* MPI's world says which rank each process is. Without one, processes are numbered in the order of their ids. */
static int number_processes(const cti_otf2_definitions *definitions, cti_map *rank_by_process)
{
    for (size_t rank = 0; rank < definitions->world.count; rank++) {
        const cti_otf2_location_definition *location = find_location(definitions, definitions->world.items[rank]);
        if (location) CTI_TRY(cti_map_put(rank_by_process, location->process, rank));
    }
    for (size_t i = 0; i < definitions->processes.count && definitions->world.count == 0; i++) {
        const cti_otf2_process_definition *process = &definitions->processes.items[i];
        if (process->type != OTF2_LOCATION_GROUP_TYPE_ACCELERATOR &&
            cti_map_get(rank_by_process, process->id) == CTI_ABSENT)
            CTI_TRY(cti_map_put(rank_by_process, process->id, rank_by_process->count));
    }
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

    CTI_Location location = {
        .number = defined->id, .rank = rank == CTI_ABSENT ? 0 : (int)rank, .kind = kind_of(defined->type)};
    CTI_TRY(cti_catalog_keep(catalog, &location.name, "%" PRIu64, defined->id));
    CTI_TRY(cti_catalog_keep_text(catalog, &location.label, cti_otf2_text(definitions, defined->name, "")));
    CTI_TRY(cti_catalog_keep_text(catalog, &location.process,
                                  process ? cti_otf2_text(definitions, process->name, "") : ""));
    if (defined->empty) CTI_TRY(cti_map_put(&definitions->archive->empty_locations, catalog->locations.count, 0));
    return CTI_ARRAY_PUSH(&catalog->locations, location);
}

int cti_otf2_resolve_locations(cti_otf2_definitions *definitions)
{
    cti_otf2_location_definition *locations = definitions->locations.items;
    if (!locations) return CTI_SUCCESS;
    qsort(locations, definitions->locations.count, sizeof *locations, by_location_id);
    if (definitions->processes.count > 0)
        qsort(definitions->processes.items, definitions->processes.count, sizeof *definitions->processes.items,
              by_process_id);

    cti_map rank_by_process = {0};
    int status = number_processes(definitions, &rank_by_process);
    for (size_t i = 0; i < definitions->locations.count && status == CTI_SUCCESS; i++)
        if (i == 0 || locations[i].id != locations[i - 1].id)
            status = add_location(definitions, &locations[i], &rank_by_process);
    cti_map_free(&rank_by_process);
    return status;
}
