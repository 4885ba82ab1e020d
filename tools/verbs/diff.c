#include "tools/cli/shared.h"
#include "tools/verbs/list.h"
#include "tools/verbs/several.h"

#include <math.h>
#include <string.h>

enum { TABLE_REGIONS = 10 };

static const char *const measure_names[] = {"mean", "max", "sum", NULL};
static const char *const measure_phrases[] = {"mean per location", "maximum on a location", "sum over locations"};
static const char *const gate_names[] = {"regions", "total", "wall", NULL};

enum { BY_MEAN, BY_MAX, BY_SUM };

static struct {
    int measure, gate;
    bool inclusive;
    double threshold, floor;
} settings = {.threshold = INFINITY, .floor = 0.01};

static const Option options[] = {
    {"by", .help = "what to compare of each region's times across locations (default: mean)", option_choice,
     &settings.measure, measure_names},
    {"inclusive", .help = "compare inclusive time in place of exclusive", option_flag, &settings.inclusive},
    {"threshold", 0, "PERCENT", "exit with status 1 if what --gate names grew by more than this", option_percent,
     .target = &settings.threshold},
    {"gate",
     .help = "what --threshold tests: each region shown and their total (default), the run's total and wall time, "
             "or the wall time alone",
     option_choice, &settings.gate, gate_names},
    {"min-share", 0, "PERCENT", "--threshold ignores regions below this share of those shown in B (default: 1)",
     option_percent, .target = &settings.floor},
    {0},
};

static int judge_kinds(CTI_Table table, const char *subject)
{
    for (size_t row = 0; row < CTI_Table_row_count(table); row++)
        if (table_size(table, row, "over_threshold"))
            return CTI_FAIL(ERR_VERDICT, "%s on %s locations grew by more than %g%%", subject,
                            table_cell(table, row, "kind").text, 100 * settings.threshold);
    return CTI_SUCCESS;
}

static int judge(const Input inputs[])
{
    CTI_Table regions = input_table(inputs, "diff");
    CTI_Table wall = input_table(inputs, "diff.wall");
    if (table_size(wall, 0, "over_threshold"))
        return CTI_FAIL(ERR_VERDICT, "the %s grew by more than %g%%",
                        inputs->scale.ticks_per_second ? "wall time" : "largest total of a location",
                        100 * settings.threshold);
    const char *worst = NULL;
    size_t count = 0;
    for (size_t row = 0; row < CTI_Table_row_count(regions); row++)
        if (table_size(regions, row, "over_threshold") && count++ == 0) worst = table_cell(regions, row, "region").text;
    const bool is_faster = inputs->scale.ticks_per_second && table_number(wall, 0, "change") < 0;
    char label[CTI_LABEL_SIZE];
    if (worst)
        return CTI_FAIL(ERR_VERDICT, "%s grew by more than %g%%, led by %s%s", counted(count, "region").text,
                        100 * settings.threshold, CTI_Region_label(worst, label),
                        is_faster ? ". The run as a whole is faster, which --gate total tests" : "");
    CTI_TRY(judge_kinds(input_table(inputs, "diff.shown"), "the total of the regions"));
    return judge_kinds(input_table(inputs, "diff.totals"), "the total");
}

static void add_summary_row(Document *document, CTI_Table table, size_t row, const char *title, unsigned indent)
{
    const Cell name = {CELL_TEXT, indent, .text = title};
    document_row(document, (Cell[]){name, table_cell(table, row, "a"), table_cell(table, row, "b"),
                                    table_cell(table, row, "change"), table_cell(table, row, "relative_change")});
}

/* The wall time, and each kind's total with its classes. */
static void print_summary(Document *document, const Input inputs[], bool has_kinds)
{
    static const Column columns[] = {
        {NULL, "Whole run", .meaning = AS_LABEL}, {NULL, "A", AS_AMOUNT, .spare = 1},
        {NULL, "B", AS_AMOUNT, .spare = 1},       {NULL, "Change", .meaning = AS_CHANGE},
        {NULL, "Relative", .meaning = AS_GROWTH}, {0},
    };
    CTI_Table totals = input_table(inputs, "diff.totals");
    CTI_Table classes = input_table(inputs, "diff.classes");
    document_table(document, NULL, columns);
    add_summary_row(document, input_table(inputs, "diff.wall"), 0,
                    document->scale.ticks_per_second ? "Wall time" : "Largest total", 0);
    for (size_t total = 0; total < CTI_Table_row_count(totals); total++) {
        const char *kind = table_cell(totals, total, "kind").text;
        char title[64];
        (void)snprintf(title, sizeof title, "Total %s %s%s%s", settings.measure == BY_SUM ? "of all" : "per",
                       has_kinds ? kind : "", has_kinds ? " " : "",
                       settings.measure == BY_SUM ? "locations" : "location");
        add_summary_row(document, totals, total, title, 0);
        for (size_t row = 0; row < CTI_Table_row_count(classes); row++)
            if (strcmp(table_cell(classes, row, "kind").text, kind) == 0)
                add_summary_row(document, classes, row, table_cell(classes, row, "title").text, 2);
        if (shared->filter_options.count)
            add_summary_row(document, input_table(inputs, "diff.shown"), total, "Regions shown", 0);
    }
    document_gap(document);
}

