/* The running statistics of a whole profile, by local ids. A zeroed one is empty. */
#ifndef CTI_PROFILE_STATISTICS_TALLIES_H
#define CTI_PROFILE_STATISTICS_TALLIES_H

#include "cti/profile/statistics/region_tally.h"
#include "cti/profile/statistics/user_tally.h"

typedef struct {
    uint64_t locations_by_kind[CTI_MAX_KINDS];
    CTI_ARRAY(cti_region_tally) regions; /* by region and then counter */
    cti_blob packed_regions; /* the same in their encoding, instead, from a write of many until they are needed again */
    CTI_ARRAY(cti_user_tally) user_events;
} cti_tallies;

/* Makes room for every name that the profile has now. */
int cti_tallies_reserve(cti_tallies *tallies, CTI_Profile profile);

/* The location has at most one row for each region and counter. */
void cti_tallies_add(cti_tallies *tallies, CTI_Profile profile, const CTI_Profile_location *location);

void cti_tallies_end(cti_tallies *tallies);

/* Writes the tallies of a profile whose names are unified, by global ids:
 *
 *   the number of counters, and their names
 *   the number of locations of each kind
 *   the number of regions, and for each its class plus 1 and a tally for each counter
 *   the number of user events, and a tally for each */
int cti_tallies_write(CTI_Profile profile, cti_writer *writer);

/* The cti_merge of what cti_tallies_write wrote. */
int cti_tallies_merge(cti_cursor *lower, cti_cursor *upper, void *arg, cti_writer *merged);

#endif
