#include "tools/cli/instant.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

int option_instant(const Option *option, const char *text)
{
    char *suffix = NULL;
    Instant instant = {.text = text, .number = strtold(text, &suffix)};
    while (instant.unit < UNIT_DEFAULT && strcmp(suffix, unit_names[instant.unit]) != 0) instant.unit++;
    if (suffix == text || !isfinite(instant.number) || instant.number < 0 || (*suffix && instant.unit == UNIT_DEFAULT))
        return CTI_FAIL(ERR_USAGE, "expected a time, such as 1.5s, 200ms, 40us, 7ns or 1000ticks");
    *(Instant *)option->target = instant;
    return CTI_SUCCESS;
}

uint64_t instant_ticks(const Instant *instant, Unit bare_unit, uint64_t ticks_per_second)
{
    const Unit unit = instant->unit == UNIT_DEFAULT ? bare_unit : instant->unit;
    const long double ticks =
        roundl(unit == UNIT_TICKS ? instant->number : instant->number * ticks_per_second / units_per_second(unit));
    return ticks < UINT64_MAX ? (uint64_t)ticks : UINT64_MAX;
}
