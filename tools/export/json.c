/* Chrome's trace event format. yajl quotes each name once; events, which come by the million, only add numbers to
 * that. */
#include "tools/print/json.h"

#include "tools/export/source.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    OPENING_SIZE = 64,
    ROOM_BESIDE_NAMES = 512, /* for the events of any one record */
};

/* A JSON string with its quotes. */
typedef struct {
    char *text; /* NULL until it is needed */
    size_t size;
} Quoted;

typedef struct {
    CTI_ARRAY(Quoted) regions, counters; /* by the reader's index */
    Quoted metric;

    /* What every event of the location starts with, up to its time. */
    char opening[OPENING_SIZE];
    size_t opening_size;
} Json;

/* Each put_ function returns the end of what it wrote. */

static inline char *put_bytes(char *at, const char *bytes, size_t size)
{
    memcpy(at, bytes, size);
    return at + size;
}

static inline char *put_text(char *at, const char *text)
{
    return put_bytes(at, text, strlen(text));
}

#define TEN_NUMBERS(start) \
    start "0", start "1", start "2", start "3", start "4", start "5", start "6", start "7", start "8", start "9"
#define HUNDRED_NUMBERS(start)                                                                          \
    TEN_NUMBERS(start "0"), TEN_NUMBERS(start "1"), TEN_NUMBERS(start "2"), TEN_NUMBERS(start "3"),     \
        TEN_NUMBERS(start "4"), TEN_NUMBERS(start "5"), TEN_NUMBERS(start "6"), TEN_NUMBERS(start "7"), \
        TEN_NUMBERS(start "8"), TEN_NUMBERS(start "9")

/* "000" to "999". */
static const char three_digits[1000][4] = {
    HUNDRED_NUMBERS("0"), HUNDRED_NUMBERS("1"), HUNDRED_NUMBERS("2"), HUNDRED_NUMBERS("3"), HUNDRED_NUMBERS("4"),
    HUNDRED_NUMBERS("5"), HUNDRED_NUMBERS("6"), HUNDRED_NUMBERS("7"), HUNDRED_NUMBERS("8"), HUNDRED_NUMBERS("9")};

static inline char *put_three_digits(char *at, uint64_t number)
{
    return put_bytes(at, three_digits[number], 3);
}

static inline char *put_number(char *at, uint64_t number)
{
    uint64_t groups[6]; /* of three digits, but for the highest */
    size_t count = 0;
    for (; number >= 1000; number /= 1000) groups[count++] = number % 1000;
    if (number >= 100) *at++ = three_digits[number][0];
    if (number >= 10) *at++ = three_digits[number][1];
    *at++ = three_digits[number][2];
    while (count) at = put_three_digits(at, groups[--count]);
    return at;
}

/* The time is in microseconds since the start of the trace, to the nanosecond. */
static inline char *put_opening(char *at, const Json *json, const Input *input, uint64_t time)
{
    memcpy(at, json->opening, OPENING_SIZE); /* a constant size is the fastest to copy */
    at += json->opening_size;
    if (time < input->start) *at++ = '-';
    const uint64_t ticks = time < input->start ? input->start - time : time - input->start;
    const Duration since = duration_of(ticks, input->about->ticks_per_second);
    const uint64_t microseconds = since.nanoseconds / 1000;
    if (since.seconds)
        at =
            put_three_digits(put_three_digits(put_number(at, since.seconds), microseconds / 1000), microseconds % 1000);
    else
        at = put_number(at, microseconds);
    *at++ = '.';
    return put_three_digits(at, since.nanoseconds % 1000);
}

static inline char *put_member(char *at, const char *key, uint64_t number)
{
    return put_number(put_text(at, key), number);
}

static int quote(const char *text, Quoted *quoted)
{
    CTI_TRY(json_quote(text, &quoted->text));
    quoted->size = strlen(quoted->text);
    return CTI_SUCCESS;
}

static inline int add_call(const ExportSource *source, Json *json, const CTI_Record *record, cti_writer *out)
{
    if (!source->shows_region.items[record->region]) return CTI_SUCCESS;
    Quoted *name = &json->regions.items[record->region];
    if (CTI_UNLIKELY(!name->text)) CTI_TRY(quote(input_region(source->input, record->region)->name, name));
    char *at = writer_room(out, ROOM_BESIDE_NAMES + name->size + json->metric.size);
    if (!at) return CTI_ERR_MEMORY;
    at = put_text(put_opening(at, json, source->input, record->time), ",\"ph\":\"");
    *at++ = record->kind == CTI_RECORD_ENTER ? 'B' : 'E';
    at = put_bytes(put_text(at, "\",\"name\":"), name->text, name->size);
    if (json->metric.text && record->kind == CTI_RECORD_LEAVE) {
        at = put_bytes(put_text(at, ",\"args\":{"), json->metric.text, json->metric.size);
        at = put_text(put_member(at, ":", record->inclusive), "}");
    }
    writer_advance(out, put_text(at, "},\n"));
    return CTI_SUCCESS;
}

static char *put_communication(char *at, const CTI_Record *record)
{
    at = put_text(at, ",\"ph\":\"i\",\"s\":\"t\",\"cat\":\"communication\",\"name\":\"");
    if (record->kind == CTI_RECORD_COLLECTIVE) {
        at = put_text(at, CTI_Collective_name(record->operation));
        at = put_member(at, "\",\"args\":{\"sent\":", record->collective.sent);
        at = put_member(at, ",\"received\":", record->collective.received);
    } else {
        at = record->kind == CTI_RECORD_SEND ? put_text(at, "send") : put_text(at, "receive");
        at = put_member(at, "\",\"args\":{\"peer\":", record->message.peer);
        at = put_member(at, ",\"tag\":", record->message.tag);
        at = put_member(at, ",\"bytes\":", record->message.bytes);
    }
    return put_text(at, "}},\n");
}

