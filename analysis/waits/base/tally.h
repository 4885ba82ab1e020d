/* Exact sums by key. Whole numbers add up alike in any order, which is what makes results the same on any number of
 * ranks. The order of the rows is not the same, so sort them before they are shown. A zeroed tally is empty. */
#ifndef ANALYSIS_WAITS_BASE_TALLY_H
#define ANALYSIS_WAITS_BASE_TALLY_H

#include "analysis/waits/base/keymap.h"
#include "cti/base/array.h"
#include "cti/base/checked.h"
#include "cti/group.h"

typedef struct {
    Key key;
    cti_uint128 time;
    cti_uint128 extra; /* each tally says what this is */
} TallyRow;

typedef struct {
    CTI_ARRAY(TallyRow) rows;
    KeyMap positions; /* from 1 */
} Tally;

// NOLINTBEGIN(bugprone-macro-parentheses): `row` is declared
#define TALLY_EACH(row, tally) \
    for (const TallyRow *row = (tally)->rows.items; row && row < (tally)->rows.items + (tally)->rows.count; row++)
// NOLINTEND(bugprone-macro-parentheses)

/* With a key that is new. */
int tally_add_row(Tally *tally, const TallyRow *row);

static inline int tally_add(Tally *tally, Key key, cti_uint128 time, cti_uint128 extra)
{
    const uint64_t position = keymap_get(&tally->positions, key);
    if (CTI_UNLIKELY(!position)) return tally_add_row(tally, &(TallyRow){key, time, extra});
    tally->rows.items[position - 1].time += time;
    tally->rows.items[position - 1].extra += extra;
    return CTI_SUCCESS;
}

/* A row of zeros if there is none. */
TallyRow tally_get(const Tally *tally, Key key);

/* Collective. Leaves the sums of all ranks on rank 0, which alone may fail. */
int tally_merge(Tally *tally, CTI_Group group);

void tally_free(Tally *tally);

#endif
