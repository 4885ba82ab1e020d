#include "tools/cli/input.h"

#include "cti/collective.h"
#include "tools/cli/faults.h"
#include "tools/cli/notice.h"
#include "tools/cli/shared.h"

#include <assert.h>
#include <unistd.h>

typedef struct {
    const Accumulator *accumulators;
    size_t count;
} Pass;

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

static uint64_t on_clock(const Input *input, const Instant *instant)
{
    const uint64_t ticks = instant_ticks(instant, shared->unit, input->about->ticks_per_second);
    uint64_t time = 0;
    return CTI_CHECKED_ADD(input->about->start, ticks, &time) ? time : UINT64_MAX;
}

static int select_window(Input *input)
{
    if (!shared->from.text && !shared->to.text) return CTI_SUCCESS;
    CTI_TRY(input_require_trace(input, "a time window"));
    if (shared->from.text) input->from = on_clock(input, &shared->from);
    if (shared->to.text) input->to = on_clock(input, &shared->to);
    if (shared->from.text && shared->to.text && input->to <= input->from)
        return CTI_FAIL(ERR_USAGE, "--to %s must be later than --from %s", shared->to.text, shared->from.text);

    const CTI_Input *about = input->about;
    if (about->end > about->start && input->from > about->end)
        return CTI_FAIL(CTI_ERR_NOT_FOUND, "--from %s is past the end of %s, which lasts %s", shared->from.text,
                        input->path,
                        number_readable(cell_integer(about->end - about->start), AS_AMOUNT, input->clock).text);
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
    CTI_TRY(CTI_Reader_share(input->reader, &input->share, &input->share_count));
    /* Shares are even, so rank 0's progress stands for everyone's. Following it costs system calls for each file. */
    const bool watched = command->rank == 0 && isatty(STDERR_FILENO);
    return watched ? CTI_Reader_set_progress(input->reader, show_progress, NULL) : CTI_SUCCESS;
}

void input_close(Input *input)
{
    if (input->reader) (void)CTI_Reader_close(&input->reader);
}

int input_with(Command *command, int (*body)(Input *input))
{
    Input input;
    int result = input_open(command, command->operands[0], &input);
    if (result == CTI_SUCCESS) result = body(&input);
    input_close(&input);
    return result;
}

static int feed_all(size_t location, const CTI_Record *records, size_t count, void *arg)
{
    const Pass *pass = arg;
    for (const Accumulator *each = pass->accumulators; each < pass->accumulators + pass->count; each++)
        if (each->feed) CTI_TRY(each->feed(location, records, count, each->state));
    return CTI_SUCCESS;
}

int input_pass(Input *input, const Accumulator accumulators[], size_t count)
{
    Pass pass = {accumulators, count};
    unsigned what = 0;
    for (size_t i = 0; i < count; i++) what |= accumulators[i].what;
    for (size_t at = 0; at < input->share_count; at++) {
        const size_t location = input->share[at];
        const CTI_Location_summary *summary = NULL;
        CTI_TRY(CTI_Reader_read(input->reader, location, what, feed_all, &pass, &summary));
        for (size_t i = 0; i < count && !summary->unreadable; i++)
            if (accumulators[i].end_location)
                CTI_TRY(accumulators[i].end_location(location, summary, accumulators[i].state));
    }
    return CTI_SUCCESS;
}

int input_settle(Input *input, int result)
{
    result = CTI_Agree(CTI_GROUP_WORLD, result);
    if (input->command->rank == 0) progress_end();
    CTI_TRY(result);
    CTI_TRY(CTI_Reader_faults(input->reader, &input->faults));
    return faults_announce(input);
}

int input_read(Input *input, const Accumulator accumulators[], size_t count)
{
    return input_settle(input, input_pass(input, accumulators, count));
}
