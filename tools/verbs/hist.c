#include "tools/analysis/flat.h"
#include "tools/cli/result.h"
#include "tools/cli/shared.h"
#include "tools/profile_tables/options.h"
#include "tools/profile_tables/summary.h"
#include "tools/profile_tables/tables.h"
#include "tools/verbs/list.h"

#include <string.h>

enum { REGIONS_FOR_PEOPLE = 5 };

static CTI_Histogram_options options = {.keep = CTI_DEFAULT_KEEP};

static Number readable(const Document *document, CTI_Amount amount)
{
    return number_readable(cell_amount(amount), AS_AMOUNT, document->scale);
}

static bool edges_look_alike(const Document *document, const CTI_Histogram *histogram)
{
    for (size_t bin = 0; bin < histogram->bins; bin++)
        if (strcmp(readable(document, histogram->edges[bin]).text,
                   readable(document, histogram->edges[bin + 1]).text) == 0)
            return true;
    return false;
}

static double above_minimum(const CTI_Histogram *histogram, size_t edge)
{
    const CTI_Amount min = histogram->edges[0];
    const CTI_Amount at = histogram->edges[edge];
    return (double)(at.whole - min.whole) + ((double)at.fraction - (double)min.fraction) * 0x1p-64;
}

/* Edges that are too close to tell apart are shown as steps above the minimum. */
static void draw_bars(Document *document, const CTI_Histogram *histogram, bool relative)
{
    static const Column columns[2][5] = {{{NULL, "From", .meaning = AS_AMOUNT},
                                          {NULL, "To", .meaning = AS_AMOUNT},
                                          {NULL, "Locations", .meaning = AS_COUNT},
                                          {NULL, "", .meaning = AS_BAR}},
                                         {{NULL, "From min", .meaning = AS_CHANGE},
                                          {NULL, "To", .meaning = AS_CHANGE},
                                          {NULL, "Locations", .meaning = AS_COUNT},
                                          {NULL, "", .meaning = AS_BAR}}};
    uint64_t tallest = 1;
    for (size_t bin = 0; bin < histogram->bins; bin++) tallest = cti_size_max(tallest, histogram->counts[bin]);
    document_table(document, NULL, columns[relative]);
    for (size_t bin = 0; bin < histogram->bins; bin++) {
        const Cell from = relative ? cell_real(above_minimum(histogram, bin)) : cell_amount(histogram->edges[bin]);
        const Cell to =
            relative ? cell_real(above_minimum(histogram, bin + 1)) : cell_amount(histogram->edges[bin + 1]);
        document_row(document, (Cell[]){from, to, cell_integer(histogram->counts[bin]),
                                        cell_real((double)histogram->counts[bin] / (double)tallest)});
    }
}

static void draw(Document *document, const CTI_Histogram *histogram)
{
    const CTI_Amount min = histogram->edges[0];
    const CTI_Amount max = histogram->edges[histogram->bins];
    const Number share = number_readable(cell_real(histogram->share), AS_SHARE, document->scale);
    const Number locations = counted(histogram->locations, "location");
    document_gap(document);
    if (CTI_Amount_compare(min, max) == 0) {
        document_say(document, "%s (%s): %s on %s%s", histogram->region, share.text, readable(document, min).text,
                     histogram->locations > 1 ? "each of " : "", locations.text);
        return;
    }
    document_say(document, "%s (%s): %s to %s on %s", histogram->region, share.text, readable(document, min).text,
                 readable(document, max).text, locations.text);
    draw_bars(document, histogram, edges_look_alike(document, histogram));
}

static void draw_all(Document *document, CTI_Histograms histograms, size_t regions, size_t most)
{
    const size_t kept = CTI_Histograms_count(histograms);
    if (kept < regions)
        document_say(document, "Kept %zu of %s: those with %g%% or more of the summed means (see --keep).", kept,
                     counted(regions, "region").text, options.keep * 100);
    for (size_t i = 0; i < kept && i < most; i++) draw(document, CTI_Histograms_get(histograms, i));
    document_gap(document);
    result_note_cut(document, most, kept, "region");
}

static int print(const Input *input, CTI_Statistics statistics, CTI_Histograms histograms)
{
    Document document = result_open(input);
    const size_t most = shared_row_limit(REGIONS_FOR_PEOPLE);
    if (document.format == FORMAT_TABLE)
        draw_all(&document, histograms, CTI_Statistics_region_count(statistics), most);
    else
        table_of_bins(&document, histograms, most);
    return result_close(input, &document);
}

static int analyse(const Input *input, CTI_Profile profile, CTI_Statistics statistics)
{
    CTI_Histograms histograms = NULL;
    CTI_TRY(CTI_Histograms_reduce(profile, statistics, &options, CTI_GROUP_WORLD, 0, &histograms));
    const int result = histograms ? print(input, statistics, histograms) : CTI_SUCCESS;
    (void)CTI_Histograms_free(&histograms);
    return result;
}

static int run(Command *command)
{
    return summary_with(command, analyse);
}

const Verb verb_hist = {
    .name = "hist",
    .operands = "PATH",
    .summary = "how each region's time is spread over locations",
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
