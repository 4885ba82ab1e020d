#include "analysis/flat/flat.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

CTI_Amount amount_from_reader(long double value)
{
    /* Converting a long double to an integer is slow. A double holds such ticks, and what profiles store, exactly. */
    if (value < 0x1p53L) {
        const double real = (double)value;
        const int64_t whole = (int64_t)real;
        return (CTI_Amount){.whole = (uint64_t)whole, .fraction = (uint64_t)((real - (double)whole) * 0x1p64)};
    }
    if (value >= 0x1p64L) return (CTI_Amount){.whole = UINT64_MAX};
    const uint64_t whole = (uint64_t)value;
    return (CTI_Amount){.whole = whole, .fraction = (uint64_t)((value - whole) * 0x1p64L)};
}

int flat_keep_rows(Run *run, void *state)
{
    (void)state;
    ((Flat *)run_state(run, &flat_module))->keeps_rows = true;
    return CTI_SUCCESS;
}

static int begin(Run *run, void *state)
{
    Flat *flat = state;
    for (size_t kind = 0; kind < CTI_LOCATION_KIND_COUNT; kind++) {
        if (!run->selected[kind]) continue;
        CTI_TRY(CTI_Profile_create(&(CTI_Profile_options){.streaming = true}, &flat->kinds[kind].profile));
        if (flat->keeps_rows) CTI_TRY(CTI_Profile_create(NULL, &flat->kinds[kind].exclusive));
    }
    return CTI_SUCCESS;
}

static int add_location(Run *run, void *state, size_t location, const CTI_Location_summary *summary)
{
    Flat *flat = state;
    FlatPart *part = &flat->kinds[run_location(run, location)->kind];
    CTI_TRY(CTI_ARRAY_RESERVE(&part->ids, run->regions.count));
    CTI_TRY(CTI_ARRAY_RESERVE(&flat->rows, summary->row_count));
    for (size_t i = 0; i < summary->row_count; i++) {
        const CTI_Profile_row *row = &summary->rows[i];
        size_t *id = &part->ids.items[row->region];
        if (!*id) {
            const RunRegion *region = &run->regions.items[row->region];
            CTI_TRY(CTI_Profile_define_region(part->profile, region->name, CTI_Class_basic(region->time_class), id));
            if (part->exclusive)
                CTI_TRY(CTI_Profile_define_region(part->exclusive, region->name, CTI_CLASS_BY_NAME, id));
            ++*id;
        }
        flat->rows.items[i] = (CTI_Region_row){.region = *id - 1,
                                               .calls = (uint64_t)row->calls,
                                               .child_calls = (uint64_t)row->child_calls,
                                               .inclusive = amount_from_reader(row->inclusive),
                                               .exclusive = amount_from_reader(row->exclusive)};
    }
    const CTI_Profile_location added = {.id = location,
                                        .kind = run_location(run, location)->kind,
                                        .regions = flat->rows.items,
                                        .region_count = summary->row_count};
    CTI_TRY(CTI_Profile_add(part->profile, &added));
    if (!part->exclusive) return CTI_SUCCESS;
    for (size_t i = 0; i < summary->row_count; i++) {
        CTI_Region_row *row = &flat->rows.items[i];
        *row = (CTI_Region_row){.region = row->region, .exclusive = row->exclusive};
    }
    return CTI_Profile_add(part->exclusive, &added);
}

static int merge(Run *run, void *state)
{
    Flat *flat = state;
    free(flat->rows.items); /* to make room for the statistics */
    memset(&flat->rows, 0, sizeof flat->rows);
    for (size_t kind = 0; kind < CTI_LOCATION_KIND_COUNT; kind++) {
        FlatPart *part = &flat->kinds[kind];
        if (part->profile) CTI_TRY(CTI_Statistics_reduce(part->profile, run->group, 0, &part->statistics));
        (void)CTI_Profile_free(&part->profile);
    }
    return CTI_SUCCESS;
}

