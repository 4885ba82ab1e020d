#include "cti/profile/cluster/points.h"

#include "cti/classify.h"
#include "cti/cluster.h"
#include "cti/profile/model/model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int by_range(const void *left, const void *right)
{
    const cti_column *a = left;
    const cti_column *b = right;
    const int order = CTI_ORDER(b->max - b->min, a->max - a->min);
    return order ? order : strcmp(a->name, b->name);
}

static bool is_waiting(const CTI_Region_statistics *region)
{
    const CTI_Class time_class = CTI_Class_of_region(region->name, region->time_class);
    return time_class == CTI_CLASS_POINT_TO_POINT || time_class == CTI_CLASS_COLLECTIVE ||
           strcmp(region->name, CTI_WAITING) == 0;
}

/* An axis starts at its lowest value, so that the grid is spent on differences and not on what all points share. */
static CTI_Amount lowest_value(CTI_Statistics statistics, const CTI_Region_statistics *region)
{
    return region->locations == CTI_Statistics_location_count(statistics) ? region->exclusive.min : (CTI_Amount){0};
}

/* Waiting is the last axis. Its regions follow it in the selection, so that every rank learns which they are. */
static int add_waiting(cti_selection *axes, CTI_Statistics statistics)
{
    const size_t axis = axes->columns.count;
    CTI_TRY(CTI_ARRAY_PUSH(&axes->columns, (cti_column){.name = CTI_WAITING}));
    for (size_t i = 0; i < CTI_Statistics_region_count(statistics); i++) {
        const CTI_Region_statistics *region = CTI_Statistics_region(statistics, i, axes->counter);
        if (!is_waiting(region)) continue;
        CTI_TRY(cti_selection_add(axes, region, lowest_value(statistics, region)));
        cti_column *sum = &axes->columns.items[axis];
        sum->min = cti_fixed_add(sum->min, cti_fixed_of(lowest_value(statistics, region)));
        sum->max = cti_fixed_add(sum->max, cti_fixed_of(region->exclusive.max));
    }
    if (axes->columns.items[axis].min < axes->columns.items[axis].max)
        axes->settings[CTI_SETTING_AXES]++;
    else
        axes->columns.count = axis;
    return CTI_SUCCESS;
}

int cti_points_choose_axes(cti_points *points, CTI_Statistics statistics, bool sums_waiting)
{
    cti_selection *axes = &points->axes;
    for (size_t i = 0; i < CTI_Statistics_region_count(statistics); i++) {
        const CTI_Region_statistics *region = CTI_Statistics_region(statistics, i, axes->counter);
        const CTI_Amount min = lowest_value(statistics, region);
        if (CTI_Amount_compare(min, region->exclusive.max) < 0 && !(sums_waiting && is_waiting(region)))
            CTI_TRY(cti_selection_add(axes, region, min));
    }
    if (axes->columns.count) qsort(axes->columns.items, axes->columns.count, sizeof(cti_column), by_range);
    axes->columns.count = cti_size_min(axes->columns.count, sums_waiting ? CTI_MAX_AXES - 1 : CTI_MAX_AXES);
    axes->settings[CTI_SETTING_AXES] = axes->columns.count;
    return sums_waiting ? add_waiting(axes, statistics) : CTI_SUCCESS;
}

/* Maps the regions that follow the axes to the last axis, and drops their own columns. */
static void join_waiting(cti_points *points, CTI_Profile profile)
{
    cti_selection *axes = &points->axes;
    const size_t count = axes->settings[CTI_SETTING_AXES];
    points->waiting_axis = count < axes->columns.count ? count - 1 : CTI_ABSENT;
    axes->columns.count = count;
    for (size_t region = 0; region < cti_region_count(profile); region++) {
        size_t *column = &axes->column_of_region.items[region];
        if (*column != CTI_ABSENT && *column >= count) *column = points->waiting_axis;
    }
}

typedef struct {
    cti_points *points;
    uint32_t values[CTI_MAX_AXES], axes[CTI_MAX_AXES]; /* of the location that is being loaded */
} loading;

static void add_coordinate(loading *work, cti_point *point, size_t axis, cti_fixed amount)
{
    const cti_points *points = work->points;
    const uint32_t value = (uint32_t)(cti_column_offset(&points->axes.columns.items[axis], amount) >> points->shift);
    point->norm += (uint64_t)value * value;
    work->values[point->count] = value;
    work->axes[point->count++] = (uint32_t)axis;
}

