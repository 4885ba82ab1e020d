#include "tools/verbs/scaling.h"

#include "tools/cli/shared.h"
#include "tools/verbs/list.h"
#include "tools/verbs/several.h"

enum { TABLE_REGIONS = 5 };

const char *const size_names[] = {"ranks", "threads", NULL};
static const char *const measure_names[] = {"mean", "max", NULL};

static struct {
    ScalingOptions scaling;
    bool inclusive;
    int measure;
} settings;

static const Option options[] = {
    OPTION_WEAK(&settings.scaling.weak),
    OPTION_SIZE(&settings.scaling.size),
    {"by", .help = "what to compare of each region's times across locations (default: mean)", option_choice,
     &settings.measure, measure_names},
    {"inclusive", .help = "compare inclusive time in place of exclusive", option_flag, &settings.inclusive},
    {0},
};

/* A region has a row for each size, and is named in the first. */
static bool name_once(CTI_Table table, size_t row, Cell cells[], void *sizes)
{
    (void)table;
    if (row % *(const size_t *)sizes) cells[0] = cells[1] = cell_text("");
    return true;
}

static void print_for_people(Document *document, const Input inputs[], size_t count)
{
    CTI_Table table = input_table(inputs, "scaling");
    CTI_Table findings = input_table(inputs, "findings");
    size_t sizes = CTI_Table_row_count(input_table(inputs, "scaling.sizes"));
    const char *size = size_names[settings.scaling.size];
    const char *size_title = settings.scaling.size ? "Threads" : "Ranks";
    const char *spread_title = sizes < count ? "Spread" : NULL;
    const char *time_title = document->scale.ticks_per_second ? "Time" : "Count";
    const char *kind_title = NULL;
    for (size_t i = 0; i < count && !kind_title; i++) kind_title = result_kind_title(&inputs[i]);

    for (size_t row = 0; row < CTI_Table_row_count(findings); row++)
        document_say(document, "%s", table_cell(findings, row, "text").text);
    const Column *of_run = PEOPLE(SHOW(size, size_title, 0), SHOW("runs", "Runs", 2), SHOW("time", time_title, 0),
                                  SHOW("spread", spread_title, 1), SHOW("speedup", "Speed-up", 0),
                                  SHOW("efficiency", "Efficiency", 0), BAR("efficiency", 3));
    print_table(document, table, (Layout){.people = of_run}, sizes);

    const size_t regions = CTI_Table_row_count(table) / sizes - 1;
    if (!regions) {
        result_note_no_regions(document);
        return;
    }
    document_say(document, "Below: %s, %s. Lost is what perfect scaling would save.",
                 settings.inclusive ? "inclusive" : "exclusive",
                 settings.measure ? "maximum on a location" : "mean per location");
    const Column *of_regions =
        PEOPLE(SHOW("region", "Region", 0), SHOW_AS("kind", kind_title, AS_LABEL, 0), SHOW(size, size_title, 0),
               SHOW("time", time_title, 0), SHOW("spread", spread_title, 2), SHOW("speedup", "Speed-up", 1),
               SHOW("efficiency", "Efficiency", 0), SHOW("lost", "Lost", 3));
    Printer printer;
    printer_begin(&printer, document, table, (Layout){NULL, of_regions, name_once, .arg = &sizes});
    printer_rows(&printer, table, sizes, SIZE_MAX);
    document_gap(document);
    result_note_cut(document, regions, regions + CTI_Table_omitted_count(table) / sizes, "region");
}

static int print(const Input *inputs)
{
    CTI_Table runs = input_table(inputs, "scaling.runs");
    Document document = several_open(inputs, "scaling", "time");
    if (document.format == FORMAT_TABLE) print_for_people(&document, inputs, CTI_Table_row_count(runs));
    document_field(&document, (Column){"metric", .meaning = AS_LABEL}, cell_text(inputs->metric->name));
    document_field(&document, (Column){"scaling", .meaning = AS_LABEL},
                   cell_text(settings.scaling.weak ? "weak" : "strong"));
    document_field(&document, (Column){"size", .meaning = AS_LABEL}, cell_text(size_names[settings.scaling.size]));
    document_field(&document, (Column){"by", .meaning = AS_LABEL}, cell_text(measure_names[settings.measure]));
    document_field(&document, (Column){"values", .meaning = AS_LABEL},
                   cell_text(settings.inclusive ? "inclusive" : "exclusive"));
    print_table(&document, input_table(inputs, "scaling"), (Layout){.key = "regions"}, SIZE_MAX);
    print_table(&document, runs, (Layout){.key = "inputs"}, SIZE_MAX);
    print_table(&document, input_table(inputs, "findings"), (Layout){.key = "findings"}, SIZE_MAX);
    return several_close(inputs, &document);
}

static int analyse(Input inputs[], size_t count)
{
    return input_analyse(inputs, count, print,
                         "scaling scaling.weak=%s scaling.size=%s scaling.by=%s scaling.inclusive=%s scaling.top=%zu",
                         settings.scaling.weak ? "true" : "false", size_names[settings.scaling.size],
                         measure_names[settings.measure], settings.inclusive ? "true" : "false",
                         shared_row_limit(TABLE_REGIONS));
}

static int run(Command *command)
{
    return several_with(command, analyse);
}

const Verb verb_scaling = {
    .name = "scaling",
    .operands = "PATH...",
    .question = QUESTION_COMPARE,
    .summary = "speed-up against ranks",
    .description = "Gives time, speed-up and efficiency against the number of ranks, for the whole run and for each "
                   "region, with the regions that stop scaling first at the top. The smallest run is the base. Runs of "
                   "one size are repeats, which give a mean and its spread. --top counts regions.",
    .takes = TAKES_ALL,
    .options = options,
    .examples = (const Example[]){{"16-ranks/ 64-ranks/ 256-ranks/", "See what limits a problem of fixed size."},
                                  {"--weak runs/*/", "The same for a problem that grows with the ranks."},
                                  {"--size threads 1-thread/ 8-threads/", "Scale by threads in place of ranks."},
                                  {0}},
    .run = run,
};
