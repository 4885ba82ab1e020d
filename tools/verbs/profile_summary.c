#include "cti/classify.h"
#include "cti/statistics.h"
#include "tools/analysis/flat.h"
#include "tools/analysis/load.h"
#include "tools/analysis/order.h"
#include "tools/cli/result.h"
#include "tools/cli/shared.h"
#include "tools/verbs/profile.h"
#include "tools/verbs/profile_findings.h"

#include <stdlib.h>
#include <string.h>

enum { TABLE_REGIONS = 14 };

/* People get the columns in another order than programs. */
static const Column table_columns[] = {
    {NULL, "Region", .meaning = AS_NAME},       {NULL, "Exclusive", .meaning = AS_AMOUNT},
    {NULL, "Share", AS_SHARE, .spare = 1},      {NULL, "", AS_BAR, .spare = 8},
    {NULL, "Inclusive", AS_AMOUNT, .spare = 5}, {NULL, "Calls", AS_COUNT, .spare = 3},
    {NULL, "Locations", AS_COUNT, .spare = 7},  {NULL, "Min", AS_AMOUNT, .spare = 9},
    {NULL, "Mean", AS_AMOUNT, .spare = 6},      {NULL, "Max", AS_AMOUNT, .spare = 4},
    {NULL, "Imbalance", .meaning = AS_NUMBER},  {NULL, "Slowest", .meaning = AS_ID},
    {NULL, "Kind", AS_LABEL, .spare = 2},       {0},
};
enum { COLUMN_INCLUSIVE = 4, COLUMN_CALLS = 5, COLUMN_MEAN = 8, COLUMN_MAX = 9, COLUMN_KIND = 12 };

static const Column data_columns[] = {
    {"region", .meaning = AS_NAME},
    {"locations", .meaning = AS_COUNT},
    {"calls", .meaning = AS_COUNT},
    {"inclusive", .meaning = AS_AMOUNT},
    {"exclusive", .meaning = AS_AMOUNT},
    {"min", .meaning = AS_AMOUNT},
    {"mean", .meaning = AS_AMOUNT},
    {"max", .meaning = AS_AMOUNT},
    {"stddev", .meaning = AS_AMOUNT},
    {"min_location", .meaning = AS_ID},
    {"max_location", .meaning = AS_ID},
    {"imbalance", .meaning = AS_NUMBER},
    {"kind", .meaning = AS_LABEL},
    {"class", .meaning = AS_LABEL},
    {"all_locations", .meaning = AS_COUNT, .json_only = true},
    {"mean_all", .meaning = AS_AMOUNT, .json_only = true},
    {"stddev_all", .meaning = AS_AMOUNT, .json_only = true},
    {0},
};

typedef const CTI_Region_statistics *Region;

static int compare_keys(Region a, Region b, SortKey key)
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
    const Region a = *(const Region *)left;
    const Region b = *(const Region *)right;
    const int order = compare_keys(b, a, *(SortKey *)key);
    return order ? order : strcmp(a->name, b->name);
}

typedef struct {
    char text[sizeof "cpu+gpu+metric+other"];
} KindList;

static KindList list_kinds(uint32_t kinds)
{
    KindList list = {""};
    char *end = list.text;
    for (size_t kind = 0; kind < CTI_LOCATION_KIND_COUNT; kind++)
        if (kinds >> kind & 1) end = stpcpy(stpcpy(end, end > list.text ? "+" : ""), kind_names[kind]);
    return list;
}

static void print_data_row(Document *document, const Input *input, Region region)
{
    const CTI_Distribution *own = &region->exclusive;
    const KindList kinds = list_kinds(region->kinds);
    document_row(document,
                 (Cell[]){cell_text(region->name), cell_integer(region->locations), cell_amount(region->calls.sum),
                          cell_amount(region->inclusive.sum), cell_amount(own->sum), cell_amount(own->min),
                          cell_amount(own->mean), cell_amount(own->max), cell_real(own->stddev),
                          cell_location(input, own->min_location), cell_location(input, own->max_location),
                          cell_real(region->imbalance), cell_text(kinds.text),
                          cell_text(CTI_Class_name(region->time_class)), cell_integer(region->all_locations),
                          cell_amount(own->mean_all), cell_real(own->stddev_all)});
}

static void print_table_row(Document *document, const Load *load, Region region)
{
    const CTI_Distribution *own = &region->exclusive;
    const KindList kinds = list_kinds(region->kinds);
    const Cell share = cell_real(CTI_Amount_to_double(own->sum) / load_total(load));
    document_row(document, (Cell[]){cell_text(region->name), cell_amount(own->sum), share, share,
                                    cell_amount(region->inclusive.sum), cell_amount(region->calls.sum),
                                    cell_integer(region->locations), cell_amount(own->min), cell_amount(own->mean),
                                    cell_amount(own->max), cell_real(region->imbalance),
                                    cell_location(load->input, own->max_location), cell_text(kinds.text)});
}

/* The column that orders the rows always stays, and the kind shows only where it tells something. */
static void adapt_columns(Column columns[], const Region regions[], size_t count, SortKey key)
{
    static const size_t sorted_column[SORT_IMBALANCE + 1] = {[SORT_INCLUSIVE] = COLUMN_INCLUSIVE,
                                                             [SORT_CALLS] = COLUMN_CALLS,
                                                             [SORT_MEAN] = COLUMN_MEAN,
                                                             [SORT_MAX] = COLUMN_MAX};
    memcpy(columns, table_columns, sizeof table_columns);
    columns[sorted_column[key]].spare = 0;
    uint32_t kinds = 0;
    for (size_t i = 0; i < count; i++) kinds |= regions[i]->kinds;
    if (kinds == 1 << CTI_LOCATION_CPU) columns[COLUMN_KIND].title = NULL;
}

static int print(const Load *load, CTI_Statistics statistics, SortKey key)
{
    const size_t count = CTI_Statistics_region_count(statistics);
    Region *regions = calloc(count + 1, sizeof(Region));
    if (!regions) return CTI_OUT_OF_MEMORY();
    for (size_t i = 0; i < count; i++) regions[i] = CTI_Statistics_region(statistics, i, 0);
    qsort_r(regions, count, sizeof(Region), compare_regions, &key);
    const size_t shown = cti_size_min(count, shared_row_limit(TABLE_REGIONS));

    Document document = result_open(load->input);
    Column columns[CTI_LENGTH(table_columns)];
    if (document.format == FORMAT_TABLE) {
        profile_findings_print(&document, load);
        adapt_columns(columns, regions, shown, key);
        document_table(&document, NULL, columns);
        for (size_t i = 0; i < shown; i++) print_table_row(&document, load, regions[i]);
    } else {
        document_table(&document, "regions", data_columns);
        for (size_t i = 0; i < shown; i++) print_data_row(&document, load->input, regions[i]);
    }
    free(regions);
    if (!count) result_note_no_regions(&document);
    result_note_cut(&document, shown, count, "region");
    return result_close(load->input, &document);
}

int profile_summary(Input *input, SortKey key)
{
    Load load = {.input = input};
    CTI_Statistics statistics = NULL;
    int result = flat_statistics(input, (Accumulator[]){load_accumulator(&load)}, &statistics);
    if (result == CTI_SUCCESS) result = load_merge(&load);
    if (result == CTI_SUCCESS && statistics) result = print(&load, statistics, key);
    if (statistics) (void)CTI_Statistics_free(&statistics);
    load_free(&load);
    return result;
}
