/* Each location's exclusive amount by class. */
#ifndef ANALYSIS_BALANCE_CLASSIFY_H
#define ANALYSIS_BALANCE_CLASSIFY_H

#include "analysis/pass/module.h"

/* The state of classify_module. */
typedef struct {
    const Run *run;
    CTI_ARRAY(CTI_Classified_location) locations; /* on rank 0, once merged */
} Classes;

#endif
