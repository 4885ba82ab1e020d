#include "readers/otf2/native.h"

#include <stdlib.h>

enum { CALLS = CTI_READ_PROFILE | CTI_READ_CALLS, BYTES_PER_ADVANCE = 1 << 22 };

const uint8_t cti_otf2_needed_for[256] = {
    CTI_OTF2_READ_ALWAYS,
    CTI_OTF2_READ_ALWAYS,
    CTI_OTF2_READ_ALWAYS,
    CTI_OTF2_READ_ALWAYS,
    CTI_OTF2_READ_ALWAYS,
    CTI_OTF2_READ_ALWAYS,
    [CTI_OTF2_ATTRIBUTES] = 0,
    CTI_OTF2_READ_ALWAYS,
    CTI_OTF2_READ_ALWAYS,
    CTI_OTF2_READ_ALWAYS,
    [CTI_OTF2_BufferFlush] = CTI_OTF2_READ_ALWAYS,
    [CTI_OTF2_Enter] = CALLS,
    [CTI_OTF2_Leave] = CALLS,
    [CTI_OTF2_CallingContextEnter] = CALLS,
    [CTI_OTF2_CallingContextLeave] = CALLS,
    [CTI_OTF2_MpiSend] = CTI_READ_SENDS,
    [CTI_OTF2_MpiIsend] = CTI_READ_SENDS,
    [CTI_OTF2_MpiRecv] = CTI_READ_RECEIVES,
    [CTI_OTF2_MpiIrecv] = CTI_READ_RECEIVES,
    [CTI_OTF2_MpiCollectiveEnd] = CTI_READ_COLLECTIVES,
    [CTI_OTF2_NonBlockingCollectiveComplete] = CTI_READ_COLLECTIVES,
    [CTI_OTF2_Metric] = CTI_OTF2_READ_COUNTER,
};

/* Each of these passes nothing on if the fields are bad. */

static int pass_on_call(cti_otf2_native *self, CTI_Record_kind kind, uint64_t time, uint32_t region)
{
    CTI_TRY(cti_otf2_on_call(&self->events, kind, time, region));
    return kind == CTI_RECORD_ENTER ? cti_otf2_cache_enter(self, self->events.sink) : CTI_SUCCESS;
}

static int decode_call(cti_otf2_native *self, CTI_Record_kind kind, uint64_t time, cti_otf2_fields *fields)
{
    const uint32_t region = cti_otf2_map(&self->files.local.regions, cti_otf2_u32(fields));
    return fields->bad ? CTI_SUCCESS : pass_on_call(self, kind, time, region);
}

static int decode_context(cti_otf2_native *self, CTI_Record_kind kind, uint64_t time, cti_otf2_fields *fields)
{
    const uint32_t context = cti_otf2_map(&self->files.local.contexts, cti_otf2_u32(fields));
    uint32_t region = 0;
    if (fields->bad || !cti_otf2_region_of_context(&self->events, context, &region)) return CTI_SUCCESS;
    return pass_on_call(self, kind, time, region);
}

static void decode_collective(cti_otf2_native *self, uint64_t time, cti_otf2_fields *fields)
{
    const uint8_t operation = cti_otf2_u8(fields);
    (void)cti_otf2_u32(fields); /* communicator */
    (void)cti_otf2_u32(fields); /* root */
    const uint64_t sent = cti_otf2_u64(fields);
    const uint64_t received = cti_otf2_u64(fields);
    if (!fields->bad) cti_otf2_on_collective(&self->events, time, operation, sent, received);
}

static void decode_metric(cti_otf2_native *self, cti_otf2_fields *fields)
{
    const uint32_t metric = cti_otf2_map(&self->files.local.metrics, cti_otf2_u32(fields));
    const size_t position = cti_otf2_counter_position(&self->events, metric);
    if (position >= cti_otf2_u8(fields)) return;
    for (size_t i = 0; i <= position; i++) {
        const uint8_t type = cti_otf2_u8(fields);
        const uint64_t value = cti_otf2_u64(fields);
        if (i == position && !fields->bad) cti_otf2_on_counter(&self->events, type, value);
    }
}

