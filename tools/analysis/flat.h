/* The flat profile: fills the library's profile model from an input, with --include and --exclude applied.
 * A location's id is its index in the reader, and its kind is the reader's. */
#ifndef TOOLS_ANALYSIS_FLAT_H
#define TOOLS_ANALYSIS_FLAT_H

#include "cti/base/array.h"
#include "cti/statistics.h"
#include "tools/cli/input.h"
#include "tools/print/cell.h"

/* Set the first two fields, and zero the rest. The profile stays the caller's. */
typedef struct {
    const Input *input;
    CTI_Profile profile;
    CTI_ARRAY(size_t) region_ids; /* by the reader's index: the profile's, or CTI_ABSENT if it is filtered out */
    CTI_ARRAY(CTI_Region_row) rows;
} Flat;

Accumulator flat_accumulator(Flat *flat);
void flat_free(Flat *flat);

/* Collective. Reads the input for its flat profile alone, and gives this rank's part, for the caller to free.
 * A streaming profile serves statistics only. */
int flat_read(Input *input, bool streaming, CTI_Profile *profile);

/* Collective. Reads the input for its statistics, and in the same pass for one more accumulator unless that is NULL.
 * They go to rank 0, which frees them; other ranks get NULL. */
int flat_statistics(Input *input, const Accumulator *another, CTI_Statistics *statistics);

/* The end of that, for any profile that a pass has filled: settles the input with the result of the pass, and frees
 * the profile, which may be NULL after a failure. */
int flat_reduce(Input *input, int result, CTI_Profile *profile, CTI_Statistics *statistics);

/* By the region's role if the input gives one, and otherwise by its name. */
CTI_Class region_class(const CTI_Region *region);

/* A value of one location, as the reader gives it. */
CTI_Amount amount_from_reader(long double value);

/* An exact integer if the amount is whole. */
Cell cell_amount(CTI_Amount amount);

#endif
