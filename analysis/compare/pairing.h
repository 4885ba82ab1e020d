/* Finding the same region in two runs. */
#ifndef ANALYSIS_COMPARE_PAIRING_H
#define ANALYSIS_COMPARE_PAIRING_H

#include "cti/base/array.h"
#include "cti/statistics.h"

/* One of the two is NULL for a region that only the other run has. */
typedef struct {
    const CTI_Region_statistics *runs[2];
} RegionPair;

typedef CTI_ARRAY(RegionPair) RegionPairs;

/* Pairs equal names; then those that differ only in TAU's source position or throttling mark; then, across formats,
 * those with the same bare function name, such as "int main(int, char **)" and "main". A loose match must be the only
 * one in each run. The caller frees pairs->items, after a failure too. */
int pair_regions(const CTI_Statistics runs[2], bool across_formats, RegionPairs *pairs);

#endif