static int decode_event(cti_otf2_native *self, uint8_t kind, uint64_t time, cti_otf2_fields *fields)
{
    switch (kind) {
    case CTI_OTF2_Enter: return decode_call(self, CTI_RECORD_ENTER, time, fields);
    case CTI_OTF2_Leave: return decode_call(self, CTI_RECORD_LEAVE, time, fields);
    case CTI_OTF2_CallingContextEnter: return decode_context(self, CTI_RECORD_ENTER, time, fields);
    case CTI_OTF2_CallingContextLeave: return decode_context(self, CTI_RECORD_LEAVE, time, fields);
    case CTI_OTF2_MpiSend:
    case CTI_OTF2_MpiIsend: cti_otf2_decode_message(self, CTI_RECORD_SEND, time, fields); break;
    case CTI_OTF2_MpiRecv:
    case CTI_OTF2_MpiIrecv: cti_otf2_decode_message(self, CTI_RECORD_RECEIVE, time, fields); break;
    case CTI_OTF2_Metric: decode_metric(self, fields); break;
    /* In libotf2, the time at which a flush stops can move the clock on to its next interval. */
    case CTI_OTF2_BufferFlush: (void)cti_otf2_correct_time(&self->files.local, cti_otf2_fixed(fields, 8)); break;
    default: decode_collective(self, time, fields);
    }
    return CTI_SUCCESS;
}

static int decode_record(cti_otf2_native *self, cti_sink *sink)
{
    cti_otf2_record record;
    CTI_TRY(cti_otf2_chunks_next(&self->files.events, &record));
    if (record.kind == CTI_OTF2_TIMESTAMP) self->time = cti_otf2_fixed(&record.fields, 8);
    if (record.kind == CTI_OTF2_END_OF_FILE) sink->ended = true;
    if (record.kind <= CTI_OTF2_LAST_NON_EVENT) return CTI_SUCCESS;

    const uint64_t time = cti_otf2_correct_time(&self->files.local, self->time);
    if (cti_otf2_needed_for[record.kind] & self->wanted) CTI_TRY(decode_event(self, record.kind, time, &record.fields));
    if (record.fields.bad) return cti_otf2_chunks_malformed(&self->files.events);
    if (self->wanted & CTI_READ_COUNTS) cti_otf2_on_any(&self->events, time, record.kind);
    sink->has_events = true;
    return CTI_SUCCESS;
}

static int advance(void *state, cti_sink *sink)
{
    cti_otf2_native *self = state;
    const cti_otf2_chunks *chunks = &self->files.events;
    const uint64_t pause = sink->position + BYTES_PER_ADVANCE;
    sink->ended = self->files.empty;
    if (sink->what & CTI_READ_CALLS) CTI_TRY(CTI_ARRAY_RESERVE(&sink->records, CTI_SINK_BATCH + 1));
    while (!sink->ended && !cti_sink_full(sink) && chunks->record_start < pause) {
        cti_otf2_fast_path(self, sink);
        if (!cti_sink_full(sink)) CTI_TRY(decode_record(self, sink));
    }
    sink->position = cti_file_offset(&chunks->file);
    return CTI_SUCCESS;
}

static void close_events(void *state)
{
    cti_otf2_native *self = state;
    cti_otf2_location_files_close(&self->files);
    cti_otf2_enter_cache_free(&self->cache);
}

static int open_events(void *state, cti_otf2_archive *archive, const cti_request *request)
{
    cti_otf2_native *self = state;
    self->wanted = (request->what & (CTI_OTF2_READ_COUNTER - 1)) | CTI_OTF2_READ_ALWAYS;
    self->by_counter = request->metric != 0 && request->what & CALLS;
    if (self->by_counter) self->wanted |= CTI_OTF2_READ_COUNTER;
    return cti_otf2_location_files_open(&self->files, archive, request);
}

const cti_otf2_decoder cti_otf2_native_decoder = {sizeof(cti_otf2_native), open_events, advance, close_events};
