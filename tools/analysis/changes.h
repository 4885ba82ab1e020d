/* What changed from one run to another. */
#ifndef TOOLS_ANALYSIS_CHANGES_H
#define TOOLS_ANALYSIS_CHANGES_H

#include "tools/analysis/pairing.h"

/* Across locations. The mean is over all locations of the kinds that ran the region, with absent ones as 0. */
typedef enum { MEASURE_MEAN, MEASURE_MAX, MEASURE_SUM } Measure;

typedef struct {
    CTI_Statistics runs[2];
    double factors[2]; /* that bring each run's amounts to one unit */
    Measure measure;
    bool inclusive, across_formats;
} Comparison;

typedef struct {
    const char *name; /* in the second run, if that has it */
    RegionPair regions;
    double values[2]; /* 0 in a run that lacks it */
} Change;

typedef struct {
    CTI_ARRAY(Change) regions; /* the largest change first, up or down */
    double totals[2];          /* of exclusive amounts: the sum for MEASURE_SUM, and else the mean */
} Changes;

/* Fills zeroed changes. The caller frees changes->regions.items, after a failure too. */
int changes_find(const Comparison *comparison, Changes *changes);

/* 0.25 for a quarter more. Infinite for something from nothing. */
double growth_of(const double values[2]);

#endif
