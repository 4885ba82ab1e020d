/* Histograms are encoded as the number of bins and of regions, and for each region its name, share, range and counts.
 */
#include "cti/profile/model/model.h"
#include "cti/profile/model/results.h"
#include "cti/profile/statistics/selection.h"

enum { BINS }; /* in the selection's settings */

struct CTI_Histograms_s {
    cti_blob encoded;
    CTI_ARRAY(CTI_Histogram) histograms;
    CTI_ARRAY(CTI_Amount) edges;
    CTI_ARRAY(uint64_t) counts;
};

typedef struct {
    const CTI_Region_statistics *region;
    double share;
} kept_region;

typedef struct {
    cti_selection selection;
    CTI_ARRAY(kept_region) kept; /* on the leader, by column */
    CTI_ARRAY(uint64_t) counts;  /* by column and then bin */
} binning;

/* Rounds up, so that a value belongs to a bin exactly if it is at or above this edge and below the next. */
static cti_fixed edge_offset(cti_fixed range, size_t bins, size_t edge)
{
    return range / bins * edge + (range % bins * edge + bins - 1) / bins;
}

static double approximate(cti_fixed value)
{
    return (double)(uint64_t)(value >> 64) * 0x1p64 + (double)(uint64_t)value;
}

static size_t bin_of(cti_fixed offset, cti_fixed range, size_t bins)
{
    if (offset == range) return bins - 1;
    /* Edges take long divisions, which a range that has room to be multiplied does not need. */
    cti_fixed scaled = 0;
    size_t bin = (size_t)(approximate(offset) / approximate(range) * (double)bins);
    if (CTI_CHECKED_MUL(range, bins + 1, &scaled)) {
        scaled = offset * bins;
        while (range * bin > scaled) bin--;
        while (range * (bin + 1) <= scaled) bin++;
        return bin;
    }
    while (edge_offset(range, bins, bin) > offset) bin--;
    while (edge_offset(range, bins, bin + 1) <= offset) bin++;
    return bin;
}

static int by_mean(const void *left, const void *right)
{
    const CTI_Region_statistics *a = ((const kept_region *)left)->region;
    const CTI_Region_statistics *b = ((const kept_region *)right)->region;
    const int order = CTI_Amount_compare(b->exclusive.mean, a->exclusive.mean);
    return order ? order : CTI_ORDER(a, b); /* statistics are in the order of names */
}

static int keep_regions(CTI_Statistics statistics, const CTI_Histogram_options *options, binning *work)
{
    const size_t regions = CTI_Statistics_region_count(statistics);
    CTI_Amount summed_means = {0};
    for (size_t i = 0; i < regions; i++)
        summed_means =
            CTI_Amount_add(summed_means, CTI_Statistics_region(statistics, i, options->counter)->exclusive.mean);
    const double total = CTI_Amount_to_double(summed_means);
    for (size_t i = 0; i < regions; i++) {
        const CTI_Region_statistics *region = CTI_Statistics_region(statistics, i, options->counter);
        const double share = total > 0 ? CTI_Amount_to_double(region->exclusive.mean) / total : 0;
        if (region->locations > 0 && (share >= options->keep || total == 0))
            CTI_TRY(CTI_ARRAY_PUSH(&work->kept, (kept_region){region, share}));
    }
    if (work->kept.count) qsort(work->kept.items, work->kept.count, sizeof(kept_region), by_mean);
    return CTI_SUCCESS;
}

static int choose(CTI_Statistics statistics, const CTI_Histogram_options *options, binning *work)
{
    static const CTI_Histogram_options defaults = {.keep = CTI_DEFAULT_KEEP};
    if (!options) options = &defaults;
    CTI_TRY(cti_statistics_check(statistics, options->counter));
    if (options->bins > CTI_MAX_BINS)
        return CTI_FAIL(CTI_ERR_LIMIT, "a histogram has at most %d bins, not %zu", CTI_MAX_BINS, options->bins);
    if (!(options->keep >= 0 && options->keep <= 1))
        return CTI_FAIL(CTI_ERR_ARGUMENT, "the share to keep is from 0 to 1, not %g", options->keep);
    work->selection.counter = options->counter;
    work->selection.settings[BINS] = options->bins ? options->bins : CTI_DEFAULT_BINS;
    CTI_TRY(keep_regions(statistics, options, work));
    for (size_t i = 0; i < work->kept.count; i++) {
        const CTI_Region_statistics *region = work->kept.items[i].region;
        CTI_TRY(cti_selection_add(&work->selection, region, region->exclusive.min));
    }
    return CTI_SUCCESS;
}

static int count_location(const CTI_Profile_location *location, void *arg)
{
    binning *work = arg;
    const size_t bins = work->selection.settings[BINS];
    for (size_t i = 0; i < location->region_count; i++) {
        const size_t at = cti_column_of(&work->selection, &location->regions[i]);
        if (at == CTI_ABSENT) continue;
        const cti_column *column = &work->selection.columns.items[at];
        const cti_fixed offset = cti_column_offset(column, cti_fixed_of(location->regions[i].exclusive));
        work->counts.items[at * bins + bin_of(offset, column->max - column->min, bins)]++;
    }
    return CTI_SUCCESS;
}

static int write_counts(CTI_Profile profile, binning *work, cti_writer *writer)
{
    const size_t cells = work->selection.columns.count * work->selection.settings[BINS];
    CTI_TRY(CTI_ARRAY_RESERVE(&work->counts, cells));
    CTI_TRY(cti_profile_scan(profile, count_location, work));
    cti_put_numbers(writer, work->counts.items, cells);
    return CTI_SUCCESS;
}

