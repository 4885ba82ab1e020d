/* Perfetto's own format: a Trace message, which is a run of packets.
 *
 * Each location is one sequence of packets. Its first packet gives it a track and a clock that counts from one event to
 * the next, and it numbers its names as it meets them. So a call takes about 25 bytes. */
#include "cti/base/map.h"
#include "tools/export/protobuf.h"
#include "tools/export/source.h"
#include "tools/print/text.h"

#include <stdlib.h>

/* The numbers of fields and values in perfetto_trace.proto, by message. */
enum { TRACE_PACKET = 1 };
enum {
    PACKET_CLOCK_SNAPSHOT = 6,
    PACKET_TIMESTAMP = 8,
    PACKET_SEQUENCE_ID = 10,
    PACKET_TRACK_EVENT = 11,
    PACKET_INTERNED_DATA = 12,
    PACKET_SEQUENCE_FLAGS = 13,
    PACKET_CLOCK_ID = 58,
    PACKET_DEFAULTS = 59,
    PACKET_TRACK_DESCRIPTOR = 60,
};
enum { SEQUENCE_STATE_CLEARED = 1 };
enum { DEFAULTS_TRACK_EVENT = 11, DEFAULTS_CLOCK_ID = 58, EVENT_DEFAULTS_TRACK = 11 };
enum { SNAPSHOT_CLOCKS = 1, SNAPSHOT_PRIMARY_CLOCK = 2, CLOCK_ID = 1, CLOCK_TIMESTAMP = 2, CLOCK_IS_INCREMENTAL = 3 };
enum { TRACE_CLOCK = 6 /* BOOTTIME */, SEQUENCE_CLOCK = 64 };
enum { INTERNED_EVENT_NAMES = 2, INTERNED_ANNOTATION_NAMES = 3, NAME_ID = 1, NAME_TEXT = 2 };
enum {
    EVENT_ANNOTATIONS = 4,
    EVENT_TYPE = 9,
    EVENT_NAME_ID = 10,
    EVENT_TRACK = 11,
    EVENT_COUNTER_VALUE = 30,
    EVENT_DOUBLE_COUNTER_VALUE = 44,
    EVENT_FLOW_IDS = 47,
    EVENT_TERMINATING_FLOW_IDS = 48,
};
enum { TYPE_SLICE_BEGIN = 1, TYPE_SLICE_END, TYPE_INSTANT, TYPE_COUNTER };
enum { ANNOTATION_NAME_ID = 1, ANNOTATION_UINT_VALUE = 3 };
enum { TRACK_UUID = 1, TRACK_NAME = 2, TRACK_PROCESS = 3, TRACK_THREAD = 4, TRACK_PARENT = 5, TRACK_COUNTER = 8 };
enum { PROCESS_PID = 1, PROCESS_NAME = 6, THREAD_PID = 1, THREAD_TID = 2, THREAD_NAME = 5, COUNTER_UNIT_NAME = 6 };

/* Our own choices. Sequence 1 is the tracing service's, and a thread with the id of a process would be taken for that
 * process's first. */
enum { TRACKS_SEQUENCE = 2, FIRST_LOCATION_SEQUENCE, FIRST_THREAD_ID = 10000000 };
enum { KEY_PEER = 1, KEY_TAG, KEY_BYTES, KEY_SENT, KEY_RECEIVED, KEY_METRIC };
enum { ROOM_BESIDE_NAMES = 256, ESCAPE_SIZE = 4 };

/* The names of instant events follow those of the collectives. */
enum { MARK_SEND = CTI_COLLECTIVE_LIMIT, MARK_RECEIVE, MARK_COUNT };

/* The number that a sequence has given something. Those of earlier sequences are void. */
typedef struct {
    uint64_t sequence, id;
} Numbered;

typedef struct {
    uint64_t sequence; /* of the location being written */
    uint64_t clock;    /* its latest time, in nanoseconds */
    uint64_t name_count, counter_count;
    CTI_ARRAY(Numbered) regions, counters; /* by the reader's index */
    Numbered marks[MARK_COUNT];
} Perfetto;

