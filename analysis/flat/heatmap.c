/* "heatmap": the costliest regions' exclusive amounts by location, as one grid for each kind of location.
 * Where neighbours share a column, a cell holds the one that is farthest from the region's mean, high or low. */
#include "analysis/balance/balance.h"
#include "analysis/flat/flat.h"
#include "cti/base/map.h"
#include "cti/collective.h"

#include <math.h>
#include <stdlib.h>

/* The limits on columns are for all grids together. Shared ones are fewer, as each of their cells names a location. */
enum { MOST_REGIONS = 24, MOST_COLUMNS = 4096, MOST_SHARED_COLUMNS = 1024 };

typedef struct {
    bool ran;
    uint64_t location;
    CTI_Amount exclusive;
} HeatCell;

/* What rank 0 decides for a grid, and tells the others. */
typedef struct {
    size_t group; /* locations in a column. Those that ran no region get none */
    size_t region_count;
    CTI_Amount means[MOST_REGIONS];
} Plan;

/* What one rank has of a column. Its locations may fill it, or share it with those of the ranks beside it. */
typedef struct {
    size_t column, locations;
    uint64_t first, last;
    HeatCell cells[MOST_REGIONS];
} ColumnPart;

typedef struct {
    CTI_Location_kind kind;
    Plan plan;
    const CTI_Region_statistics *regions[MOST_REGIONS]; /* on rank 0 */
    cti_map row_of_region;                              /* by its id in this rank's profile */
    uint64_t position;                                  /* of the next location, among all that have a column */
    CTI_ARRAY(ColumnPart) columns;                      /* this rank's parts; once merged, all and whole on rank 0 */
} Grid;

typedef struct {
    const Run *run;
    Grid grids[CTI_LOCATION_KIND_COUNT];
} HeatMap;

static int count_location(Run *run, void *state, size_t location, const CTI_Location_summary *summary)
{
    ((HeatMap *)state)->grids[run_location(run, location)->kind].position += summary->row_count > 0;
    return CTI_SUCCESS;
}

static int make_plans(const Run *run, HeatMap *map)
{
    const size_t total = ((const Balance *)run_state(run, &balance_module))->loads.count;
    for (Grid *grid = map->grids; grid < map->grids + CTI_LENGTH(map->grids); grid++)
        grid->plan.group = total > MOST_COLUMNS ? (total + MOST_SHARED_COLUMNS - 1) / MOST_SHARED_COLUMNS : 1;
    RegionList list = {0};
    const int result = flat_sort(run, SORT_EXCLUSIVE, &list);
    for (size_t i = 0; i < list.count; i++) {
        const CTI_Region_statistics *region = list.items[i];
        Grid *grid = &map->grids[flat_kind(run, region)];
        if (grid->plan.region_count == MOST_REGIONS || CTI_Amount_to_double(region->exclusive.sum) == 0 ||
            !run_shows(run, region->name))
            continue;
        grid->regions[grid->plan.region_count] = region;
        grid->plan.means[grid->plan.region_count++] = region->exclusive.mean;
    }
    free((void *)list.items);
    return result;
}

static int adopt_plan(Grid *grid, cti_cursor shared, CTI_Profile profile)
{
    cti_read(&shared, &grid->plan, sizeof grid->plan);
    for (size_t row = 0; row < grid->plan.region_count; row++) {
        size_t id = 0;
        CTI_TRY(CTI_Profile_define_region(profile, cti_read_string(&shared), CTI_CLASS_BY_NAME, &id));
        CTI_TRY(cti_map_put(&grid->row_of_region, id, row));
    }
    return CTI_SUCCESS;
}

/* Collective. The plan travels with the names of its regions. */
static int share_plan(const Run *run, Grid *grid, CTI_Profile profile)
{
    cti_writer out = {0};
    cti_write(&out, &grid->plan, sizeof grid->plan);
    for (size_t row = 0; row < grid->plan.region_count; row++) cti_write_string(&out, grid->regions[row]->name);
    void *shared = NULL;
    size_t size = 0;
    int result = CTI_Agree(run->group, out.status);
    if (result == CTI_SUCCESS)
        result = CTI_Bcast_alloc(run->group, out.bytes.items, out.bytes.count, 0, &shared, &size);
    if (result == CTI_SUCCESS) result = adopt_plan(grid, (cti_cursor){shared, size, false}, profile);
    free(out.bytes.items);
    free(shared);
    return CTI_Agree(run->group, result);
}

static double distance(CTI_Amount a, CTI_Amount b)
{
    return fabs(CTI_Amount_to_double(a) - CTI_Amount_to_double(b));
}

/* `next` is of a later location. */
static void keep_farther(HeatCell *cell, HeatCell next, CTI_Amount mean)
{
    if (next.ran && (!cell->ran || distance(next.exclusive, mean) > distance(cell->exclusive, mean))) *cell = next;
}

static int add_location(const CTI_Profile_location *location, void *arg)
{
    Grid *grid = arg;
    if (location->region_count == 0) return CTI_SUCCESS;
    const size_t column = grid->position++ / grid->plan.group;
    if (!grid->columns.count || grid->columns.items[grid->columns.count - 1].column != column)
        CTI_TRY(CTI_ARRAY_PUSH(&grid->columns, (ColumnPart){column, .first = location->id}));
    ColumnPart *part = &grid->columns.items[grid->columns.count - 1];
    part->locations++;
    part->last = location->id;
    for (const CTI_Region_row *own = location->regions; own < location->regions + location->region_count; own++) {
        const size_t row = cti_map_get(&grid->row_of_region, own->region);
        if (row != CTI_ABSENT)
            keep_farther(&part->cells[row], (HeatCell){true, location->id, own->exclusive}, grid->plan.means[row]);
    }
    return CTI_SUCCESS;
}