/* "bp":"e" ties an arrow's head to the slice that holds it, and not to the next one. Viewers pair the two ends by
 * their category, name and id. */
static char *put_flow(char *at, const CTI_Record *record, uint64_t flow)
{
    at = put_text(at, record->kind == CTI_RECORD_SEND ? ",\"ph\":\"s\"" : ",\"ph\":\"f\",\"bp\":\"e\"");
    return put_text(put_member(at, ",\"cat\":\"flow\",\"name\":\"message\",\"id\":", flow), "},\n");
}

static int add_communication(ExportSource *source, const Json *json, size_t location, const CTI_Record *record,
                             cti_writer *out)
{
    char *at = writer_room(out, ROOM_BESIDE_NAMES);
    if (!at) return CTI_ERR_MEMORY;
    at = put_communication(put_opening(at, json, source->input, record->time), record);
    const uint64_t flow = flows_take(&source->flows, location, record);
    if (flow) at = put_flow(put_opening(at, json, source->input, record->time), record, flow);
    writer_advance(out, at);
    return CTI_SUCCESS;
}

static int quote_counter(const ExportSource *source, size_t counter, Quoted *quoted)
{
    char *title = NULL;
    CTI_TRY(source_counter_title(source, counter, &title));
    const int result = quote(title, quoted);
    free(title);
    return result;
}

/* A counter belongs to a process, so its id keeps the values of several locations apart. */
static int add_counter(const ExportSource *source, Json *json, size_t location, const CTI_Record *record,
                       cti_writer *out)
{
    if (!source->shows_counter.items[record->counter]) return CTI_SUCCESS;
    Quoted *name = &json->counters.items[record->counter];
    if (!name->text) CTI_TRY(quote_counter(source, record->counter, name));
    char *at = writer_room(out, ROOM_BESIDE_NAMES + name->size);
    if (!at) return CTI_ERR_MEMORY;
    at = put_text(put_opening(at, json, source->input, record->time), ",\"ph\":\"C\",\"name\":");
    at = put_member(put_bytes(at, name->text, name->size), ",\"id\":\"", location + 1);
    at = put_text(at, "\",\"args\":{\"value\":");
    at = put_text(at, number_exact(cell_value(record->value), AS_NUMBER, (Scale){0}).text);
    writer_advance(out, put_text(at, "}},\n"));
    return CTI_SUCCESS;
}

static int add_records(ExportSource *source, void *state, size_t location, const CTI_Record *records, size_t count,
                       cti_writer *out)
{
    Json *json = state;
    CTI_TRY(CTI_ARRAY_RESERVE(&json->regions, source->shows_region.count));
    CTI_TRY(CTI_ARRAY_RESERVE(&json->counters, source->shows_counter.count));
    if (source->metric && !json->metric.text) CTI_TRY(quote(source->metric, &json->metric));
    char *end = put_member(json->opening, "{\"pid\":", source_process_id(source, location));
    end = put_text(put_member(end, ",\"tid\":", location + 1), ",\"ts\":");
    json->opening_size = (size_t)(end - json->opening);

    for (const CTI_Record *record = records; record < records + count; record++) {
        if (record->kind == CTI_RECORD_ENTER || record->kind == CTI_RECORD_LEAVE)
            CTI_TRY(add_call(source, json, record, out));
        else if (record->kind == CTI_RECORD_COUNTER)
            CTI_TRY(add_counter(source, json, location, record, out));
        else
            CTI_TRY(add_communication(source, json, location, record, out));
    }
    return CTI_SUCCESS;
}

static void write_text(cti_writer *out, const char *text)
{
    cti_write(out, text, strlen(text));
}

static int begin(ExportSource *source, cti_writer *out)
{
    (void)source;
    char text[80];
    (void)snprintf(text, sizeof text, "{\"format_version\":%d,\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n",
                   JSON_FORMAT_VERSION);
    write_text(out, text);
    return CTI_SUCCESS;
}

static int write_name(cti_writer *out, const NamedLocation *location, const char *subject, const char *name)
{
    char *quoted = NULL;
    CTI_TRY(json_quote(name, &quoted));
    char text[128];
    (void)snprintf(text, sizeof text,
                   "{\"pid\":%" PRIu64 ",\"tid\":%zu,\"ph\":\"M\",\"name\":\"%s_name\",\"args\":{\"name\":",
                   location->process_id, location->index + 1, subject);
    write_text(out, text);
    write_text(out, quoted);
    write_text(out, "}}");
    free(quoted);
    return CTI_SUCCESS;
}

static int end(ExportSource *source, cti_writer *out)
{
    for (size_t i = 0; i < source_location_count(source); i++) {
        const NamedLocation location = source_location(source, i);
        write_text(out, i ? ",\n" : "");
        CTI_TRY(write_name(out, &location, "process", location.process));
        write_text(out, ",\n");
        CTI_TRY(write_name(out, &location, "thread", location.thread));
    }
    write_text(out, "\n]}\n");
    return CTI_SUCCESS;
}

static void free_json(void *state)
{
    Json *json = state;
    for (size_t i = 0; i < json->regions.capacity; i++) free(json->regions.items[i].text);
    for (size_t i = 0; i < json->counters.capacity; i++) free(json->counters.items[i].text);
    free(json->regions.items);
    free(json->counters.items);
    free(json->metric.text);
}

const ExportFormat export_json = {sizeof(Json), begin, add_records, end, free_json};
