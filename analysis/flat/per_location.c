/* "per-location": each rank sorts the rows of its own locations, and rank 0 adds them to the table as they come. */
#include "analysis/flat/flat.h"
#include "analysis/flat/measures.h"
#include "analysis/flat/row_relay.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    double key; /* rounded, which settles nearly every comparison quickly */
    const CTI_Profile_row *row;
} Entry;

typedef struct {
    SortKey key;
    size_t top;
    const Run *run;
    CTI_ARRAY(Entry) entries; /* of one location */
    CTI_ARRAY(size_t) order;  /* the indices of their rows */
    RowRelay relay;
    CTI_Table table;
} Listing;

static long double key_of(const CTI_Profile_row *row, SortKey key)
{
    switch (key) {
    case SORT_EXCLUSIVE: return row->exclusive;
    case SORT_INCLUSIVE: return row->inclusive;
    case SORT_CALLS: return row->calls;
    default: return 0;
    }
}

static bool wins_tie(const Listing *listing, const CTI_Profile_row *a, const CTI_Profile_row *b)
{
    const RunRegion *regions = listing->run->regions.items;
    const int order = ORDER(key_of(b, listing->key), key_of(a, listing->key));
    return (order ? order : strcmp(regions[a->region].name, regions[b->region].name)) < 0;
}

/* Merges two sorted runs, up to `most` entries. No branch depends on the order of the keys, which makes this several
 * times as quick as qsort. */
static void merge_runs(const Listing *listing, const Entry *a, size_t a_count, const Entry *b, size_t b_count,
                       Entry *into, size_t most)
{
    const Entry *const a_end = a + a_count;
    const Entry *const b_end = b + b_count;
    Entry *const end = into + cti_size_min(a_count + b_count, most);
    while (into < end && a < a_end && b < b_end) {
        size_t from_a = a->key > b->key;
        if (CTI_UNLIKELY(a->key == b->key)) from_a = wins_tie(listing, a->row, b->row);
        *into++ = *(from_a ? a : b);
        a += from_a;
        b += 1 - from_a;
    }
    for (const Entry *rest = a < a_end ? a : b; into < end;) *into++ = *rest++;
}

/* Gives the first `shown` of the entries in order. There is room for as many again behind them. */
static const Entry *sort_first(const Listing *listing, Entry *entries, size_t count, size_t shown)
{
    Entry *spare = entries + count;
    for (size_t width = 1; width < count; width *= 2) {
        for (size_t first = 0; first < count; first += 2 * width) {
            const size_t second = cti_size_min(first + width, count);
            merge_runs(listing, &entries[first], second - first, &entries[second], cti_size_min(width, count - second),
                       &spare[first], shown);
        }
        Entry *const merged = spare;
        spare = entries;
        entries = merged;
    }
    return entries;
}

static int send_location(Run *run, void *state, size_t location, const CTI_Location_summary *summary)
{
    Listing *listing = state;
    CTI_TRY(CTI_ARRAY_RESERVE(&listing->entries, 2 * summary->row_count + 1));
    CTI_TRY(CTI_ARRAY_RESERVE(&listing->order, summary->row_count));
    Entry *entries = listing->entries.items;
    size_t count = 0;
    for (size_t i = 0; i < summary->row_count; i++) {
        const CTI_Profile_row *row = &summary->rows[i];
        if (run->regions.items[row->region].shown) entries[count++] = (Entry){(double)key_of(row, listing->key), row};
    }
    const size_t shown = listing->top ? cti_size_min(count, listing->top) : count;
    const Entry *sorted = sort_first(listing, entries, count, shown);
    for (size_t i = 0; i < shown; i++) listing->order.items[i] = (size_t)(sorted[i].row - summary->rows);
    return row_relay_send(&listing->relay, location, summary, listing->order.items, shown, count - shown);
}

static int add_location(const RelayedLocation *own, void *arg)
{
    Listing *listing = arg;
    const Run *run = listing->run;
    enum { NAME, REGION, CALLS, INCLUSIVE, EXCLUSIVE, KIND, LABEL, PART, RANK };
    Cell cells[] = {[NAME] = cell_location(run, own->location),
                    [REGION] = cell_text(""),
                    [CALLS] = cell_integer(0),
                    [KIND] = cell_kind(run_location(run, own->location)->kind),
                    [LABEL] = cell_label(run, own->location),
                    [RANK] = cell_rank(run, own->location)};
    listing->table->omitted_count += own->omitted;
    for (size_t i = 0; i < own->row_count; i++) {
        const RelayedRow *row = &own->rows[i];
        cells[REGION].text = row->region;
        cells[CALLS].integer = row->calls;
        cells[INCLUSIVE] = cell_value(row->values->inclusive);
        cells[EXCLUSIVE] = cell_value(row->values->exclusive);
        cells[PART] = cell_real((double)row->values->exclusive / own->total);
        table_add_row(listing->table, cells, CTI_LENGTH(cells));
        measures_fill_location(run, listing->table, row->values);
    }
    return run_flush(run, listing->table);
}

static int begin(Run *run, void *state)
{
    Listing *listing = state;
    listing->run = run;
    if (run->tasks.count == 1) run->reads |= CTI_READ_NEGATIVE; /* which sums and statistics cannot take */
    CTI_TRY(row_relay_begin(&listing->relay, run, add_location, listing));
    if (run->rank != 0) return CTI_SUCCESS;
    listing->table = RUN_TABLE(run, "per-location", LOCATION("location"), TEXT("region"), COUNT("calls"),
                               AMOUNT("inclusive"), AMOUNT("exclusive"), TEXT("kind"), TEXT("location_label"),
                               DISPLAY("share", CTI_COLUMN_SHARE), INDEX("rank"));
    measures_add_columns(run, listing->table);
    return listing->table ? CTI_SUCCESS : CTI_OUT_OF_MEMORY();
}

static int end_pass(Run *run, void *state, int result)
{
    (void)run;
    Listing *listing = state;
    free(listing->entries.items);
    free(listing->order.items);
    return row_relay_finish(&listing->relay, result);
}

static const Setting settings[] = {{"sort", SETTING_CHOICE, offsetof(Listing, key), .choices = row_sort_names},
                                   {"top", SETTING_COUNT, .offset = offsetof(Listing, top)},
                                   {0}};

MODULE(per_location_module, "per-location", .state_size = sizeof(Listing), .settings = settings,
       .reads = CTI_READ_PROFILE, .takes_any_metric = true, .takes_measures = true, .begin = begin,
       .end_location = send_location, .end_pass = end_pass);
