/* Opening an input and selecting from it, by options as text. */
#include "analysis/base/require.h"
#include "analysis/base/units.h"
#include "analysis/pass/options.h"
#include "cti/analysis.h"
#include "cti/base/status.h"
#include "cti/collective.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A time after the trace's first event. */
typedef struct {
    const char *text; /* NULL if it was not given */
    long double number;
    Unit unit;
} Instant;

typedef struct {
    CTI_Decoder decoder;
    const char *locations, *ranks;
    unsigned kinds;
    Instant from, to;
    Unit unit;
    const char *metric, *within;
    bool no_startup;
} Selection;

static int parse_instant(const char *text, Instant *instant)
{
    char *suffix = NULL;
    *instant = (Instant){.text = text, .number = strtold(text, &suffix)};
    while (instant->unit < UNIT_DEFAULT && strcmp(suffix, unit_names[instant->unit]) != 0) instant->unit++;
    if (suffix == text || !isfinite(instant->number) || instant->number < 0 ||
        (*suffix && instant->unit == UNIT_DEFAULT))
        return CTI_FAIL(CTI_ERR_ARGUMENT, "expected a time, such as 1.5s, 200ms, 40us, 7ns or 1000ticks");
    return CTI_SUCCESS;
}

static int parse_kinds(const char *text, unsigned *kinds)
{
    const char *names[CTI_LOCATION_KIND_COUNT + 1] = {0};
    for (unsigned kind = 0; kind < CTI_LOCATION_KIND_COUNT; kind++) names[kind] = CTI_Location_kind_name(kind);
    return parse_choices(names, text, kinds);
}

static int parse_text(const char *text, const char **kept)
{
    *kept = text;
    return *text ? CTI_SUCCESS : CTI_FAIL(CTI_ERR_ARGUMENT, "expected a value");
}

static int parse_option(const char *key, const char *value, Selection *selection)
{
    static const char *const decoders[] = {"auto", "native", "libotf2", NULL};
    if (strcmp(key, "decoder") == 0) return parse_choice(decoders, value, (int *)&selection->decoder);
    if (strcmp(key, "locations") == 0) return parse_text(value, &selection->locations);
    if (strcmp(key, "ranks") == 0) return parse_text(value, &selection->ranks);
    if (strcmp(key, "kind") == 0) return parse_kinds(value, &selection->kinds);
    if (strcmp(key, "from") == 0) return parse_instant(value, &selection->from);
    if (strcmp(key, "to") == 0) return parse_instant(value, &selection->to);
    if (strcmp(key, "no-startup") == 0) return parse_flag(value, &selection->no_startup);
    if (strcmp(key, "within") == 0) return parse_text(value, &selection->within);
    if (strcmp(key, "unit") == 0) return parse_choice(unit_names, value, (int *)&selection->unit);
    if (strcmp(key, "metric") == 0) return parse_text(value, &selection->metric);
    return CTI_FAIL(
        CTI_ERR_ARGUMENT,
        "no such option; there are decoder, locations, ranks, kind, from, to, no-startup, within, unit, metric");
}

static int parse_options(const CTI_Attribute options[], size_t count, Selection *selection)
{
    for (size_t i = 0; i < count; i++) {
        const CTI_Attribute option = options[i];
        if (!option.key || !option.value) return CTI_FAIL(CTI_ERR_ARGUMENT, "option %zu has a null key or value", i);
        if (parse_option(option.key, option.value, selection) != CTI_SUCCESS)
            return CTI_FAIL(CTI_ERR_ARGUMENT, "--%s '%s': %s", option.key, option.value, CTI_Error_message());
    }
    if (selection->from.unit == UNIT_DEFAULT) selection->from.unit = selection->unit;
    if (selection->to.unit == UNIT_DEFAULT) selection->to.unit = selection->unit;
    return CTI_SUCCESS;
}

