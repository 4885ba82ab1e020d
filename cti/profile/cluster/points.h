/* A rank's locations as points on an integer grid, where distances and sums are exact. */
#ifndef CTI_PROFILE_CLUSTER_POINTS_H
#define CTI_PROFILE_CLUSTER_POINTS_H

#include "cti/profile/statistics/selection.h"

/* Together these keep a squared distance below 2^60. */
enum { CTI_GRID_BITS = 24, CTI_MAX_AXES = 4096 };

/* In the selection's settings. */
enum { CTI_SETTING_K, CTI_SETTING_ITERATIONS, CTI_SETTING_AXES };

/* A dense point has a value for every axis. A sparse one has fewer, which are followed by the axis of each. */
typedef struct {
    uint64_t id;
    uint64_t norm;     /* squared, like every norm and distance here */
    uint64_t distance; /* from its cluster's centre */
    size_t first;      /* of its coordinates */
    uint32_t count;    /* of its values */
    uint32_t cluster;
} cti_point;

/* A zeroed one is empty. */
typedef struct {
    cti_selection axes;
    size_t waiting_axis; /* the sum of several regions, or CTI_ABSENT */
    unsigned shift;      /* from a cti_fixed to the grid */
    CTI_ARRAY(cti_point) all;
    CTI_ARRAY(uint32_t) coordinates;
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

uint64_t cti_distance(const cti_points *points, const cti_point *point, const uint32_t *centre, uint64_t centre_norm);

/* Adds the point's values to sums by axis. */
void cti_point_add_to(const cti_points *points, const cti_point *point, uint64_t sums[]);

/* Sets those values by axis that the point has. */
void cti_point_copy_to(const cti_points *points, const cti_point *point, uint32_t by_axis[]);

#endif
