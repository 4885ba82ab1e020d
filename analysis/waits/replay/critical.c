#include "analysis/waits/replay/critical.h"

#include "analysis/pass/module.h"
#include "cti/collective.h"
#include "cti/message.h"

#include <stdlib.h>

/* The parts of the path that lie on one thread, latest first. There is room for one more than its hops. */
typedef struct {
    Span *items;
    size_t count;
} Segments;

/* How far back the walk has come. It is passed to whichever rank reads the location. */
typedef struct {
    uint64_t time;
    uint32_t location;
    uint32_t is_done;
} Position;

typedef struct {
    Trace *trace;
    Results *results;
    Segments *segments; /* by own thread */
} Walk;

/* Walking */

static int compare_hops(const void *left, const void *right)
{
    const Hop *a = left;
    const Hop *b = right;
    return a->time != b->time ? ORDER(a->time, b->time) : ORDER(b->next_location, a->next_location);
}

static int prepare(Walk *walk)
{
    walk->segments = calloc(walk->results->hops.count + 1, sizeof *walk->segments);
    if (!walk->segments) return CTI_OUT_OF_MEMORY();
    for (size_t thread = 0; thread < walk->results->hops.count; thread++) {
        const Hops *hops = &walk->results->hops.items[thread];
        if (hops->count) qsort(hops->items, hops->count, sizeof(Hop), compare_hops);
        walk->segments[thread].items = calloc(hops->count + 1, sizeof(Span));
        if (!walk->segments[thread].items) return CTI_OUT_OF_MEMORY();
    }
    return CTI_SUCCESS;
}

/* Collective. The latest enter of MPI_Finalize or, without one, the last event. Done if there are no events. */
static int find_end(const Walk *walk, Position *end)
{
    typedef struct {
        Arrival at;
        uint64_t priority; /* 0 if the rank has no events */
    } Candidate;
    const Results *results = walk->results;
    const Candidate own = results->has_finalize ? (Candidate){results->last_finalize, 2}
                                                : (Candidate){results->last_event, results->has_events};
    void *gathered = NULL;
    size_t size = 0;
    CTI_TRY(CTI_Allgatherv_alloc(walk->trace->run->group, &own, sizeof own, &gathered, &size));
    const Candidate *all = gathered;
    Candidate best = {0};
    for (size_t i = 0; i < size / sizeof own; i++)
        if (all[i].priority > best.priority ||
            (all[i].priority == best.priority && arrives_later(all[i].at, best.at, walk->trace->processes.by_location)))
            best = all[i];
    free(gathered);
    *end = (Position){best.at.time, best.at.location, .is_done = !best.priority};
    return CTI_SUCCESS;
}

/* Goes back along one location, to its latest wait or to the start. Each step uses up a hop, so the walk ends. */
static Position step(Walk *walk, Position from)
{
    const Processes *processes = &walk->trace->processes;
    const Results *results = walk->results;
    const uint64_t init_time = results->init_times.items[processes->by_location[from.location] - processes->first_own];
    const uint64_t start = init_time <= from.time ? init_time : earlier_of(results->events.from, from.time);
    Position to = {start, from.location, .is_done = true};
    const uint32_t thread = processes->own_thread[from.location];
    for (Hops *hops = &results->hops.items[thread]; hops->count && to.is_done; hops->count--) {
        const Hop hop = hops->items[hops->count - 1];
        if (hop.time <= start) break;
        if (hop.time <= from.time) to = (Position){hop.time, hop.next_location, .is_done = false};
    }
    Segments *segments = &walk->segments[thread];
    segments->items[segments->count++] = (Span){to.time, from.time};
    return to;
}

/* Collective. */
static int follow(Walk *walk)
{
    const Run *run = walk->trace->run;
    const Processes *processes = &walk->trace->processes;
    Position at;
    CTI_TRY(find_end(walk, &at));
    walk->results->path.to = at.time;
    while (!at.is_done) {
        if (owner_of_location(processes, at.location) != run->rank) {
            CTI_TRY(CTI_Recv(run->group, &at, sizeof at, CTI_BYTE, CTI_ANY_SOURCE, TAG_PATH, NULL));
            continue;
        }
        at = step(walk, at);
        const int next = owner_of_location(processes, at.location);
        if (next != run->rank) CTI_TRY(CTI_Send(run->group, &at, sizeof at, CTI_BYTE, next, TAG_PATH));
        for (int rank = 0; at.is_done && rank < run->ranks; rank++)
            if (rank != run->rank) CTI_TRY(CTI_Send(run->group, &at, sizeof at, CTI_BYTE, rank, TAG_PATH));
    }
    walk->results->path.from = at.time;
    return CTI_SUCCESS;
}

/* Giving the segments' time to regions */

typedef struct {
    Trace *trace;
    Results *results;
    uint32_t location;
    Span window;
    size_t open_phases; /* calls of the selected region */
    Segments segments;  /* those that have not been passed */
    uint64_t now;
    CTI_ARRAY(uint32_t) stack;     /* of paths that hold one region each */
    CTI_ARRAY(cti_uint128) totals; /* of the thread, by path */
    Tally by_name;                 /* the same by key */
} Reading;

