#include "readers/otf2/native/native.h"

#include <stdlib.h>

enum { BYTES_PER_ADVANCE = 1 << 22 };

__extension__ const unsigned cti_otf2_needed_for[256] = {
    [0 ... CTI_OTF2_LAST_NON_EVENT] = CTI_OTF2_READ_ALWAYS,
    [CTI_OTF2_BufferFlush] = CTI_OTF2_READ_ALWAYS,
    [CTI_OTF2_MeasurementOnOff] = CTI_OTF2_READ_ALWAYS,
    [CTI_OTF2_UNKNOWN_EVENT... 255] = CTI_OTF2_READ_ALWAYS,

    [CTI_OTF2_Enter] = CTI_OTF2_READ_CALLS,
    [CTI_OTF2_Leave] = CTI_OTF2_READ_CALLS,
    [CTI_OTF2_CallingContextEnter] = CTI_OTF2_READ_CALLS,
    [CTI_OTF2_CallingContextLeave] = CTI_OTF2_READ_CALLS,
    [CTI_OTF2_CallingContextSample] = CTI_OTF2_READ_CALLS,
    [CTI_OTF2_ThreadTaskSwitch] = CTI_OTF2_READ_CALLS | CTI_READ_TASKS,
    [CTI_OTF2_ThreadTaskComplete] = CTI_OTF2_READ_CALLS | CTI_READ_TASKS,
    [CTI_OTF2_OmpTaskSwitch] = CTI_OTF2_READ_CALLS | CTI_READ_TASKS,
    [CTI_OTF2_OmpTaskComplete] = CTI_OTF2_READ_CALLS | CTI_READ_TASKS,
    [CTI_OTF2_Metric] = CTI_OTF2_READ_COUNTER | CTI_READ_COUNTERS,

    [CTI_OTF2_MpiSend] = CTI_READ_SENDS,
    [CTI_OTF2_MpiIsend] = CTI_READ_SENDS,
    [CTI_OTF2_MpiRecv] = CTI_READ_RECEIVES,
    [CTI_OTF2_MpiIrecv] = CTI_READ_RECEIVES,
    [CTI_OTF2_MpiIsendComplete] = CTI_READ_REQUESTS,
    [CTI_OTF2_MpiIrecvRequest] = CTI_READ_REQUESTS,
    [CTI_OTF2_MpiRequestCancelled] = CTI_READ_REQUESTS | CTI_READ_CANCELLATIONS,
    [CTI_OTF2_MpiCollectiveBegin] = CTI_READ_COLLECTIVE_BEGINS,
    [CTI_OTF2_MpiCollectiveEnd] = CTI_READ_COLLECTIVES,
    [CTI_OTF2_NonBlockingCollectiveComplete] = CTI_READ_COLLECTIVES,
    [CTI_OTF2_RmaPut] = CTI_READ_ONE_SIDED | CTI_READ_COPIES,
    [CTI_OTF2_RmaGet] = CTI_READ_ONE_SIDED | CTI_READ_COPIES,
    [CTI_OTF2_RmaAtomic] = CTI_READ_ONE_SIDED | CTI_READ_COPIES,
    [CTI_OTF2_ThreadFork] = CTI_READ_THREADS,
    [CTI_OTF2_ThreadJoin] = CTI_READ_THREADS,
    [CTI_OTF2_OmpFork] = CTI_READ_THREADS,
    [CTI_OTF2_OmpJoin] = CTI_READ_THREADS,
    [CTI_OTF2_ThreadTeamBegin] = CTI_READ_THREADS,
    [CTI_OTF2_ThreadTeamEnd] = CTI_READ_THREADS,
};

/* Each of these passes nothing on if the fields are bad. */

static void decode_call(cti_otf2_native *self, CTI_Record_kind kind, uint64_t time, cti_otf2_fields *fields)
{
    cti_sink *sink = self->events.sink;
    const uint32_t region = cti_otf2_map(&self->files.local.regions, cti_otf2_u32(fields));
    if (fields->bad) return;
    cti_otf2_on_call(&self->events, kind, time, region);
    if (kind == CTI_RECORD_ENTER) cti_sink_check(sink, cti_otf2_cache_enter(self, sink, CTI_EMPTY_PATH));
}

