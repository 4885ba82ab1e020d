#include "tools/cli/shared.h"
#include "tools/verbs/list.h"
#include "tools/verbs/waits_common.h"

#include <string.h>

enum { TABLE_ROWS = 12 };

static struct {
    bool causes, per_location, call_paths;
} settings;

static const Option options[] = {
    {"causes", .help = "list the delays that made others wait, in place of the waits", option_flag, &settings.causes},
    {"per-location", .help = "one row for each location that waits", option_flag, &settings.per_location},
    {"call-paths", .help = "tell the callers of a region apart", option_flag, &settings.call_paths},
    OPTION_NO_ALIGN,
    {0},
};

static void say_findings(Document *document, CTI_Table findings)
{
    for (size_t row = 0; row < CTI_Table_row_count(findings); row++) {
        document_gap(document);
        document_say(document, "%s", table_cell(findings, row, "text").text);
    }
    document_gap(document);
}

static void say_total(Document *document, CTI_Table summary, CTI_Table patterns)
{
    static const char *const unmatched[] = {"unmatched_sends", "unmatched_receives", "incomplete_collectives",
                                            "unmatched_collectives", NULL};
    bool is_whole = true;
    for (const char *const *count = unmatched; *count; count++) is_whole &= table_size(summary, 0, *count) == 0;
    for (size_t row = 0; row < CTI_Table_row_count(patterns); row++) {
        const char *coverage = table_cell(patterns, row, "coverage").text;
        if (strcmp(coverage, "full") == 0) continue;
        is_whole = false;
        document_say(document, "%s: %s, since the trace lacks records for it.",
                     table_cell(patterns, row, "pattern").text,
                     strcmp(coverage, "none") == 0 ? "unknown" : "known only in part");
    }
    if (table_number(summary, 0, "time") == 0)
        document_say(document, is_whole ? "No waiting was found." : "No waiting was found in what could be matched.");
    else
        document_say(document, "Waiting in all: %s%s, %s of all locations' time.", is_whole ? "" : "at least ",
                     number_readable(table_cell(summary, 0, "time"), AS_AMOUNT, document->scale).text,
                     number_readable(table_cell(summary, 0, "share"), AS_SHARE, document->scale).text);
}

static void print_rows(Document *document, const Input *input)
{
    const char *name = settings.causes ? "causes" : "waits";
    const Column pattern = SHOW_AS("pattern", "Pattern", AS_LABEL, 0);
    const Column location = SHOW("location", "Location", 0);
    const Column place =
        SHOW(settings.call_paths ? "call_path" : "region", settings.call_paths ? "Call path" : "Region", 0);
    const Column *by_region =
        PEOPLE(pattern, place, SHOW("time", "Waiting", 0), SHOW("share", "Share", 0), SHOW("calls", "Calls", 3),
               SHOW("late", "Most for", 1), SHOW("late_share", "Its part", 2));
    const Column *by_location = PEOPLE(pattern, location, place, SHOW("time", "Waiting", 0),
                                       SHOW("share", "Of its time", 1), SHOW("calls", "Calls", 2));
    const Column *causes = PEOPLE(location, place, SHOW("time", "Waiting caused", 0), SHOW("share", "Share", 0),
                                  BAR("share", 2), SHOW("direct", "Directly", 1));

    CTI_Table table = input_table(input, name);
    const size_t most = shared_row_limit(TABLE_ROWS);
    Layout layout = {name, .people = settings.causes ? causes : settings.per_location ? by_location : by_region};
    if (!CTI_Table_row_count(table)) layout.people = NULL;
    print_table(document, table, layout, most);
    result_note_omitted(document, table, most, "row");
}

static int print(const Input *input)
{
    CTI_Table findings = input_table(input, "waits.findings");
    CTI_Table summary = input_table(input, "waits.summary");
    CTI_Table patterns = input_table(input, "waits.patterns");
    Document document = result_open(input);
    say_findings(&document, findings);
    print_rows(&document, input);
    say_total(&document, summary, patterns);
    for (size_t column = 0; CTI_Table_column(summary, column); column++)
        result_field(&document, summary, CTI_Table_column(summary, column)->name);
    print_table(&document, findings, (Layout){.key = "findings"}, SIZE_MAX);
    print_table(&document, patterns, (Layout){.key = "patterns"}, SIZE_MAX);
    print_clock_offsets(&document, input);
    return result_close(input, &document);
}

static int analyse(Input *input)
{
    const char *call_paths = settings.call_paths ? "true" : "false";
    if (settings.causes)
        return input_analyse(input, 1, print, "waits causes causes.call-paths=%s clocks %s", call_paths,
                             clocks_option());
    return input_analyse(input, 1, print, "waits waits.call-paths=%s waits.per-location=%s clocks %s", call_paths,
                         settings.per_location ? "true" : "false", clocks_option());
}

static int run(Command *command)
{
    return input_with(command, analyse);
}

const Verb verb_waits = {
    .name = "waits",
    .operands = "PATH",
    .question = QUESTION_WHY,
    .summary = "who waits for whom, and why",
    .description = "Matches a trace's messages, collectives and OpenMP barriers, and shows the time that calls spent "
                   "waiting for a partner, by pattern and region. It opens with the causes that are worth acting on. "
                   "--causes follows each chain of waiting back to the extra work that began it, and its costs add up "
                   "to the waiting. Selections limit what is reported, and the whole trace is read in any case.",
    .takes = TAKES_ALL & ~TAKES_METRIC,
    .options = options,
    .examples = (const Example[]){{"trace/", "See how much time is waiting, and why."},
                                  {"--causes trace/", "List the ranks and regions to fix first."},
                                  {"--call-paths --include MPI_Wait trace/", "Find which calls of MPI_Wait wait."},
                                  {0}},
    .run = run,
};
