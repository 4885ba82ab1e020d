/* k-means over the points of a whole group. Only per-cluster sums travel, and they are integers, so every rank holds
 * the same centres and takes the same decisions however the points are spread. All calls but the ends are collective.
 */
#ifndef CTI_PROFILE_CLUSTER_KMEANS_H
#define CTI_PROFILE_CLUSTER_KMEANS_H

#include "cti/cluster.h"
#include "cti/profile/cluster/points.h"

/* The most clusters that the data may choose. */
enum { CTI_MAX_CHOSEN_CLUSTERS = 16 };

/* A sum in two halves, which CTI_SUM can add without a carry. */
typedef struct {
    uint64_t low, high;
} cti_split_sum;

static inline void cti_split_add(cti_split_sum *sum, uint64_t term)
{
    sum->low += term & UINT32_MAX;
    sum->high += term >> 32;
}

static inline cti_uint128 cti_split_total(cti_split_sum sum)
{
    return ((cti_uint128)sum.high << 32) + sum.low;
}

typedef struct {
    uint64_t size;
    uint64_t arrivals;   /* in the latest assignment */
    cti_split_sum error; /* the members' distances from the centre */
    uint64_t sums[];     /* by axis */
} cti_members;

typedef struct {
    CTI_Group group;
    cti_points *points;
    size_t axes, k;
    uint32_t *centres;      /* by cluster and then axis, with room for candidates after them */
    uint32_t *best_centres; /* of the search so far */
    uint64_t norms[CTI_MAX_CLUSTERS];
    uint64_t *members; /* a cti_members for each cluster */
    bool converged;
    uint64_t point_count;
    double total_error; /* with one cluster */
} cti_kmeans;

/* Makes one cluster of all points, or none if there are none, with room for `most`. */
int cti_kmeans_start(cti_kmeans *kmeans, CTI_Group group, cti_points *points, size_t most);
void cti_kmeans_end(cti_kmeans *kmeans);

/* Adds a centre where it does most good, unless every point is on a centre. */
int cti_kmeans_grow(cti_kmeans *kmeans, bool *grown);

/* Lloyd's algorithm. It moves the centres at most `iterations` times, and drops clusters that end up empty. */
int cti_kmeans_settle(cti_kmeans *kmeans, size_t iterations);

/* The same for clusters that are only a step on the way: it gives up after a few moves, or once one gains little. */
int cti_kmeans_try(cti_kmeans *kmeans, size_t iterations);

/* Go from one cluster to k of them, or to as many as stand clearly apart. */
int cti_kmeans_fit(cti_kmeans *kmeans, size_t k, size_t iterations);
int cti_kmeans_choose(cti_kmeans *kmeans, size_t iterations);

/* Sums any integers over the group, in place. */
int cti_kmeans_sum(const cti_kmeans *kmeans, void *integers, size_t size);

double cti_kmeans_error(const cti_kmeans *kmeans);

static inline uint32_t *cti_centre(const cti_kmeans *kmeans, size_t cluster)
{
    return &kmeans->centres[cluster * kmeans->axes];
}

static inline size_t cti_members_size(const cti_kmeans *kmeans)
{
    return sizeof(cti_members) + kmeans->axes * sizeof(uint64_t);
}

static inline cti_members *cti_members_of(const cti_kmeans *kmeans, size_t cluster)
{
    return (cti_members *)&kmeans->members[cluster * cti_members_size(kmeans) / sizeof(uint64_t)];
}

/* A point's id as the location of CTI_MINLOC and CTI_MAXLOC, in the same order, and back. */
static inline int64_t cti_loc_of_id(uint64_t id)
{
    return (int64_t)(id ^ (uint64_t)INT64_MIN);
}

static inline uint64_t cti_id_of_loc(int64_t location)
{
    return (uint64_t)location ^ (uint64_t)INT64_MIN;
}

#endif
