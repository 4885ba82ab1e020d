#include "analysis/base/units.h"

#include "analysis/base/decimal.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const unit_names[] = {"s", "ms", "us", "ns", "ticks", NULL};

/* Units that each hold `ratio` of the one before. */
typedef struct {
    double ratio;
    const char *const names[8];
} Ladder;

static const Ladder time_ladder = {1000, {" ns", " us", " ms", " s"}};
static const Ladder byte_ladder = {1024, {" B", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB"}};
static const Ladder count_ladder = {1000, {"", " k", " M", " G", " T", " P", " E"}};

uint64_t units_per_second(Unit unit)
{
    switch (unit) {
    case UNIT_MS: return 1000;
    case UNIT_US: return 1000000;
    case UNIT_NS: return 1000000000;
    default: return 1;
    }
}

const char *scale_unit_name(Scale scale)
{
    return scale.ticks_per_second ? unit_names[scale.unit == UNIT_DEFAULT ? UNIT_S : scale.unit] : "count";
}

static long double value_of(Cell cell)
{
    return cell.kind == CELL_REAL ? cell.real : (long double)cell.integer;
}

static double convert(Cell ticks, uint64_t ticks_per_second, Unit unit)
{
    return (double)(value_of(ticks) * units_per_second(unit) / ticks_per_second);
}

Cell cell_in_unit(Cell cell, Meaning meaning, Scale scale)
{
    const bool is_number = cell.kind == CELL_INTEGER || cell.kind == CELL_REAL;
    const bool is_time = is_number && (meaning == AS_AMOUNT || meaning == AS_CHANGE) && scale.ticks_per_second;
    if (!is_time || scale.unit == UNIT_TICKS || units_per_second(scale.unit) == scale.ticks_per_second) return cell;
    return cell_real(convert(cell, scale.ticks_per_second, scale.unit));
}

static Number integer_text(cti_int128 value, bool grouped)
{
    Number number;
    char *const end = number.text + sizeof number.text;
    char *start = end;
    *--start = '\0';
    cti_uint128 rest = value < 0 ? -(cti_uint128)value : (cti_uint128)value;
    for (int digits = 0; rest || !digits; digits++) {
        if (grouped && digits && digits % 3 == 0) *--start = ',';
        const cti_uint128 tenth = rest >> 64 ? rest / 10 : (uint64_t)rest / 10; /* which is far quicker */
        *--start = (char)('0' + (int)(rest - 10 * tenth));
        rest = tenth;
    }
    if (value < 0) *--start = '-';
    memmove(number.text, start, (size_t)(end - start));
    return number;
}

/* Most whole numbers, with neither a sign nor a long division. */
static Number digits_text(uint64_t value)
{
    Number number;
    size_t length = 1;
    for (uint64_t rest = value; rest >= 10; rest /= 10) length++;
    number.text[length] = '\0';
    for (; length > 0; value /= 10) number.text[--length] = (char)('0' + value % 10);
    return number;
}

static Number real_text(double value)
{
    Number number;
    decimal_write(value, number.text);
    return number;
}

Number number_exact(Cell cell, Meaning meaning, Scale scale)
{
    cell = cell_in_unit(cell, meaning, scale);
    if (cell.kind == CELL_NONE) return (Number){""};
    if (cell.kind == CELL_BOOL) return cell.integer ? (Number){"true"} : (Number){"false"};
    if (cell.kind != CELL_INTEGER) return real_text(cell.real);
    return cell.integer >> 64 ? integer_text(cell.integer, false) : digits_text((uint64_t)cell.integer);
}

static Number fixed_text(double value, int decimals, const char *suffix)
{
    Number number;
    if (fabs(value) < 1e15)
        (void)snprintf(number.text, sizeof number.text, "%.*f%s", decimals, value, suffix);
    else
        (void)snprintf(number.text, sizeof number.text, "%.2e%s", value, suffix);
    return number;
}

static Number ladder_text(double value, const Ladder *ladder)
{
    if (value == 0) return (Number){"0"};
    size_t rung = 0;
    for (; fabs(value) >= 999.5 && ladder->names[rung + 1]; rung++) value /= ladder->ratio;
    const bool whole = fabs(value) >= 99.95 || (rung == 0 && value == round(value));
    return fixed_text(value, whole ? 0 : 1 + (fabs(value) < 9.995), ladder->names[rung]);
}

static Number ratio_text(double value)
{
    if (fabs(value) >= 999.5) return ladder_text(value, &count_ladder);
    Number number;
    (void)snprintf(number.text, sizeof number.text, fabs(value) >= 99.95 || value == 0 ? "%.0f" : "%#.3g", value);
    return number;
}

static Number count_text(Cell cell)
{
    return cell.kind == CELL_INTEGER ? integer_text(cell.integer, true) : fixed_text(cell.real, 1, "");
}

static Number amount_text(Cell cell, Scale scale)
{
    if (scale.unit == UNIT_TICKS) return count_text(cell);
    if (!scale.ticks_per_second) return ladder_text((double)value_of(cell), &count_ladder);
    if (scale.unit == UNIT_DEFAULT) return ladder_text(convert(cell, scale.ticks_per_second, UNIT_NS), &time_ladder);
    static const int decimals[] = {[UNIT_S] = 6, [UNIT_MS] = 3, [UNIT_US] = 3, [UNIT_NS] = 0};
    return fixed_text(convert(cell, scale.ticks_per_second, scale.unit), decimals[scale.unit],
                      time_ladder.names[UNIT_NS - scale.unit]);
}

static Number with_sign(Number number, Cell cell)
{
    if (value_of(cell) <= 0) return number;
    memmove(number.text + 1, number.text, sizeof number.text - 1);
    number.text[0] = '+';
    return number;
}

Number number_readable(Cell cell, Meaning meaning, Scale scale)
{
    if (cell.kind == CELL_NONE) return (Number){"-"};
    if (cell.kind == CELL_BOOL) return cell.integer ? (Number){"yes"} : (Number){"no"};
    const double value = (double)value_of(cell);
    switch (meaning) {
    case AS_COUNT: return count_text(cell);
    case AS_AMOUNT: return amount_text(cell, scale);
    case AS_CHANGE: return with_sign(amount_text(cell, scale), cell);
    case AS_BYTES: return ladder_text(value, &byte_ladder);
    case AS_NUMBER: return fixed_text(value, 2, "");
    case AS_RATIO: return ratio_text(value);
    case AS_SHARE: return fixed_text(100 * value, 1, "%");
    case AS_GROWTH: return with_sign(fixed_text(100 * value, 1, "%"), cell);
    default: return number_exact(cell, meaning, scale);
    }
}

Number counted(uint64_t count, const char *noun)
{
    Number number = integer_text(count, true);
    const size_t used = strlen(number.text);
    (void)snprintf(number.text + used, sizeof number.text - used, " %s%s", noun, count == 1 ? "" : "s");
    return number;
}
