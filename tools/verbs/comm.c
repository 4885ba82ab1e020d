#include "tools/cli/result.h"
#include "tools/cli/shared.h"
#include "tools/verbs/comm_matrix.h"
#include "tools/verbs/list.h"

#include <string.h>

enum { TABLE_PAIRS = 5, TABLE_ROWS_ALONE = 20 };

typedef enum { PART_PAIRS, PART_SIZES, PART_COLLECTIVES, PART_RMA, PART_COPIES, PART_CALLS, PART_ALL } Part;

static const char *const part_names[] = {"pairs", "sizes", "collectives", "rma", "copies", "calls", NULL};

static Part shown_part = PART_ALL;

static const Option options[] = {
    {"show", .help = "show one part (default: all but calls, and in CSV the pairs)", option_choice, &shown_part,
     part_names},
    {0},
};

static bool shows(Part part)
{
    return shown_part == part || shown_part == PART_ALL;
}

/* The findings tell of point-to-point messages first and of one-sided transfers last, each if there are any. */
static void say_volume(Document *document, const Input *input, Part part)
{
    CTI_Table findings = input_table(input, "findings");
    document_say(document, "%s",
                 table_cell(findings, part == PART_RMA ? CTI_Table_row_count(findings) - 1 : 0, "text").text);
}

static void print_totals(Document *document, const Input *input)
{
    CTI_Table summary = input_table(input, "comm.summary");
    result_field(document, summary, "messages");
    result_field(document, summary, "bytes");
    result_field(document, summary, "incomplete");
    if (shown_part == PART_RMA || shown_part == PART_COPIES) return;
    if (table_size(summary, 0, "pairs"))
        say_volume(document, input, PART_PAIRS);
    else if (input->about->has_records)
        document_say(document, "There are no records of point-to-point messages.");
    else if (strcmp(input->about->format, "cube") == 0)
        document_say(document, shown_part == PART_CALLS
                                   ? "A Cube profile records bytes, but not how many messages carried them."
                                   : "A Cube profile does not record who sends to whom; a trace does.");
    else
        document_say(document, "This profile records no messages. TAU does so with TAU_COMM_MATRIX=1.");
    if (table_size(summary, 0, "incomplete"))
        document_say(document, "These totals are incomplete: some sending calls hold no message record.");
}

static void print_part(Document *document, const Input *input, Part part, const char *name, const Column *people,
                       const char *nothing)
{
    if (!shows(part)) return;
    CTI_Table table = input_table(input, name);
    if (part == PART_RMA && CTI_Table_row_count(table)) say_volume(document, input, PART_RMA);
    print_table(document, table, (Layout){part_names[part], .people = people}, SIZE_MAX);
    result_note_omitted(document, table, SIZE_MAX, "pair");
    if (nothing && shown_part == part && !CTI_Table_row_count(table))
        document_say(document, "There are no %s.", nothing);
}

static int print(const Input *input)
{
    const Column *pairs = PEOPLE(SHOW("sender", "Sender", 0), SHOW("receiver", "Receiver", 0),
                                 SHOW("messages", "Messages", 0), SHOW("bytes", "Bytes", 0), SHOW("share", "Share", 1));
    const Column *sizes = PEOPLE(SHOW("low", "Size from", 0), SHOW("below", "Below", 0),
                                 SHOW("messages", "Messages", 0), BAR("messages", 1), SHOW("bytes", "Bytes", 0));
    const Column *collectives = PEOPLE(SHOW_AS("collective", "Collective", AS_LABEL, 0), SHOW("calls", "Calls", 0),
                                       SHOW("bytes_sent", "Sent", 0), SHOW("bytes_received", "Received", 0));
    const Column *copies =
        PEOPLE(SHOW_AS("direction", "Copies", AS_LABEL, 0), SHOW("copies", "Count", 0), SHOW("bytes", "Bytes", 0));
    Document document = result_open(input);
    print_totals(&document, input);
    if (shows(PART_PAIRS) && document.format == FORMAT_TABLE) comm_matrix_print(&document, input->analysis);
    print_part(&document, input, PART_PAIRS, "comm", pairs, NULL);
    print_part(&document, input, PART_SIZES, "comm.sizes", sizes, NULL);
    print_part(&document, input, PART_COLLECTIVES, "comm.collectives", collectives, "collective operations");
    print_part(&document, input, PART_RMA, "comm.rma", pairs, "one-sided transfers");
    print_part(&document, input, PART_COPIES, "comm.copies", copies, "copies between hosts and devices");
    return result_close(input, &document);
}

static int print_calls(const Input *input)
{
    CTI_Table table = input_table(input, "comm-calls");
    const Column *people =
        PEOPLE(SHOW("region", "Call", 0), SHOW("callers", "Called from", 0), SHOW_AS("traffic", "Traffic", AS_LABEL, 1),
               SHOW("messages", "Messages", 0), SHOW("bytes", "Bytes", 0),
               SHOW("time", input->scale.ticks_per_second ? "Time" : input->metric->name, 0),
               SHOW_AS("kind", result_kind_title(input), AS_LABEL, 2));
    Document document = result_open(input);
    print_totals(&document, input);
    print_table(&document, table, (Layout){"calls", .people = people}, SIZE_MAX);
    result_note_omitted(&document, table, SIZE_MAX, "row");
    if (!CTI_Table_row_count(table)) document_say(&document, "No call has any traffic.");
    return result_close(input, &document);
}

static int analyse(Input *input)
{
    const size_t limit = shared_row_limit(shown_part == PART_ALL ? TABLE_PAIRS : TABLE_ROWS_ALONE);
    const size_t top = limit == SIZE_MAX ? 0 : limit;
    if (shown_part == PART_CALLS)
        return input_analyse(input, 1, print_calls, "comm-calls comm-calls.top=%zu comm comm.top=1", top);
    if (!shows(PART_PAIRS)) {
        char option[32];
        (void)snprintf(option, sizeof option, "--show %s", part_names[shown_part]);
        CTI_TRY(input_require_trace(input, option));
    }
    return input_analyse(input, 1, print, "comm comm.top=%zu matrix matrix.side=%zu", top,
                         comm_matrix_side(input->command->out));
}

static int run(Command *command)
{
    return input_with(command, analyse);
}

const Verb verb_comm = {
    .name = "comm",
    .operands = "PATH",
    .question = QUESTION_WHERE,
    .summary = "who sends how much to whom",
    .description = "Shows point-to-point traffic between world ranks, as a matrix and as its heaviest pairs, and a "
                   "histogram of message sizes. Collectives, one-sided transfers and copies between hosts and devices "
                   "are each shown apart, and --show calls gives all of them by call path, with the time there. "
                   "Messages are counted where they are sent, so --locations chooses senders.",
    .takes = TAKES_ALL & ~TAKES_FILTER,
    .options = options,
    .examples = (const Example[]){{"run/", "See the pattern of communication."},
                                  {"--show calls run/", "Find the calls that send the bytes."},
                                  {"--format csv run/", "Get the whole sparse matrix."},
                                  {"--show sizes --no-startup run/", "See message sizes after start-up."},
                                  {0}},
    .run = run,
};
