/* The tables that cti/analysis.h gives: rows of values under named and typed columns.
 *
 * A table, its columns and all its text belong to its analysis. One thread at a time may use them. Reading row by row
 * is fastest. Later versions may add columns at the end. A null table has no rows and no columns. */
#ifndef CTI_TABLE_H
#define CTI_TABLE_H

#include "profile.h"

CTI_BEGIN_DECLS

typedef struct CTI_Table_s *CTI_Table;

/* The first three hold text, and the others numbers. New types go at the end, and hold numbers. */
typedef enum {
    CTI_COLUMN_TEXT,
    CTI_COLUMN_LOCATION, /* its name; as a number, its index in the reader */
    CTI_COLUMN_CLASS,    /* its name; as a number, its CTI_Class */
    CTI_COLUMN_FLAG,     /* 0 or 1 */
    CTI_COLUMN_INDEX,    /* a whole number that identifies something, such as a rank */
    CTI_COLUMN_COUNT,    /* a whole number */
    CTI_COLUMN_BYTES,    /* a whole number */
    CTI_COLUMN_AMOUNT,   /* of the selected metric, in its ticks or counts */
    CTI_COLUMN_TIME,     /* in ticks, whichever metric is selected */
    CTI_COLUMN_SHARE,    /* a fraction of 1 */
    CTI_COLUMN_NUMBER,   /* any other number */
} CTI_Column_type;

typedef struct {
    const char *name;
    CTI_Column_type type;
    uint64_t ticks_per_second; /* of a time, and of an amount that is a time; otherwise 0 */
    bool for_display;          /* it restates other columns for drawing, and the command's CSV and JSON leave it out */
} CTI_Column;

CTI_API size_t CTI_Table_row_count(CTI_Table table);

/* The number of further rows that options such as "top" left out. */
CTI_API size_t CTI_Table_omitted_count(CTI_Table table);

/* NULL past the end. */
CTI_API const CTI_Column *CTI_Table_column(CTI_Table table, size_t column);

/* The index of the column with that name, or SIZE_MAX. */
CTI_API size_t CTI_Table_find(CTI_Table table, const char *name);

/* A cell's text, or NULL if it has none. */
CTI_API const char *CTI_Table_text(CTI_Table table, size_t row, size_t column);

/* A cell's number, or NaN if it has none. */
CTI_API double CTI_Table_number(CTI_Table table, size_t row, size_t column);

/* True, and sets *whole, if the cell holds an exact whole number that is not negative. Sums can pass 2^64. */
CTI_API bool CTI_Table_whole(CTI_Table table, size_t row, size_t column, CTI_Amount *whole);

CTI_END_DECLS
#endif
