/* Each location's exclusive amount by class, exactly. */
#ifndef ANALYSIS_BALANCE_CLASSIFY_H
#define ANALYSIS_BALANCE_CLASSIFY_H

#include "analysis/balance/balance.h"

/* There is one for each location, so its amounts are doubles, with what rounding took from whole ticks beside them. */
enum { CLASSIFIED_OUTSIDE = CTI_CLASS_COUNT }; /* the one slot that is no class */

typedef struct {
    uint64_t location;
    uint8_t kind;
    uint8_t largest; /* the first of those, or CTI_CLASS_OTHER if all are 0 */
    int16_t rest[CLASS_SLOTS];
    double rounded[CLASS_SLOTS];
} Classified;

/* The state of classify_module. */
typedef struct {
    const Run *run;
    CTI_ARRAY(Classified) locations; /* this rank's; once merged, all in order on rank 0 */
} Classes;

/* The sum of some locations. */
typedef struct {
    size_t locations;
    CTI_Amount time[CLASS_SLOTS], total;
} ClassSum;

void class_sum_add(ClassSum *sum, const Classified *location);

/* 0 if there is no time. */
double class_sum_share(const ClassSum *sum, CTI_Class time_class);

#endif