/* A process's track has its id, and a location's counters follow its own track. */
static uint64_t track_of(size_t location)
{
    return ((uint64_t)location + 1) << 33;
}

static size_t room_for(const char *text)
{
    return ESCAPE_SIZE * strlen(text) + ROOM_BESIDE_NAMES;
}

/* A string must be UTF-8, so any other byte is escaped as in JSON. */
static char *put_string(char *at, unsigned field, const char *text)
{
    char *const contents = at = begin_nested(at, field);
    while (*text) {
        const size_t size = text_character_size(text);
        at = size ? mempcpy(at, text, size) : at + snprintf(at, ESCAPE_SIZE + 1, "\\x%02X", (unsigned char)*text);
        text += size ? size : 1;
    }
    return end_nested(contents, at);
}

static char *put_name(char *at, unsigned field, uint64_t id, const char *text)
{
    char *const name = begin_nested(at, field);
    return end_nested(name, put_string(put_integer(name, NAME_ID, id), NAME_TEXT, text));
}

/* Tracks */

static char *put_process_track(char *at, const NamedLocation *location)
{
    char *const packet = begin_nested(at, TRACE_PACKET);
    char *const track = begin_nested(put_integer(packet, PACKET_SEQUENCE_ID, TRACKS_SEQUENCE), PACKET_TRACK_DESCRIPTOR);
    char *const process = begin_nested(put_integer(track, TRACK_UUID, location->process_id), TRACK_PROCESS);
    at = put_string(put_integer(process, PROCESS_PID, location->process_id), PROCESS_NAME, location->process);
    return end_nested(packet, end_nested(track, end_nested(process, at)));
}

static char *put_thread_track(char *at, const NamedLocation *location)
{
    char *const packet = begin_nested(at, TRACE_PACKET);
    char *const track = begin_nested(put_integer(packet, PACKET_SEQUENCE_ID, TRACKS_SEQUENCE), PACKET_TRACK_DESCRIPTOR);
    char *const thread = begin_nested(put_integer(track, TRACK_UUID, track_of(location->index)), TRACK_THREAD);
    at = put_integer(put_integer(thread, THREAD_PID, location->process_id), THREAD_TID,
                     FIRST_THREAD_ID + location->index);
    at = put_string(at, THREAD_NAME, location->thread);
    return end_nested(packet, end_nested(track, end_nested(thread, at)));
}

static int describe_tracks(const ExportSource *source, cti_map *processes, cti_writer *out)
{
    for (size_t i = 0; i < source_location_count(source); i++) {
        const NamedLocation location = source_location(source, i);
        char *at = writer_room(out, room_for(location.process) + room_for(location.thread));
        if (!at) return CTI_ERR_MEMORY;
        if (cti_map_get(processes, location.process_id) == CTI_ABSENT) at = put_process_track(at, &location);
        CTI_TRY(cti_map_put(processes, location.process_id, 0));
        writer_advance(out, put_thread_track(at, &location));
    }
    return CTI_SUCCESS;
}

static int begin(ExportSource *source, cti_writer *out)
{
    cti_map processes = {0};
    const int result = describe_tracks(source, &processes, out);
    cti_map_free(&processes);
    return result;
}

/* A thread's or GPU's counter says whose it is, since it stands among those of the whole process. */
static int name_counter_track(const ExportSource *source, size_t index, size_t counter, char **name)
{
    const CTI_Location *location = input_location(source->input, index);
    char *title = NULL;
    CTI_TRY(source_counter_title(source, counter, &title));
    const int length = location->kind == CTI_LOCATION_METRIC
                           ? asprintf(name, "%s", title)
                           : asprintf(name, "%s (location %s)", title, location->name);
    free(title);
    return length < 0 ? CTI_OUT_OF_MEMORY() : CTI_SUCCESS;
}

