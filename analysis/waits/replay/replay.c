/* The rounds of a replay. In each, every process is read up to one time, the horizon, and then mail is exchanged.
 * Nothing ever blocks on a partner, so no trace can make a replay hang. Rounds depend on the trace alone, and not on
 * the number of ranks. */
#include "analysis/waits/replay/calls.h"

#include "cti/collective.h"
#include "cti/reduce.h"

#include <stdlib.h>

enum {
    /* A round reads between this many records and twice as many, which keeps its work in the processor's caches. */
    LEAST_ROUND = 24 * 1024,
    ROUND_PER_THREAD = 256,

    /* Past this many items in the pools and maps, of about 100 bytes each, the oldest operations are given up. */
    LEAST_PENDING_LIMIT = 1200000,
    PENDING_PER_THREAD = 1024,

    /* Past this many, it is worth reading ahead for whether the sends among them have receives at all. */
    MANY_PENDING = LEAST_PENDING_LIMIT / 4,

    /* Of about 150 bytes each, on one rank. */
    MOST_CLOCK_PAIRS = 100000,
};

/* Summed over the ranks after each round. */
typedef struct {
    uint64_t failures, records, pending, entries;
    uint64_t ended, held_back; /* processes; the latter used up their records before the horizon */
} Totals;

typedef struct {
    Totals totals;
    uint64_t time; /* of the earliest record that is still to be read */
    uint64_t step; /* from there to the next horizon */
} Progress;

/* The thread with the earliest record, or NULL if all have ended. *second is the time of the runner-up. */
static Thread *earliest_thread(const OwnProcess *process, uint64_t *second)
{
    Thread *earliest = NULL;
    *second = UINT64_MAX;
    for (Thread *thread = process->threads; thread < process->threads + process->thread_count; thread++) {
        if (!thread->source) continue;
        if (earliest && thread_next_time(thread) >= thread_next_time(earliest)) {
            *second = earlier_of(*second, thread_next_time(thread));
            continue;
        }
        if (earliest) *second = thread_next_time(earliest);
        earliest = thread;
    }
    return earliest;
}

/* Its threads take turns, so that their messages and requests come in the order of time. */
static int read_process(Replay *replay, OwnProcess *process, uint64_t horizon, size_t allowed, Totals *totals)
{
    size_t budget = allowed;
    uint64_t turn_end = 0;
    for (Thread *thread; (thread = earliest_thread(process, &turn_end)) && thread_next_time(thread) <= horizon;) {
        totals->held_back += !budget;
        if (!budget) break;
        CTI_TRY(thread_read(replay, thread, horizon, turn_end, &budget));
    }
    process->records = allowed - budget;
    totals->records += process->records;
    return CTI_SUCCESS;
}

static size_t round_size(const Replay *replay)
{
    return cti_size_max(LEAST_ROUND, ROUND_PER_THREAD * replay->processes->threads.count);
}

/* Each process may read an equal part of a round, and as much again in proportion to what it read last time. */
static int read_round(Replay *replay, const Progress *progress, Totals *totals)
{
    const size_t size = round_size(replay);
    const uint64_t horizon = progress->time + earlier_of(progress->step, UINT64_MAX - progress->time);
    for (size_t i = 0; i < replay->own.count; i++) {
        OwnProcess *process = &replay->own.items[i];
        const size_t allowed = size / replay->processes->list.count +
                               (progress->totals.records ? size * process->records / progress->totals.records : 0);
        CTI_TRY(read_process(replay, process, horizon, allowed, totals));
    }
    return CTI_SUCCESS;
}

/* Collective. Completes this rank's totals and sums them, finds the next time, and spreads any failure. */
static int take_stock(Replay *replay, int result, Totals totals, Progress *progress)
{
    CTI_Group group = replay->run->group;
    uint8_t *own_ended = replay->ended + replay->processes->first_own;
    uint64_t time = UINT64_MAX;
    for (size_t i = 0; i < replay->own.count && result == CTI_SUCCESS; i++) {
        const Thread *thread = earliest_thread(&replay->own.items[i], &(uint64_t){0});
        if (thread) time = earlier_of(time, thread_next_time(thread));
        own_ended[i] = !thread;
        totals.ended += !thread;
    }
    totals.failures = result != CTI_SUCCESS;
    totals.pending = POOL_TAKEN(&replay->calls) + POOL_TAKEN(&replay->requests) + replay->request_by_id.count +
                     POOL_TAKEN(&replay->ends) + replay->channels.count + replay->member_room +
                     replay->instance_by_number.count;
    totals.entries = history_size(&replay->history);
    CTI_TRY(CTI_Allreduce(group, &totals, &progress->totals, sizeof totals / sizeof(uint64_t), CTI_UINT64, CTI_SUM));
    if (progress->totals.failures) return CTI_Agree(group, result);
    CTI_TRY(CTI_Allreduce(group, &time, &progress->time, 1, CTI_UINT64, CTI_MIN));
    if (progress->totals.ended == replay->ended_count) return CTI_SUCCESS;
    replay->ended_count = progress->totals.ended;
    return CTI_Allreduce(group, replay->ended, replay->ended, replay->processes->list.count, CTI_UINT8, CTI_MAX);
}

