#include "readers/core/sink.h"

#include <stdlib.h>

int cti_sink_init(cti_sink *sink, unsigned what, cti_window window, bool by_counter)
{
    *sink = (cti_sink){
        .what = what,
        .by_counter = by_counter,
        .window = window,
        .phase = window.first > 0 ? CTI_BEFORE_WINDOW : CTI_IN_WINDOW,
    };
    if (what & CTI_READ_COUNTS) CTI_TRY(CTI_ARRAY_RESERVE(&sink->counts, CTI_SINK_KINDS));
    return cti_stack_init(&sink->stack);
}

void cti_sink_free(cti_sink *sink)
{
    cti_stack_free(&sink->stack);
    free(sink->records.items);
    free(sink->counts.items);
}

static void remember(cti_sink *sink, int status)
{
    if (CTI_UNLIKELY(status != CTI_SUCCESS)) sink->status = status;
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
    remember(sink, CTI_ARRAY_PUSH(&sink->records, record));
}

static void close_call(cti_sink *sink, bool clipped)
{
    const cti_call *call = sink->stack.top--;
    record_call(sink, CTI_RECORD_LEAVE, call, cti_call_close(call, sink->value), clipped);
}

/* A counter is recorded only with enters and leaves, so at the window's edge it keeps its latest value. */
static void move_to_edge(cti_sink *sink, uint64_t time)
{
    sink->now = time;
    if (!sink->by_counter) sink->value = time;
}

static void open_window(cti_sink *sink)
{
    sink->phase = CTI_IN_WINDOW;
    move_to_edge(sink, sink->window.first);
    cti_stack_restart(&sink->stack, sink->value);
    for (const cti_call *call = sink->stack.calls.items + 1; call <= sink->stack.top; call++)
        record_call(sink, CTI_RECORD_ENTER, call, 0, true);
}

static void close_window(cti_sink *sink)
{
    move_to_edge(sink, sink->window.last + 1);
    while (!cti_stack_empty(&sink->stack)) close_call(sink, true);
    sink->phase = CTI_AFTER_WINDOW;
}

/* Brings the clock and the metric to an enter or a leave. False if this read does not need the event. */
static inline bool move_to_call(cti_sink *sink, uint64_t time)
{
    sink->has_events = true;
    if (!cti_sink_follows_calls(sink)) return false;
    if (sink->phase == CTI_BEFORE_WINDOW && time >= sink->window.first) open_window(sink);
    if (sink->phase == CTI_IN_WINDOW && time > sink->window.last) close_window(sink);
    if (sink->phase == CTI_AFTER_WINDOW) return false;

    const uint64_t value = sink->by_counter ? sink->counter : time;
    sink->repairs.backward_times += time < sink->now || value < sink->value;
    if (time > sink->now) sink->now = time;
    if (value > sink->value) sink->value = value;
    return true;
}

void cti_sink_enter(cti_sink *sink, uint64_t time, uint32_t region)
{
    if (!move_to_call(sink, time)) return;
    remember(sink, cti_stack_push(&sink->stack, region, sink->value));
    record_call(sink, CTI_RECORD_ENTER, sink->stack.top, 0, false);
}

void cti_sink_leave(cti_sink *sink, uint64_t time, uint32_t region)
{
    if (!move_to_call(sink, time)) return;
    if (CTI_UNLIKELY(sink->stack.top->tally->region != region)) {
        const cti_tally *tally = cti_stack_find(&sink->stack, region);
        if (!tally || !tally->open) {
            sink->repairs.stray_leaves++;
            return;
        }
        for (; sink->stack.top->tally != tally; sink->repairs.skipped_leaves++) close_call(sink, false);
    }
    close_call(sink, false);
}

static bool in_window(const cti_sink *sink, uint64_t time)
{
    return time >= sink->window.first && time <= sink->window.last;
}

CTI_Record *cti_sink_add_message(cti_sink *sink, CTI_Record_kind kind, uint64_t time)
{
    static const unsigned flags[] = {
        [CTI_RECORD_SEND] = CTI_READ_SENDS,
        [CTI_RECORD_RECEIVE] = CTI_READ_RECEIVES,
        [CTI_RECORD_COLLECTIVE] = CTI_READ_COLLECTIVES,
    };
    sink->has_events = true;
    if (!(sink->what & flags[kind]) || !in_window(sink, time)) return NULL;
    if (sink->phase == CTI_BEFORE_WINDOW) open_window(sink);
    remember(sink, CTI_ARRAY_PUSH(&sink->records, (CTI_Record){.time = time, .kind = (uint8_t)kind}));
    return sink->status == CTI_SUCCESS ? &sink->records.items[sink->records.count - 1] : NULL;
}

void cti_sink_message(cti_sink *sink, const CTI_Record *record)
{
    CTI_Record *added = cti_sink_add_message(sink, (CTI_Record_kind)record->kind, record->time);
    if (added) *added = *record;
}

void cti_sink_count(cti_sink *sink, uint64_t time, uint8_t kind, const char *name)
{
    sink->has_events = true;
    if (!(sink->what & CTI_READ_COUNTS) || !in_window(sink, time)) return;
    if (sink->counts.count == 0 || time < sink->first_time) sink->first_time = time;
    if (time > sink->last_time) sink->last_time = time;
    if (kind >= sink->counts.count) sink->counts.count = kind + 1U;
    sink->counts.items[kind].kind = name;
    sink->counts.items[kind].count++;
}

void cti_sink_finish(cti_sink *sink)
{
    for (; !cti_stack_empty(&sink->stack); sink->repairs.open_at_end++) close_call(sink, false);
    if (sink->phase == CTI_BEFORE_WINDOW) cti_stack_restart(&sink->stack, 0);
}
