/* Histograms of each region's exclusive values, over the locations that ran it. */
#ifndef CTI_HISTOGRAM_H
#define CTI_HISTOGRAM_H

#include "statistics.h"

CTI_BEGIN_DECLS

enum { CTI_DEFAULT_BINS = 10, CTI_MAX_BINS = 10000 };
#define CTI_DEFAULT_KEEP 0.01

typedef struct {
    size_t counter;
    size_t bins; /* 0 means CTI_DEFAULT_BINS */
    double keep; /* the share of the regions' summed means that a region's mean must reach; 0 keeps all */
    uint64_t reserved[2];
} CTI_Histogram_options;

/* Bin b holds the values from edges[b] up to, but without, edges[b + 1]. The last holds the maximum too, so it holds
 * every value if all are equal. */
typedef struct {
    const char *region;
    size_t bins;
    const CTI_Amount *edges; /* bins + 1, in equal steps from the minimum to the maximum */
    const uint64_t *counts;
    uint64_t locations; /* the sum of the counts */
    double share;       /* of the summed means */
} CTI_Histogram;

typedef struct CTI_Histograms_s *CTI_Histograms;

/* An analysis, as statistics.h describes. statistics is what CTI_Statistics_reduce gave this rank for the same
 * profile, group and root. Only root's options count (rank 0's for CTI_ALL_RANKS), and NULL means the defaults. */
CTI_API int CTI_Histograms_reduce(CTI_Profile profile, CTI_Statistics statistics, const CTI_Histogram_options *options,
                                  CTI_Group group, int root, CTI_Histograms *histograms);
CTI_API int CTI_Histograms_free(CTI_Histograms *histograms);

/* The regions that were kept, by descending mean and then by name. NULL past the end. */
CTI_API size_t CTI_Histograms_count(CTI_Histograms histograms);
CTI_API const CTI_Histogram *CTI_Histograms_get(CTI_Histograms histograms, size_t index);

CTI_END_DECLS
#endif
