/* What a profile tells of a region beside its statistics: the longest call, and the values of several metrics. */
#ifndef ANALYSIS_FLAT_REGION_EXTRAS_H
#define ANALYSIS_FLAT_REGION_EXTRAS_H

#include "analysis/flat/measures.h"
#include "cti/statistics.h"

typedef struct {
    long double value;
    uint64_t location; /* the lowest, on a tie */
    bool is_known;
} LongestCall;

typedef struct {
    LongestCall longest;
    Combined metrics[CTI_MAX_SELECTED_METRICS]; /* if run_has_measures */
} RegionExtras;

extern const Module region_extras_module;

/* On rank 0, once merged. A live job has none. */
void region_extras_get(const Run *run, const CTI_Region_statistics *region, RegionExtras *extras);

#endif
