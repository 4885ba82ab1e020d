#include "analysis/base/relay.h"
#include "cti/collective.h"
#include "tools/cli/notice.h"
#include "tools/cli/output.h"
#include "tools/cli/shared.h"
#include "tools/export/source.h"
#include "tools/verbs/list.h"
#include "tools/verbs/matching.h"
#include "tools/verbs/waits_common.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <unistd.h>

/* Large enough to spare system calls, and small enough to stay in the processor's cache. */
enum { BYTES_PER_WRITE = 256 << 10 };

typedef enum { EXPORT_JSON, EXPORT_PERFETTO, EXPORT_BY_NAME } FormatChoice;

typedef struct {
    ExportSource source;
    const ExportFormat *format;
    void *state; /* the format's */
    Relay relay;
    bool is_on_terminal;
} Export;

static FormatChoice format_choice = EXPORT_BY_NAME;
static size_t most_flows = 200000;

static const ExportFormat *chosen_format(void)
{
    const bool is_named_for_perfetto =
        shared->output && fnmatch("*.@(pftrace|perfetto-trace|perfetto)", shared->output, FNM_EXTMATCH) == 0;
    const bool is_perfetto = format_choice == EXPORT_BY_NAME ? is_named_for_perfetto : format_choice == EXPORT_PERFETTO;
    return is_perfetto ? &export_perfetto : &export_json;
}

static int feed(size_t location, const CTI_Record *records, size_t count, void *arg)
{
    Export *export = arg;
    CTI_TRY(source_learn_names(&export->source));
    CTI_TRY(export->format->add_records(&export->source, export->state, location, records, count, &export->relay.held));
    return export->relay.held.bytes.count < BYTES_PER_WRITE ? CTI_SUCCESS : relay_offer(&export->relay);
}

static int copy_out(cti_cursor piece, void *arg)
{
    const Export *export = arg;
    FILE *out = export->source.input->command->out;
    if (export->is_on_terminal) progress_erase();
    (void)fwrite(piece.next, 1, piece.left, out);
    return output_check(out);
}

/* Collective. */
static int write_events(Export *export)
{
    const unsigned what =
        CTI_READ_CALLS | CTI_READ_SENDS | CTI_READ_RECEIVES | CTI_READ_COLLECTIVES | CTI_READ_COUNTERS;
    CTI_Reader reader = export->source.input->reader;
    const size_t *share = NULL;
    size_t count = 0;
    CTI_TRY(CTI_Reader_share(reader, &share, &count));
    int result = flows_scatter(&export->source.flows, share, count);
    export->state = calloc(1, export->format->state_size);
    if (result == CTI_SUCCESS && !export->state) result = CTI_OUT_OF_MEMORY();
    if (result == CTI_SUCCESS && export->relay.rank == 0)
        result = export->format->begin(&export->source, &export->relay.held);
    for (size_t i = 0; i < count && result == CTI_SUCCESS; i++)
        result = CTI_Reader_read(reader, share[i], what, feed, export, NULL);
    return CTI_Agree(CTI_GROUP_WORLD, relay_finish(&export->relay, result));
}

static int write_ending(Export *export)
{
    cti_writer ending = {0};
    int result = export->format->end(&export->source, &ending);
    if (result == CTI_SUCCESS) result = ending.status;
    if (result == CTI_SUCCESS) result = copy_out((cti_cursor){ending.bytes.items, ending.bytes.count, false}, export);
    free(ending.bytes.items);
    return result;
}

/* Collective. Leaves the reader's clocks aligned. "info", or "profile" where events cannot be counted, reads the
 * selection. So all its damage is warned of, and an input with nothing readable gives no output. */
static int find_flows(Input *input, Flows *flows)
{
    input->stream = flows_collect;
    input->stream_arg = flows;
    char request[64];
    (void)snprintf(request, sizeof request, "messages messages.top=%zu", cti_size_max(flows->most, 1));
    CTI_TRY(matching_analyse(input, request, input->about->within ? "profile definitions" : "info definitions"));
    flows->left_out += CTI_Table_omitted_count(input_table(input, "messages"));
    if (!input->stream)
        flows->ends.count = 0;
    else if (flows->left_out)
        notice_warning("arrows are left out for the last %s; select less, or raise --flows",
                       counted(flows->left_out, "message").text);
    return CTI_SUCCESS;
}

static int check_output(const Export *export)
{
    if (!export->is_on_terminal || export->format == &export_json) return CTI_SUCCESS;
    return CTI_FAIL(ERR_USAGE, "Perfetto's format is not text; write it to a file with -o");
}

static int export_input(Input *input)
{
    const Command *command = input->command;
    CTI_TRY(input_require_trace(input, "export"));
    Export export = {
        .source = {input, shared_selection("metric") ? input->metric->name : NULL, .flows.most = most_flows},
        .format = chosen_format(),
        .relay = {CTI_GROUP_WORLD, command->rank, command->ranks, copy_out, .arg = &export},
        .is_on_terminal = command->out && isatty(fileno(command->out)),
    };
    CTI_TRY(CTI_Agree(CTI_GROUP_WORLD, check_output(&export)));
    CTI_TRY(CTI_Reader_span(input->reader, &input->start, NULL));
    int result = find_flows(input, &export.source.flows);
    if (result == CTI_SUCCESS) result = write_events(&export);
    if (result == CTI_SUCCESS && command->rank == 0 && export.format->end) result = write_ending(&export);

    if (export.state) export.format->free(export.state);
    free(export.state);
    source_free(&export.source);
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
    .description = "Writes a trace that Perfetto opens as a timeline: a process for each rank, a thread for each "
                   "location, a slice for each call, an arrow for each message and a track for each sampled counter. "
                   "Clocks that disagree are aligned, as in cti waits. With --metric, each slice also carries that "
                   "count. Perfetto's own format is about as large as the trace. Chrome's JSON, which other viewers "
                   "read too, is five times that, so select what you want to see.",
    .takes = TAKES_ALL & ~(TAKES_FORMAT | TAKES_TOP),
    .options =
        (const Option[]){{"format", .help = "what to write (default: json, but perfetto to FILE.pftrace)",
                          option_choice, &format_choice, (const char *const[]){"json", "perfetto", NULL}},
                         {"flows", .argument = "N", .help = "draw arrows for the first N messages (default: 200000)",
                          option_count, &most_flows},
                         OPTION_NO_ALIGN,
                         OPTION_NO_MATCHING("arrows"),
                         {0}},
    .examples = (const Example[]){{"-o trace.pftrace run/", "Convert all of a trace."},
                                  {"--locations 0-7 --from 2s --to 2.5s -o part.json run/",
                                   "Convert half a second of eight locations, to JSON."},
                                  {0}},
    .run = run,
};
