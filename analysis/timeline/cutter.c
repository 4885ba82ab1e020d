#include "analysis/timeline/cutter.h"

#include <stdlib.h>
#include <string.h>

/* Is added to the slot of the region that makes the iterations. */
enum { MAKES_ITERATIONS = 0x80 };

void cutter_start_location(Cutter *cutter, size_t first_iteration)
{
    if (cutter->pieces.count) memset(cutter->pieces.items, 0, cutter->pieces.count * sizeof(Piece));
    cutter->pieces.count = cutter->stack.count = 0;
    memset(&cutter->at, 0, sizeof cutter->at);
    cutter->at.calls = first_iteration;
}

static int move_to(Cutter *cutter, size_t interval)
{
    cutter->at.interval = interval;
    cutter->pieces.count = cti_size_max(cutter->pieces.count, interval + 1);
    return CTI_ARRAY_RESERVE(&cutter->pieces, cutter->pieces.count);
}

/* On the axis. */
static int spread(Cutter *cutter, uint64_t from, uint64_t to, unsigned slot)
{
    while (from < to) {
        CTI_TRY(move_to(cutter, axis_find(&cutter->axis, from)));
        const size_t next = cutter->at.interval + 1;
        cutter->at.interval_end = next < cutter->axis.count ? axis_start(&cutter->axis, next) : UINT64_MAX;
        const uint64_t end = earlier_of(cutter->at.interval_end, to);
        cutter->pieces.items[cutter->at.interval].ticks[slot] += end - from;
        from = end;
    }
    return CTI_SUCCESS;
}

/* Does nothing to one that has begun. */
static int begin_iteration(Cutter *cutter, size_t iteration, uint64_t time)
{
    CTI_TRY(move_to(cutter, iteration));
    Piece *piece = &cutter->pieces.items[iteration];
    if (!piece->is_iteration) piece->span.from = time;
    piece->is_iteration = true;
    return CTI_SUCCESS;
}

static int add_to_next_iteration(Cutter *cutter, uint64_t from, uint64_t to, unsigned slot)
{
    if (!cutter->with_gaps || from == to) return CTI_SUCCESS;
    CTI_TRY(begin_iteration(cutter, cutter->at.calls, from));
    cutter->pieces.items[cutter->at.calls].ticks[slot] += to - from;
    return CTI_SUCCESS;
}

static inline int count_until(Cutter *cutter, uint64_t time, unsigned slot)
{
    const uint64_t from = cutter->at.counted_until;
    cutter->at.counted_until = time;
    if (time < cutter->at.interval_end || cutter->at.nesting) {
        cutter->pieces.items[cutter->at.interval].ticks[slot] += time - from;
        return CTI_SUCCESS;
    }
    return cutter->region ? add_to_next_iteration(cutter, from, time, slot) : spread(cutter, from, time, slot);
}

static int follow_iterations(Cutter *cutter, const CTI_Record *record)
{
    if (record->kind == CTI_RECORD_LEAVE) {
        cutter->at.nesting--;
        cutter->pieces.items[cutter->at.interval].span.to = record->time;
        return CTI_SUCCESS;
    }
    if (cutter->at.nesting++) return CTI_SUCCESS;
    /* An enter that is clipped goes on with the latest call. */
    if (!record->clipped || !cutter->at.calls) cutter->at.calls++;
    if (cutter->at.calls > MOST_INTERVALS)
        return CTI_FAIL(CTI_ERR_LIMIT, "a location calls %s more than %d times, which are too many iterations",
                        cutter->region, MOST_INTERVALS);
    return begin_iteration(cutter, cutter->at.calls - 1, record->time);
}