static int describe_counter(const ExportSource *source, Perfetto *perfetto, size_t location, size_t index,
                            cti_writer *out)
{
    const char *unit = source_counter(source, index)->unit;
    const uint64_t uuid = track_of(location) + ++perfetto->counter_count;
    perfetto->counters.items[index] = (Numbered){perfetto->sequence, uuid};
    char *name = NULL;
    CTI_TRY(name_counter_track(source, location, index, &name));
    char *at = writer_room(out, room_for(name) + room_for(unit));
    if (at) {
        char *const packet = begin_nested(at, TRACE_PACKET);
        at = put_integer(packet, PACKET_SEQUENCE_ID, perfetto->sequence);
        char *const track = begin_nested(at, PACKET_TRACK_DESCRIPTOR);
        at = put_integer(put_integer(track, TRACK_UUID, uuid), TRACK_PARENT, source_process_id(source, location));
        char *const counter = begin_nested(put_string(at, TRACK_NAME, name), TRACK_COUNTER);
        at = *unit ? put_string(counter, COUNTER_UNIT_NAME, unit) : counter;
        writer_advance(out, end_nested(packet, end_nested(track, end_nested(counter, at))));
    }
    free(name);
    return at ? CTI_SUCCESS : CTI_ERR_MEMORY;
}

/* The start of a sequence */

static char *put_clock(char *at, unsigned id)
{
    char *const clock = begin_nested(at, SNAPSHOT_CLOCKS);
    at = put_integer(put_integer(clock, CLOCK_ID, id), CLOCK_TIMESTAMP, 0);
    return end_nested(clock, id == SEQUENCE_CLOCK ? put_integer(at, CLOCK_IS_INCREMENTAL, true) : at);
}

static char *put_clocks(char *at)
{
    char *const snapshot = begin_nested(at, PACKET_CLOCK_SNAPSHOT);
    at = put_clock(put_clock(snapshot, TRACE_CLOCK), SEQUENCE_CLOCK);
    return end_nested(snapshot, put_integer(at, SNAPSHOT_PRIMARY_CLOCK, TRACE_CLOCK));
}

static char *put_defaults(char *at, size_t location)
{
    char *const defaults = begin_nested(at, PACKET_DEFAULTS);
    char *const event = begin_nested(put_integer(defaults, DEFAULTS_CLOCK_ID, SEQUENCE_CLOCK), DEFAULTS_TRACK_EVENT);
    return end_nested(defaults, end_nested(event, put_integer(event, EVENT_DEFAULTS_TRACK, track_of(location))));
}

static char *put_keys(char *at, const char *metric)
{
    const char *const keys[] = {[KEY_PEER] = "peer", [KEY_TAG] = "tag",           [KEY_BYTES] = "bytes",
                                [KEY_SENT] = "sent", [KEY_RECEIVED] = "received", [KEY_METRIC] = metric};
    char *const interned = at = begin_nested(at, PACKET_INTERNED_DATA);
    for (unsigned key = KEY_PEER; key <= KEY_METRIC && keys[key]; key++)
        at = put_name(at, INTERNED_ANNOTATION_NAMES, key, keys[key]);
    return end_nested(interned, at);
}

static int start_sequence(const ExportSource *source, Perfetto *perfetto, size_t location, cti_writer *out)
{
    perfetto->sequence = FIRST_LOCATION_SEQUENCE + location;
    perfetto->clock = perfetto->name_count = perfetto->counter_count = 0;
    char *at = writer_room(out, room_for(source->metric ? source->metric : ""));
    if (!at) return CTI_ERR_MEMORY;
    char *const packet = begin_nested(at, TRACE_PACKET);
    at = put_integer(packet, PACKET_SEQUENCE_ID, perfetto->sequence);
    at = put_integer(at, PACKET_SEQUENCE_FLAGS, SEQUENCE_STATE_CLEARED);
    at = put_keys(put_defaults(put_clocks(at), location), source->metric);
    writer_advance(out, end_nested(packet, at));
    return CTI_SUCCESS;
}

static int define_name(Perfetto *perfetto, const char *text, Numbered *name, cti_writer *out)
{
    *name = (Numbered){perfetto->sequence, ++perfetto->name_count};
    char *at = writer_room(out, room_for(text));
    if (!at) return CTI_ERR_MEMORY;
    char *const packet = begin_nested(at, TRACE_PACKET);
    char *const interned =
        begin_nested(put_integer(packet, PACKET_SEQUENCE_ID, perfetto->sequence), PACKET_INTERNED_DATA);
    at = put_name(interned, INTERNED_EVENT_NAMES, name->id, text);
    writer_advance(out, end_nested(packet, end_nested(interned, at)));
    return CTI_SUCCESS;
}

