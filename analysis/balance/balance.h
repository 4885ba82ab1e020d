/* The load on each location: its exclusive amount by class. All regions count, whatever is filtered out. */
#ifndef ANALYSIS_BALANCE_BALANCE_H
#define ANALYSIS_BALANCE_BALANCE_H

#include "analysis/pass/module.h"

typedef struct {
    size_t location;
    double time[CTI_CLASS_COUNT];
    double total;
} Load;

/* The loads of the locations that ran any region: this rank's, and once merged all, in order, on rank 0. */
typedef CTI_ARRAY(Load) Balance;

extern const Module balance_module;

double balance_total(const Balance *balance);

#endif
