/* The load on each kind of location: its time by class, and the locations that stand out.
 * All regions count, whatever --include and --exclude say. */
#ifndef TOOLS_ANALYSIS_LOAD_H
#define TOOLS_ANALYSIS_LOAD_H

#include "cti/base/array.h"
#include "cti/profile.h"
#include "tools/cli/input.h"

typedef struct {
    CTI_Amount time;
    uint64_t location; /* the lowest, on a tie */
} LoadExtreme;

typedef struct {
    uint64_t locations; /* that ran any region */
    CTI_Amount time[CTI_CLASS_COUNT];
    LoadExtreme most_computation;
    uint64_t communicating;          /* locations with time in point-to-point or collective regions */
    LoadExtreme least_communication; /* among those */
} KindLoad;

/* Set the input, and zero the rest. */
typedef struct {
    const Input *input;
    KindLoad kinds[CTI_LOCATION_KIND_COUNT];
    CTI_ARRAY(CTI_Class) classes; /* by region */
} Load;

Accumulator load_accumulator(Load *load);

/* Collective, once the input is settled. Rank 0 then holds the whole. */
int load_merge(Load *load);

void load_free(Load *load);

/* Exclusive time on all locations, in one class or in all. */
double load_of_class(const Load *load, CTI_Class time_class);
double load_total(const Load *load);

#endif