/* Events */

/* Where the contents of a packet and of its event start. */
typedef struct {
    char *packet, *event;
} OpenEvent;

/* Fails for a time that Perfetto cannot hold. One before the start of the trace becomes 0. */
static inline int find_nanoseconds(const Input *input, uint64_t time, uint64_t *nanoseconds)
{
    const Duration since = duration_of(time > input->start ? time - input->start : 0, input->about->ticks_per_second);
    *nanoseconds = since.seconds * NANOSECONDS_PER_SECOND + since.nanoseconds;
    if (CTI_LIKELY(since.seconds < INT64_MAX / NANOSECONDS_PER_SECOND)) return CTI_SUCCESS;
    return CTI_FAIL(CTI_ERR_LIMIT, "%s lasts over 292 years by its clock, which is too long for Perfetto", input->path);
}

/* The sequence's clock cannot go back, so an event that is out of order has its time on the trace's. */
static inline int open_event(const ExportSource *source, Perfetto *perfetto, const CTI_Record *record, cti_writer *out,
                             OpenEvent *open)
{
    uint64_t time = 0;
    CTI_TRY(find_nanoseconds(source->input, record->time, &time));
    char *at = writer_room(out, ROOM_BESIDE_NAMES);
    if (!at) return CTI_ERR_MEMORY;
    open->packet = at = begin_nested(at, TRACE_PACKET);
    if (CTI_LIKELY(time >= perfetto->clock)) {
        at = put_integer(at, PACKET_TIMESTAMP, time - perfetto->clock);
        perfetto->clock = time;
    } else {
        at = put_integer(put_integer(at, PACKET_TIMESTAMP, time), PACKET_CLOCK_ID, TRACE_CLOCK);
    }
    open->event = begin_nested(put_integer(at, PACKET_SEQUENCE_ID, perfetto->sequence), PACKET_TRACK_EVENT);
    return CTI_SUCCESS;
}

static inline int close_event(cti_writer *out, OpenEvent open, char *end)
{
    writer_advance(out, end_nested(open.packet, end_nested(open.event, end)));
    return CTI_SUCCESS;
}

static char *put_annotation(char *at, unsigned key, uint64_t value)
{
    char *const annotation = begin_nested(at, EVENT_ANNOTATIONS);
    return end_nested(annotation,
                      put_integer(put_integer(annotation, ANNOTATION_NAME_ID, key), ANNOTATION_UINT_VALUE, value));
}

static int define_region(const ExportSource *source, Perfetto *perfetto, size_t region, cti_writer *out)
{
    char buffer[CTI_LABEL_SIZE];
    const char *label = CTI_Region_label(input_region(source->input, region)->name, buffer);
    return define_name(perfetto, label, &perfetto->regions.items[region], out);
}

static inline int add_call(const ExportSource *source, Perfetto *perfetto, const CTI_Record *record, cti_writer *out)
{
    if (!source->shows_region.items[record->region]) return CTI_SUCCESS;
    const Numbered *name = &perfetto->regions.items[record->region];
    if (CTI_UNLIKELY(name->sequence != perfetto->sequence))
        CTI_TRY(define_region(source, perfetto, record->region, out));
    OpenEvent open;
    CTI_TRY(open_event(source, perfetto, record, out, &open));
    const bool begins = record->kind == CTI_RECORD_ENTER;
    char *at = put_integer(open.event, EVENT_TYPE, begins ? TYPE_SLICE_BEGIN : TYPE_SLICE_END);
    if (begins) at = put_integer(at, EVENT_NAME_ID, name->id);
    if (!begins && source->metric) at = put_annotation(at, KEY_METRIC, record->inclusive);
    return close_event(out, open, at);
}

