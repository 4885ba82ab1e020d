/* The columns of a table, in every format. */
#ifndef TOOLS_PRINT_COLUMN_H
#define TOOLS_PRINT_COLUMN_H

#include "analysis/base/cell.h"

enum { MOST_COLUMNS = 32 };

/* A list of them ends with one that has neither key nor title. */
typedef struct {
    const char *key;   /* in CSV and JSON; NULL leaves it out of them */
    const char *title; /* for people; NULL leaves it out of their table */
    Meaning meaning;
    int spare; /* on a narrow screen the highest goes first, and 0 always stays */
} Column;

static inline size_t columns_count(const Column *columns)
{
    size_t count = 0;
    while (columns[count].key || columns[count].title) count++;
    return count;
}

#endif