/* Gives up the older half of the rounds that are pending, or at the end all. */
static int abandon(Replay *replay)
{
    replay->abandon_before =
        replay->is_over ? UINT32_MAX : replay->round - (replay->round - replay->abandon_before) / 2;
    if (!replay->is_over) CTI_TRY(requests_abandon(replay));
    CTI_TRY(messages_abandon(replay));
    return collectives_abandon(replay);
}

/* A horizon that is too far lets some processes run ahead, and one that is too near wastes rounds. */
static void adapt_step(Progress *progress, uint64_t start, size_t size)
{
    if (progress->totals.held_back) {
        progress->step = later_of(excess_of(progress->time, start), progress->step / 4);
        return;
    }
    const cti_uint128 step = (cti_uint128)progress->step + 1;
    const cti_uint128 longer = progress->totals.records < size / 8 ? 8 * step : step + step / 4;
    progress->step = longer < UINT64_MAX ? (uint64_t)longer : UINT64_MAX;
}

/* An all-to-all has millions of pairs, which matter only if the clocks turn out to disagree. */
static void limit_clock_pairs(Replay *replay)
{
    Clocks *clocks = &replay->trace->clocks;
    if (clocks->keeps_all_pairs || clocks->pairs.count <= MOST_CLOCK_PAIRS) return;
    clocks_forget(clocks);
    replay->watches_clocks = false;
    replay->results->counts.forgot_clock_pairs = true;
}

/* Collective. */
static int run_round(Replay *replay, Progress *progress)
{
    const size_t limit = LEAST_PENDING_LIMIT + PENDING_PER_THREAD * replay->processes->threads.count;
    const uint64_t start = progress->time;
    Totals totals = {0};
    replay->round++;
    replay->is_over = replay->ended_count == replay->processes->list.count;
    const bool is_full = progress->totals.pending > limit;
    const bool makes_room_first = is_full && replay->round - replay->abandon_before > 2;
    const bool seeks_receives = progress->totals.pending > MANY_PENDING && !replay->has_sought_receives;
    int result = seeks_receives ? messages_seek_receives(replay) : CTI_SUCCESS;
    if (result == CTI_SUCCESS && !makes_room_first) result = read_round(replay, progress, &totals);
    result = mail_exchange(replay, result);
    if (result == CTI_SUCCESS && (replay->is_over || is_full)) result = abandon(replay);
    CTI_TRY(take_stock(replay, mail_exchange(replay, result), totals, progress));

    limit_clock_pairs(replay);
    adapt_step(progress, start, round_size(replay));
    if (wants_messages(replay->wanted)) CTI_TRY(messages_deliver(replay));
    return history_advance(&replay->history, progress->totals.entries, replay->is_over);
}

int trace_window_of(const Trace *trace, uint32_t location, Span *window)
{
    CTI_TRY(CTI_Reader_working_time(trace->run->reader, location, &window->from, &window->to));
    *window = span_within(*window, trace->window);
    return CTI_SUCCESS;
}

static int open_threads(Replay *replay)
{
    const Processes *processes = replay->processes;
    for (size_t i = 0; i < processes->list.count; i++)
        CTI_TRY(CTI_ARRAY_PUSH(&replay->results->start_times, UINT64_MAX));
    uint64_t *starts = replay->results->start_times.items;
    CTI_TRY(history_init(&replay->history));
    CTI_TRY(CTI_ARRAY_RESERVE(&replay->threads, replay->history.tracks.count));
    for (uint32_t process = processes->first_own; process < processes->own_end; process++) {
        const size_t count = processes->list.items[process].thread_count;
        CTI_TRY(CTI_ARRAY_PUSH(&replay->own,
                               (OwnProcess){replay->threads.items + replay->threads.count, .thread_count = count}));
        CTI_TRY(CTI_ARRAY_PUSH(&replay->results->init_times, UINT64_MAX));
        for (size_t i = 0; i < count; i++) {
            Track *track = &replay->history.tracks.items[replay->threads.count];
            Thread *thread = &replay->threads.items[replay->threads.count++];
            *thread = (Thread){track->location, process, .track = track};
            CTI_TRY(CTI_ARRAY_PUSH(&replay->results->hops, (Hops){0}));
            if (replay->selected[thread->location])
                CTI_TRY(trace_window_of(replay->trace, thread->location, &thread->window));
            CTI_TRY(thread_open(replay, thread));
            if (thread->source) starts[process] = earlier_of(starts[process], thread->first_time);
        }
    }
    return CTI_SUCCESS;
}

