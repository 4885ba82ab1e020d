/* Comparing like with like: ranks by their main threads, threads within their rank, and ranks by their GPUs. */
#ifndef ANALYSIS_BALANCE_IMBALANCE_H
#define ANALYSIS_BALANCE_IMBALANCE_H

#include "analysis/pass/run.h"

typedef enum { AMONG_RANKS, AMONG_THREADS, AMONG_GPUS, GROUP_COUNT } Group;

/* The work of a group's members. Of threads, those of the most uneven team. */
typedef struct {
    size_t members;
    double mean, most;
} Imbalance;

/* On rank 0, for a module that needs flat_module and balance_module. */
int imbalance_of_group(Run *run, Group group, Imbalance *imbalance);

#endif