static int add_collective(const ExportSource *source, Perfetto *perfetto, const CTI_Record *record, cti_writer *out)
{
    Numbered *name = &perfetto->marks[record->operation];
    if (name->sequence != perfetto->sequence)
        CTI_TRY(define_name(perfetto, CTI_Collective_name(record->operation), name, out));
    OpenEvent open;
    CTI_TRY(open_event(source, perfetto, record, out, &open));
    char *at = put_integer(put_integer(open.event, EVENT_TYPE, TYPE_INSTANT), EVENT_NAME_ID, name->id);
    at = put_annotation(at, KEY_SENT, record->collective.sent);
    return close_event(out, open, put_annotation(at, KEY_RECEIVED, record->collective.received));
}

static int add_message(ExportSource *source, Perfetto *perfetto, size_t location, const CTI_Record *record,
                       cti_writer *out)
{
    const bool is_send = record->kind == CTI_RECORD_SEND;
    Numbered *name = &perfetto->marks[is_send ? MARK_SEND : MARK_RECEIVE];
    if (name->sequence != perfetto->sequence) CTI_TRY(define_name(perfetto, is_send ? "send" : "receive", name, out));
    OpenEvent open;
    CTI_TRY(open_event(source, perfetto, record, out, &open));
    char *at = put_integer(put_integer(open.event, EVENT_TYPE, TYPE_INSTANT), EVENT_NAME_ID, name->id);
    at = put_annotation(at, KEY_PEER, record->message.peer);
    at = put_annotation(at, KEY_TAG, record->message.tag);
    at = put_annotation(at, KEY_BYTES, record->message.bytes);
    const uint64_t flow = flows_take(&source->flows, location, record);
    if (flow) at = put_fixed64(at, is_send ? EVENT_FLOW_IDS : EVENT_TERMINATING_FLOW_IDS, flow);
    return close_event(out, open, at);
}

static int add_counter(const ExportSource *source, Perfetto *perfetto, size_t location, const CTI_Record *record,
                       cti_writer *out)
{
    if (!source->shows_counter.items[record->counter]) return CTI_SUCCESS;
    const Numbered *track = &perfetto->counters.items[record->counter];
    if (track->sequence != perfetto->sequence)
        CTI_TRY(describe_counter(source, perfetto, location, record->counter, out));
    OpenEvent open;
    CTI_TRY(open_event(source, perfetto, record, out, &open));
    char *at = put_integer(put_integer(open.event, EVENT_TYPE, TYPE_COUNTER), EVENT_TRACK, track->id);
    const Cell value = cell_value(record->value);
    if (value.kind == CELL_INTEGER && value.integer <= INT64_MAX)
        return close_event(out, open, put_integer(at, EVENT_COUNTER_VALUE, (uint64_t)value.integer));
    return close_event(out, open, put_double(at, EVENT_DOUBLE_COUNTER_VALUE, record->value));
}

static int add_records(ExportSource *source, void *state, size_t location, const CTI_Record *records, size_t count,
                       cti_writer *out)
{
    Perfetto *perfetto = state;
    CTI_TRY(CTI_ARRAY_RESERVE(&perfetto->regions, source->shows_region.count));
    CTI_TRY(CTI_ARRAY_RESERVE(&perfetto->counters, source->shows_counter.count));
    if (perfetto->sequence != FIRST_LOCATION_SEQUENCE + location)
        CTI_TRY(start_sequence(source, perfetto, location, out));
    for (const CTI_Record *record = records; record < records + count; record++) {
        if (record->kind == CTI_RECORD_ENTER || record->kind == CTI_RECORD_LEAVE)
            CTI_TRY(add_call(source, perfetto, record, out));
        else if (record->kind == CTI_RECORD_COLLECTIVE)
            CTI_TRY(add_collective(source, perfetto, record, out));
        else if (record->kind == CTI_RECORD_COUNTER)
            CTI_TRY(add_counter(source, perfetto, location, record, out));
        else
            CTI_TRY(add_message(source, perfetto, location, record, out));
    }
    return CTI_SUCCESS;
}

static void free_perfetto(void *state)
{
    Perfetto *perfetto = state;
    free(perfetto->regions.items);
    free(perfetto->counters.items);
}

const ExportFormat export_perfetto = {sizeof(Perfetto), begin, add_records, NULL, free_perfetto};
