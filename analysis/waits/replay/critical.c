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

/* What a thread is in. The regions follow these, in the reader's order. */
enum { BEFORE_CALLS, BETWEEN_CALLS, AFTER_CALLS, FIRST_REGION };

/* A thread's time is cut into stretches, each of which is in one of these places, and on the path also in one bin. */
typedef enum { OUTSIDE_WINDOW, OFF_PATH, ON_PATH, PLACE_COUNT } Place;

typedef struct {
    uint64_t time[PLACE_COUNT]; /* in the selected phase */
    bool is_phase;
} Activity;

typedef struct {
    uint32_t activity;
    bool in_phase;
} Level;

typedef struct {
    Place place;
    size_t bin;
    uint64_t end;
    uint64_t time; /* so far, in the selected phase */
} Stretch;

typedef struct {
    Trace *trace;
    Results *results;
    uint32_t location;
    Span window;
    Segments segments; /* those that have not been passed */
    uint64_t now;
    Stretch stretch;
    CTI_ARRAY(Level) stack;
    CTI_ARRAY(Activity) activities;
} Reading;

static Stretch stretch_from_now(Reading *reading)
{
    const uint64_t now = reading->now;
    const Span window = reading->window;
    if (now < window.from) return (Stretch){OUTSIDE_WINDOW, .end = window.from};
    if (now >= window.to) return (Stretch){OUTSIDE_WINDOW, .end = UINT64_MAX};

    Segments *left = &reading->segments;
    while (left->count && left->items[left->count - 1].to <= now) left->count--;
    if (!left->count) return (Stretch){OFF_PATH, .end = window.to};
    const Span next = span_within(left->items[left->count - 1], window);
    if (now < next.from) return (Stretch){OFF_PATH, .end = earlier_of(next.from, window.to)};

    const Bins *bins = &reading->results->bins;
    const size_t bin = bins_find(bins, now);
    return (Stretch){ON_PATH, bin, .end = bin < bins->count ? bins_span(bins, bin, next).to : next.to};
}

static int next_stretch(Reading *reading)
{
    const Stretch ended = reading->stretch;
    reading->stretch = stretch_from_now(reading);
    if (ended.place != ON_PATH || !ended.time || ended.bin >= reading->results->bins.count) return CTI_SUCCESS;
    return tally_add(&reading->results->tallies[TALLY_PATH_BINS], (Key){ended.bin, reading->location}, ended.time, 0);
}

static int spend_until(Reading *reading, uint64_t time)
{
    const Level level = reading->stack.items[reading->stack.count - 1];
    while (reading->now < time) {
        const uint64_t end = earlier_of(time, reading->stretch.end);
        const uint64_t spent = level.in_phase ? end - reading->now : 0;
        reading->activities.items[level.activity].time[reading->stretch.place] += spent;
        reading->stretch.time += spent;
        reading->now = end;
        if (end == reading->stretch.end) CTI_TRY(next_stretch(reading));
    }
    return CTI_SUCCESS;
}

/* The hot loop. Returns the first record that is later than the stretch, or end. */
static const CTI_Record *follow_stretch(Reading *reading, const CTI_Record *record, const CTI_Record *end)
{
    Activity *const activities = reading->activities.items;
    Level *top = &reading->stack.items[reading->stack.count - 1];
    Stretch stretch = reading->stretch;
    uint64_t now = reading->now;
    for (; record < end && record->time <= stretch.end; record++) {
        const uint64_t spent = top->in_phase ? record->time - now : 0;
        activities[top->activity].time[stretch.place] += spent;
        stretch.time += spent;
        now = record->time;
        if (record->kind == CTI_RECORD_ENTER) {
            const uint32_t entered = FIRST_REGION + record->region;
            top[1] = (Level){entered, top->in_phase || activities[entered].is_phase};
            top++;
        } else {
            top--;
        }
    }
    reading->stack.count = (size_t)(top - reading->stack.items) + 1;
    reading->stretch = stretch;
    reading->now = now;
    return record;
}

