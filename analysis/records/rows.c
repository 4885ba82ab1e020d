#include "analysis/records/rows.h"

#include <stddef.h>
#include <string.h>

const char *const record_kind_names[] = {
    "enter",
    "leave",
    "send",
    "receive",
    "collective",
    "send_complete",
    "receive_posted",
    "cancelled",
    "collective_begin",
    "fork",
    "join",
    "team_begin",
    "team_end",
    "put",
    "get",
    "copy",
    "remote_send",
    "counter",
    NULL,
};

unsigned record_kinds_reads(unsigned kinds)
{
    static const unsigned reads[] = {
        [CTI_RECORD_SEND] = CTI_READ_SENDS,
        [CTI_RECORD_RECEIVE] = CTI_READ_RECEIVES,
        [CTI_RECORD_COLLECTIVE] = CTI_READ_COLLECTIVES,
        [CTI_RECORD_SEND_COMPLETE] = CTI_READ_REQUESTS,
        [CTI_RECORD_RECEIVE_POSTED] = CTI_READ_REQUESTS,
        [CTI_RECORD_CANCELLED] = CTI_READ_REQUESTS,
        [CTI_RECORD_COLLECTIVE_BEGIN] = CTI_READ_COLLECTIVE_BEGINS,
        [CTI_RECORD_FORK] = CTI_READ_THREADS,
        [CTI_RECORD_JOIN] = CTI_READ_THREADS,
        [CTI_RECORD_TEAM_BEGIN] = CTI_READ_THREADS,
        [CTI_RECORD_TEAM_END] = CTI_READ_THREADS,
        [CTI_RECORD_PUT] = CTI_READ_ONE_SIDED,
        [CTI_RECORD_GET] = CTI_READ_ONE_SIDED,
        [CTI_RECORD_COPY] = CTI_READ_COPIES,
        [CTI_RECORD_REMOTE_SEND] = CTI_READ_REMOTE_SENDS,
        [CTI_RECORD_COUNTER] = CTI_READ_COUNTERS,
    };
    _Static_assert(CTI_LENGTH(reads) + 1 == CTI_LENGTH(record_kind_names), "each kind has a name");
    unsigned what = CTI_READ_CALLS;
    for (size_t kind = 0; kind < CTI_LENGTH(reads); kind++)
        if (kinds >> kind & 1) what |= reads[kind];
    return what;
}

double ticks_per_unit(Scale scale)
{
    return scale.unit == UNIT_TICKS ? 0 : (double)scale.ticks_per_second / (double)units_per_second(scale.unit);
}

/* The distance from `origin` up to `ticks`. */
static inline Quantity measure(uint64_t ticks, uint64_t origin, double per_unit)
{
    const uint64_t distance = ticks > origin ? ticks - origin : 0;
    return per_unit > 0 ? (Quantity){.real = (double)distance / per_unit} : (Quantity){.whole = distance};
}

static inline int open_call(RowSource *source, const CTI_Record *enter)
{
    const OpenCall call = {source->regions.items[enter->region], enter->clipped, source->calls_begun++, enter->time, 0};
    return CTI_ARRAY_PUSH(&source->open_calls, call);
}

/* NULL outside all calls. */
static OpenCall *innermost_call(const RowSource *source)
{
    return source->open_calls.count ? &source->open_calls.items[source->open_calls.count - 1] : NULL;
}

/* Events */

static void set_details(const RowSource *source, EventRows *rows, size_t row, const CTI_Record *record)
{
    uint32_t peer = UINT32_MAX;
    switch (record->kind) {
    case CTI_RECORD_SEND:
    case CTI_RECORD_RECEIVE:
    case CTI_RECORD_REMOTE_SEND:
        peer = record->kind == CTI_RECORD_REMOTE_SEND ? record->sender : record->message.peer;
        rows->tag[row] = record->message.tag;
        rows->has_tag[row] = true;
        break;
    case CTI_RECORD_PUT:
    case CTI_RECORD_GET: peer = record->message.peer; break;
    case CTI_RECORD_COLLECTIVE:
    case CTI_RECORD_COPY: break;
    case CTI_RECORD_COUNTER:
        rows->counter[row] = source->counters.items[record->counter];
        rows->value[row] = record->value;
        rows->is_sample[row] = true;
        return;
    default: return;
    }
    rows->bytes[row] = record->kind == CTI_RECORD_COLLECTIVE ? record->collective.sent : record->message.bytes;
    rows->has_bytes[row] = true;
    rows->has_peer[row] = peer <= INT32_MAX;
    rows->peer[row] = rows->has_peer[row] ? (int32_t)peer : 0;
}

