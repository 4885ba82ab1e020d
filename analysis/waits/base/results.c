#include "analysis/waits/base/results.h"

#include "cti/collective.h"

#include <stdlib.h>

void results_free(Results *results)
{
    for (size_t i = 0; i < TALLY_COUNT; i++) tally_free(&results->tallies[i]);
    free(results->bins.bins);
    for (size_t i = 0; i < results->hops.count; i++) free(results->hops.items[i].items);
    free(results->hops.items);
    free(results->init_times.items);
    free(results->start_times.items);
    *results = (Results){0};
}

static void add_bin(Bin *sum, const Bin *bin)
{
    for (Pattern pattern = 0; pattern < PATTERN_COUNT; pattern++) sum->by_pattern[pattern] += bin->by_pattern[pattern];
}

void bins_cover(Bins *bins, uint64_t end)
{
    for (; excess_of(end, bins->start) > (cti_uint128)bins->count << bins->shift; bins->shift++) {
        for (size_t i = 1; i < bins->count; i++) {
            add_bin(&bins->bins[i / 2], &bins->bins[i]);
            bins->bins[i] = (Bin){0};
        }
    }
}

size_t bins_find(const Bins *bins, uint64_t time)
{
    return (size_t)((cti_uint128)excess_of(time, bins->start) >> bins->shift);
}

static uint64_t edge_of(const Bins *bins, size_t bin)
{
    const cti_uint128 edge = bins->start + ((cti_uint128)bin << bins->shift);
    return edge < UINT64_MAX ? (uint64_t)edge : UINT64_MAX;
}

Span bins_span(const Bins *bins, size_t bin, Span span)
{
    return span_within(span, (Span){edge_of(bins, bin), edge_of(bins, bin + 1)});
}

void bins_add(Bins *bins, Pattern pattern, Span span)
{
    bins_cover(bins, span.to);
    for (size_t bin = bins_find(bins, span.from); bin < bins->count; bin++) {
        const Span part = bins_span(bins, bin, span);
        if (part.from >= part.to) break;
        bins->bins[bin].by_pattern[pattern] += part.to - part.from;
    }
}

/* They travel as a tally, which adds 128-bit numbers. */
static int merge_bins(Bins *bins, CTI_Group group)
{
    Tally tally = {0};
    int result = CTI_SUCCESS;
    for (size_t bin = 0; bin < bins->count; bin++) {
        for (Pattern pattern = 0; pattern < PATTERN_COUNT && result == CTI_SUCCESS; pattern++) {
            const cti_uint128 time = bins->bins[bin].by_pattern[pattern];
            if (time) result = tally_add(&tally, (Key){bin, pattern}, time, 0);
        }
    }
    result = CTI_Agree(group, result);
    if (result == CTI_SUCCESS) result = tally_merge(&tally, group);
    TALLY_EACH(row, &tally) bins->bins[row->key.first].by_pattern[row->key.second] = row->time;
    tally_free(&tally);
    return result;
}

static void scale_sample(const Results *results, Tally *tally)
{
    const long double factor = (long double)results->sampled_from / (long double)results->sampled;
    for (size_t i = 0; i < tally->rows.count; i++) {
        TallyRow *row = &tally->rows.items[i];
        if (!(row->key.first & KEY_SAMPLED)) continue;
        row->time = (cti_uint128)((long double)row->time * factor);
        row->extra = (cti_uint128)((long double)row->extra * factor);
    }
}

int results_merge(Results *results, CTI_Group group)
{
    for (size_t i = 0; i < TALLY_COUNT; i++) CTI_TRY(CTI_Agree(group, tally_merge(&results->tallies[i], group)));
    for (size_t i = TALLY_COSTS; i <= TALLY_SITES && results->sampled; i++) scale_sample(results, &results->tallies[i]);
    return results->bins.count ? merge_bins(&results->bins, group) : CTI_SUCCESS;
}
