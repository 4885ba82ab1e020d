/* Measuring several runs alike. Each needs flat_module and balance_module. */
#ifndef ANALYSIS_COMPARE_MEASURE_H
#define ANALYSIS_COMPARE_MEASURE_H

#include "analysis/balance/balance.h"
#include "cti/statistics.h"

/* Across locations. The mean is over all locations of the kind, with absent ones as 0. */
typedef enum { MEASURE_MEAN, MEASURE_MAX, MEASURE_SUM } Measure;

/* Ends with NULL. */
extern const char *const measure_names[];

/* For a module's begin. Fails unless the run measures what the first one does, and its unit means the same. */
int measure_check(const Run *run);

/* The scale on which runs are compared: their own, or nanoseconds if their clocks differ. */
Scale measure_scale(const Run runs[], size_t count);

/* One of the run's amounts on that scale. The functions below give amounts on the run's own. */
double measure_convert(const Run *run, Scale scale, double amount);

/* A profile has no time outside regions, so beside one that of a trace is left out too. */
bool measure_counts_outside(const Run runs[], size_t count);

/* Warns of each trace in which that leaves out a noticeable time. */
void measure_note_outside(const Run runs[], size_t count);

/* The run's length. Beside a profile, a trace is measured as one: by the largest total of a location's regions. */
double measure_wall(const Run *run);

/* 0 for a region that is NULL. */
double measure_region(const CTI_Region_statistics *region, Measure measure, bool inclusive);

/* A sum over the locations of a kind, as a mean. 0 if there are none. */
double measure_mean(const Run *run, CTI_Location_kind kind, double sum);

#endif
