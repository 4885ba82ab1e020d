#include "tools/cli/input.h"

#include "analysis/base/require.h"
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
    return require_trace(input->about, purpose);
}

/* Collective. */
static int describe(Input *input)
{
    CTI_TRY(CTI_Reader_input(input->reader, &input->about));
    CTI_TRY(CTI_Reader_metric(input->reader, input->about->metric, &input->metric));
    input->clock = (Scale){input->about->ticks_per_second, shared->unit};
    input->scale = (Scale){input->metric->ticks_per_second, shared->unit};
    for (size_t i = 0; i < input->about->location_count; i++) {
        const CTI_Location *location = input_location(input, i);
        input->selected += location->selected;
        input->selected_by_kind[location->kind] += location->selected;
    }
    const bool has_window = shared_selection("from") || shared_selection("to");
    return has_window ? CTI_Reader_span(input->reader, &input->start, NULL) : CTI_SUCCESS;
}

static void show_progress(double done, void *arg)
{
    (void)arg;
    progress_show("Reading", done);
}

int input_open(Command *command, const char *path, Input *input)
{
    *input = (Input){.command = command, .path = path};
    const int result =
        CTI_Reader_open_with(CTI_GROUP_WORLD, path, shared->selection.items, shared->selection.count, &input->reader);
    CTI_TRY(result == CTI_ERR_ARGUMENT ? ERR_USAGE : result);
    CTI_TRY(describe(input));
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
        CTI_TRY(CTI_Analysis_set(analysis, shared->filter_options.items[i].key, shared->filter_options.items[i].value));
    if (shared->unit != UNIT_DEFAULT) CTI_TRY(CTI_Analysis_set(analysis, "unit", unit_names[shared->unit]));
    if (shared->strict) CTI_TRY(CTI_Analysis_set(analysis, "strict", "true"));
    char *rest = NULL;
    for (char *value = strtok_r(request, " ", &rest); value; value = strtok_r(NULL, " ", &rest)) {
        const char *name = strsep(&value, "=");
        CTI_TRY(value ? CTI_Analysis_set(analysis, name, value) : CTI_Analysis_add(analysis, name));
    }
    if (inputs->text_option.key)
        CTI_TRY(CTI_Analysis_set(analysis, inputs->text_option.key, inputs->text_option.value));
    return inputs->stream ? CTI_Analysis_stream(analysis, request, inputs->stream, inputs->stream_arg) : CTI_SUCCESS;
}

static void announce_notes(const Input inputs[])
{
    Command *command = inputs->command;
    CTI_Table notes = input_table(inputs, "notes");
    for (size_t row = 0; row < CTI_Table_row_count(notes); row++) {
        const char *text = table_cell(notes, row, "text").text;
        if (table_size(notes, row, "warning")) notice_warning("%s", text);
        if (command->partial || strcmp(table_cell(notes, row, "topic").text, "damage") != 0) continue;
        command->partial = true;
        (void)snprintf(command->damage, sizeof command->damage, "%s", text);
    }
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
    announce_notes(inputs);
    return print ? print(inputs) : CTI_SUCCESS;
}
