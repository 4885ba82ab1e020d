/* The load on each location: its exclusive amount by class. Totals and shares come from here, and so does the one rule
 * for imbalance. */
#ifndef ANALYSIS_BALANCE_BALANCE_H
#define ANALYSIS_BALANCE_BALANCE_H

#include "analysis/pass/module.h"

/* A difference between locations below this share of the run is no imbalance, and is a tie. */
#define NOTICEABLE 0.01

typedef struct {
    long double time[CLASS_SLOTS]; /* with a main thread's time outside regions as computation */
    long double outside, total;
} ClassTimes;

/* A location that ran some region. */
typedef struct {
    size_t location;
    uint64_t first_time;
    double time[CLASS_SLOTS];
    double outside;    /* the part of its computation that is in no region */
    double wrapped;    /* its own time in the region that wraps its thread */
    bool is_cut_short; /* by damage, so that its totals compare with no other's */
} Load;

typedef struct {
    size_t locations, cut_short;
    double time[CLASS_SLOTS];
    double outside, wrapped, total;
} LoadSum;

typedef struct {
    CTI_ARRAY(Load) loads;         /* this rank's; once merged, all in order on rank 0 */
    CTI_ARRAY(bool) ran_on_worker; /* by the reader's region */

    /* On rank 0, once merged. */
    cti_names worker_regions; /* those in which a worker thread spends time that is not idle */
    LoadSum kinds[CTI_LOCATION_KIND_COUNT];
    LoadSum main_threads, workers; /* the two parts of the CPUs' */
    double run_length;             /* the duration of a trace, or else the largest total of one location */
} Balance;

extern const Module balance_module;

ClassTimes balance_classes(const Run *run, size_t location, const CTI_Location_summary *summary);

double load_total(const double time[CLASS_SLOTS]);

/* Whether others may have to wait for time in this class. Calls that set up and tear down hold waiting themselves. */
bool class_is_work(CTI_Class time_class);

/* The sum of those classes. */
double load_work(const double time[CLASS_SLOTS]);

bool balance_runs_on_workers(const Balance *balance, const char *region);

/* A region's maximum against the locations that could have shared its work. */
typedef struct {
    size_t peers;
    double mean;
    double excess; /* of the maximum over the mean; 0 unless it is noticeable */
} RegionBalance;

RegionBalance balance_of_region(const Run *run, const CTI_Region_statistics *region);

#endif
