/* "heatmap": the costliest regions' exclusive amounts by location, as one grid for each kind of location.
 * Where neighbours share a column, a cell holds the one that is farthest from the region's mean, high or low. */
#include "analysis/balance/balance.h"
#include "analysis/flat/flat.h"
#include "cti/base/map.h"

#include <math.h>
#include <stdlib.h>

/* The limits on columns are for all grids together. Shared ones are fewer, as each of their cells names a location. */
enum { MOST_REGIONS = 24, MOST_COLUMNS = 4096, MOST_SHARED_COLUMNS = 1024 };

typedef struct {
    bool ran;
    uint64_t location;
    CTI_Amount exclusive;
} HeatCell;

typedef struct {
    CTI_Location_kind kind;
    CTI_Profile gathered;
    size_t location_count; /* of those that ran a region; the others get no column */
    size_t group;          /* locations in a column */
    size_t column_count;
    const CTI_Region_statistics *regions[MOST_REGIONS];
    size_t region_count;
    cti_map row_of_region; /* by its id in the gathered profile */
    HeatCell *cells;       /* row by row */
} Grid;

typedef struct {
    const Run *run;
    Grid grids[CTI_LOCATION_KIND_COUNT];
} HeatMap;

/* The state of one visit to a grid's locations. */
typedef struct {
    const Run *run;
    Grid *grid;
    CTI_Table columns;
    size_t visited;
    uint64_t first; /* location of the current column */
} Filling;

static int merge(Run *run, void *state)
{
    const Flat *flat = run_state(run, &flat_module);
    HeatMap *map = state;
    for (CTI_Location_kind kind = 0; kind <= CTI_LOCATION_OTHER; kind++) {
        map->grids[kind].kind = kind;
        if (flat->kinds[kind].profile)
            CTI_TRY(CTI_Profile_gather(flat->kinds[kind].profile, run->group, 0, &map->grids[kind].gathered));
    }
    return CTI_SUCCESS;
}

static int count_location(const CTI_Profile_location *location, void *count)
{
    *(size_t *)count += location->region_count > 0;
    return CTI_SUCCESS;
}

static size_t divide_up(size_t count, size_t size)
{
    return (count + size - 1) / size;
}

static int choose_columns(HeatMap *map)
{
    size_t total = 0;
    for (Grid *grid = map->grids; grid < map->grids + CTI_LENGTH(map->grids); grid++) {
        if (grid->gathered) CTI_TRY(CTI_Profile_visit(grid->gathered, count_location, &grid->location_count));
        total += grid->location_count;
    }
    for (Grid *grid = map->grids; grid < map->grids + CTI_LENGTH(map->grids); grid++) {
        grid->group = total > MOST_COLUMNS ? divide_up(total, MOST_SHARED_COLUMNS) : 1;
        grid->column_count = divide_up(grid->location_count, grid->group);
    }
    return CTI_SUCCESS;
}

static int add_region(Grid *grid, const CTI_Region_statistics *region)
{
    if (grid->region_count == MOST_REGIONS || CTI_Amount_to_double(region->exclusive.sum) == 0) return CTI_SUCCESS;
    size_t id = 0;
    CTI_TRY(CTI_Profile_define_region(grid->gathered, region->name, region->time_class, &id));
    grid->regions[grid->region_count] = region;
    return cti_map_put(&grid->row_of_region, id, grid->region_count++);
}

static int choose_regions(HeatMap *map)
{
    RegionList list = {0};
    int result = flat_sort(map->run, SORT_EXCLUSIVE, &list);
    for (size_t i = 0; i < list.count && result == CTI_SUCCESS; i++)
        if (run_shows(map->run, list.items[i]->name))
            result = add_region(&map->grids[flat_kind(map->run, list.items[i])], list.items[i]);
    free((void *)list.items);
    return result;
}

static double distance(CTI_Amount a, CTI_Amount b)
{
    return fabs(CTI_Amount_to_double(a) - CTI_Amount_to_double(b));
}