static int add_to_bins(const Reading *reading, Span span)
{
    const Bins *bins = &reading->results->bins;
    for (size_t bin = bins_find(bins, span.from); bin < bins->count; bin++) {
        const Span part = bins_span(bins, bin, span);
        if (part.from >= part.to) break;
        CTI_TRY(tally_add(&reading->results->tallies[TALLY_PATH_BINS], (Key){bin, reading->location},
                          part.to - part.from, 0));
    }
    return CTI_SUCCESS;
}

/* The selected part of the time from now until then. */
static inline Span selected_until(const Reading *reading, uint64_t time)
{
    const bool in_phase = reading->open_phases || !reading->trace->run->input->within;
    return in_phase ? span_within(reading->window, (Span){reading->now, time}) : (Span){0};
}

static inline int add_to_path(Reading *reading, uint32_t path, uint64_t time)
{
    const Key key = {reading->trace->paths.paths.items[path].key, reading->location};
    for (Segments *left = &reading->segments; left->count; left->count--) {
        const Span span = left->items[left->count - 1];
        const Span part = span_within(span, selected_until(reading, time));
        if (part.from < part.to) {
            CTI_TRY(tally_add(&reading->results->tallies[TALLY_PATH], key, part.to - part.from, 0));
            if (reading->results->bins.count) CTI_TRY(add_to_bins(reading, part));
        }
        if (span.to > time) break;
    }
    reading->now = time;
    return CTI_SUCCESS;
}

static int take_call(Reading *reading, const CTI_Record *record)
{
    uint32_t path = reading->stack.items[reading->stack.count - 1];
    if (path != PATH_NOT_STARTED)
        reading->totals.items[path] += span_overlap(selected_until(reading, record->time), reading->now, record->time);
    CTI_TRY(add_to_path(reading, path, record->time));
    reading->stack.items[0] = PATH_OUTSIDE;
    if (record->kind == CTI_RECORD_LEAVE) {
        reading->open_phases -= reading->trace->paths.paths.items[path].starts_phase;
        reading->stack.count--;
        return CTI_SUCCESS;
    }
    CTI_TRY(paths_child(&reading->trace->paths, PATH_OUTSIDE, record->region, &path));
    reading->open_phases += reading->trace->paths.paths.items[path].starts_phase;
    CTI_TRY(CTI_ARRAY_RESERVE(&reading->totals, (size_t)path + 1));
    return CTI_ARRAY_PUSH(&reading->stack, path);
}

static int take_calls(size_t location, const CTI_Record *records, size_t count, void *arg)
{
    (void)location;
    for (size_t i = 0; i < count; i++) CTI_TRY(take_call(arg, &records[i]));
    return CTI_SUCCESS;
}

/* Leaves the totals at 0 for the next thread. Regions of one name have one key, and count the thread once. */
static int add_totals(Reading *reading)
{
    const bool is_main = is_main_thread(run_location(reading->trace->run, reading->location));
    if (!is_main) reading->totals.items[PATH_OUTSIDE] = 0; /* a worker is idle then */
    tally_free(&reading->by_name);
    for (size_t path = 0; path < reading->totals.capacity; path++) {
        if (!reading->totals.items[path]) continue;
        const Key key = {reading->trace->paths.paths.items[path].key, is_main ? ON_MAIN_THREADS : ON_WORKERS};
        CTI_TRY(tally_add(&reading->by_name, key, reading->totals.items[path], 0));
        reading->totals.items[path] = 0;
    }
    TALLY_EACH(row, &reading->by_name)
    CTI_TRY(tally_add(&reading->results->tallies[TALLY_REGIONS], row->key, row->time, 1));
    return CTI_SUCCESS;
}

static int read_thread(Reading *reading, uint32_t location, Segments segments)
{
    reading->location = location;
    reading->segments = segments;
    reading->now = 0;
    reading->stack.count = 0;
    CTI_TRY(trace_window_of(reading->trace, location, &reading->window));
    CTI_TRY(CTI_ARRAY_RESERVE(&reading->totals, FIRST_REGION_PATH));
    CTI_TRY(CTI_ARRAY_PUSH(&reading->stack, PATH_NOT_STARTED));
    CTI_TRY(CTI_Reader_read(reading->trace->run->reader, location, CTI_READ_CALLS | CTI_READ_NO_FAULTS | CTI_READ_WHOLE,
                            take_calls, reading, NULL));
    CTI_TRY(add_to_path(reading, PATH_OUTSIDE, UINT64_MAX));
    return add_totals(reading);
}

static int add_up(const Walk *walk)
{
    const Run *run = walk->trace->run;
    const Processes *processes = &walk->trace->processes;
    Reading reading = {walk->trace, .results = walk->results};
    int result = CTI_SUCCESS;
    for (size_t i = 0; i < processes->threads.count && result == CTI_SUCCESS; i++) {
        const uint32_t location = processes->threads.items[i];
        if (owner_of_location(processes, location) == run->rank && run_location(run, location)->selected)
            result = read_thread(&reading, location, walk->segments[processes->own_thread[location]]);
    }
    free(reading.stack.items);
    free(reading.totals.items);
    tally_free(&reading.by_name);
    return result;
}

int critical_path_find(Trace *trace, Results *results)
{
    Walk walk = {trace, .results = results};
    int result = CTI_Agree(trace->run->group, prepare(&walk));
    if (!walk.segments) return result;
    if (result == CTI_SUCCESS) result = follow(&walk);
    if (result == CTI_SUCCESS) result = add_up(&walk);
    for (size_t i = 0; i < results->hops.count; i++) free(walk.segments[i].items);
    free(walk.segments);
    return result;
}