/* Gives the nearest tick. */
static int find_on_clock(const CTI_Input *input, uint64_t start, const Instant *instant, uint64_t *time)
{
    if (!instant->text) return CTI_SUCCESS;
    long double ticks = instant->number;
    if (instant->unit != UNIT_TICKS) {
        if (!input->ticks_per_second)
            return CTI_FAIL(CTI_ERR_UNSUPPORTED, "%s has no timer resolution, so give %s in ticks", input->path,
                            instant->text);
        ticks = ticks * input->ticks_per_second / units_per_second(instant->unit);
    }
    ticks = roundl(ticks);
    if (ticks >= UINT64_MAX || !CTI_CHECKED_ADD(start, (uint64_t)ticks, time)) *time = UINT64_MAX;
    return CTI_SUCCESS;
}

/* Collective. Finding the real end takes a pass, so that is done only if the window starts past the declared length. */
static int select_window(CTI_Reader reader, const Selection *selection)
{
    if (!selection->from.text && !selection->to.text) return CTI_SUCCESS;
    const CTI_Input *input = NULL;
    CTI_TRY(CTI_Reader_input(reader, &input));
    CTI_TRY(require_trace(input, selection->from.text ? "--from" : "--to"));
    uint64_t start = 0;
    uint64_t from = 0;
    uint64_t to = UINT64_MAX;
    CTI_TRY(CTI_Reader_span(reader, &start, NULL));
    CTI_TRY(find_on_clock(input, start, &selection->from, &from));
    CTI_TRY(find_on_clock(input, start, &selection->to, &to));
    if (selection->from.text && selection->to.text && to <= from)
        return CTI_FAIL(CTI_ERR_ARGUMENT, "--to %s must be later than --from %s", selection->to.text,
                        selection->from.text);

    uint64_t end = UINT64_MAX;
    if (selection->from.text && from - start > input->end - input->start)
        CTI_TRY(CTI_Reader_span(reader, &start, &end));
    if (from <= end) return CTI_Reader_select_window(reader, from, to);
    const Scale clock = {input->ticks_per_second, selection->unit};
    return CTI_FAIL(CTI_ERR_NOT_FOUND, "--from %s is past the end of %s, which lasts %s", selection->from.text,
                    input->path, number_readable(cell_integer(end - start), AS_AMOUNT, clock).text);
}

static int select_without_reading(CTI_Reader reader, const Selection *selection)
{
    if (selection->metric) CTI_TRY(CTI_Reader_select_metric(reader, selection->metric));
    if (selection->ranks) CTI_TRY(CTI_Reader_select_ranks(reader, selection->ranks));
    if (!selection->locations && !selection->kinds) return CTI_SUCCESS;
    return CTI_Reader_select_locations(reader, selection->locations, selection->kinds);
}

int CTI_Reader_open_with(CTI_Group group, const char *path, const CTI_Attribute options[], size_t count,
                         CTI_Reader *reader)
{
    if (!path || !reader || (count && !options)) return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: an argument is null", __func__);
    Selection selection = {.unit = UNIT_DEFAULT};
    CTI_TRY(parse_options(options, count, &selection));
    CTI_Reader made = CTI_READER_NULL;
    int result = CTI_Reader_open(group, path, selection.decoder, &made);
    /* A path that holds several inputs names none. That is no fault of the options. */
    CTI_TRY(result == CTI_ERR_ARGUMENT ? CTI_ERR_NOT_FOUND : result);
    result = CTI_Agree(group, select_without_reading(made, &selection));
    if (result == CTI_SUCCESS) result = CTI_Agree(group, select_window(made, &selection));
    if (result == CTI_SUCCESS) result = CTI_Reader_select_no_startup(made, selection.no_startup);
    if (result == CTI_SUCCESS) result = CTI_Reader_select_within(made, selection.within);
    if (result == CTI_SUCCESS)
        *reader = made;
    else
        (void)CTI_Reader_close(&made);
    return result;
}