static void free_part(FlatPart *part)
{
    (void)CTI_Statistics_free(&part->statistics);
    (void)CTI_Profile_free(&part->profile);
    (void)CTI_Profile_free(&part->exclusive);
    free(part->ids.items);
}

static void free_flat(void *state)
{
    Flat *flat = state;
    for (size_t kind = 0; kind < CTI_LOCATION_KIND_COUNT; kind++) free_part(&flat->kinds[kind]);
    free(flat->rows.items);
}

MODULE(flat_module, "flat", .state_size = sizeof(Flat), .reads = CTI_READ_PROFILE, .begin = begin,
       .end_location = add_location, .merge = merge, .free = free_flat);

CTI_Statistics flat_statistics(const Run *run, CTI_Location_kind kind)
{
    if (run->round) return kind == CTI_LOCATION_CPU ? run->round->statistics : NULL;
    return ((Flat *)run_state(run, &flat_module))->kinds[kind].statistics;
}

CTI_Location_kind flat_kind(const Run *run, const CTI_Region_statistics *region)
{
    return run->round ? CTI_LOCATION_CPU : (CTI_Location_kind)__builtin_ctz(region->kinds);
}

CTI_Amount flat_combined(const Run *run, const CTI_Distribution *distribution)
{
    switch (run->round ? CTI_COMBINE_SUM : run->metric->combination) {
    case CTI_COMBINE_MIN: return distribution->min;
    case CTI_COMBINE_MAX: return distribution->max;
    default: return distribution->sum;
    }
}

double flat_mean_call(const Run *run, const CTI_Region_statistics *region)
{
    if (!run->round && run->metric->combination != CTI_COMBINE_SUM) return NAN;
    return CTI_Amount_to_double(region->inclusive.sum) / CTI_Amount_to_double(region->calls.sum);
}

const char *const row_sort_names[] = {"exclusive", "inclusive", "calls", "region", NULL};

typedef struct {
    const Run *run;
    SortKey key;
} Order;

static int compare_keys(const CTI_Region_statistics *a, const CTI_Region_statistics *b, const Order *order)
{
    switch (order->key) {
    case SORT_EXCLUSIVE:
        return CTI_Amount_compare(flat_combined(order->run, &a->exclusive), flat_combined(order->run, &b->exclusive));
    case SORT_INCLUSIVE:
        return CTI_Amount_compare(flat_combined(order->run, &a->inclusive), flat_combined(order->run, &b->inclusive));
    case SORT_CALLS: return CTI_Amount_compare(a->calls.sum, b->calls.sum);
    case SORT_MEAN: return CTI_Amount_compare(a->exclusive.mean, b->exclusive.mean);
    case SORT_MAX: return CTI_Amount_compare(a->exclusive.max, b->exclusive.max);
    case SORT_IMBALANCE: return ORDER(a->imbalance, b->imbalance);
    default: return 0;
    }
}

static int compare_regions(const void *left, const void *right, void *arg)
{
    const CTI_Region_statistics *a = *(const CTI_Region_statistics *const *)left;
    const CTI_Region_statistics *b = *(const CTI_Region_statistics *const *)right;
    int order = compare_keys(b, a, arg);
    if (!order) order = strcmp(a->name, b->name);
    return order ? order : ORDER(a->kinds, b->kinds);
}

int flat_sort(const Run *run, SortKey key, RegionList *list)
{
    for (CTI_Location_kind kind = 0; kind <= CTI_LOCATION_OTHER; kind++) {
        CTI_Statistics statistics = flat_statistics(run, kind);
        for (size_t i = 0; i < CTI_Statistics_region_count(statistics); i++) {
            const CTI_Region_statistics *region =
                CTI_Statistics_region(statistics, i, run->round ? run->round->counter : 0);
            if (region->locations) CTI_TRY(CTI_ARRAY_PUSH(list, region));
        }
    }
    if (list->count) qsort_r((void *)list->items, list->count, sizeof(void *), compare_regions, &(Order){run, key});
    return CTI_SUCCESS;
}
