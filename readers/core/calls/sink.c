#include "readers/core/calls/calls.h"
#include "readers/core/calls/lookahead.h"
#include "readers/core/reader.h"

#include <stdlib.h>

int cti_sink_init(cti_sink *sink, CTI_Reader reader, size_t location, unsigned what, cti_window window)
{
    *sink = (cti_sink){
        .what = what,
        .by_counter = reader->catalog.input.metric != 0,
        .window = window,
        .phase = window.first > 0 ? CTI_BEFORE_WINDOW : CTI_IN_WINDOW,
        .reader = reader,
        .location = location,
        .paths = &reader->catalog.paths,
    };
    if (what & CTI_READ_COUNTS) CTI_TRY(CTI_ARRAY_RESERVE(&sink->counts, CTI_SINK_KINDS));
    if (what & CTI_READ_PROFILE && !(what & CTI_READ_AHEAD))
        CTI_TRY(cti_other_metrics_init(&sink->others, &reader->catalog.input));
    return cti_stack_init(&sink->stack);
}

void cti_sink_free(cti_sink *sink)
{
    cti_stack_free(&sink->stack);
    cti_other_metrics_free(&sink->others);
    cti_repairs_free(&sink->repairs);
    cti_map_free(&sink->tasks.suspended);
    free(sink->overlaps.cut.items);
    free(sink->tasks.outer.items);
    free(sink->listed.items);
    free(sink->records.items);
    free(sink->details.items);
    free(sink->counts.items);
}

static void record_call(cti_sink *sink, CTI_Record_kind kind, const cti_call *call, uint64_t cost, bool clipped)
{
    if (!cti_sink_records_calls(sink)) return;
    const CTI_Record record = {
        .time = sink->now,
        .kind = (uint8_t)kind,
        .clipped = clipped,
        .region = call->tally->region,
        .inclusive = cost,
    };
    cti_sink_check(sink, CTI_ARRAY_PUSH(&sink->records, record));
}

static void open_window(cti_sink *sink);
static void close_window(cti_sink *sink, uint64_t time);

static void extend_span(cti_sink *sink, uint64_t time)
{
    if (!sink->has_times || time < sink->first_time) sink->first_time = time;
    if (time > sink->last_time) sink->last_time = time;
    sink->has_times = true;
}

void cti_sink_open_call(cti_sink *sink, uint32_t region, bool clipped)
{
    if (CTI_UNLIKELY(sink->closes_at_finalize)) {
        if (sink->phase == CTI_IN_WINDOW && cti_sink_enters_finalize(sink, region)) {
            extend_span(sink, sink->now);
            close_window(sink, sink->now);
        }
        if (sink->phase == CTI_AFTER_WINDOW) return;
    }
    if (CTI_UNLIKELY(sink->follows_within) && !sink->within_depth && cti_sink_enters_within(sink, region))
        sink->within_depth = cti_stack_depth(&sink->stack) + 1;
    if (sink->others.count && (sink->within_depth || !sink->follows_within))
        cti_sink_check(sink, cti_other_metrics_open_call(&sink->others, region, !clipped));
    if (cti_sink_check(sink, cti_stack_push(&sink->stack, region, sink->value, !clipped)))
        record_call(sink, CTI_RECORD_ENTER, sink->stack.top, 0, clipped);
}

void cti_sink_close_call(cti_sink *sink, bool clipped)
{
    if (sink->others.count) cti_other_metrics_close_call(&sink->others);
    const cti_call *call = sink->stack.top--;
    record_call(sink, CTI_RECORD_LEAVE, call, cti_call_close(call, sink->value), clipped);
    /* A task cannot outlast the call that it runs in. */
    if (CTI_UNLIKELY(sink->tasks.running.id) && cti_stack_depth(&sink->stack) < sink->tasks.running.base)
        sink->tasks.running = (cti_task){CTI_IMPLICIT_TASK, 0};
    if (CTI_UNLIKELY(cti_stack_depth(&sink->stack) < sink->within_depth)) {
        sink->within_depth = 0;
        sink->has_left_within = true;
    }
    if (CTI_UNLIKELY(sink->opens_after_init) && cti_sink_has_left_init(sink, call->tally->region)) open_window(sink);
}

void cti_sink_close_unended(cti_sink *sink, uint64_t *count)
{
    if (!cti_call_is_unwound(sink->stack.top)) {
        ++*count;
        cti_sink_check(sink, cti_repairs_note_unended(&sink->repairs, sink->stack.top, sink->value));
        if (sink->reader->catalog.locations.items[sink->location].kind == CTI_LOCATION_GPU)
            cti_sink_check(sink, cti_overlaps_note_cut(&sink->overlaps, &sink->stack, sink->value));
    }
    cti_sink_close_call(sink, false);
}

void cti_sink_close_region(cti_sink *sink, uint32_t region)
{
    if (CTI_UNLIKELY(sink->stack.top->tally->region != region)) {
        const cti_tally *tally = cti_stack_find(&sink->stack, region);
        if (!tally || !tally->open) {
            sink->repairs.counts.stray_leaves++;
            cti_sink_check(sink, cti_repairs_note_stray(&sink->repairs, region, sink->previous_value, sink->value));
            cti_overlaps_note_stray(&sink->overlaps, &sink->stack, region, sink->value);
            return;
        }
        while (sink->stack.top->tally != tally) cti_sink_close_unended(sink, &sink->repairs.counts.skipped_leaves);
    }
    cti_sink_close_call(sink, false);
}

/* A counter is recorded only with enters and leaves, so at the window's edge it keeps its latest value. */
static void move_to_edge(cti_sink *sink, uint64_t time)
{
    sink->now = time;
    if (!sink->by_counter) sink->value = time;
    cti_other_metrics_move_time(&sink->others, time);
    if (!cti_stack_empty(&sink->stack)) extend_span(sink, time);
}

