/* Numbers as text: exact for programs, short for people. */
#ifndef ANALYSIS_BASE_UNITS_H
#define ANALYSIS_BASE_UNITS_H

#include "analysis/base/cell.h"

#include <stdint.h>

/* The default is seconds, and for people whatever reads best. */
typedef enum { UNIT_S, UNIT_MS, UNIT_US, UNIT_NS, UNIT_TICKS, UNIT_DEFAULT } Unit;

/* Ends with NULL, at UNIT_DEFAULT. */
extern const char *const unit_names[];

/* For any unit but ticks. */
uint64_t units_per_second(Unit unit);

/* How amounts are shown. */
typedef struct {
    uint64_t ticks_per_second; /* 0 for a metric that is not a time, which is shown as it is */
    Unit unit;
} Scale;

/* The unit of exact amounts: one of unit_names, or "count". */
const char *scale_unit_name(Scale scale);

/* The value that programs get: a time is converted, and all else stays as it is. */
Cell cell_in_unit(Cell cell, Meaning meaning, Scale scale);

typedef struct {
    char text[72];
} Number;

/* Integers are whole, also as ticks, and a real has the fewest digits that read back as itself. */
Number number_exact(Cell cell, Meaning meaning, Scale scale);

/* Three digits and a unit, say. In a sentence: printf("took %s", number_readable(...).text). */
Number number_readable(Cell cell, Meaning meaning, Scale scale);

/* "1 call" or "1,200 calls". */
Number counted(uint64_t count, const char *noun);

#endif
