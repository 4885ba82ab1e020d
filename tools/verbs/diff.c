#include "tools/analysis/changes.h"
#include "tools/analysis/flat.h"
#include "tools/cli/faults.h"
#include "tools/cli/result.h"
#include "tools/cli/shared.h"
#include "tools/verbs/list.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TABLE_REGIONS = 14, NANOSECONDS = 1000000000 };

static const char *const measure_names[] = {"mean", "max", "sum", NULL};

static struct {
    Measure measure;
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

static const Column columns[] = {
    {"region", "Region", .meaning = AS_NAME},
    {"a", "A", AS_AMOUNT, .spare = 1},
    {"b", "B", AS_AMOUNT, .spare = 1},
    {"change", "Change", .meaning = AS_CHANGE},
    {"relative_change", "Relative", .meaning = AS_GROWTH},
    {"status", "", .meaning = AS_LABEL},
    {"calls_a", "Calls A", AS_COUNT, .spare = 2},
    {"calls_b", "Calls B", AS_COUNT, .spare = 2},
    {"over_threshold", .meaning = AS_LABEL},
    {0},
};

static bool is_over_threshold(const Changes *changes, const Change *change)
{
    return growth_of(change->values) > settings.threshold && change->values[1] >= settings.floor * changes->totals[1];
}

static const char *status_of(const Change *change, bool is_time)
{
    if (!change->regions.runs[0]) return "new";
    if (!change->regions.runs[1]) return "gone";
    if (change->values[1] == change->values[0]) return "same";
    if (change->values[1] > change->values[0]) return is_time ? "slower" : "more";
    return is_time ? "faster" : "less";
}

static Cell calls_of(const CTI_Region_statistics *region)
{
    return region ? cell_amount(region->calls.sum) : cell_integer(0);
}

static void print_change(Document *document, const Changes *changes, const Change *change)
{
    const double *values = change->values;
    document_row(document, (Cell[]){cell_text(change->name), cell_real(values[0]), cell_real(values[1]),
                                    cell_real(values[1] - values[0]), cell_real(growth_of(values)),
                                    cell_text(status_of(change, document->scale.ticks_per_second)),
                                    calls_of(change->regions.runs[0]), calls_of(change->regions.runs[1]),
                                    cell_bool(is_over_threshold(changes, change))});
}

static void print_inputs(Document *document, const Input inputs[2], const Changes *changes)
{
    static const Column input_columns[] = {
        {NULL, "Run", .meaning = AS_LABEL},
        {"input", "Input", .meaning = AS_NAME},
        {"input_format", "Format", AS_LABEL, .spare = 2},
        {"metric", "Metric", AS_NAME, .spare = 3},
        {"selected_locations", "Locations", AS_COUNT, .spare = 1},
        {"total", "Total", .meaning = AS_AMOUNT},
        {"repairs", .meaning = AS_COUNT},
        {"partial", .meaning = AS_LABEL},
        {0},
    };
    document_table(document, document->format == FORMAT_JSON ? "inputs" : NULL, input_columns);
    for (size_t run = 0; run < 2; run++) {
        const Input *input = &inputs[run];
        document_row(document, (Cell[]){cell_text(run ? "B" : "A"), cell_text(input->about->path),
                                        cell_text(input->about->format), cell_text(input->metric->name),
                                        cell_integer(input->selected), cell_real(changes->totals[run]),
                                        cell_integer(faults_repair_count(input->faults)),
                                        cell_bool(input->faults->damage_count)});
    }
}

static int print(const Input inputs[2], const Changes *changes, Scale scale)
{
    static const char *const measure_phrases[] = {"mean per location", "maximum on a location", "sum over locations"};
    const Command *command = inputs[0].command;
    const char *values = settings.inclusive ? "inclusive" : "exclusive";
    const Cell growth = cell_real(growth_of(changes->totals));
    Document document = document_open(command->out, shared->format, command->verb, scale);
    document_field(&document, (Column){"unit", .meaning = AS_LABEL}, cell_text(scale_unit_name(scale)));
    document_field(&document, (Column){"by", .meaning = AS_LABEL}, cell_text(measure_names[settings.measure]));
    document_field(&document, (Column){"values", .meaning = AS_LABEL}, cell_text(values));
    document_field(&document, (Column){"relative_change", .meaning = AS_GROWTH}, growth);
    print_inputs(&document, inputs, changes);
    document_say(&document, "Total from A to B: %s. Below: %s, %s.", number_readable(growth, AS_GROWTH, scale).text,
                 values, measure_phrases[settings.measure]);

    const size_t count = changes->regions.count;
    const size_t shown = cti_size_min(count, shared_row_limit(TABLE_REGIONS));
    document_table(&document, "regions", columns);
    for (size_t i = 0; i < shown; i++) print_change(&document, changes, &changes->regions.items[i]);
    if (!count) result_note_no_regions(&document);
    result_note_cut(&document, shown, count, "region");
    if (command->partial) document_say(&document, "This result is partial: some files could not be read whole.");
    return document_close(&document);
}

static int judge(const Changes *changes)
{
    const Change *worst = NULL;
    size_t count = 0;
    for (size_t i = 0; i < changes->regions.count; i++)
        if (is_over_threshold(changes, &changes->regions.items[i]) && count++ == 0) worst = &changes->regions.items[i];
    if (worst)
        return CTI_FAIL(ERR_VERDICT, "%s grew by more than %g%%, led by %s", counted(count, "region").text,
                        100 * settings.threshold, worst->name);
    if (growth_of(changes->totals) > settings.threshold)
        return CTI_FAIL(ERR_VERDICT, "the total grew by more than %g%%", 100 * settings.threshold);
    return CTI_SUCCESS;
}

/* Runs on different clocks are compared in nanoseconds. */
static int choose_scale(const Input inputs[2], Scale *scale, double factors[2])
{
    const uint64_t a = inputs[0].scale.ticks_per_second;
    const uint64_t b = inputs[1].scale.ticks_per_second;
    if (!a != !b || (!a && strcasecmp(inputs[0].metric->name, inputs[1].metric->name) != 0))
        return CTI_FAIL(CTI_ERR_UNSUPPORTED, "%s measures %s, but %s measures %s; choose one with --metric",
                        inputs[0].path, inputs[0].metric->name, inputs[1].path, inputs[1].metric->name);
    if (a != b && shared->unit == UNIT_TICKS)
        return CTI_FAIL(CTI_ERR_UNSUPPORTED, "--unit ticks is ambiguous: a second has %s in %s, and %s in %s",
                        counted(a, "tick").text, inputs[0].path, counted(b, "tick").text, inputs[1].path);
    *scale = (Scale){a == b ? a : NANOSECONDS, shared->unit};
    factors[0] = a == b ? 1 : NANOSECONDS / (double)a;
    factors[1] = a == b ? 1 : NANOSECONDS / (double)b;
    return CTI_SUCCESS;
}

static int compare(Command *command, Input inputs[2], Comparison *comparison)
{
    Scale scale;
    for (size_t run = 0; run < 2; run++) CTI_TRY(input_open(command, command->operands[run], &inputs[run]));
    CTI_TRY(choose_scale(inputs, &scale, comparison->factors));
    for (size_t run = 0; run < 2; run++) CTI_TRY(flat_statistics(&inputs[run], NULL, &comparison->runs[run]));
    if (command->rank != 0) return CTI_SUCCESS;

    comparison->across_formats = strcmp(inputs[0].about->format, inputs[1].about->format) != 0;
    Changes changes = {0};
    int result = changes_find(comparison, &changes);
    if (result == CTI_SUCCESS) result = print(inputs, &changes, scale);
    if (result == CTI_SUCCESS) result = judge(&changes);
    free(changes.regions.items);
    return result;
}

static int run(Command *command)
{
    Input inputs[2] = {0};
    Comparison comparison = {.measure = settings.measure, .inclusive = settings.inclusive};
    const int result = compare(command, inputs, &comparison);
    for (size_t i = 0; i < 2; i++) {
        if (comparison.runs[i]) (void)CTI_Statistics_free(&comparison.runs[i]);
        input_close(&inputs[i]);
    }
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