static void open_window(cti_sink *sink)
{
    sink->phase = CTI_IN_WINDOW;
    sink->opens_after_init = false;
    move_to_edge(sink, sink->window.first);
    cti_stack_restart(&sink->stack, sink->value);
    cti_other_metrics_restart(&sink->others);
    cti_repairs_restart(&sink->repairs, sink->value);
    cti_overlaps_restart(&sink->overlaps, sink->value);
    for (const cti_call *call = sink->stack.calls.items + 1; call <= sink->stack.top; call++)
        record_call(sink, CTI_RECORD_ENTER, call, 0, true);
}

/* The read ends inside these calls, so their lack of a send proves nothing. */
static void excuse_open_calls(cti_stack *stack)
{
    for (cti_call *call = stack->top; call > stack->calls.items; call--) call->tally->sends++;
}

static void close_window(cti_sink *sink, uint64_t time)
{
    excuse_open_calls(&sink->stack);
    move_to_edge(sink, time);
    while (!cti_stack_empty(&sink->stack)) cti_sink_close_call(sink, true);
    sink->phase = CTI_AFTER_WINDOW;
}

bool cti_sink_move_to(cti_sink *sink, uint64_t time)
{
    sink->has_events = true;
    if (!cti_sink_follows_calls(sink)) return false;
    if (sink->phase == CTI_BEFORE_WINDOW && time >= sink->window.first && !sink->opens_after_init) open_window(sink);
    if (sink->phase == CTI_IN_WINDOW && time > sink->window.last) close_window(sink, sink->window.last + 1);
    if (sink->phase == CTI_AFTER_WINDOW) return false;

    const uint64_t value = sink->by_counter ? sink->counter : time;
    const bool others_rise = !sink->others.count || cti_other_metrics_move_to(&sink->others, time);
    if (CTI_UNLIKELY(time < sink->now || value < sink->value || !others_rise)) {
        sink->repairs.counts.backward_times++;
        const uint32_t region = sink->stack.top->tally->region;
        if (!cti_stack_empty(&sink->stack))
            cti_sink_check(sink, cti_repairs_note_backward(&sink->repairs, region, value, sink->value));
    }
    sink->previous_value = sink->has_calls ? sink->value : value;
    sink->has_calls = true;
    if (time > sink->now) sink->now = time;
    if (value > sink->value) sink->value = value;
    return true;
}

static void record_raw_call(cti_sink *sink, CTI_Record_kind kind, uint64_t time, uint32_t region)
{
    const CTI_Record record = {.time = time, .kind = (uint8_t)kind, .region = region};
    cti_sink_check(sink, CTI_ARRAY_PUSH(&sink->records, record));
}

void cti_sink_enter(cti_sink *sink, uint64_t time, uint32_t region)
{
    if (cti_sink_move_to(sink, time))
        cti_sink_open_call(sink, region, false);
    else if (sink->what & CTI_READ_RAW_CALLS)
        record_raw_call(sink, CTI_RECORD_ENTER, time, region);
}

void cti_sink_leave(cti_sink *sink, uint64_t time, uint32_t region)
{
    if (cti_sink_move_to(sink, time))
        cti_sink_close_region(sink, region);
    else if (sink->what & CTI_READ_RAW_CALLS)
        record_raw_call(sink, CTI_RECORD_LEAVE, time, region);
}

bool cti_sink_send_is_cancelled(cti_sink *sink)
{
    bool cancelled = false;
    if ((sink->what & (CTI_READ_SENDS | CTI_READ_REQUESTS)) == CTI_READ_SENDS)
        cti_sink_check(sink,
                       cti_find_cancellation(sink->reader, sink->location, sink->nonblocking_sends++, &cancelled));
    return cancelled;
}

bool cti_sink_prepare_message(cti_sink *sink, uint64_t time)
{
    if (!cti_sink_in_window(sink, time) || sink->opens_after_init) return false;
    if (sink->phase == CTI_BEFORE_WINDOW) open_window(sink);
    const size_t count = sink->records.count + 1;
    return cti_sink_check(sink, CTI_ARRAY_RESERVE(&sink->records, count)) &&
           cti_sink_check(sink, CTI_ARRAY_RESERVE(&sink->details, sink->what & CTI_READ_DETAILS ? count : 1));
}

void cti_sink_note_any_time(cti_sink *sink, uint64_t time)
{
    sink->has_events = true;
    if (cti_sink_in_window(sink, time)) extend_span(sink, time);
    if (sink->what & CTI_READ_FIRST_TIME) sink->phase = CTI_AFTER_WINDOW;
}

void cti_sink_count(cti_sink *sink, uint64_t time, uint8_t kind, const char *name)
{
    cti_sink_note_time(sink, time);
    const bool is_outside = sink->follows_within && !sink->within_depth && !sink->has_left_within;
    sink->has_left_within = false;
    if (!(sink->what & CTI_READ_COUNTS) || !cti_sink_in_window(sink, time) || is_outside) return;
    if (kind >= sink->counts.count) sink->counts.count = kind + 1U;
    sink->counts.items[kind].kind = name;
    sink->counts.items[kind].count++;
}

void cti_sink_finish(cti_sink *sink)
{
    excuse_open_calls(&sink->stack);
    while (!cti_stack_empty(&sink->stack)) cti_sink_close_unended(sink, &sink->repairs.counts.open_at_end);
    if (sink->phase != CTI_BEFORE_WINDOW) return;
    cti_stack_restart(&sink->stack, 0);
    cti_other_metrics_restart(&sink->others);
    cti_repairs_restart(&sink->repairs, 0);
    cti_overlaps_restart(&sink->overlaps, 0);
}
