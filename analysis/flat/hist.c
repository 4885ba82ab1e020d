/* "hist": how each region's exclusive amount is spread over the locations of one kind. */
#include "analysis/flat/flat.h"
#include "cti/histogram.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const CTI_Histogram *histogram;
    CTI_Location_kind kind;
} Shown;

typedef struct {
    CTI_Histogram_options options;
    size_t top;
    double spread;
    CTI_Histograms kinds[CTI_LOCATION_KIND_COUNT];
    CTI_ARRAY(Shown) shown;
} Hist;

static int merge(Run *run, void *state)
{
    Hist *hist = state;
    const FlatPart *parts = ((Flat *)run_state(run, &flat_module))->kinds;
    for (size_t kind = 0; kind < CTI_LOCATION_KIND_COUNT; kind++)
        if (parts[kind].exclusive)
            CTI_TRY(CTI_Histograms_reduce(parts[kind].exclusive, parts[kind].statistics, &hist->options, run->group, 0,
                                          &hist->kinds[kind]));
    return CTI_SUCCESS;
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
    const Shown *all = state;
    const size_t bins = all[0].histogram->bins;
    const CTI_Histogram *histogram = all[row / bins].histogram;
    const size_t bin = row % bins;
    TABLE_ROW(table, cell_text(histogram->region), cell_integer(bin), cell_amount(histogram->edges[bin]),
              cell_amount(histogram->edges[bin + 1]), cell_integer(histogram->counts[bin]),
              cell_kind(all[row / bins].kind), above_minimum(histogram, bin), above_minimum(histogram, bin + 1));
}

/* Statistics are in the order of names. */
static Cell class_of(const Run *run, CTI_Location_kind kind, const char *region)
{
    CTI_Statistics statistics = flat_statistics(run, kind);
    size_t low = 0;
    for (size_t high = CTI_Statistics_region_count(statistics); high - low > 1;) {
        const size_t middle = low + (high - low) / 2;
        if (strcmp(region, CTI_Statistics_region(statistics, middle, 0)->name) < 0)
            high = middle;
        else
            low = middle;
    }
    const CTI_Region_statistics *found = CTI_Statistics_region(statistics, low, 0);
    return found ? cell_class(run_class_of(run, found)) : (Cell){0};
}

static int add_kind(const Run *run, Hist *hist, CTI_Location_kind kind, CTI_Table table)
{
    CTI_Histograms histograms = run->round && kind == CTI_LOCATION_CPU ? run->round->histograms : hist->kinds[kind];
    CTI_Statistics statistics = flat_statistics(run, kind);
    for (size_t i = 0; i < CTI_Statistics_region_count(statistics); i++)
        table->omitted_count += run_shows(run, CTI_Statistics_region(statistics, i, 0)->name);
    for (size_t i = 0; i < CTI_Histograms_count(histograms) && (!hist->top || hist->shown.count < hist->top); i++) {
        const CTI_Histogram *histogram = CTI_Histograms_get(histograms, i);
        const CTI_Amount min = histogram->edges[0];
        const CTI_Amount max = histogram->edges[histogram->bins];
        if (!run_shows(run, histogram->region) ||
            (hist->spread > 0 && CTI_Amount_to_double(max) <= hist->spread * CTI_Amount_to_double(min)))
            continue;
        CTI_TRY(CTI_ARRAY_PUSH(&hist->shown, (Shown){histogram, kind}));
        TABLE_ROW(table, cell_text(histogram->region), cell_integer(histogram->bins),
                  cell_integer(histogram->locations), cell_amount(min), cell_amount(max), cell_real(histogram->share),
                  class_of(run, kind, histogram->region), cell_kind(kind));
    }
    return CTI_SUCCESS;
}

static int publish(Run *run, void *state)
{
    Hist *hist = state;
    CTI_Table bins = RUN_TABLE(run, "hist", TEXT("region"), INDEX("bin"), AMOUNT("low"), AMOUNT("high"), COUNT("count"),
                               TEXT("kind"), DISPLAY("low_above_min", CTI_COLUMN_AMOUNT),
                               DISPLAY("high_above_min", CTI_COLUMN_AMOUNT));
    CTI_Table regions = RUN_TABLE(run, "hist.regions", TEXT("region"), COUNT("bins"), COUNT("locations"), AMOUNT("min"),
                                  AMOUNT("max"), SHARE("share"), CLASS("class"), TEXT("kind"));
    if (!regions) return CTI_OUT_OF_MEMORY();
    for (CTI_Location_kind kind = 0; kind <= CTI_LOCATION_OTHER; kind++) CTI_TRY(add_kind(run, hist, kind, regions));
    regions->omitted_count -= cti_size_min(regions->omitted_count, regions->row_count);
    if (hist->shown.count)
        table_compute(bins, hist->shown.count * hist->shown.items[0].histogram->bins, make_bin, hist->shown.items);
    return CTI_SUCCESS;
}

static void free_hist(void *state)
{
    Hist *hist = state;
    for (size_t kind = 0; kind < CTI_LOCATION_KIND_COUNT; kind++) (void)CTI_Histograms_free(&hist->kinds[kind]);
    free(hist->shown.items);
}

static const Setting settings[] = {{"bins", SETTING_COUNT, .offset = offsetof(Hist, options.bins)},
                                   {"keep", SETTING_NUMBER, offsetof(Hist, options.keep), .initial = "0.01"},
                                   {"spread", SETTING_NUMBER, .offset = offsetof(Hist, spread)},
                                   {"top", SETTING_COUNT, .offset = offsetof(Hist, top)},
                                   {0}};

MODULE(hist_module, "hist", .state_size = sizeof(Hist), .settings = settings, .needs = {&flat_module},
       .begin = flat_keep_rows, .merge = merge, .publish = publish, .free = free_hist);
