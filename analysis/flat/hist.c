/* "hist": how each region's exclusive amount is spread over locations. */
#include "analysis/flat/flat.h"
#include "cti/histogram.h"

#include <string.h>

typedef struct {
    CTI_Histogram_options options;
    CTI_Histograms histograms;
} Hist;

static int merge(Run *run, void *state)
{
    Hist *hist = state;
    const Flat *flat = run_state(run, &flat_module);
    return CTI_Histograms_reduce(flat->profile, flat->statistics, &hist->options, run->group, 0, &hist->histograms);
}

static Cell above_minimum(const CTI_Histogram *histogram, size_t edge)
{
    const CTI_Amount min = histogram->edges[0];
    const CTI_Amount at = histogram->edges[edge];
    return cell_real((double)(at.whole - min.whole) + ((double)at.fraction - (double)min.fraction) * 0x1p-64);
}

/* All histograms have as many bins. */
static void make_bin(CTI_Table table, const void *state, size_t row)
{
    CTI_Histograms histograms = *(const CTI_Histograms *)state;
    const size_t bins = CTI_Histograms_get(histograms, 0)->bins;
    const CTI_Histogram *histogram = CTI_Histograms_get(histograms, row / bins);
    const size_t bin = row % bins;
    TABLE_ROW(table, cell_text(histogram->region), cell_integer(bin), cell_amount(histogram->edges[bin]),
              cell_amount(histogram->edges[bin + 1]), cell_integer(histogram->counts[bin]),
              above_minimum(histogram, bin), above_minimum(histogram, bin + 1));
}

/* Statistics are in the order of names. */
static CTI_Class class_of(CTI_Statistics statistics, const char *region)
{
    size_t low = 0;
    for (size_t high = CTI_Statistics_region_count(statistics); high - low > 1;) {
        const size_t middle = low + (high - low) / 2;
        *(strcmp(region, CTI_Statistics_region(statistics, middle, 0)->name) < 0 ? &high : &low) = middle;
    }
    const CTI_Region_statistics *found = CTI_Statistics_region(statistics, low, 0);
    return found ? found->time_class : CTI_Class_guess(region);
}

static int publish(Run *run, void *state)
{
    const CTI_Histograms *histograms = run->round ? &run->round->histograms : &((Hist *)state)->histograms;
    CTI_Statistics statistics =
        run->round ? run->round->statistics : ((Flat *)run_state(run, &flat_module))->statistics;
    CTI_Table regions = RUN_TABLE(run, "hist.regions", TEXT("region"), COUNT("bins"), COUNT("locations"), AMOUNT("min"),
                                  AMOUNT("max"), SHARE("share"), CLASS("class"));
    size_t bins = 0;
    for (size_t i = 0; i < CTI_Histograms_count(*histograms); i++) {
        const CTI_Histogram *histogram = CTI_Histograms_get(*histograms, i);
        TABLE_ROW(regions, cell_text(histogram->region), cell_integer(histogram->bins),
                  cell_integer(histogram->locations), cell_amount(histogram->edges[0]),
                  cell_amount(histogram->edges[histogram->bins]), cell_real(histogram->share),
                  cell_class(class_of(statistics, histogram->region)));
        bins += histogram->bins;
    }
    if (regions) regions->omitted_count = CTI_Statistics_region_count(statistics) - regions->row_count;
    table_compute(RUN_TABLE(run, "hist", TEXT("region"), INDEX("bin"), AMOUNT("low"), AMOUNT("high"), COUNT("count"),
                            AMOUNT("low_above_min"), AMOUNT("high_above_min")),
                  bins, make_bin, histograms);
    return CTI_SUCCESS;
}

static void free_hist(void *state)
{
    (void)CTI_Histograms_free(&((Hist *)state)->histograms);
}

static const Setting settings[] = {{"bins", SETTING_COUNT, .offset = offsetof(Hist, options.bins)},
                                   {"keep", SETTING_NUMBER, offsetof(Hist, options.keep), .initial = "0.01"},
                                   {0}};

MODULE(hist_module, "hist", .state_size = sizeof(Hist), .settings = settings, .needs = {&flat_module},
       .begin = flat_keep_rows, .merge = merge, .publish = publish, .free = free_hist);
