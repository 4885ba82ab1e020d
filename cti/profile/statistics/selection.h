/* The regions that an analysis looks at. The leader chooses them from its statistics, and tells the others. */
#ifndef CTI_PROFILE_STATISTICS_SELECTION_H
#define CTI_PROFILE_STATISTICS_SELECTION_H

#include "cti/base/map.h"
#include "cti/profile/model/exchange.h"
#include "cti/statistics.h"

/* A chosen region, with what the leader knows of it. */
typedef struct {
    const char *name;
    CTI_Class time_class;
    cti_fixed min, max; /* of its exclusive values, with absent ones as 0 if the analysis counts them */
} cti_column;

/* A zeroed one is empty. */
typedef struct {
    size_t counter;
    uint64_t settings[3]; /* the analysis's own */
    CTI_ARRAY(cti_column) columns;
    CTI_ARRAY(size_t) column_of_region; /* by local id; CTI_ABSENT if it was not chosen */
    cti_blob shared;
} cti_selection;

/* On the leader. */
int cti_selection_add(cti_selection *selection, const CTI_Region_statistics *region, CTI_Amount min);

/* Gives every rank the leader's selection, and maps its own regions to it. The result is the same on every
 * rank. After success, *own is that of the mapping, which goes to the next step. */
int cti_selection_share(const cti_exchange *exchange, int status, CTI_Profile profile, cti_selection *selection,
                        int *own);

void cti_selection_end(cti_selection *selection);

/* The column that the row belongs in, or CTI_ABSENT. */
static inline size_t cti_column_of(const cti_selection *selection, const CTI_Region_row *row)
{
    return row->counter == selection->counter ? selection->column_of_region.items[row->region] : CTI_ABSENT;
}

/* A value above the column's minimum, held in range should the statistics be out of date. */
static inline cti_fixed cti_column_offset(const cti_column *column, cti_fixed value)
{
    return value < column->min ? 0 : (value > column->max ? column->max : value) - column->min;
}

#endif
