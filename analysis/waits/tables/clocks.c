/* The analysis "clocks". It replays the trace until its clocks agree, and the other analyses of waiting use the results
 * of the last replay. */
#include "analysis/waits/replay/critical.h"
#include "analysis/waits/tables/notes.h"
#include "cti/collective.h"

#include <stdlib.h>

/* An alignment can bring to light orders that only the next one restores. */
enum { MOST_ALIGNMENTS = 3 };

/* The start of a trace, in batches of records: of all threads, and at least of each. */
enum { BATCHES_AT_START = 64, LEAST_BATCHES_AT_START = 12 };

typedef struct {
    size_t alignments;
    bool is_guessed; /* the latest of them */
} Corrections;

static int select_offsets(WaitSource *source)
{
    const Trace *trace = &source->trace;
    const Run *run = trace->run;
    if (!source->offsets) source->offsets = calloc(run->input->location_count, sizeof *source->offsets);
    if (!source->offsets) return CTI_OUT_OF_MEMORY();
    for (size_t i = 0; i < run->input->location_count; i++) {
        const uint32_t process = process_of_rank(&trace->processes, (uint32_t)run_location(run, i)->rank);
        if (process != NO_PROCESS) source->offsets[i] = trace->clocks.offsets.items[process];
    }
    return CTI_Reader_select_offsets(run->reader, source->offsets);
}

/* If clocks are far apart, operations are given up before their partners are read, and so show nothing of the clocks.
 * Starting all processes at one time brings them close enough. False if they started close together as it is. */
static bool start_together(WaitSource *source)
{
    const Results *results = &source->results;
    const uint64_t *starts = results->start_times.items;
    uint64_t latest = 0;
    for (size_t i = 0; i < results->start_times.count; i++)
        if (starts[i] != UINT64_MAX) latest = later_of(latest, starts[i]);
    const uint64_t spread = excess_of(latest, results->events.from);
    if (spread <= (results->events.to - results->events.from) / 4 || spread > UINT64_MAX - results->events.to)
        return false;
    for (size_t i = 0; i < results->start_times.count; i++)
        source->trace.clocks.offsets.items[i] = excess_of(latest, starts[i]);
    return true;
}

/* Collective. Says whether the results are outdated by what the replay has shown. */
static int correct_trace(WaitSource *source, Corrections *corrections, bool *again)
{
    Trace *trace = &source->trace;
    const Counts *counts = &source->results.counts;
    const bool may_shift = source->align && !counts->locations_with_offsets;
    const bool was_guessed = corrections->is_guessed;
    corrections->is_guessed = may_shift && counts->abandoned && !corrections->alignments && start_together(source);
    corrections->alignments += corrections->is_guessed;
    *again = counts->cancelled_sends || corrections->is_guessed;
    if (*again) {
        clocks_forget(&trace->clocks);
        return corrections->is_guessed ? CTI_Agree(trace->run->group, select_offsets(source)) : CTI_SUCCESS;
    }
    if (!may_shift || !(counts->violations || was_guessed)) return CTI_SUCCESS;
    trace->clocks.keeps_all_pairs = true;
    if (counts->forgot_clock_pairs) {
        clocks_forget(&trace->clocks);
        corrections->is_guessed = was_guessed;
        *again = true;
        return CTI_SUCCESS;
    }
    if (++corrections->alignments > MOST_ALIGNMENTS) return CTI_SUCCESS;
    const bool all_matched = !counts->incomplete_collectives && !counts->mismatched_collectives;
    CTI_TRY(
        clocks_align(&trace->clocks, trace->run->group, all_matched, UINT64_MAX - source->results.events.to, again));
    return *again ? CTI_Agree(trace->run->group, select_offsets(source)) : CTI_SUCCESS;
}

/* Collective. */
static int replay_until_right(WaitSource *source)
{
    /* Messages are passed on as they are matched, so they get a replay of their own once all else is settled. */
    Wanted wanted = source->wanted;
    wanted.on_messages = NULL;
    Corrections corrections = {0};
    for (bool again = true; again;) {
        results_free(&source->results);
        CTI_TRY(replay_trace(&source->trace, &wanted, &source->results));
        CTI_TRY(correct_trace(source, &corrections, &again));
    }
    if (!source->wanted.on_messages) return CTI_SUCCESS;
    results_free(&source->results);
    return replay_trace(&source->trace, &source->wanted, &source->results);
}

/* Collective. Offsets are constant, so the start of the trace usually shows them. If not, the whole is replayed. */
static int align_by_start(WaitSource *source)
{
    Trace *trace = &source->trace;
    const size_t threads = cti_size_max(trace->processes.threads.count, 1);
    source->wanted.first_batches = cti_size_max(BATCHES_AT_START / threads, LEAST_BATCHES_AT_START);
    const int result = replay_until_right(source);
    source->wanted.first_batches = 0;
    CTI_TRY(result);
    if (!source->results.counts.violations) return CTI_SUCCESS;
    clocks_forget(&trace->clocks);
    for (size_t i = 0; i < trace->clocks.offsets.count; i++) trace->clocks.offsets.items[i] = 0;
    CTI_TRY(CTI_Agree(trace->run->group, select_offsets(source)));
    return replay_until_right(source);
}