/* In whichever form is shorter. */
static int store_point(const loading *work, cti_point point)
{
    cti_points *points = work->points;
    const size_t axes = points->axes.columns.count;
    const size_t size = cti_size_min(2 * (size_t)point.count, axes);
    CTI_TRY(CTI_ARRAY_RESERVE(&points->coordinates, point.first + size + 1));
    uint32_t *stored = &points->coordinates.items[point.first];
    points->coordinates.count += size;
    if (size == axes) {
        for (size_t i = 0; i < point.count; i++) stored[work->axes[i]] = work->values[i];
        point.count = (uint32_t)axes;
    } else {
        memcpy(stored, work->values, point.count * sizeof *stored);
        memcpy(stored + point.count, work->axes, point.count * sizeof *stored);
    }
    return CTI_ARRAY_PUSH(&points->all, point);
}

static int load_point(const CTI_Profile_location *location, void *arg)
{
    loading *work = arg;
    const cti_points *points = work->points;
    cti_point point = {.id = location->id, .first = points->coordinates.count};
    cti_fixed waiting = 0;
    for (size_t i = 0; i < location->region_count; i++) {
        const size_t axis = cti_column_of(&points->axes, &location->regions[i]);
        if (axis == CTI_ABSENT) continue;
        const cti_fixed amount = cti_fixed_of(location->regions[i].exclusive);
        if (axis == points->waiting_axis)
            waiting = cti_fixed_add(waiting, amount);
        else
            add_coordinate(work, &point, axis, amount);
    }
    if (waiting) add_coordinate(work, &point, points->waiting_axis, waiting);
    return store_point(work, point);
}

/* Growing would leave up to half as much again unused. */
static int reserve_points(cti_points *points, CTI_Profile profile)
{
    size_t size = 1;
    for (size_t i = 0; i < profile->locations.count; i++)
        size += cti_size_min(2 * cti_stored_row_count(&profile->locations.items[i]), points->axes.columns.count);
    CTI_TRY(CTI_ARRAY_RESERVE(&points->all, profile->locations.count));
    return CTI_ARRAY_RESERVE(&points->coordinates, size);
}

int cti_points_load(cti_points *points, CTI_Profile profile)
{
    join_waiting(points, profile);
    for (size_t axis = 0; axis < points->axes.columns.count; axis++) {
        const cti_column *column = &points->axes.columns.items[axis];
        while ((column->max - column->min) >> points->shift >> CTI_GRID_BITS) points->shift++;
    }
    CTI_TRY(reserve_points(points, profile));
    loading work;
    work.points = points;
    return cti_profile_scan(profile, load_point, &work);
}

void cti_points_end(cti_points *points)
{
    cti_selection_end(&points->axes);
    free(points->all.items);
    free(points->coordinates.items);
}

double cti_points_origin(const cti_points *points, size_t axis)
{
    return ldexp((double)points->axes.columns.items[axis].min, -(int)points->shift);
}

static uint64_t dot_product(const uint32_t *a, const uint32_t *b, size_t count)
{
    uint64_t product = 0;
#pragma omp simd reduction(+ : product)
    for (size_t i = 0; i < count; i++) product += (uint64_t)a[i] * b[i];
    return product;
}

uint64_t cti_norm(const uint32_t *centre, size_t axes)
{
    return dot_product(centre, centre, axes);
}

static bool is_dense(const cti_points *points, const cti_point *point)
{
    return point->count == points->axes.columns.count;
}

uint64_t cti_distance(const cti_points *points, const cti_point *point, const uint32_t *centre, uint64_t centre_norm)
{
    const uint32_t *values = &points->coordinates.items[point->first];
    uint64_t product = 0;
    if (is_dense(points, point))
        product = dot_product(values, centre, point->count);
    else
        for (size_t i = 0; i < point->count; i++) product += (uint64_t)values[i] * centre[values[point->count + i]];
    return point->norm + centre_norm - 2 * product;
}

void cti_point_add_to(const cti_points *points, const cti_point *point, uint64_t sums[])
{
    const uint32_t *values = &points->coordinates.items[point->first];
    const size_t count = point->count;
    if (is_dense(points, point)) {
#pragma omp simd
        for (size_t axis = 0; axis < count; axis++) sums[axis] += values[axis];
    } else {
        for (size_t i = 0; i < count; i++) sums[values[count + i]] += values[i];
    }
}

void cti_point_copy_to(const cti_points *points, const cti_point *point, uint32_t by_axis[])
{
    const uint32_t *values = &points->coordinates.items[point->first];
    for (size_t i = 0; i < point->count; i++)
        by_axis[is_dense(points, point) ? i : values[point->count + i]] = values[i];
}
