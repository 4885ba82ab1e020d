#include "tools/cli/result.h"
#include "tools/cli/shared.h"
#include "tools/verbs/comm_matrix.h"
#include "tools/verbs/list.h"

enum { TABLE_PAIRS = 5, TABLE_PAIRS_ALONE = 20 };

typedef enum { PART_PAIRS, PART_SIZES, PART_COLLECTIVES, PART_ALL } Part;

static Part shown_part = PART_ALL;

static const Option options[] = {
    {"show", .help = "show one part (default: all, and in CSV the pairs)", option_choice, &shown_part,
     (const char *const[]){"pairs", "sizes", "collectives", NULL}},
    {0},
};

static void print_totals(Document *document, const Input *input)
{
    CTI_Table summary = input_table(input, "comm.summary");
    result_field(document, summary, "messages");
    result_field(document, summary, "bytes");
    if (table_size(summary, 0, "messages"))
        document_say(document, "%s carry %s between %s of world ranks.",
                     counted(table_size(summary, 0, "messages"), "point-to-point message").text,
                     number_readable(table_cell(summary, 0, "bytes"), AS_BYTES, (Scale){0}).text,
                     counted(table_size(summary, 0, "pairs"), "pair").text);
    else if (input->about->has_records)
        document_say(document, "There are no point-to-point messages.");
    else
        document_say(document, "This profile records no messages. TAU does so with TAU_COMM_MATRIX=1.");
}

static bool shows(Part part)
{
    return shown_part == part || shown_part == PART_ALL;
}

static int print(const Input *input)
{
    const Column *pairs = PEOPLE(SHOW("sender", "Sender", 0), SHOW("receiver", "Receiver", 0),
                                 SHOW("messages", "Messages", 0), SHOW("bytes", "Bytes", 0), SHOW("share", "Share", 1));
    const Column *sizes = PEOPLE(SHOW("low", "Size from", 0), SHOW("below", "Below", 0),
                                 SHOW("messages", "Messages", 0), BAR("messages", 1), SHOW("bytes", "Bytes", 0));
    const Column *collectives = PEOPLE(SHOW_AS("collective", "Collective", AS_LABEL, 0), SHOW("calls", "Calls", 0),
                                       SHOW("bytes_sent", "Sent", 0), SHOW("bytes_received", "Received", 0));
    Document document = result_open(input);
    print_totals(&document, input);
    if (shows(PART_PAIRS)) {
        if (document.format == FORMAT_TABLE) comm_matrix_print(&document, input->analysis);
        print_table(&document, input_table(input, "comm"), (Layout){"pairs", pairs, .csv_count = 4}, SIZE_MAX);
        result_note_omitted(&document, input_table(input, "comm"), SIZE_MAX, "pair");
    }
    if (shows(PART_SIZES))
        print_table(&document, input_table(input, "comm.sizes"), (Layout){"sizes", sizes, .csv_count = 4}, SIZE_MAX);
    CTI_Table table = input_table(input, "comm.collectives");
    if (shows(PART_COLLECTIVES))
        print_table(&document, table, (Layout){"collectives", .people = collectives}, SIZE_MAX);
    if (shown_part == PART_COLLECTIVES && !CTI_Table_row_count(table))
        document_say(&document, "There are no collective operations.");
    return result_close(input, &document);
}

static int analyse(Input *input)
{
    if (shown_part == PART_SIZES) CTI_TRY(input_require_trace(input, "--show sizes"));
    if (shown_part == PART_COLLECTIVES) CTI_TRY(input_require_trace(input, "--show collectives"));
    const size_t most = shared_row_limit(shown_part == PART_ALL ? TABLE_PAIRS : TABLE_PAIRS_ALONE);
    return input_analyse(input, 1, print, "comm comm.top=%zu matrix matrix.side=%zu", most == SIZE_MAX ? 0 : most,
                         comm_matrix_side(input->command->out));
}

static int run(Command *command)
{
    return input_with(command, analyse);
}

const Verb verb_comm = {
    .name = "comm",
    .operands = "PATH",
    .summary = "who sends how much to whom, message sizes and collectives",
    .description = "Shows point-to-point traffic between world ranks, as a matrix and as its heaviest pairs; a "
                   "histogram of message sizes; and collectives by kind, apart. Messages are counted where they are "
                   "sent, so --locations chooses senders.",
    .takes = TAKES_ALL & ~TAKES_FILTER,
    .options = options,
    .examples = (const Example[]){{"run/", "See the pattern of communication."},
                                  {"--format csv run/", "Get the whole sparse matrix."},
                                  {"--show sizes --from 10s run/", "See message sizes after start-up."},
                                  {0}},
    .run = run,
};
