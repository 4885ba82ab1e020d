#include "tools/report/timeline.h"

#include "cti/reduce.h"
#include "tools/analysis/flat.h"
#include "tools/cli/shared.h"

#include <stdlib.h>
#include <string.h>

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

static int learn_regions(Timeline *timeline)
{
    size_t count = 0;
    CTI_TRY(CTI_Reader_region_count(timeline->input->reader, &count));
    while (timeline->region_classes.count < count) {
        const CTI_Region *region = input_region(timeline->input, timeline->region_classes.count);
        const bool kept = filter_keeps(&shared->filter, region->name);
        CTI_TRY(CTI_ARRAY_PUSH(&timeline->region_classes, kept ? (uint8_t)region_class(region) : UNCOUNTED));
    }
    return CTI_SUCCESS;
}

static int feed(size_t location, const CTI_Record *records, size_t count, void *state)
{
    (void)location;
    Timeline *timeline = state;
    CTI_TRY(learn_regions(timeline));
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

static int end_location(size_t location, const CTI_Location_summary *summary, void *state)
{
    (void)location, (void)summary;
    Timeline *timeline = state;
    flush_pending(timeline);
    if (timeline->interval_end) make_room_for(timeline, timeline->now);
    timeline->interval_end = 0;
    return CTI_SUCCESS;
}

Accumulator timeline_accumulator(Timeline *timeline)
{
    return (Accumulator){CTI_READ_CALLS, timeline, feed, end_location};
}

int timeline_merge(Timeline *timeline)
{
    /* The largest complement is that of the earliest time. */
    const uint64_t mine[] = {timeline->has_calls, timeline->has_calls ? ~timeline->first : 0, timeline->last};
    uint64_t all[3];
    CTI_TRY(CTI_Allreduce(CTI_GROUP_WORLD, mine, all, 3, CTI_UINT64, CTI_MAX));
    if (!all[0]) return CTI_SUCCESS;
    make_room_for(timeline, ~all[1]);
    make_room_for(timeline, all[2]);

    TimelineSum own[TIMELINE_SLOTS][CTI_CLASS_COUNT];
    memcpy(own, timeline->slots, sizeof own);
    return CTI_Reduce(CTI_GROUP_WORLD, own, timeline->slots, sizeof own / sizeof(uint64_t), CTI_UINT64, CTI_SUM, 0);
}

void timeline_free(Timeline *timeline)
{
    free(timeline->region_classes.items);
    free(timeline->stack.items);
}

size_t timeline_interval_count(const Timeline *timeline)
{
    if (timeline->first == timeline->last) return 0;
    return (size_t)(((timeline->last - 1) >> timeline->shift) - (timeline->first >> timeline->shift) + 1);
}

uint64_t timeline_edge(const Timeline *timeline, size_t interval)
{
    if (interval >= timeline_interval_count(timeline)) return timeline->last;
    return interval == 0 ? timeline->first : ((timeline->first >> timeline->shift) + interval) << timeline->shift;
}

double timeline_occupancy(const Timeline *timeline, size_t interval, CTI_Class time_class)
{
    const TimelineSum *sum = &timeline->slots[slot_of((timeline->first >> timeline->shift) + interval)][time_class];
    const cti_uint128 ticks = ((cti_uint128)sum->high << 32) + sum->low;
    return (double)ticks / (double)(timeline_edge(timeline, interval + 1) - timeline_edge(timeline, interval));
}