static void say_imbalance(Document *document, CTI_Table imbalance)
{
    for (size_t row = 0; row < CTI_Table_row_count(imbalance); row++)
        document_say(document, "Imbalance among %s (most work / mean): %s in A, %s in B.",
                     table_cell(imbalance, row, "title").text,
                     number_readable(table_cell(imbalance, row, "a"), AS_NUMBER, document->scale).text,
                     number_readable(table_cell(imbalance, row, "b"), AS_NUMBER, document->scale).text);
}

static int print(const Input *inputs)
{
    const bool has_kinds = result_kind_title(&inputs[0]) || result_kind_title(&inputs[1]);
    const Column *run_columns = PEOPLE(SHOW_AS("run", "Run", AS_LABEL, 0), SHOW("input", "Input", 0),
                                       SHOW_AS("input_format", "Format", AS_LABEL, 2), SHOW("metric", "Metric", 3),
                                       SHOW("selected_locations", "Locations", 1));
    const Column *columns =
        PEOPLE(SHOW("region", "Region", 0), SHOW("a", "A", 1), SHOW("b", "B", 1),
               SHOW_AS("change", "Change", AS_CHANGE, 0), SHOW_AS("relative_change", "Relative", AS_GROWTH, 0),
               SHOW_AS("status", "", AS_LABEL, 0), SHOW("calls_a", "Calls A", 2), SHOW("calls_b", "Calls B", 2),
               SHOW_AS("kind", has_kinds ? "Kind" : NULL, AS_LABEL, 0));
    CTI_Table regions = input_table(inputs, "diff");
    const char *values = settings.inclusive ? "inclusive" : "exclusive";
    Document document = several_open(inputs, "diff", "a");
    document_field(&document, (Column){"by", .meaning = AS_LABEL}, cell_text(measure_names[settings.measure]));
    document_field(&document, (Column){"values", .meaning = AS_LABEL}, cell_text(values));
    document_field(&document, (Column){"gate", .meaning = AS_LABEL}, cell_text(gate_names[settings.gate]));
    result_field(&document, input_table(inputs, "diff.shown"), "relative_change");
    print_table(&document, input_table(inputs, "diff.runs"),
                (Layout){document.json ? "inputs" : NULL, .people = run_columns}, SIZE_MAX);
    print_summary(&document, inputs, has_kinds);
    say_imbalance(&document, input_table(inputs, "diff.imbalance"));
    document_say(&document, "Below: %s, %s.", values, measure_phrases[settings.measure]);

    const size_t most = shared_row_limit(TABLE_REGIONS);
    print_table(&document, regions, (Layout){"regions", .people = columns}, most);
    if (!CTI_Table_row_count(regions)) result_note_no_regions(&document);
    result_note_omitted(&document, regions, most, "region");
    print_table(&document, input_table(inputs, "diff.wall"), (Layout){.key = "wall"}, SIZE_MAX);
    print_table(&document, input_table(inputs, "diff.totals"), (Layout){.key = "totals"}, SIZE_MAX);
    print_table(&document, input_table(inputs, "diff.shown"), (Layout){.key = "shown"}, SIZE_MAX);
    print_table(&document, input_table(inputs, "diff.classes"), (Layout){.key = "classes"}, SIZE_MAX);
    print_table(&document, input_table(inputs, "diff.imbalance"), (Layout){.key = "imbalance"}, SIZE_MAX);
    CTI_TRY(several_close(inputs, &document));
    return judge(inputs);
}

static int analyse(Input inputs[], size_t count)
{
    return input_analyse(inputs, count, print,
                         "diff diff.by=%s diff.inclusive=%s diff.gate=%s diff.threshold=%a diff.min-share=%a",
                         measure_names[settings.measure], settings.inclusive ? "true" : "false",
                         gate_names[settings.gate], settings.threshold, settings.floor);
}

static int run(Command *command)
{
    if (settings.gate && isinf(settings.threshold))
        return CTI_FAIL(ERR_USAGE, "--gate %s tests nothing without --threshold", gate_names[settings.gate]);
    return several_with(command, analyse);
}

const Verb verb_diff = {
    .name = "diff",
    .operands = "A B",
    .question = QUESTION_COMPARE,
    .summary = "what changed from A to B",
    .description = "Compares two runs: their wall time, classes and imbalance, and then each region, with the largest "
                   "change first. By default it compares the mean per location, so the runs may differ in size. They "
                   "may differ in format too: \"MPI_Send()\" in TAU is \"MPI_Send\" in OTF2. Selections and filters "
                   "apply to both.",
    .takes = TAKES_ALL,
    .options = options,
    .examples = (const Example[]){{"before/ after/", "See what changed."},
                                  {"--threshold 5 baseline/ run/", "Fail a CI job on a slowdown of more than 5%."},
                                  {"--threshold 5 --gate total baseline/ run/",
                                   "Fail only if the run as a whole is slower, wherever its time moved."},
                                  {0}},
    .run = run,
};
