#include "tools/cli/notice.h"
#include "tools/cli/shared.h"
#include "tools/verbs/list.h"
#include "tools/verbs/timeline_map.h"
#include "tools/verbs/waits_common.h"

enum { USUAL_BINS = 60, MOST_BINS = 1000000, WORST_FOR_PEOPLE = 5 };

static size_t bins; /* 0 if not given */
static const char *region;
static bool with_gaps;
static size_t map_rows = 24;

static bool is_mostly_other(CTI_Table columns)
{
    size_t others = 0;
    for (size_t row = 0; row < CTI_Table_row_count(columns); row++)
        others += table_number(columns, row, "class") == CTI_CLASS_OTHER;
    return 2 * others > CTI_Table_row_count(columns);
}

static void print_for_people(Document *document, const Input *input)
{
    if (!CTI_Table_row_count(input_table(input, "timeline"))) {
        document_say(document, "No time passes inside a region in what was selected.");
        return;
    }
    timeline_map_print(document, input->analysis, region);
    if (!input->about->no_startup && is_mostly_other(input_table(input, "timeline.columns")))
        document_say(document, "If the other time is that of MPI_Init, --no-startup leaves it out.");
    CTI_Table worst = input_table(input, "timeline.worst");
    if (!CTI_Table_row_count(worst)) return;
    document_gap(document);
    document_say(document, region ? "The longest iterations:" : "The intervals with the most uneven work:");
    const Column *columns =
        PEOPLE(SHOW("kind", result_kind_title(input), 0), SHOW("interval", region ? "Iteration" : "Interval", 0),
               SHOW("start", "Start", 2), SHOW("length", region ? "Length" : NULL, 0),
               SHOW("over_median", region ? "x median" : NULL, 1), SHOW("mean", "Mean work", 3),
               SHOW("max", "Most work", 1), SHOW("max_location", "On", 0), SHOW("imbalance", "Imbalance", 4));
    print_table(document, worst, (Layout){.people = columns}, SIZE_MAX);
}

static int print(const Input *input)
{
    Document document = result_open(input);
    if (document.format == FORMAT_TABLE) {
        print_for_people(&document, input);
        return result_close(input, &document);
    }
    print_table(&document, input_table(input, "timeline"), (Layout){.key = "intervals"}, shared_row_limit(0));
    print_table(&document, input_table(input, "timeline.worst"), (Layout){.key = "worst"}, SIZE_MAX);
    print_clock_offsets(&document, input);
    return result_close(input, &document);
}

static int analyse(Input *input)
{
    CTI_TRY(input_require_trace(input, "timeline"));
    if (input->about->metric != 0)
        return CTI_FAIL(CTI_ERR_UNSUPPORTED,
                        "a timeline is of time, and not of %s; cti counters shows sampled counters",
                        input->metric->name);
    if (shared->filter_options.count && input->command->rank == 0)
        notice_warning("--include and --exclude hide regions, and so change nothing in a timeline of classes");
    const bool draws = shared->format == FORMAT_TABLE;
    if (region) input->text_option = (CTI_Attribute){"timeline.iterations", region};
    return input_analyse(input, 1, print,
                         "timeline clocks %s timeline.bins=%zu timeline.rows=%zu timeline.columns=%zu timeline.top=%zu "
                         "timeline.gaps=%s",
                         clocks_option(), bins ? bins : USUAL_BINS, draws ? map_rows : 0,
                         draws && input->command->out ? timeline_map_columns(input->command->out) : 0,
                         draws ? shared_row_limit(WORST_FOR_PEOPLE) : WORST_FOR_PEOPLE, with_gaps ? "true" : "false");
}

static int run(Command *command)
{
    if (bins && region) return CTI_FAIL(ERR_USAGE, "--bins and --iterations are two ways to cut a trace; give one");
    if (with_gaps && !region) return CTI_FAIL(ERR_USAGE, "--with-gaps needs --iterations");
    return input_with(command, analyse);
}

const Verb verb_timeline = {
    .name = "timeline",
    .operands = "PATH",
    .question = QUESTION_WHEN,
    .summary = "ranks against time",
    .description = "Cuts a trace into equal intervals, or into the calls of one region, and gives each class's time in "
                   "each: the mean over locations, the maximum and where that is. The table draws how much each rank "
                   "works, and lists the worst intervals. Clocks that disagree are aligned, as in cti waits.",
    .takes = TAKES_ALL,
    .options = (const Option[]){{"bins", .argument = "N", .help = "cut into N equal intervals (default: 60)",
                                 option_count, &bins, .least = 1, .most = MOST_BINS},
                                {"iterations", .argument = "REGION",
                                 .help = "make each call of this region an interval", option_text, (void *)&region},
                                {"with-gaps", .help = "begin each iteration where the one before it ends", option_flag,
                                 &with_gaps},
                                {"rows", .argument = "N", .help = "draw the ranks in about N rows (default: 24)",
                                 option_count, &map_rows, .least = 1},
                                OPTION_NO_ALIGN,
                                {0}},
    .examples =
        (const Example[]){{"trace/", "See who works when."},
                          {"--iterations timestep trace/", "Find the slow time steps."},
                          {"--iterations MPI_Allreduce --with-gaps trace/", "The same, where only MPI was traced."},
                          {"--bins 1000 --format csv trace/", "Export the classes over time, to plot them."},
                          {0}},
    .run = run,
};