static int add_counts(cti_cursor *lower, cti_cursor *upper, void *arg, cti_writer *merged)
{
    (void)arg;
    while (lower->left) cti_put(merged, cti_get(lower) + cti_get(upper));
    return CTI_SUCCESS;
}

static void encode(const binning *work, cti_cursor counts, cti_writer *writer)
{
    cti_put(writer, work->selection.settings[BINS]);
    cti_put(writer, work->kept.count);
    for (size_t i = 0; i < work->kept.count; i++) {
        const cti_column *column = &work->selection.columns.items[i];
        cti_write_string(writer, column->name);
        cti_put_real(writer, work->kept.items[i].share);
        cti_put_fixed(writer, column->min);
        cti_put_fixed(writer, column->max - column->min);
        for (size_t bin = 0; bin < work->selection.settings[BINS]; bin++) cti_put(writer, cti_get(&counts));
    }
}

static CTI_Histogram read_histogram(cti_cursor *cursor, size_t bins, CTI_Amount *edges, uint64_t *counts)
{
    CTI_Histogram histogram = {.region = cti_read_string(cursor), .bins = bins, .edges = edges, .counts = counts};
    histogram.share = cti_get_real(cursor);
    const cti_fixed min = cti_get_fixed(cursor);
    const cti_fixed range = cti_get_fixed(cursor);
    for (size_t edge = 0; edge <= bins; edge++) edges[edge] = cti_amount_of(min + edge_offset(range, bins, edge));
    cti_get_numbers(cursor, counts, bins);
    for (size_t bin = 0; bin < bins; bin++) histogram.locations += counts[bin];
    return histogram;
}

int cti_histograms_decode(cti_blob encoded, void *result)
{
    CTI_Histograms all = cti_result_create(sizeof *all, encoded);
    if (!all) return CTI_OUT_OF_MEMORY();
    *(CTI_Histograms *)result = all;
    cti_cursor cursor = cti_cursor_of(encoded);
    const size_t bins = cti_get_at_most(&cursor, CTI_MAX_BINS);
    if (bins == 0) cti_reject(&cursor);
    const size_t count = cti_get_at_most(&cursor, cursor.left / (bins + 1));
    CTI_TRY(CTI_ARRAY_RESERVE(&all->edges, count * (bins + 1)));
    CTI_TRY(CTI_ARRAY_RESERVE(&all->counts, count * bins));
    for (size_t i = 0; bins > 0 && i < count; i++)
        CTI_TRY(CTI_ARRAY_PUSH(&all->histograms, read_histogram(&cursor, bins, &all->edges.items[i * (bins + 1)],
                                                                &all->counts.items[i * bins])));
    return cti_get_end(&cursor);
}

static int reduce(const cti_exchange *exchange, int status, CTI_Profile profile, binning *work, CTI_Histograms *made)
{
    cti_writer writer = {0};
    cti_blob counts = {0};
    if (status == CTI_SUCCESS) status = write_counts(profile, work, &writer);
    status = cti_exchange_collect(exchange, status, &writer, add_counts, NULL, &counts);
    if (status == CTI_SUCCESS && exchange->leads) encode(work, cti_cursor_of(counts), &writer);
    free(counts.data);
    return cti_exchange_deliver(exchange, status, &writer, cti_histograms_decode, made);
}

int CTI_Histograms_reduce(CTI_Profile profile, CTI_Statistics statistics, const CTI_Histogram_options *options,
                          CTI_Group group, int root, CTI_Histograms *histograms)
{
    cti_exchange exchange;
    const int checked = cti_profile_check_rows(profile, histograms != NULL);
    int status = cti_exchange_open(__func__, group, root, checked, &exchange);
    if (checked != CTI_SUCCESS) return CTI_Agree(group, status); /* which the others meet in their first step */
    binning work = {0};
    CTI_Histograms made = NULL;
    if (status == CTI_SUCCESS && exchange.leads) status = choose(statistics, options, &work);
    int mapped = CTI_SUCCESS;
    status = cti_selection_share(&exchange, status, profile, &work.selection, &mapped);
    if (status == CTI_SUCCESS) status = reduce(&exchange, mapped, profile, &work, &made);
    cti_selection_end(&work.selection);
    free(work.kept.items);
    free(work.counts.items);
    if (status == CTI_SUCCESS)
        *histograms = made;
    else
        (void)CTI_Histograms_free(&made);
    return status;
}

int CTI_Histograms_free(CTI_Histograms *histograms)
{
    if (!histograms) return CTI_FAIL(CTI_ERR_ARGUMENT, "CTI_Histograms_free: the handle's address is null");
    CTI_Histograms ended = *histograms;
    if (!ended) return CTI_SUCCESS;
    free(ended->encoded.data);
    free(ended->histograms.items);
    free(ended->edges.items);
    free(ended->counts.items);
    free(ended);
    *histograms = NULL;
    return CTI_SUCCESS;
}

size_t CTI_Histograms_count(CTI_Histograms histograms)
{
    return histograms ? histograms->histograms.count : 0;
}

const CTI_Histogram *CTI_Histograms_get(CTI_Histograms histograms, size_t index)
{
    return index < CTI_Histograms_count(histograms) ? &histograms->histograms.items[index] : NULL;
}
