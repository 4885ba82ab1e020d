/* The columns of a table, in every format. */
#ifndef TOOLS_PRINT_COLUMN_H
#define TOOLS_PRINT_COLUMN_H

#include "analysis/base/units.h"

enum { MOST_COLUMNS = 64 };

/* A list of them ends with one that has neither key nor title. */
typedef struct {
    const char *key;   /* in CSV and JSON; NULL leaves it out of them */
    const char *title; /* for people; NULL leaves it out of their table */
    Meaning meaning;
    int spare;                        /* on a narrow screen the highest goes first, and 0 always stays */
    const uint64_t *ticks_per_second; /* of its amounts, if they may be in another metric than the document's */
} Column;

static inline Scale column_scale(const Column *column, Scale scale)
{
    return column->ticks_per_second ? (Scale){*column->ticks_per_second, scale.unit} : scale;
}

static inline size_t columns_count(const Column *columns)
{
    size_t count = 0;
    while (columns[count].key || columns[count].title) count++;
    return count;
}

#endif