static int set_up(Replay *replay)
{
    const Run *run = replay->run;
    Bins *bins = &replay->results->bins;
    replay->results->recorded = (Span){UINT64_MAX, 0};
    bins->count = replay->wanted->bins;
    bins->bins = calloc(bins->count + 1, sizeof *bins->bins);
    replay->selected = calloc(run->input->location_count + 1, sizeof *replay->selected);
    replay->ended = calloc(replay->processes->list.count + 1, sizeof *replay->ended);
    replay->never_receives = calloc(replay->processes->list.count + 1, sizeof *replay->never_receives);
    if (!bins->bins || !replay->selected || !replay->ended || !replay->never_receives) return CTI_OUT_OF_MEMORY();
    CTI_TRY(mail_init(replay));
    for (size_t i = 0; i < run->input->location_count; i++) replay->selected[i] = run_location(run, i)->selected;
    for (unsigned i = 0; i < CTI_COLLECTIVE_LIMIT; i++)
        replay->patterns[i] = (uint8_t)pattern_of_operation(CTI_Collective_name(i));
    return open_threads(replay);
}

/* All histories start at one time, so that a thread's late start can be found to be a cause. */
static int start_histories(Replay *replay, uint64_t start)
{
    for (size_t i = 0; i < replay->threads.count; i++) {
        const Thread *thread = &replay->threads.items[i];
        CTI_TRY(CTI_ARRAY_PUSH(&thread->track->entries,
                               (Entry){PATH_NOT_STARTED, NO_MEETING, excess_of(thread->first_time, start)}));
    }
    return CTI_SUCCESS;
}

/* Collective. */
static int run_rounds(Replay *replay)
{
    CTI_Group group = replay->run->group;
    Results *results = replay->results;
    Progress progress = {0};
    uint64_t with_offsets = 0;
    CTI_TRY(take_stock(replay, CTI_SUCCESS, (Totals){0}, &progress));
    CTI_TRY(CTI_Allreduce(group, &results->counts.locations_with_offsets, &with_offsets, 1, CTI_UINT64, CTI_SUM));
    CTI_TRY(CTI_Allreduce(group, results->start_times.items, results->start_times.items, results->start_times.count,
                          CTI_UINT64, CTI_MIN));
    replay->watches_clocks = replay->trace->clocks.may_shift && !with_offsets;
    if (!replay->wanted->matching && !replay->watches_clocks) return CTI_SUCCESS;
    results->events.from = progress.time;
    results->bins.start = later_of(progress.time, replay->trace->window.from);
    CTI_TRY(CTI_Agree(group, start_histories(replay, progress.time)));

    while (!replay->is_over) CTI_TRY(run_round(replay, &progress));
    CTI_TRY(CTI_Allreduce(group, &results->last_event.time, &results->events.to, 1, CTI_UINT64, CTI_MAX));
    results->events.from = earlier_of(results->events.from, results->events.to);
    if (results->bins.count) bins_cover(&results->bins, earlier_of(results->events.to, replay->trace->window.to));
    for (size_t i = 0; i < replay->trace->paths.paths.count; i++)
        results->counts.has_calls[replay->trace->paths.paths.items[i].kind] = true;
    return CTI_Allreduce(group, &results->counts, &results->counts, sizeof(Counts) / sizeof(uint64_t), CTI_UINT64,
                         CTI_SUM);
}

static void tear_down(Replay *replay)
{
    for (size_t i = 0; i < replay->threads.count; i++) {
        (void)CTI_Location_reader_close(&replay->threads.items[i].source);
        free(replay->threads.items[i].frames.items);
        free(replay->threads.items[i].teams.items);
    }
    mail_free(replay);
    history_free(&replay->history);
    POOL_FREE(&replay->calls);
    POOL_FREE(&replay->requests);
    POOL_FREE(&replay->ends);
    for (size_t i = 0; i < replay->instances.capacity; i++) free(replay->instances.items[i].members.items);
    POOL_FREE(&replay->instances);
    free(replay->selected);
    free(replay->threads.items);
    free(replay->own.items);
    free(replay->ended);
    free(replay->never_receives);
    free(replay->request_by_id.slots);
    free(replay->channels.slots);
    free(replay->messages.items);
    free(replay->instance_by_number.slots);
    free(replay->collective_counts.slots);
    free(replay->absences.items);
}

int replay_trace(Trace *trace, const Wanted *wanted, Results *results)
{
    Replay replay = {
        trace,  trace->run, &trace->processes,
        wanted, results,    .history = {&trace->processes, &trace->paths, results, .scope = wanted->causes}};
    trace->messages.count = trace->later_messages = 0;
    int result = CTI_Agree(trace->run->group, set_up(&replay));
    if (result == CTI_SUCCESS) result = run_rounds(&replay);
    tear_down(&replay);
    return result;
}