static int set_up(Run *run, WaitSource *source)
{
    Trace *trace = &source->trace;
    trace->window = (Span){run->input->from, run->input->to};
    trace->clocks.may_shift = source->align;
    CTI_TRY(processes_init(&trace->processes, run));
    CTI_TRY(paths_init(&trace->paths, run));
    CTI_TRY(CTI_ARRAY_RESERVE(&trace->clocks.offsets, trace->processes.list.count));
    trace->clocks.offsets.count = trace->processes.list.count;
    return CTI_Reader_select_window(run->reader, 0, UINT64_MAX);
}

static int analyse(Run *run, WaitSource *source)
{
    CTI_TRY(CTI_Agree(run->group, set_up(run, source)));
    CTI_TRY(source->check == CHECK_START ? align_by_start(source) : replay_until_right(source));
    if (source->wanted.path) CTI_TRY(CTI_Agree(run->group, critical_path_find(&source->trace, &source->results)));
    CTI_TRY(CTI_Agree(run->group, results_merge(&source->results, run->group)));
    return paths_merge(&source->trace.paths, &source->results);
}

/* No pass follows, so this finds what a pass would: the run's duration, and what repairs are weighed against. */
static int measure_run(Run *run, const WaitSource *source)
{
    Span span = source->results.recorded;
    for (size_t i = 0; i < run->share_count; i++) {
        const CTI_Location_summary *summary = NULL;
        if (run_location(run, run->share[i])->kind == CTI_LOCATION_CPU) continue;
        CTI_TRY(CTI_Reader_read(run->reader, run->share[i], 0, NULL, NULL, &summary));
        const uint64_t offset = run_hidden_offset(run, run->share[i]);
        if (summary->last_time)
            span = span_joined(span, (Span){summary->first_time - offset, summary->last_time - offset});
    }
    TALLY_EACH(row, &source->results.tallies[TALLY_THREADS]) run->longest = later_of(run->longest, (uint64_t)row->time);
    run->first_time = span.from;
    run->last_time = span.to;
    run->measured = source->results.read_time;
    return CTI_SUCCESS;
}

static int prepare(Run *run, void *state)
{
    WaitSource *source = state;
    source->trace.run = run;
    if (!run->input->has_records) return CTI_SUCCESS;
    CTI_TRY(CTI_Agree(run->group, CTI_Reader_select_offsets(run->reader, NULL)));
    if (!source->wanted.matching && (!source->align || source->check == CHECK_NOTHING)) return CTI_SUCCESS;
    const int result = analyse(run, source);
    CTI_TRY(CTI_Reader_select_window(run->reader, source->trace.window.from, source->trace.window.to));
    if (result == CTI_ERR_MEMORY && !source->wanted.matching)
        return CTI_FAIL(result, "out of memory while aligning the clocks; --no-align takes times as recorded");
    CTI_TRY(result);
    run->offsets = source->offsets;
    return run->reads || !source->wanted.matching ? CTI_SUCCESS : measure_run(run, source);
}

static int publish(Run *run, void *state)
{
    const Trace *trace = &((const WaitSource *)state)->trace;
    add_wait_notes(run);
    CTI_Table table = RUN_TABLE(run, "clocks", INDEX("rank"), TIME("offset"));
    bool shifted = false;
    for (size_t i = 0; i < trace->clocks.offsets.count; i++) shifted |= trace->clocks.offsets.items[i] > 0;
    for (size_t i = 0; shifted && i < trace->clocks.offsets.count; i++)
        TABLE_ROW(table, cell_integer(trace->processes.list.items[i].rank), cell_ticks(trace->clocks.offsets.items[i]));
    return CTI_SUCCESS;
}

static void free_source(void *state)
{
    WaitSource *source = state;
    results_free(&source->results);
    processes_free(&source->trace.processes);
    paths_free(&source->trace.paths);
    clocks_free(&source->trace.clocks);
    free(source->trace.cancelled.slots);
    free(source->trace.messages.items);
    free(source->offsets);
}

static const Setting settings[] = {
    {"align", SETTING_FLAG, offsetof(WaitSource, align), .initial = "true"},
    {"whole", SETTING_FLAG, offsetof(WaitSource, by_whole_trace), .initial = NULL},
    {0},
};

MODULE(clocks_module, "clocks", .state_size = sizeof(WaitSource), .settings = settings, .prepare = prepare,
       .publish = publish, .free = free_source);
