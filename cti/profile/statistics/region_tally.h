/* The exact running statistics of one region in one counter. A zeroed tally is empty. */
#ifndef CTI_PROFILE_STATISTICS_REGION_TALLY_H
#define CTI_PROFILE_STATISTICS_REGION_TALLY_H

#include "cti/profile/model/codec.h"
#include "cti/statistics.h"

/* Most values are whole, so the whole parts have sums of their own, which are quick to add to and short to send. */
typedef struct {
    cti_fixed min, max;
    uint64_t min_location, max_location;
    cti_uint128 sum, squares; /* of the whole parts */
    uint64_t squares_carry;
    bool fractional;
    uint64_t fractions[2];        /* what the fractions add to the sum, with one limb of fraction */
    uint64_t fraction_squares[4]; /* and to the squares, with two */
} cti_moments;

enum { CTI_CALLS, CTI_CHILD_CALLS, CTI_INCLUSIVE, CTI_EXCLUSIVE, CTI_MEASURES };

typedef struct {
    uint64_t locations;
    uint32_t kinds;
    cti_moments measures[CTI_MEASURES];
} cti_region_tally;

void cti_region_tally_add(cti_region_tally *tally, uint64_t location, unsigned kind, const CTI_Region_row *row);
void cti_region_tally_write(const cti_region_tally *tally, cti_writer *writer);

/* Reads a tally, and adds it to this one. */
void cti_region_tally_absorb(cti_region_tally *tally, cti_cursor *cursor);

/* Fills all but the name and the class. */
void cti_region_tally_finish(const cti_region_tally *tally, const uint64_t locations_by_kind[CTI_MAX_KINDS],
                             CTI_Region_statistics *statistics);

#endif