static void decode_context(cti_otf2_native *self, uint8_t kind, uint64_t time, cti_otf2_fields *fields)
{
    cti_sink *sink = self->events.sink;
    const uint32_t context = cti_otf2_map(&self->files.local.contexts, cti_otf2_u32(fields));
    if (fields->bad) return;
    /* The fast path does not check the distance, so a bad one is no damage here either. */
    cti_otf2_fields rest = *fields;
    const uint32_t path = cti_otf2_on_context(&self->events, kind, time, context, cti_otf2_u32(&rest));
    if (kind == CTI_OTF2_CallingContextEnter && path != CTI_EMPTY_PATH)
        cti_sink_check(sink, cti_otf2_cache_enter(self, sink, path));
}

static void decode_task(cti_otf2_native *self, uint8_t kind, uint64_t time, cti_otf2_fields *fields)
{
    cti_otf2_task task;
    if (cti_otf2_has_no_length(kind)) {
        task = cti_otf2_old_task(cti_otf2_u64(fields));
    } else {
        task.team = cti_otf2_map(&self->files.local.comms, cti_otf2_u32(fields));
        task.creator = cti_otf2_u32(fields);
        task.generation = cti_otf2_u32(fields);
    }
    if (fields->bad) return;
    const bool switches = kind == CTI_OTF2_ThreadTaskSwitch || kind == CTI_OTF2_OmpTaskSwitch;
    (switches ? cti_otf2_on_task_switch : cti_otf2_on_task_complete)(&self->events, time, task);
    self->wanted |= CTI_READ_THREADS; /* from now on the sink needs the teams */
}

static void decode_team(cti_otf2_native *self, CTI_Record_kind kind, uint64_t time, cti_otf2_fields *fields)
{
    const uint32_t comm = cti_otf2_map(&self->files.local.comms, cti_otf2_u32(fields));
    if (!fields->bad) cti_otf2_on_team(&self->events, kind, time, comm);
}

static void decode_one_sided(cti_otf2_native *self, uint8_t kind, uint64_t time, cti_otf2_fields *fields)
{
    const bool atomic = kind == CTI_OTF2_RmaAtomic;
    const uint32_t window = cti_otf2_map(&self->files.local.windows, cti_otf2_u32(fields));
    const uint32_t remote = cti_otf2_u32(fields);
    if (atomic) (void)cti_otf2_u8(fields); /* the operation */
    const uint64_t bytes = cti_otf2_u64(fields);
    const uint64_t received = atomic ? cti_otf2_u64(fields) : 0;
    if (fields->bad) return;
    if (atomic)
        cti_otf2_on_atomic(&self->events, time, window, remote, bytes, received);
    else
        cti_otf2_on_one_sided(&self->events, kind == CTI_OTF2_RmaPut ? CTI_RECORD_PUT : CTI_RECORD_GET, time, window,
                              remote, bytes);
}

/* As in libotf2, the time at which a flush stops can move the clock on to its next interval. */
static void decode_flush(cti_otf2_native *self, uint64_t time, cti_otf2_fields *fields)
{
    const uint64_t stop = cti_otf2_correct_time(&self->files.local, cti_otf2_fixed(fields, 8));
    if (!fields->bad) cti_sink_flush(self->events.sink, time, stop);
}

static void decode_values(cti_otf2_native *self, uint64_t time, uint32_t metric, cti_otf2_fields *fields)
{
    const uint8_t count = cti_otf2_u8(fields);
    for (uint8_t i = 0; i < count; i++) {
        const uint8_t type = cti_otf2_u8(fields);
        const uint64_t value = cti_otf2_u64(fields);
        if (!fields->bad) cti_otf2_on_value(&self->events, time, metric, i, type, value);
    }
}

static void decode_metric(cti_otf2_native *self, uint64_t time, cti_otf2_fields *fields)
{
    const uint32_t metric = cti_otf2_map(&self->files.local.metrics, cti_otf2_u32(fields));
    if (self->wanted & CTI_READ_COUNTERS) {
        cti_otf2_fields values = *fields;
        decode_values(self, time, metric, &values);
        fields->bad |= values.bad;
    }
    cti_otf2_decode_counters(self, metric, fields);
}

