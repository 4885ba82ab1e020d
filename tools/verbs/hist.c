#include "tools/cli/result.h"
#include "tools/cli/shared.h"
#include "tools/verbs/groups.h"
#include "tools/verbs/list.h"

#include <string.h>

enum { REGIONS_FOR_PEOPLE = 5 };

static CTI_Histogram_options options = {.keep = -1};

/* Regions that are asked for by name are shown however small they are. */
static double least_share(void)
{
    if (options.keep >= 0) return options.keep;
    return shared->filter.include.count ? 0 : CTI_DEFAULT_KEEP;
}

static Number readable(const Document *document, CTI_Table table, size_t row, const char *column)
{
    return number_readable(table_cell(table, row, column), AS_AMOUNT, document->scale);
}

/* Edges that are too close to tell apart are shown as steps above the minimum. */
static void draw_bars(Document *document, CTI_Table bins, size_t first, size_t count)
{
    static const Column columns[2][5] = {
        {SHOW("low", "From", 0), SHOW("high", "To", 0), SHOW("count", "Locations", 0), BAR("count", 0)},
        {SHOW_AS("low_above_min", "From min", AS_CHANGE, 0), SHOW_AS("high_above_min", "To", AS_CHANGE, 0),
         SHOW("count", "Locations", 0), BAR("count", 0)}};
    bool alike = false;
    for (size_t row = first; row < first + count; row++)
        alike |= strcmp(readable(document, bins, row, "low").text, readable(document, bins, row, "high").text) == 0;
    Printer printer;
    printer_begin(&printer, document, bins, (Layout){.people = columns[alike]});
    printer_rows(&printer, bins, first, count);
    document_gap(document);
}

static void draw(Document *document, CTI_Table regions, size_t row, CTI_Table bins)
{
    char label[CTI_LABEL_SIZE];
    const char *region = CTI_Region_label(table_cell(regions, row, "region").text, label);
    const Number share = number_readable(table_cell(regions, row, "share"), AS_SHARE, document->scale);
    const Number min = readable(document, regions, row, "min");
    const size_t locations = table_size(regions, row, "locations");
    const char *noun = strcmp(table_cell(regions, row, "kind").text, "gpu") == 0 ? "GPU location" : "location";
    const size_t count = table_size(regions, row, "bins");
    document_gap(document);
    if (table_number(bins, (row + 1) * count - 1, "high_above_min") == 0) {
        document_say(document, "%s (%s): %s on %s%s", region, share.text, min.text, locations > 1 ? "each of " : "",
                     counted(locations, noun).text);
        return;
    }
    document_say(document, "%s (%s): %s to %s on %s", region, share.text, min.text,
                 readable(document, regions, row, "max").text, counted(locations, noun).text);
    draw_bars(document, bins, row * count, count);
}

static int print(const Input *input)
{
    CTI_Table regions = input_table(input, "hist.regions");
    const size_t kept = CTI_Table_row_count(regions);
    const size_t most = shared_row_limit(REGIONS_FOR_PEOPLE);
    Document document = result_open(input);
    if (CTI_Table_omitted_count(regions))
        document_say(&document, "Kept %zu of %s: those with %g%% or more of the summed means (see --keep).", kept,
                     counted(kept + CTI_Table_omitted_count(regions), "region").text, least_share() * 100);
    for (size_t row = 0; row < kept && row < most; row++) draw(&document, regions, row, input_table(input, "hist"));
    document_gap(&document);
    result_note_cut(&document, most, kept, "region");
    print_bins(&document, input->analysis, most);
    return result_close(input, &document);
}

static int analyse(Input *input)
{
    return input_analyse(input, 1, print, "hist hist.bins=%zu hist.keep=%a", options.bins, least_share());
}

static int run(Command *command)
{
    return input_with(command, analyse);
}

const Verb verb_hist = {
    .name = "hist",
    .operands = "PATH",
    .question = QUESTION_WHO,
    .summary = "each region's spread",
    .description = "Sorts the locations that ran each region into equal bins of exclusive time, from the least to the "
                   "most. Two humps mean two kinds of location, and a long tail means stragglers. Regions come by "
                   "descending mean, and --top counts regions.",
    .takes = TAKES_ALL,
    .options = (const Option[]){OPTION_BINS(&options.bins), OPTION_KEEP(&options.keep), {0}},
    .examples = (const Example[]){{"trace/", "See the spread of the costliest regions."},
                                  {"--include MPI_Wait --bins 20 trace/", "Look closely at waiting."},
                                  {"--keep 0 --format csv trace/", "Export the bins of every region."},
                                  {0}},
    .run = run,
};
