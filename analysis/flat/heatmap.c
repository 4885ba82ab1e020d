/* "heatmap": the costliest regions' exclusive amounts, by location. */
#include "analysis/flat/flat.h"
#include "cti/base/map.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_REGIONS = 24, MOST_COLUMNS = 4096 };

typedef struct {
    const Run *run;
    CTI_Profile gathered;
    RegionList regions;
    cti_map row_of_region;
    size_t column_count;
    size_t group;   /* locations in a column */
    size_t visited; /* locations so far */
    double *values; /* row by row; NaN where the region did not run */
    CTI_Table columns;
} HeatMap;

static int merge(Run *run, void *state)
{
    const Flat *flat = run_state(run, &flat_module);
    return CTI_Profile_gather(
        flat->kinds[run->selected[CTI_LOCATION_CPU] ? CTI_LOCATION_CPU : CTI_LOCATION_GPU].profile, run->group, 0,
        &((HeatMap *)state)->gathered);
}

/* Locations that ran no region, such as those that only hold metrics, get no column. */
static int count_location(const CTI_Profile_location *location, void *count)
{
    *(size_t *)count += location->region_count > 0;
    return CTI_SUCCESS;
}

static int choose_regions(HeatMap *map)
{
    CTI_TRY(flat_sort(map->run, SORT_EXCLUSIVE, &map->regions));
    size_t count = 0;
    for (; count < cti_size_min(map->regions.count, MOST_REGIONS); count++) {
        const CTI_Region_statistics *region = map->regions.items[count];
        if (CTI_Amount_to_double(region->exclusive.sum) == 0) break;
        size_t id = 0;
        CTI_TRY(CTI_Profile_define_region(map->gathered, region->name, region->time_class, &id));
        CTI_TRY(cti_map_put(&map->row_of_region, id, count));
    }
    map->regions.count = count;
    return CTI_SUCCESS;
}

static int add_location(const CTI_Profile_location *location, void *arg)
{
    HeatMap *map = arg;
    if (location->region_count == 0) return CTI_SUCCESS;
    if (map->visited % map->group == 0)
        TABLE_ROW(map->columns, cell_location(map->run, location->id), cell_integer(map->group));
    const size_t column = map->visited++ / map->group;
    for (size_t i = 0; i < location->region_count; i++) {
        const size_t row = cti_map_get(&map->row_of_region, location->regions[i].region);
        if (row == CTI_ABSENT) continue;
        double *largest = &map->values[row * map->column_count + column];
        *largest = fmax(*largest, CTI_Amount_to_double(location->regions[i].exclusive));
    }
    return CTI_SUCCESS;
}

static void make_row(CTI_Table table, const void *state, size_t row)
{
    const HeatMap *map = state;
    TABLE_ROW(table, cell_text(map->regions.items[row / map->column_count]->name),
              cell_integer(row % map->column_count), cell_real(map->values[row]));
}

static int publish(Run *run, void *state)
{
    HeatMap *map = state;
    size_t count = 0;
    CTI_TRY(CTI_Profile_visit(map->gathered, count_location, &count));
    map->run = run;
    map->group = count > 0 ? (count - 1) / MOST_COLUMNS + 1 : 1;
    map->column_count = (count + map->group - 1) / map->group;
    CTI_TRY(choose_regions(map));
    const size_t cells = map->regions.count * map->column_count;
    map->values = malloc((cells + 1) * sizeof *map->values);
    if (!map->values) return CTI_OUT_OF_MEMORY();
    for (size_t i = 0; i < cells; i++) map->values[i] = NAN;
    table_compute(RUN_TABLE(run, "heatmap", TEXT("region"), INDEX("column"), AMOUNT("exclusive")), cells, make_row,
                  map);
    map->columns = RUN_TABLE(run, "heatmap.columns", LOCATION("first"), COUNT("group"));
    return CTI_Profile_visit(map->gathered, add_location, map);
}

static void free_map(void *state)
{
    HeatMap *map = state;
    (void)CTI_Profile_free(&map->gathered);
    free((void *)map->regions.items);
    cti_map_free(&map->row_of_region);
    free(map->values);
}

MODULE(heatmap_module, "heatmap", .state_size = sizeof(HeatMap), .needs = {&flat_module}, .begin = flat_keep_rows,
       .merge = merge, .publish = publish, .free = free_map);
