/* The runs of "scaling", grouped by their size, and how an amount scales from the smallest size to another. */
#ifndef ANALYSIS_COMPARE_SIZES_H
#define ANALYSIS_COMPARE_SIZES_H

#include "analysis/pass/run.h"

/* What the size of a run counts. */
typedef enum { SIZE_IN_RANKS, SIZE_IN_THREADS } SizeUnit;

/* Of a run's selected locations. */
typedef struct {
    size_t ranks, threads;
} RunSize;

/* The runs of one size, which are repeats. */
typedef struct {
    size_t size;
    RunSize first; /* of the first of them */
    size_t repeats;
} Size;

typedef struct {
    SizeUnit unit;
    bool weak;
    CTI_ARRAY(RunSize) runs;
    CTI_ARRAY(Size) all; /* ascending */
} Sizes;

/* Of one amount over the repeats. The deviation is the population's. */
typedef struct {
    double mean, min, max, stddev;
} Repeats;

/* Fills in what follows the first two fields. Notes repeats that differ in what the size does not count. */
int sizes_find(Sizes *sizes, const Run runs[], size_t count);
void sizes_free(Sizes *sizes);

/* "16 ranks" or "1 thread". */
Number sizes_text(const Sizes *sizes, size_t index);

/* amounts has one for each run. */
Repeats sizes_repeats(const Sizes *sizes, size_t index, const double amounts[]);

/* How many times the smallest size this one is. */
double sizes_ratio(const Sizes *sizes, size_t index);

/* The time that perfect scaling would make of `base` at the smallest size. */
double sizes_ideal(const Sizes *sizes, size_t index, double base);

#endif
