/* One value of a result. */
#ifndef ANALYSIS_BASE_CELL_H
#define ANALYSIS_BASE_CELL_H

#include "cti/base/checked.h"
#include "cti/classify.h"
#include "cti/reader.h"

typedef enum { CELL_NONE, CELL_TEXT, CELL_BOOL, CELL_INTEGER, CELL_REAL } CellKind;

/* A zeroed one has no value: empty in CSV, null in JSON, and a dash in a table. So has a real that is not finite. */
typedef struct {
    CellKind kind;
    unsigned indent; /* of text in a table, in columns */
    const char *text;
    union {
        cti_int128 integer; /* also of a bool, and of text that names a location or class */
        double real;
    };
} Cell;

/* What a cell means, which decides how it is shown. */
typedef enum {
    AS_TYPED,  /* in a table's layout: as the type of the column suggests */
    AS_NAME,   /* text that a table may shorten */
    AS_LABEL,  /* text that stays whole */
    AS_PROSE,  /* text that a table wraps, in its last column */
    AS_FLAG,   /* yes or no in a table */
    AS_ID,     /* a number such as a rank, with no separators */
    AS_COUNT,  /* 12,345 in a table */
    AS_AMOUNT, /* of the metric, in the file's own unit; shown in the user's */
    AS_CHANGE, /* an amount with its sign */
    AS_BYTES,  /* 1.50 MiB in a table */
    AS_NUMBER, /* 1.25 in a table */
    AS_RATIO,  /* three digits in a table, however small or large: 0.00312, 1.25 or 2.50 G */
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

static inline Cell cell_bytes(cti_uint128 bytes)
{
    return cell_integer((cti_int128)bytes);
}

/* An exact integer if the amount is whole. */
static inline Cell cell_amount(CTI_Amount amount)
{
    return amount.fraction ? cell_real(CTI_Amount_to_double(amount))
                           : cell_bytes((cti_uint128)amount.high << 64 | amount.whole);
}

/* The same for a value of one location, as the reader gives it. */
static inline Cell cell_value(long double value)
{
    /* Converting a long double to an integer is slow, so smaller ones go by way of a double. */
    const double real = (double)value;
    if (!(value >= 0 && value < 0x1p64L)) return cell_real(real);
    const uint64_t whole = real < 0x1p53 ? (uint64_t)(int64_t)real : (uint64_t)value;
    return value == whole ? cell_integer(whole) : cell_real(real);
}

static inline Cell cell_kind(CTI_Location_kind kind)
{
    return cell_text(CTI_Location_kind_name(kind));
}

static inline Cell cell_named(const char *name, uint64_t number)
{
    return (Cell){.kind = CELL_TEXT, .text = name, .integer = number};
}

static inline Cell cell_class(CTI_Class time_class)
{
    return cell_named(CTI_Class_name(time_class), (uint64_t)time_class);
}

#endif
