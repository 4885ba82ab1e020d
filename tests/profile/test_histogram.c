#include "tests/profile/table.h"

#include <string.h>

static bool counts_are(const Results *results, size_t index, const uint64_t *expected)
{
    const CTI_Histogram *histogram = CTI_Histograms_get(results->histograms, index);
    return memcmp(histogram->counts, expected, histogram->bins * sizeof *expected) == 0;
}

Test(histogram, has_ten_bins_from_the_minimum_with_the_maximum_in_the_last)
{
    const Table table = table_of_values(6, (double[]){100, 109, 110, 150, 199, 200});
    Results results = analyse(&table, 3);
    const CTI_Histogram *histogram = CTI_Histograms_get(results.histograms, 0);
    CHECK(histogram->bins == 10 && histogram->locations == 6 && histogram->share == 1);
    for (size_t edge = 0; edge <= 10; edge++) CHECK(is_whole(histogram->edges[edge], 100 + 10 * edge));
    CHECK(counts_are(&results, 0, (uint64_t[10]){2, 1, [5] = 1, [9] = 2}));
    results_free(&results);
}

Test(histogram, equal_values_and_zeros_divide_by_nothing)
{
    for (int value = 0; value < 2; value++) {
        Table table = table_of_values(3, (double[]){value, value, value});
        table.binning = (CTI_Histogram_options){.bins = 2, .keep = CTI_DEFAULT_KEEP};
        Results results = analyse(&table, 2);
        CHECK(counts_are(&results, 0, (uint64_t[]){0, 3}) && region_of(&results, 0)->imbalance == 1);
        CHECK(is_whole(CTI_Histograms_get(results.histograms, 0)->edges[1], (uint64_t)value));
        results_free(&results);
    }
}

Test(histogram, keeps_regions_with_one_percent_of_the_summed_means)
{
    Table table = table_of(2, 3);
    table.binning.keep = CTI_DEFAULT_KEEP;
    table_set(&table, 0, 0, 10); /* its mean is over the one location that ran it */
    table_set(&table, 0, 1, 9), table_set(&table, 1, 1, 9);
    table_set(&table, 0, 2, 980), table_set(&table, 1, 2, 982);
    Results results = analyse(&table, 2);
    CHECK(CTI_Histograms_count(results.histograms) == 2);
    CHECK(same_text(CTI_Histograms_get(results.histograms, 0)->region, "r002"));
    CHECK(same_text(CTI_Histograms_get(results.histograms, 1)->region, "r000"));
    CHECK(CTI_Histograms_get(results.histograms, 1)->locations == 1);
    results_free(&results);
}

static void check_counts(const Table *table, size_t region, const CTI_Histogram *histogram)
{
    uint64_t min = UINT64_MAX, max = 0, expected[16] = {0};
    for (size_t location = 0; location < table->locations; location++) {
        const Entry *entry = table_entry(table, location, region);
        if (entry->present && entry->value.whole < min) min = entry->value.whole;
        if (entry->present && entry->value.whole > max) max = entry->value.whole;
    }
    for (size_t location = 0; location < table->locations; location++) {
        const Entry *entry = table_entry(table, location, region);
        const uint64_t value = entry->value.whole;
        if (entry->present)
            expected[value >= max ? histogram->bins - 1 : (value - min) * histogram->bins / (max - min)]++;
    }
    CHECK(memcmp(histogram->counts, expected, histogram->bins * sizeof *expected) == 0);
}

/* Ranks number the regions differently, and the values are too large for a double to tell them apart. */
Test(histogram, each_region_gets_its_own_bins_exactly)
{
    for (uint64_t seed = 0; seed < 16; seed++) {
        rng random = {seed};
        Table table = table_of(40, 6);
        table.binning.bins = seed + 1;
        for (size_t i = 0; i < table.locations * table.regions; i++)
            table.entries[i] = (Entry){rng_below(&random, 4) > 0, {.whole = UINT64_MAX - rng_below(&random, 31)}};
        Results results = analyse(&table, 3);
        CHECK(CTI_Histograms_count(results.histograms) == table.regions);
        for (size_t i = 0; i < table.regions; i++) {
            const CTI_Histogram *histogram = CTI_Histograms_get(results.histograms, i);
            check_counts(&table, strtoul(histogram->region + 1, NULL, 10), histogram);
        }
        results_free(&results);
    }
}
