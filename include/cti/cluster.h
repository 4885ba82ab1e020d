/* Distributed k-means. Each location is a point of its regions' exclusive values, with absent ones as 0. */
#ifndef CTI_CLUSTER_H
#define CTI_CLUSTER_H

#include "statistics.h"

CTI_BEGIN_DECLS

enum { CTI_MAX_CLUSTERS = 256, CTI_MAX_TRAITS = 5, CTI_DEFAULT_ITERATIONS = 100 };

#define CTI_WAITING "(waiting)"

typedef struct {
    size_t counter;
    size_t k;              /* 0 lets the data choose; there are fewer clusters if there are fewer distinct points */
    size_t max_iterations; /* of each run of k-means; 0 means CTI_DEFAULT_ITERATIONS */
    union {
        uint64_t reserved[2];
        /* Makes one coordinate, named CTI_WAITING, of the point-to-point and collective regions that do not wait for a
         * device. Locations then group by their load, and not by the call in which they happen to wait. */
        bool sums_waiting;
    };
} CTI_Cluster_options;

/* Location ids, both ends included. */
typedef struct {
    uint64_t first, last;
} CTI_Id_range;

/* A region that sets a cluster apart. */
typedef struct {
    const char *region;
    double mean, others_mean; /* of its exclusive value, over the members and over all other locations */
    double share;             /* of the squared distance between those two centres */
} CTI_Cluster_trait;

typedef struct {
    uint64_t locations;
    const CTI_Id_range *ranges; /* the members, ascending */
    size_t range_count;
    uint64_t representative;         /* the member nearest to the centre */
    const CTI_Cluster_trait *traits; /* by descending share; none if it is the only cluster */
    size_t trait_count;
} CTI_Cluster;

typedef struct CTI_Clusters_s *CTI_Clusters;

/* An analysis, as statistics.h describes. statistics is what CTI_Statistics_reduce gave this rank for the same
 * profile, group and root. Only root's options count (rank 0's for CTI_ALL_RANKS), and NULL means the defaults. */
CTI_API int CTI_Clusters_reduce(CTI_Profile profile, CTI_Statistics statistics, const CTI_Cluster_options *options,
                                CTI_Group group, int root, CTI_Clusters *clusters);
CTI_API int CTI_Clusters_free(CTI_Clusters *clusters);

/* Clusters in the order of their lowest members. NULL past the end. */
CTI_API size_t CTI_Clusters_count(CTI_Clusters clusters);
CTI_API const CTI_Cluster *CTI_Clusters_get(CTI_Clusters clusters, size_t index);

/* The index of the location's cluster, or SIZE_MAX. */
CTI_API size_t CTI_Clusters_find(CTI_Clusters clusters, uint64_t location);

/* The share of the points' variance that lies between clusters, from 0 to 1. */
CTI_API double CTI_Clusters_explained(CTI_Clusters clusters);

/* False if k-means reached max_iterations while locations were still changing clusters. */
CTI_API bool CTI_Clusters_converged(CTI_Clusters clusters);

CTI_END_DECLS
#endif
