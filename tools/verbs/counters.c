#include "tools/cli/shared.h"
#include "tools/print/levels.h"
#include "tools/verbs/list.h"
#include "tools/verbs/waits_common.h"

#include <float.h>
#include <string.h>

enum { COUNTERS_FOR_PEOPLE = 32, CURVE_WIDTH = 24, LEAST_DIGITS = 4, MOST_BINS = 1000000 };

static size_t bins; /* 0 if not given */
static bool per_location;

/* People's columns. The curve takes the place of a second `unit`. */
enum { NAME, PLACE, SAMPLES, MIN, MEAN, MAX, UNIT, LAST_OR_CURVE };

typedef struct {
    Number numbers[LAST_OR_CURVE + 1];
    char curve[CURVE_WIDTH * LEVEL_SIZE + 1];
    CTI_Table intervals;
    size_t next_interval;
} Texts;

/* A meter that has run for years changes only in its last digits, so these are enough to tell a counter's ends apart.
 */
static int digits_for(double min, double max)
{
    if (min == max) return LEAST_DIGITS;
    const double unchanged = ceil(log10(fmax(fabs(min), fabs(max)) / (max - min)));
    return (int)fmin(fmax(unchanged + 1, LEAST_DIGITS), DBL_DIG);
}

/* Values range from fractions of a volt to terabytes, so each has a prefix. */
static Cell readable_value(Cell cell, int digits, Number *text)
{
    static const char *const prefixes[] = {"", " k", " M", " G", " T", " P", " E"};
    if (cell.kind == CELL_NONE) return cell;
    double value = cell.kind == CELL_REAL ? cell.real : (double)cell.integer;
    size_t prefix = 0;
    for (; fabs(value) >= (prefix ? 999.95 : 9999.5) && prefix + 1 < CTI_LENGTH(prefixes); prefix++) value /= 1000;
    (void)snprintf(text->text, sizeof text->text, "%.*g%s", digits, value, prefixes[prefix]);
    return cell_text(text->text);
}

/* The highest value of each interval, between the counter's lowest and highest. A value holds until the next. */
static void draw_curve(Texts *texts, CTI_Table totals, size_t row)
{
    CTI_Table intervals = texts->intervals;
    const char *name = table_cell(totals, row, "counter").text;
    const double min = table_number(totals, row, "min");
    const double range = table_number(totals, row, "max") - min;
    const char *level = " ";
    char *end = texts->curve;
    *end = '\0';
    for (size_t drawn = 0; texts->next_interval < CTI_Table_row_count(intervals); texts->next_interval++) {
        const size_t next = texts->next_interval;
        if (strcmp(table_cell(intervals, next, "counter").text, name) != 0) break;
        for (; drawn < table_size(intervals, next, "interval"); drawn++) end = stpcpy(end, level);
        level = level_of(range > 0 ? (table_number(intervals, next, "max") - min) / range : 0);
        end = stpcpy(end, level);
        drawn++;
    }
}

static bool adjust(CTI_Table table, size_t row, Cell cells[], void *arg)
{
    Texts *texts = arg;
    const int digits = digits_for(table_number(table, row, "min"), table_number(table, row, "max"));
    for (size_t i = MIN; i <= MAX; i++) cells[i] = readable_value(cells[i], digits, &texts->numbers[i]);
    if (per_location) {
        cells[LAST_OR_CURVE] = readable_value(cells[LAST_OR_CURVE], digits, &texts->numbers[LAST_OR_CURVE]);
    } else {
        draw_curve(texts, table, row);
        cells[LAST_OR_CURVE] = cell_text(texts->curve);
    }
    return true;
}

