/* The POP factors of a run, from the main thread of each rank. They leave out MPI_Init and MPI_Finalize, which would
 * pass for transfer. */
#ifndef ANALYSIS_WAITS_TABLES_EFFICIENCY_H
#define ANALYSIS_WAITS_TABLES_EFFICIENCY_H

#include "analysis/pass/module.h"

typedef enum {
    FACTOR_PARALLEL,
    FACTOR_LOAD_BALANCE,
    FACTOR_COMMUNICATION,
    FACTOR_SERIALISATION,
    FACTOR_TRANSFER,
    FACTOR_COUNT,
} Factor;

typedef struct {
    size_t ranks;
    long double elapsed, startup; /* in the run's ticks */
    double mean_useful_seconds;
    double factors[FACTOR_COUNT]; /* NaN where the input does not tell */
} RunEfficiency;

/* On rank 0, if efficiency_module is in use. */
RunEfficiency efficiency_of_run(const Run *run);

#endif