static int learn_slots(Cutter *cutter, const Run *run)
{
    while (cutter->elsewhere.count < run->regions.count) {
        const RunRegion *region = &run->regions.items[cutter->elsewhere.count];
        const bool is_meant = cutter->region && CTI_Region_match(region->name, cutter->region) == cutter->match;
        const unsigned mark = is_meant ? MAKES_ITERATIONS : 0;
        CTI_TRY(CTI_ARRAY_PUSH(&cutter->on_main_thread, (uint8_t)((unsigned)region_class(region, true) | mark)));
        CTI_TRY(CTI_ARRAY_PUSH(&cutter->elsewhere, (uint8_t)((unsigned)region_class(region, false) | mark)));
    }
    return CTI_SUCCESS;
}

static void note_first_call(Cutter *cutter, const CTI_Record *records, size_t count)
{
    for (size_t i = 0; i < count && !cutter->at.has_calls; i++) {
        cutter->at.has_calls = records[i].kind == CTI_RECORD_ENTER;
        cutter->at.first_call = cutter->at.counted_until = records[i].time;
    }
}

/* Most calls have the class of their caller, so time is counted only where the class changes. */
int cutter_add_records(Cutter *cutter, const Run *run, size_t location, const CTI_Record *records, size_t count)
{
    CTI_TRY(learn_slots(cutter, run));
    CTI_TRY(CTI_ARRAY_RESERVE(&cutter->stack, cutter->stack.count + count + 2));
    note_first_call(cutter, records, count);
    const uint8_t *const slots =
        is_main_thread(run_location(run, location)) ? cutter->on_main_thread.items : cutter->elsewhere.items;
    cutter->stack.items[0] = SLOT_OUTSIDE;
    uint8_t *top = &cutter->stack.items[cutter->stack.count];

    for (const CTI_Record *record = records, *end = records + count; record < end; record++) {
        if (CTI_UNLIKELY(record->kind > CTI_RECORD_LEAVE)) continue;
        const unsigned before = *top;
        const unsigned own = slots[record->region];
        if (record->kind == CTI_RECORD_LEAVE) {
            top--;
        } else if (!(own & MAKES_ITERATIONS) && record + 1 < end && record[1].kind == CTI_RECORD_LEAVE) {
            /* A call that makes no other need not go on the stack. */
            if (own != before) {
                CTI_TRY(count_until(cutter, record[0].time, before));
                CTI_TRY(count_until(cutter, record[1].time, own));
            }
            record++;
            continue;
        } else {
            *++top = (uint8_t)(own & ~(unsigned)MAKES_ITERATIONS);
        }
        if (*top != before || own & MAKES_ITERATIONS) CTI_TRY(count_until(cutter, record->time, before));
        if (own & MAKES_ITERATIONS) CTI_TRY(follow_iterations(cutter, record));
    }
    cutter->stack.count = (size_t)(top - cutter->stack.items);
    return CTI_SUCCESS;
}

static bool has_time_in_regions(const Cutter *cutter)
{
    for (size_t i = 0; i < cutter->pieces.count; i++)
        for (size_t slot = 0; slot < CLASS_SLOTS; slot++)
            if (cutter->pieces.items[i].ticks[slot]) return true;
    return false;
}

int cutter_end_location(Cutter *cutter, const CTI_Location_summary *summary)
{
    if (cutter->region) {
        /* The gap after the last call leads to none. */
        if (cutter->pieces.count > cutter->at.calls) cutter->pieces.items[--cutter->pieces.count] = (Piece){0};
        return CTI_SUCCESS;
    }
    if (!has_time_in_regions(cutter)) { /* then it has none outside them either: see run_outside */
        cutter_start_location(cutter, 0);
        return CTI_SUCCESS;
    }
    /* Other events may come before the first call and after the last. */
    CTI_TRY(spread(cutter, summary->first_time, cutter->at.first_call, SLOT_OUTSIDE));
    return spread(cutter, cutter->at.counted_until, summary->last_time, SLOT_OUTSIDE);
}

void cutter_free(Cutter *cutter)
{
    free(cutter->pieces.items);
    free(cutter->on_main_thread.items);
    free(cutter->elsewhere.items);
    free(cutter->stack.items);
}