static void print_for_people(Document *document, const Input *input)
{
    CTI_Table table = input_table(input, per_location ? "counters" : "counters.totals");
    if (!CTI_Table_row_count(table)) {
        document_say(document, "No sampled counter%s has a value in what was selected.%s",
                     shared->filter_options.count ? " that passes --include and --exclude" : "",
                     input->about->metric_count > 1 ? " cti info lists the metrics that --metric shows by region."
                                                    : "");
        return;
    }
    const bool is_trace = input->about->has_records;
    const Column *columns =
        PEOPLE(SHOW("counter", "Counter", 0),
               per_location ? (Column)SHOW("location", "Location", 0) : (Column)SHOW("max_location", "Highest on", 4),
               SHOW("samples", "Samples", 3), SHOW_AS("min", "Min", AS_COUNT, 0), SHOW_AS("mean", "Mean", AS_COUNT, 0),
               SHOW_AS("max", "Max", AS_COUNT, 0), SHOW_AS("unit", "Unit", AS_LABEL, 1),
               per_location ? (Column)SHOW_AS("last", is_trace ? "Last" : NULL, AS_COUNT, 2)
                            : (Column)SHOW_AS("unit", is_trace ? "Over time" : NULL, AS_LABEL, 0));
    Texts texts = {.intervals = input_table(input, "counters.timeline")};
    const size_t most = shared_row_limit(COUNTERS_FOR_PEOPLE);
    print_table(document, table, (Layout){.people = columns, .adjust = adjust, .arg = &texts}, most);
    result_note_omitted(document, table, most, per_location ? "row" : "counter");
}

static int print(const Input *input)
{
    Document document = result_open(input);
    if (document.format == FORMAT_TABLE) {
        print_for_people(&document, input);
        return result_close(input, &document);
    }
    const size_t most = shared_row_limit(0);
    if (bins) print_table(&document, input_table(input, "counters.timeline"), (Layout){.key = "intervals"}, most);
    print_table(&document, input_table(input, "counters"), (Layout){.key = "counters"}, most);
    print_table(&document, input_table(input, "counters.totals"), (Layout){.key = "totals"}, most);
    return result_close(input, &document);
}

static int analyse(Input *input)
{
    if (bins) CTI_TRY(input_require_trace(input, "--bins"));
    const bool draws = shared->format == FORMAT_TABLE && !per_location;
    /* A table must show the values that CSV has, so its curves do not move a window by aligning clocks. */
    const bool has_window = input->about->from > 0 || input->about->to < UINT64_MAX;
    return input_analyse(input, 1, print, "counters counters.bins=%zu %s", draws ? (size_t)CURVE_WIDTH : bins,
                         draws && has_window ? "clocks.align=false" : clocks_option());
}

static int run(Command *command)
{
    if (bins && shared->format == FORMAT_TABLE) return CTI_FAIL(ERR_USAGE, "--bins needs --format csv or json");
    return input_with(command, analyse);
}

const Verb verb_counters = {
    .name = "counters",
    .operands = "PATH",
    .question = QUESTION_WHEN,
    .summary = "power, memory and the like",
    .description = "Gives the number of samples and the least, mean and highest value of each counter that a trace "
                   "samples over time, and of TAU's user events. The table has a row and a curve for each counter; CSV "
                   "has a row for each counter and location. Filters choose counters by name. Totals that are recorded "
                   "with every call, such as PAPI's, are not samples: --metric shows those in the other verbs.",
    .takes = TAKES_ALL & ~TAKES_METRIC,
    .options =
        (const Option[]){
            {"per-location", .help = "give the table a row for each location too", option_flag, &per_location},
            {"bins", .argument = "N", .help = "give CSV or JSON each counter's range in N intervals", option_count,
             &bins, .least = 1, .most = MOST_BINS},
            OPTION_NO_ALIGN,
            {0}},
    .examples = (const Example[]){{"trace/", "See what was sampled."},
                                  {"--include power --from 2s --to 3s trace/", "Find the power that one phase draws."},
                                  {"--bins 500 --format csv trace/", "Export the counters over time, to plot them."},
                                  {0}},
    .run = run,
};
