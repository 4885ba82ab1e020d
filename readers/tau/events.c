#include "readers/tau/events.h"

#include <inttypes.h>

static void deliver_call(cti_sink *sink, const cti_tau_record *call, uint32_t region)
{
    if (call->parameter == 1) cti_sink_enter(sink, call->time, region);
    if (call->parameter == -1) cti_sink_leave(sink, call->time, region);
}

static void deliver_pending_call(cti_tau_events *events, cti_sink *sink)
{
    if (events->has_pending_call) deliver_call(sink, &events->pending_call, events->pending_region);
    events->has_pending_call = false;
}

static void handle_call(cti_tau_events *events, cti_sink *sink, const cti_tau_record *call, uint32_t region)
{
    if (CTI_LIKELY(!events->counted)) {
        deliver_call(sink, call, region);
        return;
    }
    deliver_pending_call(events, sink);
    events->has_pending_call = true;
    events->pending_call = *call;
    events->pending_region = region;
    events->awaited = events->counted;
}

static void handle_counter(cti_tau_events *events, cti_sink *sink, const cti_tau_record *record, uint32_t counter)
{
    if (!events->has_pending_call) return;
    for (size_t i = 0; i <= sink->others.count; i++) {
        if (!(events->awaited >> i & 1) || counter != events->counters[i]) continue;
        if (record->time == events->pending_call.time) cti_sink_set_counter(sink, i, (uint64_t)record->parameter);
        events->awaited &= ~(1U << i);
    }
    if (!events->awaited) deliver_pending_call(events, sink);
}

/* TAU writes a value as three records: 0, the value, and 0. One that no 0 comes before stands alone. */
static void handle_user_event(cti_tau_events *events, cti_sink *sink, const cti_tau_record *record, uint32_t counter)
{
    const unsigned place = counter == events->user_event ? events->user_records : 0;
    const bool stands_alone = place != 1 && record->parameter != 0;
    events->user_event = counter;
    events->user_records = stands_alone ? 0 : (place + 1) % 3;
    if (place != 1 && !stands_alone) return;
    deliver_pending_call(events, sink);
    cti_sink_add_value(sink, record->time, counter, (double)record->parameter);
}

static uint32_t bits(uint64_t word, unsigned first, unsigned count)
{
    return (uint32_t)(word >> first) & ((1U << count) - 1);
}

/* MPI_PROC_NULL is -1 or -2, of which a record keeps 16 bits. */
static bool is_null_peer(const cti_catalog *catalog, uint32_t peer)
{
    return peer >= UINT16_MAX - 1 && catalog->locations.items[catalog->locations.count - 1].rank < (int)peer;
}

/* For a one-sided operation, the origin writes both the send and the receive, each with the node that it applies to. */
static void handle_message(cti_tau_events *events, cti_sink *sink, const cti_tau_record *record, CTI_Record_kind kind)
{
    const uint64_t word = (uint64_t)record->parameter;
    const uint32_t peer = bits(word, 24, 8) | bits(word, 56, 8) << 8;
    const uint32_t node = record->thread >> 16;
    deliver_pending_call(events, sink);
    if (is_null_peer(events->edf->catalog, peer)) {
        if (kind == CTI_RECORD_SEND) cti_sink_empty_send(sink);
        return;
    }
    if (node != events->node && kind == CTI_RECORD_RECEIVE) return;

    const cti_message added =
        cti_sink_add_message(sink, node == events->node ? kind : CTI_RECORD_REMOTE_SEND, record->time);
    if (!added.record) return;
    if (node != events->node) added.record->sender = node;
    added.record->message.bytes = bits(word, 0, 16) | bits(word, 32, 10) << 16;
    added.record->message.tag = bits(word, 16, 8) | bits(word, 48, 8) << 8;
    added.record->message.peer = peer;
    added.details->communicator = bits(word, 42, 6);
}

