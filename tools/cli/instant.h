/* A time after the start of a trace, as --from and --to give it. */
#ifndef TOOLS_CLI_INSTANT_H
#define TOOLS_CLI_INSTANT_H

#include "analysis/base/units.h"
#include "tools/cli/option.h"

typedef struct {
    const char *text; /* NULL if it was not given */
    long double number;
    Unit unit;
} Instant;

int option_instant(const Option *option, const char *text);

/* The nearest tick. A time that names no unit is in bare_unit. */
uint64_t instant_ticks(const Instant *instant, Unit bare_unit, uint64_t ticks_per_second);

#endif
