/* The flat profile, which other modules build on: libcti's profile model, filled from the input with every region.
 * Each kind of location has its own, so that time on CPUs and on GPUs is never added up. A location's id is its index
 * in the reader. */
#ifndef ANALYSIS_FLAT_FLAT_H
#define ANALYSIS_FLAT_FLAT_H

#include "analysis/pass/module.h"
#include "cti/statistics.h"

/* A zeroed one is not in use. */
typedef struct {
    CTI_Profile profile;       /* the statistics of this rank's locations, until they are merged */
    CTI_Profile exclusive;     /* if rows are kept, their exclusive amounts alone. Its regions have the same ids */
    CTI_ARRAY(size_t) ids;     /* by the reader's region: 1 + the profile's, or 0 before it has run */
    CTI_Statistics statistics; /* on rank 0, once merged */
} FlatPart;

typedef struct {
    bool keeps_rows;                         /* set in begin by a module that needs more than the statistics */
    FlatPart kinds[CTI_LOCATION_KIND_COUNT]; /* those that are selected */
    CTI_ARRAY(CTI_Region_row) rows;
} Flat;

extern const Module flat_module;

/* A module's begin, if it needs each location's exclusive amounts. */
int flat_keep_rows(Run *run, void *state);

/* NULL if no location of that kind is selected. All of a live job's count as CPU threads. */
CTI_Statistics flat_statistics(const Run *run, CTI_Location_kind kind);

CTI_Location_kind flat_kind(const Run *run, const CTI_Region_statistics *region);

/* Largest first, but for names. Ties go by name, and then by kind. */
typedef enum { SORT_EXCLUSIVE, SORT_INCLUSIVE, SORT_CALLS, SORT_REGION, SORT_MEAN, SORT_MAX, SORT_IMBALANCE } SortKey;

/* The keys up to SORT_REGION, which need no statistics. Ends with NULL. */
extern const char *const row_sort_names[];

typedef CTI_ARRAY(const CTI_Region_statistics *) RegionList;

/* Lists each region once for each kind that ran it, shown or not. The caller frees the list's items. */
int flat_sort(const Run *run, SortKey key, RegionList *list);

/* A measure over all locations: its sum, unless the metric is a minimum or maximum. */
CTI_Amount flat_combined(const Run *run, const CTI_Distribution *distribution);

/* Inclusive amount over calls. It is not finite with no calls, or if the metric does not add up. */
double flat_mean_call(const Run *run, const CTI_Region_statistics *region);

/* A value of one location, as the reader gives it. */
CTI_Amount amount_from_reader(long double value);

#endif