static void count(cti_sink *sink, const cti_tau_record *record, cti_tau_event_kind kind)
{
    enum { LEAVE = CTI_TAU_EVENT_UNDEFINED + 1 };
    static const char *const names[] = {
        [CTI_TAU_EVENT_CALL] = "Enter",      [LEAVE] = "Leave",
        [CTI_TAU_EVENT_SEND] = "Send",       [CTI_TAU_EVENT_RECEIVE] = "Receive",
        [CTI_TAU_EVENT_COUNTER] = "Counter", [CTI_TAU_EVENT_USER] = "UserEvent",
        [CTI_TAU_EVENT_TRACER] = "Tracer",   [CTI_TAU_EVENT_UNDEFINED] = "Undefined",
    };
    uint8_t counted = (uint8_t)(kind == CTI_TAU_EVENT_CLOSE ? CTI_TAU_EVENT_TRACER : kind);
    if (kind == CTI_TAU_EVENT_CALL && record->parameter == -1) counted = LEAVE;
    cti_sink_count(sink, record->time, counted, names[counted]);
}

static int handle_record(cti_tau_events *events, cti_sink *sink, const cti_tau_record *record)
{
    size_t index = cti_map_get(&events->edf->event_of_id, (uint64_t)record->event);
    if (CTI_UNLIKELY(index == CTI_ABSENT))
        CTI_TRY(cti_tau_edf_add_undefined(events->edf, record->event, record->parameter, &index));
    const cti_tau_event event = events->edf->events.items[index];
    events->saw_undefined_id |= event.undefined;
    if (event.kind == CTI_TAU_EVENT_CONTINUATION) return CTI_SUCCESS;
    switch (event.kind) {
    case CTI_TAU_EVENT_CALL: handle_call(events, sink, record, event.index); break;
    case CTI_TAU_EVENT_COUNTER: handle_counter(events, sink, record, event.index); break;
    case CTI_TAU_EVENT_SEND: handle_message(events, sink, record, CTI_RECORD_SEND); break;
    case CTI_TAU_EVENT_RECEIVE: handle_message(events, sink, record, CTI_RECORD_RECEIVE); break;
    case CTI_TAU_EVENT_USER:
        if (event.is_sampled && events->what & CTI_READ_COUNTERS) handle_user_event(events, sink, record, event.index);
        break;
    case CTI_TAU_EVENT_CLOSE: events->saw_close = true; break;
    default: break;
    }
    if (events->what & CTI_READ_COUNTS)
        count(sink, record, event.kind);
    else
        cti_sink_note_time(sink, record->time);
    return CTI_SUCCESS;
}

static int finish(cti_tau_events *events, cti_sink *sink)
{
    deliver_pending_call(events, sink);
    const cti_tau_edf *edf = events->edf;
    const uint64_t size = events->records.file.size;
    const uint64_t whole_records = size / events->records.layout.size;
    CTI_TRY(cti_file_verify(&events->records.file));
    if (events->merged && events->merged->damage) return CTI_FAIL(CTI_ERR_FORMAT, "%s", events->merged->damage);
    if (edf->bad_line) return CTI_FAIL(CTI_ERR_FORMAT, "%s", edf->bad_line);
    if (edf->too_few_events && events->saw_undefined_id) return CTI_FAIL(CTI_ERR_FORMAT, "%s", edf->too_few_events);
    if (size % events->records.layout.size != 0)
        return CTI_FAIL(CTI_ERR_FORMAT, "%s: cut short in record %" PRIu64, events->path, whole_records + 1);
    if (edf->defines_close && !events->saw_close)
        return CTI_FAIL(CTI_ERR_FORMAT, "%s: cut short after record %" PRIu64 ": a thread ends with no FLUSH_CLOSE",
                        events->path, whole_records);
    sink->ended = true;
    return CTI_SUCCESS;
}

int cti_tau_events_advance(void *state, cti_sink *sink)
{
    cti_tau_events *events = state;
    const cti_tau_layout layout = events->records.layout;
    do {
        const unsigned char *next;
        const unsigned char *end;
        CTI_TRY(cti_tau_records_next(&events->records, &next, &end));
        if (next == end) return finish(events, sink);
        for (; next < end; next += layout.size) {
            const cti_tau_record record = cti_tau_record_decode(next, layout);
            if (events->merged && !cti_tau_merged_trace_belongs(events->merged, record.thread, events->location))
                continue;
            sink->position += layout.size;
            CTI_TRY(handle_record(events, sink, &record));
        }
        if (sink->position > CTI_BYTES_BEFORE_SKIPPING && !events->merged && cti_sink_wants_only_ends(sink))
            cti_tau_records_skip_to_end(&events->records);
    } while (!cti_sink_full(sink));
    return CTI_SUCCESS;
}
