#include "cti/profile/cluster/points.h"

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

/* An axis starts at its lowest value, so that the grid is spent on differences and not on what all points share. */
int cti_points_choose_axes(cti_points *points, CTI_Statistics statistics)
{
    cti_selection *axes = &points->axes;
    for (size_t i = 0; i < CTI_Statistics_region_count(statistics); i++) {
        const CTI_Region_statistics *region = CTI_Statistics_region(statistics, i, axes->counter);
        const bool everywhere = region->locations == CTI_Statistics_location_count(statistics);
        const CTI_Amount min = everywhere ? region->exclusive.min : (CTI_Amount){0};
        if (CTI_Amount_compare(min, region->exclusive.max) < 0) CTI_TRY(cti_selection_add(axes, region, min));
    }
    if (axes->columns.count) qsort(axes->columns.items, axes->columns.count, sizeof(cti_column), by_range);
    axes->columns.count = cti_size_min(axes->columns.count, CTI_MAX_AXES);
    return CTI_SUCCESS;
}

static int load_point(const CTI_Profile_location *location, void *arg)
{
    cti_points *points = arg;
    cti_point point = {.id = location->id, .first = points->coordinates.count};
    for (size_t i = 0; i < location->region_count; i++) {
        const size_t axis = cti_column_of(&points->axes, &location->regions[i]);
        if (axis == CTI_ABSENT) continue;
        const cti_fixed offset = cti_column_offset(&points->axes.columns.items[axis], &location->regions[i]);
        const uint32_t value = (uint32_t)(offset >> points->shift);
        CTI_TRY(CTI_ARRAY_PUSH(&points->coordinates, (cti_coordinate){(uint32_t)axis, value}));
        point.norm += (uint64_t)value * value;
        point.count++;
    }
    return CTI_ARRAY_PUSH(&points->all, point);
}

int cti_points_load(cti_points *points, CTI_Profile profile)
{
    const cti_column *widest = points->axes.columns.items;
    if (points->axes.columns.count)
        while ((widest->max - widest->min) >> points->shift >> CTI_GRID_BITS) points->shift++;
    return cti_profile_scan(profile, load_point, points);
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

uint64_t cti_norm(const uint32_t *centre, size_t axes)
{
    uint64_t norm = 0;
    for (size_t axis = 0; axis < axes; axis++) norm += (uint64_t)centre[axis] * centre[axis];
    return norm;
}
