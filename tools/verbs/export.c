/* Chrome's trace event format. Each rank writes the text of its own locations, and rank 0 copies it out in order.
 * yajl writes what holds a name, once for each name; events, which come by the million, only add numbers to that. */
#include "analysis/base/relay.h"
#include "cti/collective.h"
#include "tools/cli/input.h"
#include "tools/cli/notice.h"
#include "tools/cli/output.h"
#include "tools/cli/shared.h"
#include "tools/print/table.h"
#include "tools/verbs/export_flows.h"
#include "tools/verbs/list.h"
#include "tools/verbs/matching.h"
#include "tools/verbs/waits_common.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    Input *input;
    Relay relay;
    Flows flows;
    CTI_ARRAY(char *) names; /* by region: as a JSON string, or NULL if it is filtered out */
    char *metric;            /* likewise, if --metric was given */
    bool begun;
} Export;

static int format_choice;
static size_t most_flows = 200000;

static int learn_names(Export *export)
{
    size_t count = 0;
    CTI_TRY(CTI_Reader_region_count(export->input->reader, &count));
    CTI_TRY(CTI_ARRAY_RESERVE(&export->names, count));
    for (; export->names.count < count; export->names.count++) {
        const char *name = input_region(export->input, export->names.count)->name;
        if (filter_keeps(&shared->filter, name)) CTI_TRY(json_quote(name, &export->names.items[export->names.count]));
    }
    return CTI_SUCCESS;
}

static void put_text(cti_writer *out, const char *text)
{
    cti_write(out, text, strlen(text));
}

static void put_number(cti_writer *out, const char *prefix, cti_int128 number)
{
    put_text(out, prefix);
    put_text(out, number_exact(cell_integer(number), AS_COUNT, (Scale){0}).text);
}

/* Microseconds since the start of the trace, to the nanosecond. */
static void put_time(cti_writer *out, const Input *input, uint64_t time)
{
    const uint64_t ticks = time < input->start ? input->start - time : time - input->start;
    const cti_int128 nanoseconds = (cti_int128)ticks * 1000000000 / input->about->ticks_per_second;
    const int rest = (int)(nanoseconds % 1000);
    put_number(out, time < input->start ? "-" : "", nanoseconds / 1000);
    cti_write(out, (char[]){'.', (char)('0' + rest / 100), (char)('0' + rest / 10 % 10), (char)('0' + rest % 10)}, 4);
}

static void put_call(Export *export, const CTI_Record *record)
{
    cti_writer *out = &export->relay.held;
    put_text(out, record->kind == CTI_RECORD_ENTER ? ",\"ph\":\"B\",\"name\":" : ",\"ph\":\"E\",\"name\":");
    put_text(out, export->names.items[record->region]);
    if (record->kind == CTI_RECORD_ENTER || !export->metric) return;
    put_text(out, ",\"args\":{");
    put_text(out, export->metric);
    put_number(out, ":", record->inclusive);
    put_text(out, "}");
}

static void put_message(cti_writer *out, const CTI_Record *record)
{
    put_text(out, ",\"ph\":\"i\",\"s\":\"t\",\"cat\":\"communication\",\"name\":\"");
    if (record->kind == CTI_RECORD_COLLECTIVE) {
        put_text(out, CTI_Collective_name(record->operation));
        put_number(out, "\",\"args\":{\"sent\":", record->collective.sent);
        put_number(out, ",\"received\":", record->collective.received);
    } else {
        put_text(out, record->kind == CTI_RECORD_SEND ? "send" : "receive");
        put_number(out, "\",\"args\":{\"peer\":", record->message.peer);
        put_number(out, ",\"tag\":", record->message.tag);
        put_number(out, ",\"bytes\":", record->message.bytes);
    }
    put_text(out, "}");
}

/* "bp":"e" ties an arrow's head to the slice that holds it, and not to the next one. Viewers pair the two ends by
 * their category, name and id. */
static void put_flow(Export *export, const char *opening, size_t location, const CTI_Record *record)
{
    const uint64_t flow = flows_take(&export->flows, location, record);
    if (!flow) return;
    cti_writer *out = &export->relay.held;
    put_text(out, opening);
    put_time(out, export->input, record->time);
    put_text(out, record->kind == CTI_RECORD_SEND ? ",\"ph\":\"s\"" : ",\"ph\":\"f\",\"bp\":\"e\"");
    put_number(out, ",\"cat\":\"flow\",\"name\":\"message\",\"id\":", flow);
    put_text(out, "},\n");
}

/* Viewers take id 0 for the system's idle task, so ids count from 1. */
static uint64_t process_id(const CTI_Location *location)
{
    return (uint64_t)(uint32_t)location->rank + 1;
}

static int feed(size_t location, const CTI_Record *records, size_t count, void *state)
{
    Export *export = state;
    cti_writer *out = &export->relay.held;
    CTI_TRY(learn_names(export));
    char opening[80];
    (void)snprintf(opening, sizeof opening,
                   "{\"pid\":%" PRIu64 ",\"tid\":%zu,\"ts\":", process_id(input_location(export->input, location)),
                   location + 1);
    for (const CTI_Record *record = records; record < records + count; record++) {
        const bool is_call = record->kind == CTI_RECORD_ENTER || record->kind == CTI_RECORD_LEAVE;
        if (is_call && !export->names.items[record->region]) continue;
        put_text(out, opening);
        put_time(out, export->input, record->time);
        if (is_call)
            put_call(export, record);
        else
            put_message(out, record);
        put_text(out, "},\n");
        if (record->kind == CTI_RECORD_SEND || record->kind == CTI_RECORD_RECEIVE)
            put_flow(export, opening, location, record);
    }
    return relay_offer(&export->relay);
}

