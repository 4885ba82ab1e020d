/* The rows of a timeline's map: the selected locations of each kind by rank and thread, with neighbours sharing a row
 * where there are too many. */
#ifndef ANALYSIS_TIMELINE_ROWS_H
#define ANALYSIS_TIMELINE_ROWS_H

#include "analysis/pass/run.h"

typedef struct {
    size_t first, last; /* locations */
    size_t count;
} MapRow;

typedef struct {
    CTI_ARRAY(MapRow) rows[CTI_LOCATION_KIND_COUNT];
    CTI_ARRAY(uint32_t) by_location; /* its row among those of its kind */
} MapRows;

/* Fills zeroed rows with about `wanted` for each kind. */
int map_rows_init(MapRows *rows, const Run *run, size_t wanted);
void map_rows_free(MapRows *rows);

/* Such as "rank 3", "rank 0-127" or "rank 0 thread 4-7". */
Cell cell_row_label(const Run *run, const MapRow *row);

#endif
