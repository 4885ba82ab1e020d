#include "analysis/flat/flat.h"

#include "cti/base/map.h"

#include <stdlib.h>
#include <string.h>

CTI_Amount amount_from_reader(long double value)
{
    if (value >= 0x1p64L) return (CTI_Amount){.whole = UINT64_MAX};
    const uint64_t whole = (uint64_t)value;
    return (CTI_Amount){.whole = whole, .fraction = value == whole ? 0 : (uint64_t)((value - whole) * 0x1p64L)};
}

int flat_keep_rows(Run *run, void *state)
{
    (void)state;
    ((Flat *)run_state(run, &flat_module))->keeps_rows = true;
    return CTI_SUCCESS;
}

static int begin(Run *run, void *state)
{
    (void)run;
    Flat *flat = state;
    return CTI_Profile_create(&(CTI_Profile_options){.streaming = !flat->keeps_rows}, &flat->profile);
}

static int add_location(Run *run, void *state, size_t location, const CTI_Location_summary *summary)
{
    Flat *flat = state;
    while (flat->region_ids.count < run->regions.count) {
        const RunRegion *region = &run->regions.items[flat->region_ids.count];
        size_t id = CTI_ABSENT;
        if (region->shown) CTI_TRY(CTI_Profile_define_region(flat->profile, region->name, region->time_class, &id));
        CTI_TRY(CTI_ARRAY_PUSH(&flat->region_ids, id));
    }
    CTI_TRY(CTI_ARRAY_RESERVE(&flat->rows, summary->row_count));
    size_t kept = 0;
    for (size_t i = 0; i < summary->row_count; i++) {
        const CTI_Profile_row *row = &summary->rows[i];
        const size_t id = flat->region_ids.items[row->region];
        if (id == CTI_ABSENT) continue;
        flat->rows.items[kept++] = (CTI_Region_row){.region = id,
                                                    .calls = (uint64_t)row->calls,
                                                    .child_calls = (uint64_t)row->child_calls,
                                                    .inclusive = amount_from_reader(row->inclusive),
                                                    .exclusive = amount_from_reader(row->exclusive)};
    }
    return CTI_Profile_add(flat->profile, &(CTI_Profile_location){.id = location,
                                                                  .kind = run_location(run, location)->kind,
                                                                  .regions = flat->rows.items,
                                                                  .region_count = kept});
}

static int merge(Run *run, void *state)
{
    Flat *flat = state;
    CTI_TRY(CTI_Statistics_reduce(flat->profile, run->group, 0, &flat->statistics));
    return flat->keeps_rows ? CTI_SUCCESS : CTI_Profile_free(&flat->profile);
}

static void free_flat(void *state)
{
    Flat *flat = state;
    (void)CTI_Statistics_free(&flat->statistics);
    (void)CTI_Profile_free(&flat->profile);
    free(flat->region_ids.items);
    free(flat->rows.items);
}

MODULE(flat_module, "flat", .state_size = sizeof(Flat), .reads = CTI_READ_PROFILE, .begin = begin,
       .end_location = add_location, .merge = merge, .free = free_flat);

static int compare_keys(const CTI_Region_statistics *a, const CTI_Region_statistics *b, SortKey key)
{
    switch (key) {
    case SORT_EXCLUSIVE: return CTI_Amount_compare(a->exclusive.sum, b->exclusive.sum);
    case SORT_INCLUSIVE: return CTI_Amount_compare(a->inclusive.sum, b->inclusive.sum);
    case SORT_CALLS: return CTI_Amount_compare(a->calls.sum, b->calls.sum);
    case SORT_MEAN: return CTI_Amount_compare(a->exclusive.mean, b->exclusive.mean);
    case SORT_MAX: return CTI_Amount_compare(a->exclusive.max, b->exclusive.max);
    case SORT_IMBALANCE: return ORDER(a->imbalance, b->imbalance);
    default: return 0;
    }
}

static int compare_regions(const void *left, const void *right, void *key)
{
    const CTI_Region_statistics *a = *(const CTI_Region_statistics *const *)left;
    const CTI_Region_statistics *b = *(const CTI_Region_statistics *const *)right;
    const int order = compare_keys(b, a, *(SortKey *)key);
    return order ? order : strcmp(a->name, b->name);
}

int flat_sort(CTI_Statistics statistics, size_t counter, SortKey key, RegionList *list)
{
    for (size_t i = 0; i < CTI_Statistics_region_count(statistics); i++) {
        const CTI_Region_statistics *region = CTI_Statistics_region(statistics, i, counter);
        if (region->locations) CTI_TRY(CTI_ARRAY_PUSH(list, region));
    }
    if (list->count) qsort_r((void *)list->items, list->count, sizeof(void *), compare_regions, &key);
    return CTI_SUCCESS;
}
