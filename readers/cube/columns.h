/* One metric's values, a location at a time.
 *
 * The file stores rows by call path, so a location is a column. Columns are read in blocks of bounded size, each of
 * which takes one read from every row. Going through the locations in order therefore reads each value once. */
#ifndef CTI_READERS_CUBE_COLUMNS_H
#define CTI_READERS_CUBE_COLUMNS_H

#include "readers/cube/rows.h"

/* The owner sets the first two, and zeroes the rest. */
typedef struct {
    const cti_cube_metric *metric;
    cti_cube_rows rows;

    CTI_ARRAY(unsigned char) block; /* a part of each row in turn */
    size_t first, width;            /* the locations in the block */
} cti_cube_columns;

/* Sets values[node] for each node that has a row, and leaves the others. A minimum or a maximum of no values is NAN. */
int cti_cube_columns_read(cti_cube_archive *archive, cti_cube_columns *columns, size_t location, long double values[]);

/* Frees the rows too, and leaves it zeroed. */
void cti_cube_columns_free(cti_cube_columns *columns);

#endif
