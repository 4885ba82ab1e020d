#include "tools/cli/input.h"

#include "cti/collective.h"
#include "tools/cli/notice.h"
#include "tools/cli/shared.h"
#include "tools/print/table.h"

#include <assert.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const CTI_Location *input_location(const Input *input, size_t location)
{
    const CTI_Location *found = NULL;
    (void)CTI_Reader_location(input->reader, location, &found);
    assert(found);
    return found;
}

const CTI_Region *input_region(const Input *input, size_t region)
{
    const CTI_Region *found = NULL;
    (void)CTI_Reader_region(input->reader, region, &found);
    assert(found);
    return found;
}

int input_require_trace(const Input *input, const char *purpose)
{
    if (input->about->has_records) return CTI_SUCCESS;
    return CTI_FAIL(CTI_ERR_UNSUPPORTED, "%s needs a trace, but %s has only totals for the whole run (%s)", purpose,
                    input->path, input->about->summary);
}

static int find_on_clock(const Input *input, const Instant *instant, uint64_t *time)
{
    if (!instant->text) return CTI_SUCCESS;
    if (!input->about->ticks_per_second && (instant->unit == UNIT_DEFAULT ? shared->unit : instant->unit) != UNIT_TICKS)
        return CTI_FAIL(CTI_ERR_UNSUPPORTED, "%s has no timer resolution, so give %s in ticks", input->path,
                        instant->text);
    if (!CTI_CHECKED_ADD(input->start, instant_ticks(instant, shared->unit, input->about->ticks_per_second), time))
        *time = UINT64_MAX;
    return CTI_SUCCESS;
}

/* Collective. Finding the real end takes a pass, so that is done only if the window starts past the declared length. */
static int select_window(Input *input)
{
    if (!shared->from.text && !shared->to.text) return CTI_SUCCESS;
    CTI_TRY(input_require_trace(input, "a time window"));
    CTI_TRY(CTI_Reader_span(input->reader, &input->start, NULL));
    CTI_TRY(find_on_clock(input, &shared->from, &input->from));
    CTI_TRY(find_on_clock(input, &shared->to, &input->to));
    if (shared->from.text && shared->to.text && input->to <= input->from)
        return CTI_FAIL(ERR_USAGE, "--to %s must be later than --from %s", shared->to.text, shared->from.text);

    uint64_t end = UINT64_MAX;
    if (shared->from.text && input->from - input->start > input->about->end - input->about->start)
        CTI_TRY(CTI_Reader_span(input->reader, &input->start, &end));
    if (input->from > end)
        return CTI_FAIL(CTI_ERR_NOT_FOUND, "--from %s is past the end of %s, which lasts %s", shared->from.text,
                        input->path, number_readable(cell_integer(end - input->start), AS_AMOUNT, input->clock).text);
    return CTI_Reader_select_window(input->reader, input->from, input->to);
}

static int select_metric(Input *input)
{
    if (shared->metric) CTI_TRY(CTI_Reader_select_metric(input->reader, shared->metric));
    CTI_TRY(CTI_Reader_metric(input->reader, input->about->metric, &input->metric));
    input->scale = (Scale){input->metric->ticks_per_second, shared->unit};
    if (!input->scale.ticks_per_second && shared->unit < UNIT_TICKS)
        return CTI_FAIL(CTI_ERR_UNSUPPORTED, "%s is a count, which cannot be shown in --unit %s", input->metric->name,
                        unit_names[shared->unit]);
    return CTI_SUCCESS;
}

static int select_locations(Input *input)
{
    const int result = CTI_Reader_select_locations(input->reader, shared->locations, shared->kinds);
    if (result != CTI_SUCCESS) return result == CTI_ERR_ARGUMENT ? ERR_USAGE : result;
    for (size_t i = 0; i < input->about->location_count; i++) {
        const CTI_Location *location = input_location(input, i);
        input->selected += location->selected;
        input->selected_by_kind[location->kind] += location->selected;
    }
    return CTI_SUCCESS;
}

static int apply_selection(Input *input)
{
    CTI_TRY(CTI_Reader_input(input->reader, &input->about));
    input->clock = (Scale){input->about->ticks_per_second, shared->unit};
    CTI_TRY(select_metric(input));
    CTI_TRY(select_window(input));
    return select_locations(input);
}

