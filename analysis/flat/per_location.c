/* "per-location": each rank sorts the rows of its own locations, and rank 0 adds them to the table as they come. */
#include "analysis/flat/flat.h"
#include "analysis/flat/measures.h"
#include "analysis/flat/row_relay.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    SortKey key;
    size_t top;
    const Run *run;
    const CTI_Profile_row *rows; /* of the location that is being sorted */
    CTI_ARRAY(size_t) order;     /* indices of those */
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

static int compare_rows(const void *left, const void *right, void *arg)
{
    const Listing *listing = arg;
    const RunRegion *regions = listing->run->regions.items;
    const CTI_Profile_row *a = &listing->rows[*(const size_t *)left];
    const CTI_Profile_row *b = &listing->rows[*(const size_t *)right];
    const int order = ORDER(key_of(b, listing->key), key_of(a, listing->key));
    return order ? order : strcmp(regions[a->region].name, regions[b->region].name);
}

static int send_location(Run *run, void *state, size_t location, const CTI_Location_summary *summary)
{
    Listing *listing = state;
    CTI_TRY(CTI_ARRAY_RESERVE(&listing->order, summary->row_count + 1));
    size_t *order = listing->order.items;
    size_t count = 0;
    for (size_t i = 0; i < summary->row_count; i++)
        if (run->regions.items[summary->rows[i].region].shown) order[count++] = i;
    listing->rows = summary->rows;
    qsort_r(order, count, sizeof *order, compare_rows, listing);
    const size_t shown = listing->top ? cti_size_min(count, listing->top) : count;
    return row_relay_send(&listing->relay, location, summary, order, shown, count - shown);
}

static int add_location(const RelayedLocation *own, void *arg)
{
    Listing *listing = arg;
    const Run *run = listing->run;
    const Cell location = cell_location(run, own->location);
    const Cell kind = cell_kind(run_location(run, own->location)->kind);
    const Cell label = cell_label(run, own->location);
    const Cell rank = cell_rank(run, own->location);
    listing->table->omitted_count += own->omitted;
    for (const RelayedRow *row = own->rows; row < own->rows + own->row_count; row++) {
        TABLE_ROW(listing->table, location, cell_text(row->region), cell_integer(row->calls),
                  cell_value(row->values->inclusive), cell_value(row->values->exclusive), kind, label,
                  cell_real((double)row->values->exclusive / own->total), rank);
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
    free(listing->order.items);
    return row_relay_finish(&listing->relay, result);
}

static const Setting settings[] = {{"sort", SETTING_CHOICE, offsetof(Listing, key), .choices = row_sort_names},
                                   {"top", SETTING_COUNT, .offset = offsetof(Listing, top)},
                                   {0}};

MODULE(per_location_module, "per-location", .state_size = sizeof(Listing), .settings = settings,
       .reads = CTI_READ_PROFILE, .takes_any_metric = true, .takes_measures = true, .begin = begin,
       .end_location = send_location, .end_pass = end_pass);