static void add_event(const RowSource *source, const CTI_Record *record, Chunk *chunk)
{
    const OpenCall *call = innermost_call(source);
    const bool is_shown = call ? call->region != HIDDEN_REGION : source->shows_no_region;
    if (!is_shown || !(source->kinds >> record->kind & 1)) return;
    EventRows *rows = &chunk->events;
    const size_t row = chunk->count++;
    rows->location[row] = source->location;
    rows->kind[row] = record->kind;
    rows->region[row] = call ? call->region : 0;
    rows->has_region[row] = call;
    if (record->kind > CTI_RECORD_LEAVE) set_details(source, rows, row, record);
    rows->time[row] = measure(record->time, source->origin, source->clock);
}

/* Most records have none, and clearing a run of rows is much faster than clearing each. */
static void clear_details(EventRows *rows, size_t first, size_t count)
{
    memset(&rows->peer[first], 0, count * sizeof *rows->peer);
    memset(&rows->tag[first], 0, count * sizeof *rows->tag);
    memset(&rows->bytes[first], 0, count * sizeof *rows->bytes);
    memset(&rows->counter[first], 0, count * sizeof *rows->counter);
    memset(&rows->value[first], 0, count * sizeof *rows->value);
    memset(&rows->is_sample[first], false, count);
    memset(&rows->has_peer[first], false, count);
    memset(&rows->has_tag[first], false, count);
    memset(&rows->has_bytes[first], false, count);
}

static int add_events(RowSource *restrict source, const CTI_Record records[], size_t count, Chunk *restrict chunk)
{
    clear_details(&chunk->events, chunk->count, count);
    for (const CTI_Record *record = records; record < records + count; record++) {
        if (record->kind == CTI_RECORD_ENTER) CTI_TRY(open_call(source, record));
        add_event(source, record, chunk);
        if (record->kind == CTI_RECORD_LEAVE) source->open_calls.count--;
    }
    return CTI_SUCCESS;
}

#define EVENT(column) offsetof(Chunk, events.column)

const RowFormat event_rows = {
    "events",
    {{"location", EVENT(location), .role = FIELD_LOCATION},
     {"time", EVENT(time), .role = FIELD_TIME},
     {"kind", EVENT(kind), .role = FIELD_KIND},
     {"region", EVENT(region), EVENT(has_region), .role = FIELD_REGION},
     {"peer", EVENT(peer), EVENT(has_peer), .type = VECTOR_INT32},
     {"tag", EVENT(tag), EVENT(has_tag), .type = VECTOR_UINT32},
     {"bytes", EVENT(bytes), EVENT(has_bytes), .type = VECTOR_UINT64},
     {"counter", EVENT(counter), EVENT(is_sample), .role = FIELD_COUNTER},
     {"value", EVENT(value), EVENT(is_sample), .type = VECTOR_DOUBLE}},
    add_events,
};

/* Calls. Each gets its row when it ends, so that only the open ones are held. */

static void close_call(RowSource *source, const CTI_Record *leave, Chunk *chunk)
{
    const OpenCall call = source->open_calls.items[--source->open_calls.count];
    OpenCall *parent = innermost_call(source);
    if (parent) parent->children += leave->inclusive;
    if (call.region == HIDDEN_REGION) return;
    CallRows *rows = &chunk->calls;
    const size_t row = chunk->count++;
    rows->location[row] = source->location;
    rows->region[row] = call.region;
    rows->depth[row] = (int32_t)source->open_calls.count;
    rows->call[row] = call.number;
    rows->parent[row] = parent ? parent->number : 0;
    rows->has_parent[row] = parent;
    rows->continued[row] = call.continued;
    rows->start[row] = measure(call.start, source->origin, source->clock);
    rows->end[row] = measure(leave->time, source->origin, source->clock);
    rows->inclusive[row] = measure(leave->inclusive, 0, source->metric);
    rows->exclusive[row] = measure(leave->inclusive, call.children, source->metric);
}

static int add_calls(RowSource *source, const CTI_Record records[], size_t count, Chunk *chunk)
{
    for (const CTI_Record *record = records; record < records + count; record++) {
        if (record->kind == CTI_RECORD_ENTER) CTI_TRY(open_call(source, record));
        if (record->kind == CTI_RECORD_LEAVE) close_call(source, record, chunk);
    }
    return CTI_SUCCESS;
}

#define CALL(column) offsetof(Chunk, calls.column)

const RowFormat call_rows = {
    "calls",
    {{"location", CALL(location), .role = FIELD_LOCATION},
     {"region", CALL(region), .role = FIELD_REGION},
     {"start", CALL(start), .role = FIELD_TIME},
     {"end", CALL(end), .role = FIELD_TIME},
     {"depth", CALL(depth), .type = VECTOR_INT32},
     {"call", CALL(call), .type = VECTOR_INT64},
     {"parent", CALL(parent), CALL(has_parent), .type = VECTOR_INT64},
     {"inclusive", CALL(inclusive), .role = FIELD_AMOUNT},
     {"exclusive", CALL(exclusive), .role = FIELD_AMOUNT},
     {"continued", CALL(continued), .type = VECTOR_BOOL}},
    add_calls,
};
