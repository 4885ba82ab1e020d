/* "timeline": time by class over the run, for each kind of location.
 *
 * A trace's declared span cannot be trusted, so the intervals adapt: they are aligned powers of two, and double
 * whenever the calls seen so far no longer fit. The result depends on the calls alone, not on who read them. */
#include "analysis/pass/module.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_INTERVALS = 512, UNCOUNTED = CLASS_SLOTS };

/* Ticks, as high * 2^32 + low, so that sums over locations cannot overflow. */
typedef struct {
    uint64_t high, low;
} TickSum;

/* By interval, modulo their number, and by class. */
typedef struct {
    TickSum ticks[MOST_INTERVALS][CLASS_SLOTS];
} Intervals;

/* By the reader's index of a region. */
typedef CTI_ARRAY(uint8_t) RegionClasses;

typedef struct {
    bool has_calls;
    uint64_t first, last; /* the times that the intervals cover */
    unsigned shift;       /* the interval of a time is time >> shift */
    Intervals kinds[CTI_LOCATION_KIND_COUNT];
    RegionClasses on_main_thread, elsewhere;

    /* The location being read. */
    Intervals *intervals;     /* of its kind; NULL before its first call */
    CTI_ARRAY(uint8_t) stack; /* the classes of its open calls, above that of time in no region */
    uint64_t first_call, now;
    uint64_t interval_end;             /* the first time past now's interval */
    uint64_t pending[CLASS_SLOTS + 1]; /* ticks in now's interval that are not yet added to it */
} Timeline;

static size_t slot_of(uint64_t interval)
{
    return (size_t)(interval % MOST_INTERVALS);
}

static uint64_t last_tick_of_interval(const Timeline *timeline, uint64_t time)
{
    return time | ((UINT64_C(1) << timeline->shift) - 1);
}

/* The end of the interval that holds `time`, or `limit` if that is sooner. */
static uint64_t end_of_interval(const Timeline *timeline, uint64_t time, uint64_t limit)
{
    const uint64_t last_tick = last_tick_of_interval(timeline, time);
    return last_tick < limit ? last_tick + 1 : limit;
}

static void add_ticks(Timeline *timeline, uint64_t time, unsigned time_class, uint64_t ticks)
{
    TickSum *sum = &timeline->intervals->ticks[slot_of(time >> timeline->shift)][time_class];
    sum->high += ticks >> 32;
    sum->low += ticks & UINT32_MAX;
}

static void join_pairs(Intervals *intervals, uint64_t first, uint64_t count)
{
    const Intervals old = *intervals;
    memset(intervals, 0, sizeof *intervals);
    for (uint64_t step = 0; step < count; step++) {
        const TickSum *from = old.ticks[slot_of(first + step)];
        TickSum *to = intervals->ticks[slot_of((first + step) / 2)];
        for (int i = 0; i < CLASS_SLOTS; i++) {
            to[i].high += from[i].high;
            to[i].low += from[i].low;
        }
    }
}

static void make_room_for(const Run *run, Timeline *timeline, uint64_t time)
{
    if (!timeline->has_calls) timeline->first = timeline->last = time;
    timeline->has_calls = true;
    const uint64_t first = time < timeline->first ? time : timeline->first;
    const uint64_t last = time > timeline->last ? time : timeline->last;
    for (; (last >> timeline->shift) - (first >> timeline->shift) >= MOST_INTERVALS; timeline->shift++) {
        const uint64_t used = timeline->first >> timeline->shift;
        for (size_t kind = 0; kind < CTI_LOCATION_KIND_COUNT; kind++)
            if (run->selected[kind])
                join_pairs(&timeline->kinds[kind], used, (timeline->last >> timeline->shift) - used + 1);
    }
    timeline->first = first;
    timeline->last = last;
}

static void flush_pending(Timeline *timeline)
{
    for (unsigned i = 0; i < CLASS_SLOTS; i++) add_ticks(timeline, timeline->now, i, timeline->pending[i]);
    memset(timeline->pending, 0, sizeof timeline->pending);
}

/* Nothing may be pending, since the intervals may double. */
static void spend(const Run *run, Timeline *timeline, uint64_t from, uint64_t to, unsigned time_class)
{
    make_room_for(run, timeline, from);
    make_room_for(run, timeline, to);
    for (uint64_t end; time_class != UNCOUNTED && from < to; from = end) {
        end = end_of_interval(timeline, from, to);
        add_ticks(timeline, from, time_class, end - from);
    }
}

static int learn_classes(const Run *run, RegionClasses *classes, bool on_main_thread)
{
    while (classes->count < run->regions.count) {
        const CTI_Class time_class = region_class(&run->regions.items[classes->count], on_main_thread);
        CTI_TRY(CTI_ARRAY_PUSH(classes, (uint8_t)time_class));
    }
    return CTI_SUCCESS;
}

/* Spends the time until a call that lies past the current interval, or is the location's first. */
static void move_on(const Run *run, Timeline *timeline, size_t location, uint64_t time, unsigned time_class)
{
    if (!timeline->intervals) {
        timeline->intervals = &timeline->kinds[run_location(run, location)->kind];
        timeline->first_call = timeline->now = time;
    }
    flush_pending(timeline);
    spend(run, timeline, timeline->now, time, time_class);
    timeline->interval_end = last_tick_of_interval(timeline, time) + 1;
}

