/* What the files of "diff" share. */
#ifndef ANALYSIS_COMPARE_DIFF_H
#define ANALYSIS_COMPARE_DIFF_H

#include "analysis/compare/measure.h"

/* What the threshold applies to: the regions shown and their sums; totals and wall time; or wall time alone. */
typedef enum { GATE_REGIONS, GATE_TOTAL, GATE_WALL } Gate;

typedef struct {
    Measure measure;
    bool inclusive;
    Gate gate;
    double threshold, min_share;
} DiffOptions;

/* An amount in both runs, on their common scale. */
typedef struct {
    double a, b;
} Amounts;

/* Of each run's own amount. A difference that is only the rounding of a conversion is dropped: one that is tiny beside
 * the amount, or beside `whole`. */
Amounts amounts_of(const Run runs[2], double a, double b, double whole);

/* 0.25 for a quarter more. Infinite for something from nothing. */
double amounts_growth(Amounts amounts);

/* The exclusive amount of a kind's regions that the filters show: its sum over the locations for MEASURE_SUM, and else
 * its mean. */
Amounts diff_shown(const Run runs[2], Measure measure, CTI_Location_kind kind);

/* Makes the tables about the runs as a whole. */
int diff_publish_summary(Run runs[2], const DiffOptions *options);

#endif
