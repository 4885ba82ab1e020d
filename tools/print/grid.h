/* A table for people, fitted to the screen by dropping spare columns and shortening names.
 * The first few thousand rows decide the layout, and the rest are streamed. */
#ifndef TOOLS_PRINT_GRID_H
#define TOOLS_PRINT_GRID_H

#include "analysis/base/units.h"
#include "cti/base/bytes.h"
#include "tools/print/column.h"

#include <stdio.h>

/* Set the first three fields, and zero the rest. */
typedef struct {
    FILE *out;
    const Column *columns;
    Scale scale;
    cti_writer held; /* for each cell of the rows that wait: its indent, then its text or its bar's share */
    size_t held_rows;
    size_t widths[MOST_COLUMNS]; /* 0 for a column that is not shown */
    size_t deepest_indent;
    bool laid_out;
} Grid;

void grid_row(Grid *grid, const Cell cells[]);

/* Prints what waits, and frees the grid. A grid with no rows prints nothing. */
int grid_end(Grid *grid);

#endif