static void show_progress(double done, void *arg)
{
    (void)arg;
    progress_show("Reading", done);
}

int input_open(Command *command, const char *path, Input *input)
{
    *input = (Input){.command = command, .path = path, .to = UINT64_MAX};
    CTI_TRY(CTI_Reader_open(CTI_GROUP_WORLD, path, shared->decoder, &input->reader));
    CTI_TRY(CTI_Agree(CTI_GROUP_WORLD, apply_selection(input)));
    /* Shares are even, so rank 0's progress stands for everyone's. Following it costs system calls for each file. */
    const bool watched = command->rank == 0 && isatty(STDERR_FILENO);
    return watched ? CTI_Reader_set_progress(input->reader, show_progress, NULL) : CTI_SUCCESS;
}

void input_close(Input *input)
{
    (void)CTI_Analysis_free(&input->analysis);
    (void)CTI_Reader_close(&input->reader);
}

int input_with(Command *command, int (*body)(Input *input))
{
    Input input;
    int result = input_open(command, command->operands[0], &input);
    if (result == CTI_SUCCESS) result = body(&input);
    input_close(&input);
    return result;
}

CTI_Table input_table(const Input *input, const char *name)
{
    return CTI_Analysis_table(input->analysis, name);
}

static int set_up(Input inputs[], size_t count, char *request)
{
    CTI_ARRAY(CTI_Reader) readers = {0};
    CTI_TRY(CTI_ARRAY_RESERVE(&readers, count));
    for (size_t i = 0; i < count; i++) readers.items[i] = inputs[i].reader;
    const int created = CTI_Analysis_create(CTI_GROUP_WORLD, readers.items, count, &inputs->analysis);
    free((void *)readers.items);
    CTI_TRY(created);

    CTI_Analysis analysis = inputs->analysis;
    for (size_t i = 0; i < shared->filter_options.count; i++)
        CTI_TRY(
            CTI_Analysis_set(analysis, shared->filter_options.items[i].name, shared->filter_options.items[i].pattern));
    if (shared->unit != UNIT_DEFAULT) CTI_TRY(CTI_Analysis_set(analysis, "unit", unit_names[shared->unit]));
    char *rest = NULL;
    for (char *value = strtok_r(request, " ", &rest); value; value = strtok_r(NULL, " ", &rest)) {
        const char *name = strsep(&value, "=");
        CTI_TRY(value ? CTI_Analysis_set(analysis, name, value) : CTI_Analysis_add(analysis, name));
    }
    return inputs->stream ? CTI_Analysis_stream(analysis, request, inputs->stream, inputs->stream_arg) : CTI_SUCCESS;
}

bool note_is_in_result(const char *topic)
{
    return strcmp(topic, "estimate") == 0 || strcmp(topic, "sampled") == 0 || strcmp(topic, "flat") == 0;
}

static int announce_notes(const Input inputs[])
{
    CTI_Table notes = input_table(inputs, "notes");
    for (size_t row = 0; row < CTI_Table_row_count(notes); row++) {
        const char *topic = table_cell(notes, row, "topic").text;
        const char *text = table_cell(notes, row, "text").text;
        inputs->command->partial |= strcmp(topic, "damage") == 0;
        if (shared->strict && strcmp(topic, "repairs") == 0)
            return CTI_FAIL(CTI_ERR_FORMAT, "--strict forbids repairs: %s", text);
        if (!note_is_in_result(topic)) notice_warning("%s", text);
    }
    return CTI_SUCCESS;
}

int input_analyse(Input inputs[], size_t count, ResultPrinter *print, const char *request, ...)
{
    char words[512] = "";
    va_list arguments;
    va_start(arguments, request);
    if (request) (void)vsnprintf(words, sizeof words, request, arguments);
    va_end(arguments);
    CTI_TRY(CTI_Agree(CTI_GROUP_WORLD, set_up(inputs, count, words)));
    const int result = CTI_Analysis_run(inputs->analysis);
    if (inputs->command->rank != 0) return result;
    progress_end();
    CTI_TRY(result);
    CTI_TRY(announce_notes(inputs));
    return print ? print(inputs) : CTI_SUCCESS;
}
