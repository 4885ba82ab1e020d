/* "timeline": time by class over the run.
 *
 * A trace's declared span cannot be trusted, so the intervals adapt: they are aligned powers of two, and double
 * whenever the calls seen so far no longer fit. The result depends on the calls alone, not on who read them. */
#include "analysis/pass/module.h"
#include "cti/reduce.h"

#include <stdlib.h>
#include <string.h>

enum { TIMELINE_SLOTS = 512 };

/* Ticks, as high * 2^32 + low, so that sums over locations cannot overflow. */
typedef struct {
    uint64_t high, low;
} TimelineSum;

typedef struct {
    CTI_ARRAY(uint8_t) region_classes; /* by the reader's index */
    bool has_calls;
    uint64_t first, last;                               /* the times of the first and last enter or leave */
    unsigned shift;                                     /* the interval of a time is time >> shift */
    TimelineSum slots[TIMELINE_SLOTS][CTI_CLASS_COUNT]; /* by interval, modulo their number */

    /* The location being read. One more class holds the time outside regions, and in those filtered out. */
    CTI_ARRAY(uint8_t) stack;
    uint64_t now;
    uint64_t interval_end;                 /* the first time past now's interval; 0 before the first call */
    uint64_t pending[CTI_CLASS_COUNT + 1]; /* ticks in now's interval, not yet in its slot */
} Timeline;

enum { UNCOUNTED = CTI_CLASS_COUNT };

static size_t slot_of(uint64_t interval)
{
    return (size_t)(interval % TIMELINE_SLOTS);
}

static uint64_t last_tick_of_interval(const Timeline *timeline, uint64_t time)
{
    return time | ((UINT64_C(1) << timeline->shift) - 1);
}

static void add_ticks(Timeline *timeline, uint64_t time, unsigned time_class, uint64_t ticks)
{
    TimelineSum *sum = &timeline->slots[slot_of(time >> timeline->shift)][time_class];
    sum->high += ticks >> 32;
    sum->low += ticks & UINT32_MAX;
}

static void double_intervals(Timeline *timeline)
{
    TimelineSum old[TIMELINE_SLOTS][CTI_CLASS_COUNT];
    memcpy(old, timeline->slots, sizeof old);
    memset(timeline->slots, 0, sizeof old);
    const uint64_t first = timeline->first >> timeline->shift;
    for (uint64_t step = 0; step <= (timeline->last >> timeline->shift) - first; step++) {
        const TimelineSum *from = old[slot_of(first + step)];
        TimelineSum *to = timeline->slots[slot_of((first + step) / 2)];
        for (int i = 0; i < CTI_CLASS_COUNT; i++) {
            to[i].high += from[i].high;
            to[i].low += from[i].low;
        }
    }
    timeline->shift++;
}

static void make_room_for(Timeline *timeline, uint64_t time)
{
    if (!timeline->has_calls) timeline->first = timeline->last = time;
    timeline->has_calls = true;
    const uint64_t first = time < timeline->first ? time : timeline->first;
    const uint64_t last = time > timeline->last ? time : timeline->last;
    while ((last >> timeline->shift) - (first >> timeline->shift) >= TIMELINE_SLOTS) double_intervals(timeline);
    timeline->first = first;
    timeline->last = last;
}

static void flush_pending(Timeline *timeline)
{
    for (unsigned i = 0; i < CTI_CLASS_COUNT; i++) add_ticks(timeline, timeline->now, i, timeline->pending[i]);
    memset(timeline->pending, 0, sizeof timeline->pending);
}

/* Spends the time from now until a later interval in one class. */
static void cross_intervals(Timeline *timeline, uint64_t time, unsigned time_class)
{
    flush_pending(timeline);
    make_room_for(timeline, time);
    for (uint64_t from = timeline->now, to; time_class != UNCOUNTED && from < time; from = to) {
        const uint64_t last_tick = last_tick_of_interval(timeline, from);
        to = last_tick < time ? last_tick + 1 : time;
        add_ticks(timeline, from, time_class, to - from);
    }
    timeline->interval_end = last_tick_of_interval(timeline, time) + 1;
}

static int add_records(Run *run, void *state, size_t location, const CTI_Record *records, size_t count)
{
    (void)location;
    Timeline *timeline = state;
    while (timeline->region_classes.count < run->regions.count) {
        const RunRegion *region = &run->regions.items[timeline->region_classes.count];
        CTI_TRY(CTI_ARRAY_PUSH(&timeline->region_classes,
                               region->shown ? (uint8_t)CTI_Class_basic(region->time_class) : UNCOUNTED));
    }
    CTI_TRY(CTI_ARRAY_RESERVE(&timeline->stack, timeline->stack.count + count + 2));
    const uint8_t *const classes = timeline->region_classes.items;
    uint8_t *const stack = timeline->stack.items;
    size_t depth = timeline->stack.count;
    uint64_t now = timeline->now;
    stack[0] = UNCOUNTED;

    for (const CTI_Record *record = records; record < records + count; record++) {
        if (record->kind > CTI_RECORD_LEAVE) continue;
        if (CTI_LIKELY(record->time < timeline->interval_end)) {
            timeline->pending[stack[depth]] += record->time - now;
        } else {
            timeline->now = now;
            cross_intervals(timeline, record->time, stack[depth]);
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

static int end_location(Run *run, void *state, size_t location, const CTI_Location_summary *summary)
{
    (void)run, (void)location, (void)summary;
    Timeline *timeline = state;
    flush_pending(timeline);
    if (timeline->interval_end) make_room_for(timeline, timeline->now);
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
    make_room_for(timeline, ~all[1]);
    make_room_for(timeline, all[2]);

    TimelineSum own[TIMELINE_SLOTS][CTI_CLASS_COUNT];
    memcpy(own, timeline->slots, sizeof own);
    return CTI_Reduce(run->group, own, timeline->slots, sizeof own / sizeof(uint64_t), CTI_UINT64, CTI_SUM, 0);
}

/* A row gives the mean number of locations that were in a class during an interval. */
static int publish(Run *run, void *state)
{
    const Timeline *timeline = state;
    CTI_Table table =
        RUN_TABLE(run, "timeline", INDEX("interval"), TIME("start"), TIME("end"), CLASS("class"), NUMBER("occupancy"));
    const cti_int128 zero = run->input->start;
    for (uint64_t interval = 0, start = timeline->first, end; start < timeline->last; interval++, start = end) {
        const uint64_t last_tick = last_tick_of_interval(timeline, start);
        end = last_tick < timeline->last ? last_tick + 1 : timeline->last;
        for (CTI_Class each = 0; each < CTI_CLASS_COUNT; each++) {
            const TimelineSum *sum = &timeline->slots[slot_of(start >> timeline->shift)][each];
            const cti_uint128 ticks = ((cti_uint128)sum->high << 32) + sum->low;
            TABLE_ROW(table, cell_integer(interval), cell_integer(start - zero), cell_integer(end - zero),
                      cell_class(each), cell_real((double)ticks / (double)(end - start)));
        }
    }
    return CTI_SUCCESS;
}

static void free_timeline(void *state)
{
    Timeline *timeline = state;
    free(timeline->region_classes.items);
    free(timeline->stack.items);
}

MODULE(timeline_module, "timeline", .state_size = sizeof(Timeline), .reads = CTI_READ_CALLS, .add_records = add_records,
       .end_location = end_location, .merge = merge, .publish = publish, .free = free_timeline);
