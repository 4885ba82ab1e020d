/* Making the tables that cti/table.h reads. They are on rank 0 alone. */
#ifndef ANALYSIS_TABLE_TABLE_H
#define ANALYSIS_TABLE_TABLE_H

#include "analysis/base/cell.h"
#include "cti/base/array.h"
#include "cti/table.h"

/* Columns, for run_table. */
// clang-format off
#define TEXT(name) {name, CTI_COLUMN_TEXT, 0, false}
#define LOCATION(name) {name, CTI_COLUMN_LOCATION, 0, false}
#define CLASS(name) {name, CTI_COLUMN_CLASS, 0, false}
#define FLAG(name) {name, CTI_COLUMN_FLAG, 0, false}
#define INDEX(name) {name, CTI_COLUMN_INDEX, 0, false}
#define COUNT(name) {name, CTI_COLUMN_COUNT, 0, false}
#define BYTES(name) {name, CTI_COLUMN_BYTES, 0, false}
#define AMOUNT(name) {name, CTI_COLUMN_AMOUNT, 0, false}
#define TIME(name) {name, CTI_COLUMN_TIME, 0, false}
#define SHARE(name) {name, CTI_COLUMN_SHARE, 0, false}
#define NUMBER(name) {name, CTI_COLUMN_NUMBER, 0, false}
#define DISPLAY(name, type) {name, type, 0, true}
// clang-format on

/* Makes one row of a computed table, with one TABLE_ROW. */
typedef void RowMaker(CTI_Table table, const void *state, size_t row);

/* A table stores its rows, or computes each when it is read, so that a large result is not held twice. */
struct CTI_Table_s {
    const char *name;
    CTI_ARRAY(CTI_Column) columns;
    size_t extra_column_count; /* the last ones */
    size_t row_count, omitted_count;
    CTI_ARRAY(Cell) cells; /* of all rows, or of the one that was computed last */
    RowMaker *make_row;
    const void *state;
    size_t made_row;
    int status; /* the first failure to store a row */
};

/* Adds a row, with one cell for each column. A null table ignores it. */
#define TABLE_ROW(table, ...) table_add_row(table, (Cell[]){__VA_ARGS__}, CTI_LENGTH(((Cell[]){__VA_ARGS__})))
void table_add_row(CTI_Table table, const Cell cells[], size_t count);

/* Appends to an empty table a column that TABLE_ROW gives no cell for. A null table ignores it. */
void table_add_extra_column(CTI_Table table, CTI_Column column);

/* The cells of those columns in the latest row, to be filled. NULL if the row could not be added. */
Cell *table_extra_cells(CTI_Table table);

/* Makes an empty table a computed one. A null table ignores it. */
void table_compute(CTI_Table table, size_t row_count, RowMaker *make_row, const void *state);

/* Leaves out the rows past the first `top`, unless that is 0. A null table ignores it. */
void table_keep_top(CTI_Table table, size_t top);

void table_free(CTI_Table table);

#endif
