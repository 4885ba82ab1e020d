/* Finding the same region in several runs. */
#ifndef ANALYSIS_COMPARE_PAIRING_H
#define ANALYSIS_COMPARE_PAIRING_H

#include "analysis/pass/run.h"
#include "cti/statistics.h"

typedef struct {
    const Run *last;  /* that has it */
    const char *name; /* in that run */
    CTI_Location_kind kind;
    const CTI_Region_statistics **runs; /* NULL for each run that lacks it */
} PairedRegion;

typedef CTI_ARRAY(PairedRegion) PairedRegions;

/* Lists each region and kind of the runs' flat profiles once. Pairs equal names; then those that differ only in TAU's
 * source position or throttling mark; then, across formats, those with the same bare function name, such as
 * "int main(int, char **)" and "main". A loose match must be the only one on each side.
 * Fails if a run shares no region with the first. Free the list after a failure too. */
int pair_regions(const Run runs[], size_t count, PairedRegions *regions);

void paired_regions_free(PairedRegions *regions);

#endif
