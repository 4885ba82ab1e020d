#include "readers/tau/stream.h"

#include <inttypes.h>

static void deliver_call(cti_sink *sink, const cti_tau_record *call, uint32_t region)
{
    if (call->parameter == 1) cti_sink_enter(sink, call->time, region);
    if (call->parameter == -1) cti_sink_leave(sink, call->time, region);
}

static void deliver_waiting_call(cti_tau_stream *stream, cti_sink *sink)
{
    if (stream->has_waiting_call) deliver_call(sink, &stream->waiting_call, stream->waiting_region);
    stream->has_waiting_call = false;
}

static void take_call(cti_tau_stream *stream, cti_sink *sink, const cti_tau_record *call, uint32_t region)
{
    if (CTI_LIKELY(stream->counter == CTI_ABSENT)) {
        deliver_call(sink, call, region);
        return;
    }
    deliver_waiting_call(stream, sink);
    stream->has_waiting_call = true;
    stream->waiting_call = *call;
    stream->waiting_region = region;
}

static void take_counter(cti_tau_stream *stream, cti_sink *sink, const cti_tau_record *record, uint32_t counter)
{
    if (counter != stream->counter || !stream->has_waiting_call) return;
    if (record->time == stream->waiting_call.time) sink->counter = (uint64_t)record->parameter;
    deliver_waiting_call(stream, sink);
}

static uint32_t bits(uint64_t word, unsigned first, unsigned count)
{
    return (uint32_t)(word >> first) & ((1U << count) - 1);
}

static void take_message(cti_tau_stream *stream, cti_sink *sink, const cti_tau_record *record, CTI_Record_kind kind)
{
    const uint64_t word = (uint64_t)record->parameter;
    CTI_Record message = {.time = record->time, .kind = (uint8_t)kind};
    message.message.bytes = bits(word, 0, 16) | bits(word, 32, 10) << 16;
    message.message.tag = bits(word, 16, 8) | bits(word, 48, 8) << 8;
    message.message.peer = bits(word, 24, 8) | bits(word, 56, 8) << 8;
    deliver_waiting_call(stream, sink);
    cti_sink_message(sink, &message);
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
    if (kind == CTI_TAU_EVENT_CONTINUATION) return;
    uint8_t counted = (uint8_t)(kind == CTI_TAU_EVENT_CLOSE ? CTI_TAU_EVENT_TRACER : kind);
    if (kind == CTI_TAU_EVENT_CALL && record->parameter == -1) counted = LEAVE;
    cti_sink_count(sink, record->time, counted, names[counted]);
}

static int take_record(cti_tau_stream *stream, cti_sink *sink, const cti_tau_record *record)
{
    size_t index = cti_map_get(&stream->edf->event_of_id, (uint64_t)record->event);
    if (CTI_UNLIKELY(index == CTI_ABSENT))
        CTI_TRY(cti_tau_edf_guess(stream->edf, record->event, record->parameter, &index));
    const cti_tau_event event = stream->edf->events.items[index];
    stream->met_undefined_id |= event.guessed;
    if (stream->what & CTI_READ_COUNTS) count(sink, record, event.kind);
    switch (event.kind) {
    case CTI_TAU_EVENT_CALL: take_call(stream, sink, record, event.index); break;
    case CTI_TAU_EVENT_COUNTER: take_counter(stream, sink, record, event.index); break;
    case CTI_TAU_EVENT_SEND: take_message(stream, sink, record, CTI_RECORD_SEND); break;
    case CTI_TAU_EVENT_RECEIVE: take_message(stream, sink, record, CTI_RECORD_RECEIVE); break;
    case CTI_TAU_EVENT_CLOSE: stream->closed = true; break;
    default: break;
    }
    return CTI_SUCCESS;
}

static int finish(cti_tau_stream *stream, cti_sink *sink)
{
    deliver_waiting_call(stream, sink);
    const cti_tau_edf *edf = stream->edf;
    const uint64_t size = stream->records.file.size;
    const uint64_t whole_records = size / stream->records.layout.size;
    if (edf->bad_line) return CTI_FAIL(CTI_ERR_FORMAT, "%s", edf->bad_line);
    if (edf->shortage && stream->met_undefined_id) return CTI_FAIL(CTI_ERR_FORMAT, "%s", edf->shortage);
    if (size % stream->records.layout.size != 0)
        return CTI_FAIL(CTI_ERR_FORMAT, "%s: cut short in record %" PRIu64, stream->path, whole_records + 1);
    if (edf->defines_close && !stream->closed)
        return CTI_FAIL(CTI_ERR_FORMAT, "%s: cut short after record %" PRIu64 ": a thread ends with no FLUSH_CLOSE",
                        stream->path, whole_records);
    sink->ended = true;
    return CTI_SUCCESS;
}

int cti_tau_stream_advance(cti_tau_stream *stream, cti_sink *sink)
{
    const cti_tau_layout layout = stream->records.layout;
    do {
        const unsigned char *next;
        const unsigned char *end;
        CTI_TRY(cti_tau_records_next(&stream->records, &next, &end));
        if (next == end) return finish(stream, sink);
        for (; next < end; next += layout.size) {
            const cti_tau_record record = cti_tau_record_decode(next, layout);
            if (stream->filtered && record.thread != stream->thread) continue;
            sink->position += layout.size;
            CTI_TRY(take_record(stream, sink, &record));
        }
    } while (!cti_sink_full(sink));
    return CTI_SUCCESS;
}
