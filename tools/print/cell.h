/* One value of a result. */
#ifndef TOOLS_PRINT_CELL_H
#define TOOLS_PRINT_CELL_H

#include "cti/base/checked.h"

#include <stdbool.h>

typedef enum { CELL_NONE, CELL_TEXT, CELL_BOOL, CELL_INTEGER, CELL_REAL } CellKind;

/* A zeroed one has no value: empty in CSV, null in JSON, and a dash in a table. So has a real that is not finite. */
typedef struct {
    CellKind kind;
    unsigned indent; /* of text in a table, in columns */
    union {
        const char *text;
        cti_int128 integer; /* and a bool */
        double real;
    };
} Cell;

/* What a cell means, which decides how it is shown. */
typedef enum {
    AS_NAME,   /* text that a table may shorten */
    AS_LABEL,  /* text that stays whole */
    AS_PROSE,  /* text that a table wraps, in its last column */
    AS_ID,     /* a number such as a rank, with no separators */
    AS_COUNT,  /* 12,345 in a table */
    AS_AMOUNT, /* of the metric, in the file's own unit; shown in the user's */
    AS_CHANGE, /* an amount with its sign */
    AS_BYTES,  /* 1.50 MiB in a table */
    AS_NUMBER, /* 1.25 in a table */
    AS_SHARE,  /* 0.125, and 12.5% in a table */
    AS_GROWTH, /* a share with its sign */
    AS_BAR,    /* from 0 to 1, drawn in a table */
} Meaning;

static inline Cell cell_text(const char *text)
{
    return (Cell){.kind = text ? CELL_TEXT : CELL_NONE, .text = text};
}

static inline Cell cell_bool(bool value)
{
    return (Cell){.kind = CELL_BOOL, .integer = value};
}

static inline Cell cell_integer(cti_int128 value)
{
    return (Cell){.kind = CELL_INTEGER, .integer = value};
}

static inline Cell cell_real(double value)
{
    return (Cell){.kind = __builtin_isfinite(value) ? CELL_REAL : CELL_NONE, .real = value};
}

#endif
