/* One location's rows in several metrics, joined by region. A zeroed one is empty. */
#ifndef CTI_READERS_JOINED_ROWS_H
#define CTI_READERS_JOINED_ROWS_H

#include "readers/core/catalog.h"

/* The rows of one metric. */
typedef struct {
    const CTI_Profile_row *rows;
    size_t count;
} cti_row_list;

typedef struct {
    CTI_ARRAY(CTI_Profile_row) rows;
    CTI_ARRAY(CTI_Values) values;
    CTI_ARRAY(long double) longest;
    CTI_ARRAY(size_t) row_of_region; /* plus 1, and 0 between joins */
} cti_joined_rows;

/* Gives the summary its `values`, and rows for the regions that only other metrics have. others[i] belongs to selected
 * metric i + 1. The summary then points into `joined`. */
int cti_join_rows(cti_joined_rows *joined, const cti_catalog *catalog, const cti_row_list others[],
                  CTI_Location_summary *summary);

void cti_joined_rows_free(cti_joined_rows *joined);

#endif
