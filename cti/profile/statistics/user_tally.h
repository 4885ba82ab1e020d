/* The exact running statistics of one user event. A zeroed tally is empty. */
#ifndef CTI_PROFILE_STATISTICS_USER_TALLY_H
#define CTI_PROFILE_STATISTICS_USER_TALLY_H

#include "cti/profile/model/codec.h"
#include "cti/statistics.h"

typedef struct {
    uint64_t locations;
    uint64_t latest_location; /* so that two rows of one location count once */
    double min, max;
    uint64_t min_location, max_location;
    uint64_t count[2];
    uint64_t positive[6], negative[6]; /* the sums of each sign, with two limbs of fraction */
    uint64_t squares[11];              /* with four */
} cti_user_tally;

/* True if a tally can hold the row. */
bool cti_user_row_fits(const CTI_User_event_values *row);

void cti_user_tally_add(cti_user_tally *tally, uint64_t location, const CTI_User_event_values *row);
void cti_user_tally_write(const cti_user_tally *tally, cti_writer *writer);

/* Reads a tally, and adds it to this one. */
void cti_user_tally_absorb(cti_user_tally *tally, cti_cursor *cursor);

/* Fills all but the name. */
void cti_user_tally_finish(const cti_user_tally *tally, CTI_User_event_statistics *statistics);

#endif