static void decode_event(cti_otf2_native *self, uint8_t kind, uint64_t time, cti_otf2_fields *fields)
{
    cti_sink *sink = self->events.sink;
    switch (kind) {
    case CTI_OTF2_Enter: decode_call(self, CTI_RECORD_ENTER, time, fields); break;
    case CTI_OTF2_Leave: decode_call(self, CTI_RECORD_LEAVE, time, fields); break;
    case CTI_OTF2_CallingContextEnter:
    case CTI_OTF2_CallingContextLeave:
    case CTI_OTF2_CallingContextSample: decode_context(self, kind, time, fields); break;
    case CTI_OTF2_ThreadTaskSwitch:
    case CTI_OTF2_ThreadTaskComplete:
    case CTI_OTF2_OmpTaskSwitch:
    case CTI_OTF2_OmpTaskComplete: decode_task(self, kind, time, fields); break;
    case CTI_OTF2_ThreadFork:
    case CTI_OTF2_OmpFork: (void)cti_sink_add_message(sink, CTI_RECORD_FORK, time); break;
    case CTI_OTF2_ThreadJoin:
    case CTI_OTF2_OmpJoin: (void)cti_sink_add_message(sink, CTI_RECORD_JOIN, time); break;
    case CTI_OTF2_ThreadTeamBegin: decode_team(self, CTI_RECORD_TEAM_BEGIN, time, fields); break;
    case CTI_OTF2_ThreadTeamEnd: decode_team(self, CTI_RECORD_TEAM_END, time, fields); break;
    case CTI_OTF2_RmaPut:
    case CTI_OTF2_RmaGet:
    case CTI_OTF2_RmaAtomic: decode_one_sided(self, kind, time, fields); break;
    case CTI_OTF2_Metric: decode_metric(self, time, fields); break;
    case CTI_OTF2_BufferFlush: decode_flush(self, time, fields); break;
    case CTI_OTF2_MeasurementOnOff: cti_otf2_on_measurement(&self->events, time, cti_otf2_u8(fields)); break;
    default:
        if (!cti_otf2_decode_mpi(self, kind, time, fields)) cti_otf2_on_unknown(&self->events);
    }
}

static int decode_next_event(cti_otf2_native *self, cti_sink *sink)
{
    cti_otf2_record record;
    do {
        CTI_TRY(cti_otf2_chunks_next(&self->files.events, &record));
        if (record.kind == CTI_OTF2_TIMESTAMP) self->time = cti_otf2_fixed(&record.fields, 8);
        sink->ended = record.kind == CTI_OTF2_END_OF_FILE;
        if (sink->ended) return CTI_SUCCESS;
    } while (record.kind <= CTI_OTF2_LAST_NON_EVENT);

    const uint64_t time = cti_otf2_correct_time(&self->files.local, self->time);
    cti_sink_before_event(sink, time);
    if (cti_otf2_needed_for[record.kind] & self->wanted) decode_event(self, record.kind, time, &record.fields);
    if (record.fields.bad) return cti_otf2_chunks_malformed(&self->files.events);
    if (self->wanted & CTI_READ_COUNTS)
        cti_otf2_on_any(&self->events, time, record.kind);
    else
        cti_sink_note_time(sink, time);
    return CTI_SUCCESS;
}

static int advance(void *state, cti_sink *sink)
{
    cti_otf2_native *self = state;
    const cti_otf2_chunks *chunks = &self->files.events;
    const uint64_t pause = sink->position + BYTES_PER_ADVANCE;
    const bool only_ends = cti_sink_wants_only_ends(sink);
    sink->ended = self->files.empty;
    if (sink->what & CTI_READ_COUNTS && !sink->has_events) cti_otf2_name_kinds(sink);
    if (sink->what & CTI_READ_CALLS) CTI_TRY(CTI_ARRAY_RESERVE(&sink->records, CTI_SINK_BATCH + 1));
    while (!sink->ended && !cti_sink_full(sink) && chunks->record_start < pause) {
        cti_otf2_fast_path(self, sink);
        if (!cti_sink_full(sink)) CTI_TRY(decode_next_event(self, sink));
        if (only_ends && chunks->record_start > CTI_BYTES_BEFORE_SKIPPING && !sink->ended)
            CTI_TRY(cti_otf2_chunks_skip_to_end(&self->files.events, self->time));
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
    self->wanted = request->what | CTI_OTF2_READ_ALWAYS;
    if ((request->metric != 0 || request->other_count) && request->what & CTI_OTF2_READ_CALLS)
        self->wanted |= CTI_OTF2_READ_COUNTER;
    if (!archive->sampled_values.count) self->wanted &= ~(unsigned)CTI_READ_COUNTERS;
    self->no_fast_path = self->wanted & CTI_READ_RAW_CALLS;
    CTI_TRY(cti_otf2_location_files_open(&self->files, archive, request));
    self->events.has_clock_offsets = self->files.local.intervals.count > 0;
    return CTI_SUCCESS;
}

const cti_otf2_decoder cti_otf2_native_decoder = {sizeof(cti_otf2_native), open_events, advance, close_events};
