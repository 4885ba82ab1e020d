#include "readers/core/phases/within.h"

#include "readers/core/reader.h"

#include <stdlib.h>

int cti_within_create(unsigned what, cti_within **made)
{
    const size_t recent = what & CTI_READ_PROFILE ? CTI_RECENT_TALLIES : 0;
    cti_within *within = calloc(1, sizeof *within + recent * sizeof(cti_tally *));
    *made = within;
    if (!within) return CTI_OUT_OF_MEMORY();
    within->what = what;
    CTI_TRY(cti_stack_init(&within->stack));
    for (size_t i = 0; i < recent; i++) within->recent[i] = within->stack.top->tally; /* which is of no region */
    return CTI_SUCCESS;
}

void cti_within_free(cti_within *within)
{
    if (within) cti_stack_free(&within->stack);
    free(within);
}

static const CTI_Record *find_enter(const uint8_t marks[], const CTI_Record *record, const CTI_Record *end)
{
    while (record < end && (record->kind != CTI_RECORD_ENTER || !(marks[record->region] & CTI_MARK_WITHIN))) record++;
    return record;
}

/* This and the next stop after the outermost call's leave, or at the end. */
static const CTI_Record *follow_calls(cti_within *within, const CTI_Record *record, const CTI_Record *end)
{
    size_t depth = within->depth;
    do {
        depth += record->kind == CTI_RECORD_ENTER;
        depth -= record->kind == CTI_RECORD_LEAVE;
    } while (++record < end && depth > 0);
    within->depth = depth;
    return record;
}

/* The hot loop. It also stops at an enter that needs more room, or a tally that is not among the recent ones. */
static const CTI_Record *add_up_usual_calls(cti_within *within, const CTI_Record *record, const CTI_Record *end)
{
    const cti_call *const bottom = within->stack.calls.items;
    const cti_call *const last_slot = cti_stack_last_slot(&within->stack);
    cti_call *top = within->stack.top;
    do {
        if (record->kind == CTI_RECORD_ENTER) {
            cti_tally *tally = within->recent[record->region % CTI_RECENT_TALLIES];
            if (CTI_UNLIKELY(tally->region != record->region || top == last_slot || record->clipped)) break;
            cti_tally_count(tally, top->tally);
            if (record + 1 < end && record[1].kind == CTI_RECORD_LEAVE)
                cti_tally_charge(tally, top->tally, (++record)->inclusive);
            else
                cti_call_open(++top, tally, 0, 0);
        } else if (record->kind == CTI_RECORD_LEAVE) {
            (void)cti_call_close(top--, record->inclusive);
        }
    } while (++record < end && top > bottom);
    within->stack.top = top;
    return record;
}

static int add_up_calls(cti_within *within, const CTI_Record **next, const CTI_Record *end)
{
    do {
        const CTI_Record *record = *next;
        *next = add_up_usual_calls(within, record, end);
        if (*next == record) {
            CTI_TRY(cti_stack_push(&within->stack, record->region, 0, !record->clipped));
            within->recent[record->region % CTI_RECENT_TALLIES] = within->stack.top->tally;
            ++*next;
        }
    } while (*next < end && !cti_stack_empty(&within->stack));
    within->depth = cti_stack_depth(&within->stack);
    return CTI_SUCCESS;
}

/* Moves the wanted ones among the records from `first` up to `end` to the batch's end so far. */
static void keep_records(const cti_within *within, cti_sink *sink, size_t first, size_t end)
{
    const bool wants_calls = within->what & CTI_READ_CALLS;
    if (wants_calls && first == sink->records.count) {
        sink->records.count = end;
        return;
    }
    for (size_t i = first; i < end; i++) {
        const bool is_call = sink->records.items[i].kind <= CTI_RECORD_LEAVE;
        if (is_call && !wants_calls) continue;
        if (!is_call && sink->what & CTI_READ_DETAILS)
            sink->details.items[sink->records.count] = sink->details.items[i];
        sink->records.items[sink->records.count++] = sink->records.items[i];
    }
}

static void note_enter(cti_within *within, uint64_t time)
{
    if (!within->has_calls) within->span = (cti_window){time, time};
    within->has_calls = true;
    within->entered_at = time;
}

static void note_leave(cti_within *within, uint64_t time)
{
    within->span.last = time;
    within->duration += time - within->entered_at;
}

int cti_within_filter(cti_within *within, cti_sink *sink)
{
    if (sink->records.count == 0) return CTI_SUCCESS;
    CTI_TRY(cti_phases_mark_regions(sink->reader));
    const CTI_Record *const records = sink->records.items;
    const CTI_Record *const end = records + sink->records.count;
    sink->records.count = 0;
    for (const CTI_Record *next = records; next < end;) {
        if (within->depth == 0) {
            next = find_enter(sink->reader->phases.marks.items, next, end);
            if (next == end) break;
            note_enter(within, next->time);
        }
        const size_t first = (size_t)(next - records);
        if (within->what & CTI_READ_PROFILE)
            CTI_TRY(add_up_calls(within, &next, end));
        else
            next = follow_calls(within, next, end);
        if (within->depth == 0) note_leave(within, next[-1].time);
        if (within->what & CTI_READ_RECORDS) keep_records(within, sink, first, (size_t)(next - records));
    }
    return CTI_SUCCESS;
}
