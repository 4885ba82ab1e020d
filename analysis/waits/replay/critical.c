#include "analysis/waits/replay/critical.h"

#include "analysis/pass/module.h"
#include "cti/collective.h"
#include "cti/message.h"

#include <stdlib.h>

typedef struct {
    Span span;
    uint32_t location;
} Segment;

/* How far back the walk has come. It is passed to whichever rank reads the location. */
typedef struct {
    uint64_t time;
    uint32_t location;
    uint32_t is_done;
} Position;

typedef struct {
    Trace *trace;
    Results *results;
    size_t *hops_left; /* by location: the end, among the sorted hops, of those that the walk has not passed */
    Segment *segments; /* there is room for one more than the hops */
    size_t segment_count;
} Walk;

/* Walking */

static int compare_hops(const void *left, const void *right)
{
    const Hop *a = left;
    const Hop *b = right;
    if (a->location != b->location) return ORDER(a->location, b->location);
    return a->time != b->time ? ORDER(a->time, b->time) : ORDER(b->next_location, a->next_location);
}

static int prepare(Walk *walk)
{
    Hop *hops = walk->results->hops.items;
    const size_t count = walk->results->hops.count;
    if (count) qsort(hops, count, sizeof *hops, compare_hops);
    walk->hops_left = calloc(walk->trace->run->input->location_count + 1, sizeof *walk->hops_left);
    walk->segments = calloc(count + 1, sizeof *walk->segments);
    if (!walk->hops_left || !walk->segments) return CTI_OUT_OF_MEMORY();
    for (size_t i = 0; i < count; i++) walk->hops_left[hops[i].location] = i + 1;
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
    for (size_t *left = &walk->hops_left[from.location]; *left && to.is_done; --*left) {
        const Hop hop = results->hops.items[*left - 1];
        if (hop.location != from.location || hop.time <= start) break;
        if (hop.time <= from.time) to = (Position){hop.time, hop.next_location, .is_done = false};
    }
    walk->segments[walk->segment_count++] = (Segment){{to.time, from.time}, from.location};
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
    const Segment *next, *end; /* of all locations, in order */
    uint32_t location;
    uint64_t now;
    CTI_ARRAY(uint32_t) stack;     /* of paths that hold one region each */
    CTI_ARRAY(cti_uint128) totals; /* by path */
} Reading;

static int compare_segments(const void *left, const void *right)
{
    const Segment *a = left;
    const Segment *b = right;
    if (a->location != b->location) return ORDER(a->location, b->location);
    return a->span.from != b->span.from ? ORDER(a->span.from, b->span.from) : ORDER(a->span.to, b->span.to);
}

static int add_to_path(Reading *reading, uint32_t path, uint64_t time)
{
    const Key key = {reading->trace->paths.paths.items[path].key, reading->location};
    for (; reading->next < reading->end && reading->next->location == reading->location; reading->next++) {
        const Span span = reading->next->span;
        const uint64_t overlap = span_overlap(span_within(span, reading->trace->window), reading->now, time);
        if (overlap) CTI_TRY(tally_add(&reading->results->tallies[TALLY_PATH], key, overlap, 0));
        if (span.to > time) break;
    }
    reading->now = time;
    return CTI_SUCCESS;
}

static int take_call(Reading *reading, const CTI_Record *record)
{
    uint32_t path = reading->stack.items[reading->stack.count - 1];
    if (path != PATH_NOT_STARTED)
        reading->totals.items[path] += span_overlap(reading->trace->window, reading->now, record->time);
    CTI_TRY(add_to_path(reading, path, record->time));
    reading->stack.items[0] = PATH_OUTSIDE;
    if (record->kind == CTI_RECORD_LEAVE) {
        reading->stack.count--;
        return CTI_SUCCESS;
    }
    CTI_TRY(paths_child(&reading->trace->paths, PATH_OUTSIDE, record->region, &path));
    CTI_TRY(CTI_ARRAY_RESERVE(&reading->totals, (size_t)path + 1));
    return CTI_ARRAY_PUSH(&reading->stack, path);
}

static int take_calls(size_t location, const CTI_Record *records, size_t count, void *arg)
{
    (void)location;
    for (size_t i = 0; i < count; i++) CTI_TRY(take_call(arg, &records[i]));
    return CTI_SUCCESS;
}

static int read_thread(Reading *reading, uint32_t location)
{
    while (reading->next < reading->end && reading->next->location < location) reading->next++;
    reading->location = location;
    reading->now = 0;
    reading->stack.count = 0;
    CTI_TRY(CTI_ARRAY_PUSH(&reading->stack, PATH_NOT_STARTED));
    CTI_TRY(CTI_Reader_read(reading->trace->run->reader, location, CTI_READ_CALLS | CTI_READ_NO_FAULTS, take_calls,
                            reading, NULL));
    return add_to_path(reading, PATH_OUTSIDE, UINT64_MAX);
}

static int read_threads(Reading *reading)
{
    const Run *run = reading->trace->run;
    const Processes *processes = &reading->trace->processes;
    CTI_TRY(CTI_ARRAY_RESERVE(&reading->totals, FIRST_REGION_PATH));
    for (uint32_t location = 0; location < run->input->location_count; location++)
        if (processes->by_location[location] != NO_PROCESS && owner_of_location(processes, location) == run->rank &&
            run_location(run, location)->selected)
            CTI_TRY(read_thread(reading, location));
    for (size_t path = 0; path < reading->totals.capacity; path++)
        if (reading->totals.items[path])
            CTI_TRY(tally_add(&reading->results->tallies[TALLY_REGIONS],
                              (Key){reading->trace->paths.paths.items[path].key, 0}, reading->totals.items[path], 0));
    return CTI_SUCCESS;
}

static int add_to_bins(const Walk *walk, const Segment *segment)
{
    const Bins *bins = &walk->results->bins;
    const Span span = span_within(segment->span, walk->trace->window);
    if (!run_location(walk->trace->run, segment->location)->selected) return CTI_SUCCESS;
    for (size_t bin = bins_find(bins, span.from); bin < bins->count; bin++) {
        const Span part = bins_span(bins, bin, span);
        if (part.from >= part.to) break;
        CTI_TRY(
            tally_add(&walk->results->tallies[TALLY_PATH_BINS], (Key){bin, segment->location}, part.to - part.from, 0));
    }
    return CTI_SUCCESS;
}

static int add_up(const Walk *walk)
{
    for (size_t i = 0; i < walk->segment_count; i++) CTI_TRY(add_to_bins(walk, &walk->segments[i]));
    qsort(walk->segments, walk->segment_count, sizeof(Segment), compare_segments);
    Reading reading = {walk->trace, walk->results, walk->segments, .end = walk->segments + walk->segment_count};
    const int result = read_threads(&reading);
    free(reading.stack.items);
    free(reading.totals.items);
    return result;
}

int critical_path_find(Trace *trace, Results *results)
{
    Walk walk = {trace, .results = results};
    int result = CTI_Agree(trace->run->group, prepare(&walk));
    if (result == CTI_SUCCESS && walk.hops_left && walk.segments) {
        result = follow(&walk);
        if (result == CTI_SUCCESS) result = add_up(&walk);
    }
    free(walk.hops_left);
    free(walk.segments);
    return result;
}
