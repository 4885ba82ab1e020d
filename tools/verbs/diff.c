#include "tools/cli/result.h"
#include "tools/cli/shared.h"
#include "tools/verbs/list.h"

#include <math.h>

enum { TABLE_REGIONS = 14 };

static const char *const measure_names[] = {"mean", "max", "sum", NULL};

static struct {
    int measure;
    bool inclusive;
    double threshold, floor;
} settings = {.threshold = INFINITY, .floor = 0.01};

static const Option options[] = {
    {"by", .help = "what to compare of each region's times across locations (default: mean)", option_choice,
     &settings.measure, measure_names},
    {"inclusive", .help = "compare inclusive time in place of exclusive", option_flag, &settings.inclusive},
    {"threshold", 0, "PERCENT", "exit with status 1 if the total or a region grew by more than this", option_percent,
     .target = &settings.threshold},
    {"min-share", 0, "PERCENT", "--threshold ignores regions below this share of B's total (default: 1)",
     option_percent, .target = &settings.floor},
    {0},
};

static int judge(CTI_Table regions, CTI_Table totals)
{
    const char *worst = NULL;
    size_t count = 0;
    for (size_t row = 0; row < CTI_Table_row_count(regions); row++)
        if (table_size(regions, row, "over_threshold") && count++ == 0) worst = table_cell(regions, row, "region").text;
    if (worst)
        return CTI_FAIL(ERR_VERDICT, "%s grew by more than %g%%, led by %s", counted(count, "region").text,
                        100 * settings.threshold, worst);
    for (size_t row = 0; row < CTI_Table_row_count(totals); row++)
        if (table_size(totals, row, "over_threshold"))
            return CTI_FAIL(ERR_VERDICT, "the total on %s locations grew by more than %g%%",
                            table_cell(totals, row, "kind").text, 100 * settings.threshold);
    return CTI_SUCCESS;
}

static int print(const Input *input)
{
    const bool has_kinds = result_kind_title(&input[0]) || result_kind_title(&input[1]);
    static const char *const measure_phrases[] = {"mean per location", "maximum on a location", "sum over locations"};
    const Column *run_columns =
        PEOPLE(SHOW_AS("run", "Run", AS_LABEL, 0), SHOW("input", "Input", 0),
               SHOW_AS("input_format", "Format", AS_LABEL, 2), SHOW("metric", "Metric", 3),
               SHOW("selected_locations", "Locations", 1), SHOW("total", has_kinds ? NULL : "Total", 0));
    const Column *columns =
        PEOPLE(SHOW("region", "Region", 0), SHOW("a", "A", 1), SHOW("b", "B", 1),
               SHOW_AS("change", "Change", AS_CHANGE, 0), SHOW_AS("relative_change", "Relative", AS_GROWTH, 0),
               SHOW_AS("status", "", AS_LABEL, 0), SHOW("calls_a", "Calls A", 2), SHOW("calls_b", "Calls B", 2),
               SHOW_AS("kind", has_kinds ? "Kind" : NULL, AS_LABEL, 0));
    CTI_Table regions = input_table(input, "diff");
    CTI_Table totals = input_table(input, "diff.totals");
    const Command *command = input->command;
    const Scale scale = {CTI_Table_column(regions, CTI_Table_find(regions, "a"))->ticks_per_second, shared->unit};
    const char *values = settings.inclusive ? "inclusive" : "exclusive";
    Document document = document_open(command->out, shared->format, command->verb, scale);
    document_field(&document, (Column){"unit", .meaning = AS_LABEL}, cell_text(scale_unit_name(scale)));
    document_field(&document, (Column){"by", .meaning = AS_LABEL}, cell_text(measure_names[settings.measure]));
    document_field(&document, (Column){"values", .meaning = AS_LABEL}, cell_text(values));
    result_field(&document, totals, "relative_change");
    print_table(&document, input_table(input, "diff.runs"),
                (Layout){document.json ? "inputs" : NULL, .people = run_columns}, SIZE_MAX);
    for (size_t row = 0; row < CTI_Table_row_count(totals); row++) {
        const Number growth = number_readable(table_cell(totals, row, "relative_change"), AS_GROWTH, scale);
        if (has_kinds)
            document_say(&document, "Total on %s locations from A to B: %s (%s to %s).",
                         table_cell(totals, row, "kind").text, growth.text,
                         number_readable(table_cell(totals, row, "a"), AS_AMOUNT, scale).text,
                         number_readable(table_cell(totals, row, "b"), AS_AMOUNT, scale).text);
        else
            document_say(&document, "Total from A to B: %s.", growth.text);
    }
    document_say(&document, "Below: %s, %s.", values, measure_phrases[settings.measure]);

    const size_t most = shared_row_limit(TABLE_REGIONS);
    print_table(&document, regions, (Layout){"regions", .people = columns}, most);
    if (!CTI_Table_row_count(regions)) result_note_no_regions(&document);
    result_note_omitted(&document, regions, most, "region");
    print_table(&document, totals, (Layout){.key = "totals"}, SIZE_MAX);
    print_table(&document, input_table(input, "notes"), (Layout){.key = "notes"}, SIZE_MAX);
    result_say_notes(&document, input);
    if (command->partial) document_say(&document, "This result is partial: some files could not be read whole.");
    CTI_TRY(document_close(&document));
    return judge(regions, totals);
}

static int run(Command *command)
{
    Input inputs[2] = {0};
    int result = input_open(command, command->operands[0], &inputs[0]);
    if (result == CTI_SUCCESS) result = input_open(command, command->operands[1], &inputs[1]);
    if (result == CTI_SUCCESS)
        result = input_analyse(
            inputs, 2, print, "diff diff.by=%s diff.inclusive=%s diff.threshold=%a diff.min-share=%a",
            measure_names[settings.measure], settings.inclusive ? "true" : "false", settings.threshold, settings.floor);
    for (size_t i = 0; i < 2; i++) input_close(&inputs[i]);
    return result;
}

const Verb verb_diff = {
    .name = "diff",
    .operands = "A B",
    .summary = "what got slower or faster from run A to run B",
    .description = "Compares two runs region by region, with the largest change first. By default it compares the mean "
                   "per location, so the runs may differ in size. They may differ in format too: \"MPI_Send()\" in "
                   "TAU is \"MPI_Send\" in OTF2. Selections and filters apply to both.",
    .takes = TAKES_ALL,
    .options = options,
    .examples = (const Example[]){{"before/ after/", "See what changed."},
                                  {"--threshold 5 baseline/ run/", "Fail a CI job on a slowdown of more than 5%."},
                                  {"--by sum 64-ranks/ 512-ranks/", "Find the regions that do not scale."},
                                  {0}},
    .run = run,
};