/* As late as can be, so that an input with nothing readable gives no output. */
static FILE *begin(Export *export)
{
    FILE *out = export->input->command->out;
    if (!export->begun)
        fprintf(out, "{\"format_version\":%d,\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n", JSON_FORMAT_VERSION);
    export->begun = true;
    return out;
}

static int copy_out(cti_cursor piece, void *arg)
{
    FILE *out = begin(arg);
    if (isatty(fileno(out))) progress_erase();
    (void)fwrite(piece.next, 1, piece.left, out);
    return output_check(out);
}

static int write_name(FILE *out, const char *subject, const CTI_Location *location, size_t index, const char *name)
{
    char *quoted = NULL;
    CTI_TRY(json_quote(name, &quoted));
    fprintf(out, "{\"pid\":%" PRIu64 ",\"tid\":%zu,\"ph\":\"M\",\"name\":\"%s_name\",\"args\":{\"name\":%s}}",
            process_id(location), index + 1, subject, quoted);
    free(quoted);
    return CTI_SUCCESS;
}

static int write_location_names(FILE *out, const CTI_Location *location, size_t index, const char *label)
{
    char name[512];
    (void)snprintf(name, sizeof name, "Rank %d", location->rank);
    CTI_TRY(write_name(out, "process", location, index, name));
    fputs(",\n", out);
    (void)snprintf(name, sizeof name, "%s (location %s%s%s)", label, location->name, *location->label ? ": " : "",
                   location->label);
    return write_name(out, "thread", location, index, name);
}

static int write_ending(Export *export)
{
    FILE *out = begin(export);
    CTI_Table locations = input_table(export->input, "definitions");
    for (size_t row = 0; row < CTI_Table_row_count(locations); row++) {
        const size_t index = (size_t)table_number(locations, row, "location");
        fputs(row ? ",\n" : "", out);
        CTI_TRY(write_location_names(out, input_location(export->input, index), index,
                                     table_cell(locations, row, "location_label").text));
    }
    fputs("\n]}\n", out);
    return CTI_SUCCESS;
}

static int write_events(Export *export)
{
    Input *input = export->input;
    const unsigned what = CTI_READ_CALLS | CTI_READ_SENDS | CTI_READ_RECEIVES | CTI_READ_COLLECTIVES;
    const size_t *share = NULL;
    size_t count = 0;
    CTI_TRY(CTI_Reader_share(input->reader, &share, &count));
    int result = flows_scatter(&export->flows, share, count);
    if (result == CTI_SUCCESS && shared_selection("metric")) result = json_quote(input->metric->name, &export->metric);
    for (size_t i = 0; i < count && result == CTI_SUCCESS; i++)
        result = CTI_Reader_read(input->reader, share[i], what, feed, export, NULL);
    return CTI_Agree(CTI_GROUP_WORLD, relay_finish(&export->relay, result));
}

/* Collective. Leaves the reader's clocks aligned. "info" reads the selection, so that all its damage is warned of. */
static int find_flows(Input *input, Flows *flows)
{
    input->stream = flows_collect;
    input->stream_arg = flows;
    CTI_TRY(matching_analyse(input, "messages", "info definitions"));
    if (!input->stream)
        flows->ends.count = 0;
    else if (flows->left_out)
        notice_warning("arrows are left out for the last %s; select less, or raise --flows",
                       counted(flows->left_out, "message").text);
    return CTI_SUCCESS;
}

static int export_input(Input *input)
{
    CTI_TRY(input_require_trace(input, "export"));
    CTI_TRY(CTI_Reader_span(input->reader, &input->start, NULL));
    Export export = {.input = input,
                     .relay = {CTI_GROUP_WORLD, input->command->rank, input->command->ranks, copy_out, .arg = &export},
                     .flows.most = most_flows};
    int result = find_flows(input, &export.flows);
    if (result == CTI_SUCCESS) result = write_events(&export);
    if (result == CTI_SUCCESS && input->command->rank == 0) result = write_ending(&export);

    for (size_t i = 0; i < export.names.count; i++) free(export.names.items[i]);
    free(export.names.items);
    free(export.metric);
    free(export.flows.ends.items);
    return result;
}

static int run(Command *command)
{
    return input_with(command, export_input);
}

const Verb verb_export = {
    .name = "export",
    .operands = "PATH",
    .question = QUESTION_WHEN,
    .summary = "the events, for Perfetto",
    .description = "Writes a trace in Chrome's trace event format, which Perfetto opens as a timeline: a process for "
                   "each rank, a thread for each location, a slice for each call and an arrow for each message. Clocks "
                   "that disagree are aligned, as in cti waits. With "
                   "--metric, each slice also carries that counter. The result is several times the size of the trace, "
                   "so select what you want to see.",
    .takes = TAKES_ALL & ~(TAKES_FORMAT | TAKES_TOP),
    .options =
        (const Option[]){
            {"format", .help = "the only format", option_choice, &format_choice, (const char *const[]){"json", NULL}},
            {"flows", .argument = "N", .help = "draw arrows for the first N messages (default: 200000)", option_count,
             &most_flows},
            OPTION_NO_ALIGN,
            OPTION_NO_MATCHING("arrows"),
            {0}},
    .examples = (const Example[]){{"-o trace.json run/", "Convert all of a trace."},
                                  {"--locations 0-7 --from 2s --to 2.5s -o part.json run/",
                                   "Convert half a second of eight locations."},
                                  {0}},
    .run = run,
};
