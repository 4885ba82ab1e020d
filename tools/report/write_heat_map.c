/* The costliest regions' exclusive values, by location. */
#include "tools/report/report.h"

#include <stdlib.h>

enum { MOST_ROWS = 24, MOST_COLUMNS_OF_LOCATIONS = 4096 };

#define NOT_RUN (-1.0)

typedef struct {
    const Report *report;
    Data *data;
    cti_map row_of_region;
    size_t row_count, column_count;
    size_t group;   /* locations in a column */
    size_t visited; /* locations so far */
    double *values; /* row by row */
} HeatMap;

static int count_location(const CTI_Profile_location *location, void *count)
{
    *(size_t *)count += location->region_count > 0;
    return CTI_SUCCESS;
}

/* Locations that ran no region, such as those that only hold metrics, get no column. */
static int choose_columns(HeatMap *map)
{
    size_t count = 0;
    CTI_TRY(CTI_Profile_visit(map->report->gathered, count_location, &count));
    map->group = count > 0 ? (count - 1) / MOST_COLUMNS_OF_LOCATIONS + 1 : 1;
    map->column_count = (count + map->group - 1) / map->group;
    return CTI_SUCCESS;
}

static int choose_rows(HeatMap *map)
{
    const Report *report = map->report;
    for (; map->row_count < cti_size_min(report->costliest.count, MOST_ROWS); map->row_count++) {
        const CTI_Region_statistics *region = report->costliest.items[map->row_count];
        if (CTI_Amount_to_double(region->exclusive.sum) == 0) break;
        size_t id = 0;
        CTI_TRY(CTI_Profile_define_region(report->gathered, region->name, region->time_class, &id));
        CTI_TRY(cti_map_put(&map->row_of_region, id, map->row_count));
    }
    const size_t cells = map->row_count * map->column_count;
    map->values = malloc((cells + 1) * sizeof *map->values);
    if (!map->values) return CTI_OUT_OF_MEMORY();
    for (size_t i = 0; i < cells; i++) map->values[i] = NOT_RUN;
    return CTI_SUCCESS;
}

static int add_location(const CTI_Profile_location *location, void *arg)
{
    HeatMap *map = arg;
    if (location->region_count == 0) return CTI_SUCCESS;
    if (map->visited % map->group == 0) write_place(map->data, NULL, map->report, location->id);
    const size_t column = map->visited++ / map->group;
    for (size_t i = 0; i < location->region_count; i++) {
        const size_t row = cti_map_get(&map->row_of_region, location->regions[i].region);
        if (row == CTI_ABSENT) continue;
        double *largest = &map->values[row * map->column_count + column];
        const double value = CTI_Amount_to_double(location->regions[i].exclusive);
        if (value > *largest) *largest = value;
    }
    return CTI_SUCCESS;
}

static int write_cells(HeatMap *map)
{
    Data *data = map->data;
    CTI_TRY(choose_columns(map));
    CTI_TRY(choose_rows(map));
    data_count(data, "group", map->group);
    data_array(data, "columns");
    CTI_TRY(CTI_Profile_visit(map->report->gathered, add_location, map));
    data_array_end(data);

    data_array(data, "rows");
    for (size_t row = 0; row < map->row_count; row++) {
        data_array(data, NULL);
        for (size_t column = 0; column < map->column_count; column++) {
            const double value = map->values[row * map->column_count + column];
            if (value == NOT_RUN)
                data_null(data, NULL);
            else
                data_real(data, NULL, value, DIGITS_FOR_COLOUR);
        }
        data_array_end(data);
    }
    data_array_end(data);
    return CTI_SUCCESS;
}

void write_heat_map(Data *data, const Report *report)
{
    HeatMap map = {.report = report, .data = data};
    data_object(data, "locations");
    data_count(data, "count", CTI_Statistics_location_count(report->statistics));
    data_check(data, write_cells(&map));
    data_object_end(data);
    cti_map_free(&map.row_of_region);
    free(map.values);
}