static int add_location(const CTI_Profile_location *location, void *arg)
{
    Filling *filling = arg;
    Grid *grid = filling->grid;
    if (location->region_count == 0) return CTI_SUCCESS;
    const size_t column = filling->visited / grid->group;
    const size_t members = filling->visited++ % grid->group + 1;
    if (members == 1) filling->first = location->id;
    if (members == grid->group || filling->visited == grid->location_count)
        TABLE_ROW(filling->columns, cell_kind(grid->kind), cell_integer(column), cell_integer(members),
                  cell_location(filling->run, filling->first), cell_location(filling->run, location->id),
                  cell_label(filling->run, filling->first), cell_label(filling->run, location->id));

    for (const CTI_Region_row *own = location->regions; own < location->regions + location->region_count; own++) {
        const size_t row = cti_map_get(&grid->row_of_region, own->region);
        if (row == CTI_ABSENT) continue;
        HeatCell *cell = &grid->cells[row * grid->column_count + column];
        const CTI_Amount mean = grid->regions[row]->exclusive.mean;
        if (!cell->ran || distance(own->exclusive, mean) > distance(cell->exclusive, mean))
            *cell = (HeatCell){true, location->id, own->exclusive};
    }
    return CTI_SUCCESS;
}

static size_t cell_count(const Grid *grid)
{
    return grid->region_count * grid->column_count;
}

/* The location is given only where columns are shared. */
static void make_row(CTI_Table table, const void *state, size_t row)
{
    const HeatMap *map = state;
    const Grid *grid = map->grids;
    for (; row >= cell_count(grid); grid++) row -= cell_count(grid);
    const HeatCell *cell = &grid->cells[row];
    const bool named = cell->ran && grid->group > 1;
    const Cell none = {0};
    TABLE_ROW(table, cell_kind(grid->kind), cell_text(grid->regions[row / grid->column_count]->name),
              cell_integer(row % grid->column_count), cell->ran ? cell_amount(cell->exclusive) : none,
              named ? cell_location(map->run, cell->location) : none,
              named ? cell_label(map->run, cell->location) : none);
}

static void publish_regions(const Run *run, CTI_Table table, const Grid *grid)
{
    const Balance *balance = run_state(run, &balance_module);
    const double total = run->metric->combination == CTI_COMBINE_SUM ? balance->kinds[grid->kind].total : NAN;
    for (size_t i = 0; i < grid->region_count; i++) {
        const CTI_Distribution *own = &grid->regions[i]->exclusive;
        TABLE_ROW(table, cell_kind(grid->kind), cell_text(grid->regions[i]->name),
                  cell_real(CTI_Amount_to_double(own->sum) / total), cell_amount(own->mean), cell_amount(own->max));
    }
}

static int publish(Run *run, void *state)
{
    HeatMap *map = state;
    map->run = run;
    CTI_TRY(choose_columns(map));
    CTI_TRY(choose_regions(map));
    CTI_Table regions =
        RUN_TABLE(run, "heatmap.regions", TEXT("kind"), TEXT("region"), SHARE("share"), AMOUNT("mean"), AMOUNT("max"));
    CTI_Table columns = RUN_TABLE(run, "heatmap.columns", TEXT("kind"), INDEX("column"), COUNT("locations"),
                                  LOCATION("first"), LOCATION("last"), TEXT("first_label"), TEXT("last_label"));
    size_t cells = 0;
    for (Grid *grid = map->grids; grid < map->grids + CTI_LENGTH(map->grids); grid++) {
        if (!cell_count(grid)) continue;
        cells += cell_count(grid);
        grid->cells = calloc(cell_count(grid), sizeof *grid->cells);
        if (!grid->cells) return CTI_OUT_OF_MEMORY();
        publish_regions(run, regions, grid);
        CTI_TRY(
            CTI_Profile_visit(grid->gathered, add_location, &(Filling){.run = run, .grid = grid, .columns = columns}));
    }
    table_compute(RUN_TABLE(run, "heatmap", TEXT("kind"), TEXT("region"), INDEX("column"), AMOUNT("exclusive"),
                            LOCATION("location"), TEXT("location_label")),
                  cells, make_row, map);
    return CTI_SUCCESS;
}

static void free_map(void *state)
{
    HeatMap *map = state;
    for (Grid *grid = map->grids; grid < map->grids + CTI_LENGTH(map->grids); grid++) {
        (void)CTI_Profile_free(&grid->gathered);
        cti_map_free(&grid->row_of_region);
        free(grid->cells);
    }
}

MODULE(heatmap_module, "heatmap", .state_size = sizeof(HeatMap), .needs = {&flat_module, &balance_module},
       .takes_any_metric = true, .begin = flat_keep_rows, .merge = merge, .publish = publish, .free = free_map);