static void join_parts(Grid *grid)
{
    size_t count = 0;
    for (size_t i = 0; i < grid->columns.count; i++) {
        const ColumnPart *part = &grid->columns.items[i];
        ColumnPart *whole = &grid->columns.items[part->column];
        if (part->column == count) {
            *whole = *part;
            count++;
            continue;
        }
        whole->locations += part->locations;
        whole->last = part->last;
        for (size_t row = 0; row < grid->plan.region_count; row++)
            keep_farther(&whole->cells[row], part->cells[row], grid->plan.means[row]);
    }
    grid->columns.count = count;
}

/* Collective. */
static int fill_grid(const Run *run, Grid *grid, CTI_Profile profile)
{
    const uint64_t own_count = grid->position;
    grid->position = 0;
    CTI_TRY(CTI_Exscan(run->group, &own_count, &grid->position, 1, CTI_UINT64, CTI_SUM));
    CTI_TRY(share_plan(run, grid, profile));
    if (grid->plan.region_count == 0) return CTI_SUCCESS;
    CTI_TRY(CTI_Agree(run->group, CTI_Profile_visit(profile, add_location, grid)));
    CTI_TRY(CTI_Agree(run->group, RUN_GATHER(run, &grid->columns)));
    join_parts(grid);
    return CTI_SUCCESS;
}

static int merge(Run *run, void *state)
{
    const Flat *flat = run_state(run, &flat_module);
    HeatMap *map = state;
    CTI_TRY(CTI_Agree(run->group, run->rank == 0 ? make_plans(run, map) : CTI_SUCCESS));
    for (CTI_Location_kind kind = 0; kind <= CTI_LOCATION_OTHER; kind++) {
        map->grids[kind].kind = kind;
        if (flat->kinds[kind].exclusive) CTI_TRY(fill_grid(run, &map->grids[kind], flat->kinds[kind].exclusive));
    }
    return CTI_SUCCESS;
}

static size_t cell_count(const Grid *grid)
{
    return grid->plan.region_count * grid->columns.count;
}

/* The location is given only where columns are shared. */
static void make_row(CTI_Table table, const void *state, size_t row)
{
    const HeatMap *map = state;
    const Grid *grid = map->grids;
    for (; row >= cell_count(grid); grid++) row -= cell_count(grid);
    const HeatCell *cell = &grid->columns.items[row % grid->columns.count].cells[row / grid->columns.count];
    const bool named = cell->ran && grid->plan.group > 1;
    const Cell none = {0};
    TABLE_ROW(table, cell_kind(grid->kind), cell_text(grid->regions[row / grid->columns.count]->name),
              cell_integer(row % grid->columns.count), cell->ran ? cell_amount(cell->exclusive) : none,
              named ? cell_location(map->run, cell->location) : none,
              named ? cell_label(map->run, cell->location) : none);
}

static void publish_regions(const Run *run, CTI_Table table, const Grid *grid)
{
    const Balance *balance = run_state(run, &balance_module);
    const double total = run->metric->combination == CTI_COMBINE_SUM ? balance->kinds[grid->kind].total : NAN;
    for (size_t i = 0; i < grid->plan.region_count; i++) {
        const CTI_Distribution *own = &grid->regions[i]->exclusive;
        TABLE_ROW(table, cell_kind(grid->kind), cell_text(grid->regions[i]->name),
                  cell_real(CTI_Amount_to_double(own->sum) / total), cell_amount(own->mean), cell_amount(own->max));
    }
}

static void publish_columns(const Run *run, CTI_Table table, const Grid *grid)
{
    for (const ColumnPart *own = grid->columns.items; own < grid->columns.items + grid->columns.count; own++)
        TABLE_ROW(table, cell_kind(grid->kind), cell_integer(own->column), cell_integer(own->locations),
                  cell_location(run, own->first), cell_location(run, own->last), cell_label(run, own->first),
                  cell_label(run, own->last));
}

static int publish(Run *run, void *state)
{
    HeatMap *map = state;
    map->run = run;
    CTI_Table regions =
        RUN_TABLE(run, "heatmap.regions", TEXT("kind"), TEXT("region"), SHARE("share"), AMOUNT("mean"), AMOUNT("max"));
    CTI_Table columns = RUN_TABLE(run, "heatmap.columns", TEXT("kind"), INDEX("column"), COUNT("locations"),
                                  LOCATION("first"), LOCATION("last"), TEXT("first_label"), TEXT("last_label"));
    size_t cells = 0;
    for (Grid *grid = map->grids; grid < map->grids + CTI_LENGTH(map->grids); grid++) {
        if (!cell_count(grid)) continue;
        cells += cell_count(grid);
        publish_regions(run, regions, grid);
        publish_columns(run, columns, grid);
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
        cti_map_free(&grid->row_of_region);
        free(grid->columns.items);
    }
}

MODULE(heatmap_module, "heatmap", .state_size = sizeof(HeatMap), .needs = {&flat_module, &balance_module},
       .takes_any_metric = true, .begin = flat_keep_rows, .end_location = count_location, .merge = merge,
       .publish = publish, .free = free_map);