static int learn_regions(Reading *reading)
{
    const Run *run = reading->trace->run;
    size_t count = 0;
    CTI_TRY(CTI_Reader_region_count(run->reader, &count));
    while (reading->activities.count < FIRST_REGION) CTI_TRY(CTI_ARRAY_PUSH(&reading->activities, (Activity){0}));
    while (reading->activities.count < FIRST_REGION + count) {
        const CTI_Region *region = NULL;
        CTI_TRY(CTI_Reader_region(run->reader, reading->activities.count - FIRST_REGION, &region));
        const bool is_phase =
            run->input->within && CTI_Region_match(region->name, run->input->within) == run->input->within_match;
        CTI_TRY(CTI_ARRAY_PUSH(&reading->activities, (Activity){.is_phase = is_phase}));
    }
    return CTI_SUCCESS;
}

static int take_calls(size_t location, const CTI_Record *records, size_t count, void *arg)
{
    (void)location;
    Reading *reading = arg;
    CTI_TRY(learn_regions(reading));
    CTI_TRY(CTI_ARRAY_RESERVE(&reading->stack, reading->stack.count + count));
    if (count && reading->stack.items[0].activity == BEFORE_CALLS) {
        CTI_TRY(spend_until(reading, records[0].time));
        reading->stack.items[0].activity = BETWEEN_CALLS;
    }
    const CTI_Record *const end = records + count;
    for (const CTI_Record *next = records; (next = follow_stretch(reading, next, end)) < end;)
        CTI_TRY(spend_until(reading, next->time));
    return CTI_SUCCESS;
}

/* Leaves its times at 0 for the next thread. */
static int add_activity(Reading *reading, uint32_t activity, bool is_main)
{
    Paths *paths = &reading->trace->paths;
    Tally *tallies = reading->results->tallies;
    uint64_t *time = reading->activities.items[activity].time;
    const uint64_t on_path = time[ON_PATH];
    const uint64_t total = on_path + time[OFF_PATH];
    if (!total) return CTI_SUCCESS;
    time[ON_PATH] = time[OFF_PATH] = 0;

    uint32_t path = activity == BEFORE_CALLS ? PATH_NOT_STARTED : PATH_OUTSIDE;
    if (activity >= FIRST_REGION) CTI_TRY(paths_child(paths, PATH_OUTSIDE, activity - FIRST_REGION, &path));
    const uint64_t key = paths->paths.items[path].key;
    if (on_path) CTI_TRY(tally_add(&tallies[TALLY_PATH], (Key){key, reading->location}, on_path, 0));
    const bool is_work = activity >= FIRST_REGION || (activity == BETWEEN_CALLS && is_main); /* a worker is idle then */
    if (!is_work) return CTI_SUCCESS;
    return tally_add(&tallies[TALLY_REGIONS], (Key){key, is_main ? ON_MAIN_THREADS : ON_WORKERS}, total, 1);
}

static int read_thread(Reading *reading, uint32_t location, Segments segments)
{
    const Run *run = reading->trace->run;
    reading->location = location;
    reading->segments = segments;
    reading->now = 0;
    reading->stack.count = 0;
    CTI_TRY(trace_window_of(reading->trace, location, &reading->window));
    reading->stretch = stretch_from_now(reading);
    CTI_TRY(learn_regions(reading));
    CTI_TRY(CTI_ARRAY_PUSH(&reading->stack, (Level){BEFORE_CALLS, .in_phase = !run->input->within}));
    CTI_TRY(CTI_Reader_read(run->reader, location, CTI_READ_CALLS | CTI_READ_NO_FAULTS | CTI_READ_WHOLE, take_calls,
                            reading, NULL));
    reading->stack.items[0].activity = AFTER_CALLS;
    CTI_TRY(spend_until(reading, UINT64_MAX));
    const bool is_main = is_main_thread(run_location(run, location));
    for (uint32_t i = 0; i < reading->activities.count; i++) CTI_TRY(add_activity(reading, i, is_main));
    return CTI_SUCCESS;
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
    free(reading.activities.items);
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
