/* A rank's locations as sparse points on an integer grid, where distances and sums are exact. */
#ifndef CTI_PROFILE_CLUSTER_POINTS_H
#define CTI_PROFILE_CLUSTER_POINTS_H

#include "cti/profile/statistics/selection.h"

/* Together these keep a squared distance below 2^60. */
enum { CTI_GRID_BITS = 24, CTI_MAX_AXES = 4096 };

/* In the selection's settings. */
enum { CTI_SETTING_K, CTI_SETTING_ITERATIONS, CTI_SETTING_AXES };

typedef struct {
    uint32_t axis, value;
} cti_coordinate;

typedef struct {
    uint64_t id;
    size_t first, count; /* its coordinates */
    uint64_t norm;       /* squared, like every norm and distance here */
    size_t cluster;
    uint64_t distance; /* from that cluster's centre */
} cti_point;

/* A zeroed one is empty. */
typedef struct {
    cti_selection axes;
    size_t waiting_axis; /* the sum of several regions, or CTI_ABSENT */
    unsigned shift;      /* from a cti_fixed to the grid */
    CTI_ARRAY(cti_point) all;
    CTI_ARRAY(cti_coordinate) coordinates;
} cti_points;

/* On the leader: makes axes of the regions whose values vary most. */
int cti_points_choose_axes(cti_points *points, CTI_Statistics statistics, bool sums_waiting);

/* Once the axes are shared. Points are in the order of their ids. */
int cti_points_load(cti_points *points, CTI_Profile profile);

void cti_points_end(cti_points *points);

/* Where the value 0 lies before the start of an axis, in steps of the grid. */
double cti_points_origin(const cti_points *points, size_t axis);

/* Stays at the largest value, where the sum would pass it. */
static inline cti_fixed cti_fixed_add(cti_fixed a, cti_fixed b)
{
    return a + b < a ? ~(cti_fixed)0 : a + b;
}

uint64_t cti_norm(const uint32_t *centre, size_t axes);

static inline uint64_t cti_distance(const cti_points *points, const cti_point *point, const uint32_t *centre,
                                    uint64_t centre_norm)
{
    uint64_t product = 0;
    for (size_t i = point->first; i < point->first + point->count; i++)
        product += (uint64_t)points->coordinates.items[i].value * centre[points->coordinates.items[i].axis];
    return point->norm + centre_norm - 2 * product;
}

#endif