static int add_records(Run *run, void *state, size_t location, const CTI_Record *records, size_t count)
{
    Timeline *timeline = state;
    const bool on_main_thread = is_main_thread(run_location(run, location));
    RegionClasses *known = on_main_thread ? &timeline->on_main_thread : &timeline->elsewhere;
    CTI_TRY(learn_classes(run, known, on_main_thread));
    CTI_TRY(CTI_ARRAY_RESERVE(&timeline->stack, timeline->stack.count + count + 2));
    const uint8_t *const classes = known->items;
    uint8_t *const stack = timeline->stack.items;
    size_t depth = timeline->stack.count;
    uint64_t now = timeline->now;
    stack[0] = on_main_thread ? (uint8_t)CTI_CLASS_COMPUTATION : (uint8_t)UNCOUNTED; /* see run_outside */

    for (const CTI_Record *record = records; record < records + count; record++) {
        if (record->kind > CTI_RECORD_LEAVE) continue;
        if (CTI_LIKELY(record->time < timeline->interval_end)) {
            timeline->pending[stack[depth]] += record->time - now;
        } else {
            timeline->now = now;
            move_on(run, timeline, location, record->time, stack[depth]);
        }
        now = record->time;
        /* A leave writes above the top too, which spares a branch that cannot be predicted. */
        stack[depth + 1] = classes[record->region];
        depth += record->kind == CTI_RECORD_ENTER ? 1 : SIZE_MAX;
    }
    timeline->now = now;
    timeline->stack.count = depth;
    return CTI_SUCCESS;
}

/* Other events may come before the first call and after the last. */
static int end_location(Run *run, void *state, size_t location, const CTI_Location_summary *summary)
{
    (void)location;
    Timeline *timeline = state;
    if (!timeline->intervals) return CTI_SUCCESS;
    flush_pending(timeline);
    spend(run, timeline, summary->first_time, timeline->first_call, timeline->stack.items[0]);
    spend(run, timeline, timeline->now, summary->last_time, timeline->stack.items[0]);
    timeline->intervals = NULL;
    timeline->interval_end = 0;
    return CTI_SUCCESS;
}

static int merge(Run *run, void *state)
{
    Timeline *timeline = state;
    /* The largest complement is that of the earliest time. */
    const uint64_t mine[] = {timeline->has_calls, timeline->has_calls ? ~timeline->first : 0, timeline->last};
    uint64_t all[3];
    CTI_TRY(CTI_Allreduce(run->group, mine, all, 3, CTI_UINT64, CTI_MAX));
    if (!all[0]) return CTI_SUCCESS;
    make_room_for(run, timeline, ~all[1]);
    make_room_for(run, timeline, all[2]);
    for (size_t kind = 0; kind < CTI_LOCATION_KIND_COUNT; kind++) {
        Intervals *sums = &timeline->kinds[kind];
        if (run->selected[kind])
            CTI_TRY(CTI_Reduce(run->group, sums, sums, sizeof *sums / sizeof(uint64_t), CTI_UINT64, CTI_SUM, 0));
    }
    return CTI_SUCCESS;
}

/* "occupancy" is the mean number of locations that were in the class. A class with no time in an interval has no row.
 */
static void publish_kind(CTI_Table table, const Timeline *timeline, CTI_Location_kind kind)
{
    for (uint64_t interval = 0, start = timeline->first, end; start < timeline->last; interval++, start = end) {
        end = end_of_interval(timeline, start, timeline->last);
        const TickSum *sums = timeline->kinds[kind].ticks[slot_of(start >> timeline->shift)];
        for (CTI_Class each = 0; CTI_Class_name(each); each = CTI_Class_next(each)) {
            const cti_uint128 ticks = ((cti_uint128)sums[each].high << 32) + sums[each].low;
            if (ticks)
                TABLE_ROW(table, cell_integer(interval), cell_integer(start), cell_integer(end), cell_class(each),
                          cell_integer((cti_int128)ticks), cell_real((double)ticks / (double)(end - start)),
                          cell_kind(kind));
        }
    }
}

static int publish(Run *run, void *state)
{
    CTI_Table table = RUN_TABLE(run, "timeline", INDEX("interval"), TIME("start"), TIME("end"), CLASS("class"),
                                TIME("time"), NUMBER("occupancy"), TEXT("kind"));
    for (CTI_Location_kind kind = 0; kind <= CTI_LOCATION_OTHER; kind++)
        if (run->selected[kind]) publish_kind(table, state, kind);
    return CTI_SUCCESS;
}

static void free_timeline(void *state)
{
    Timeline *timeline = state;
    free(timeline->on_main_thread.items);
    free(timeline->elsewhere.items);
    free(timeline->stack.items);
}

MODULE(timeline_module, "timeline", .state_size = sizeof(Timeline), .reads = CTI_READ_CALLS, .takes_any_metric = true,
       .add_records = add_records, .end_location = end_location, .merge = merge, .publish = publish,
       .free = free_timeline);
