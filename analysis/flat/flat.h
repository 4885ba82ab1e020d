/* The flat profile, which other modules build on: libcti's profile model, filled from the input.
 * A location's id is its index in the reader, and its kind is the reader's. */
#ifndef ANALYSIS_FLAT_FLAT_H
#define ANALYSIS_FLAT_FLAT_H

#include "analysis/pass/module.h"
#include "cti/statistics.h"

typedef struct {
    bool keeps_rows;              /* set in begin by a module that needs more than the statistics */
    CTI_Profile profile;          /* this rank's part */
    CTI_ARRAY(size_t) region_ids; /* by the reader's index: the profile's, or CTI_ABSENT if it is filtered out */
    CTI_ARRAY(CTI_Region_row) rows;
    CTI_Statistics statistics; /* on rank 0, once merged */
} Flat;

extern const Module flat_module;

/* A module's begin, if it needs each location's rows. */
int flat_keep_rows(Run *run, void *state);

/* Largest first, but for names. Ties go by name. */
typedef enum { SORT_EXCLUSIVE, SORT_INCLUSIVE, SORT_CALLS, SORT_REGION, SORT_MEAN, SORT_MAX, SORT_IMBALANCE } SortKey;

typedef CTI_ARRAY(const CTI_Region_statistics *) RegionList;

/* Appends the regions that ran in one counter, and sorts the list. The caller frees its items. */
int flat_sort(CTI_Statistics statistics, size_t counter, SortKey key, RegionList *list);

/* A value of one location, as the reader gives it. */
CTI_Amount amount_from_reader(long double value);

#endif
