/* "per-location": each rank sorts the rows of its own locations, and rank 0 adds them to the table as they come. */
#include "analysis/balance/balance.h"
#include "analysis/base/relay.h"
#include "analysis/flat/flat.h"

#include <stdlib.h>
#include <string.h>

/* In the relay, a location is a Heading, and then the Values and name of each row that is shown. */
typedef struct {
    size_t location, shown, kept;
    double total;
} Heading;

typedef struct {
    uint64_t calls;
    long double inclusive, exclusive;
} Values;

typedef struct {
    const char *name;
    long double key;
    const CTI_Profile_row *row;
} Entry;

typedef struct {
    SortKey key;
    size_t top;
    const Run *run;
    Relay relay;
    CTI_ARRAY(Entry) entries;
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

static int compare_entries(const void *left, const void *right)
{
    const Entry *a = left;
    const Entry *b = right;
    return a->key != b->key ? ORDER(b->key, a->key) : strcmp(a->name, b->name);
}

static int send_location(Run *run, void *state, size_t location, const CTI_Location_summary *summary)
{
    Listing *listing = state;
    CTI_TRY(CTI_ARRAY_RESERVE(&listing->entries, summary->row_count + 1));
    Entry *entries = listing->entries.items;
    Heading heading = {.location = location};
    for (size_t i = 0; i < summary->row_count; i++) {
        const CTI_Profile_row *row = &summary->rows[i];
        const RunRegion *region = &run->regions.items[row->region];
        if (region->shown) entries[heading.kept++] = (Entry){region->name, key_of(row, listing->key), row};
    }
    qsort(entries, heading.kept, sizeof *entries, compare_entries);
    heading.shown = listing->top ? cti_size_min(heading.kept, listing->top) : heading.kept;
    heading.total =
        run->metric->combination == CTI_COMBINE_SUM ? (double)balance_classes(run, location, summary).total : 0;

    cti_writer *out = &listing->relay.held;
    cti_write(out, &heading, sizeof heading);
    for (size_t i = 0; i < heading.shown; i++) {
        const CTI_Profile_row *row = entries[i].row;
        cti_write(out, &(Values){(uint64_t)row->calls, row->inclusive, row->exclusive}, sizeof(Values));
        cti_write_string(out, entries[i].name);
    }
    return relay_offer(&listing->relay);
}

static int add_piece(cti_cursor piece, void *arg)
{
    Listing *listing = arg;
    const Run *run = listing->run;
    while (piece.left) {
        Heading heading;
        cti_read(&piece, &heading, sizeof heading);
        listing->table->omitted_count += heading.kept - heading.shown;
        const Cell location = cell_location(run, heading.location);
        const Cell kind = cell_kind(run_location(run, heading.location)->kind);
        const Cell label = cell_label(run, heading.location);
        for (size_t i = 0; i < heading.shown; i++) {
            Values values;
            cti_read(&piece, &values, sizeof values);
            TABLE_ROW(listing->table, location, cell_text(run_keep(run, cti_read_string(&piece))),
                      cell_integer(values.calls), cell_value(values.inclusive), cell_value(values.exclusive), kind,
                      label, cell_real((double)values.exclusive / heading.total), cell_rank(run, heading.location));
        }
        CTI_TRY(run_flush(run, listing->table));
    }
    return CTI_SUCCESS;
}

static int begin(Run *run, void *state)
{
    Listing *listing = state;
    listing->run = run;
    if (run->tasks.count == 1) run->reads |= CTI_READ_NEGATIVE; /* which sums and statistics cannot take */
    listing->relay = (Relay){run->group, run->rank, run->ranks, add_piece, .arg = listing};
    if (run->rank == 0)
        listing->table = RUN_TABLE(run, "per-location", LOCATION("location"), TEXT("region"), COUNT("calls"),
                                   AMOUNT("inclusive"), AMOUNT("exclusive"), TEXT("kind"), TEXT("location_label"),
                                   DISPLAY("share", CTI_COLUMN_SHARE), INDEX("rank"));
    return run->rank == 0 && !listing->table ? CTI_OUT_OF_MEMORY() : CTI_SUCCESS;
}

static int end_pass(Run *run, void *state, int result)
{
    (void)run;
    Listing *listing = state;
    free(listing->entries.items);
    return relay_finish(&listing->relay, result);
}

static const char *const sort_names[] = {"exclusive", "inclusive", "calls", "region", NULL};
static const Setting settings[] = {{"sort", SETTING_CHOICE, offsetof(Listing, key), .choices = sort_names},
                                   {"top", SETTING_COUNT, .offset = offsetof(Listing, top)},
                                   {0}};

MODULE(per_location_module, "per-location", .state_size = sizeof(Listing), .settings = settings,
       .reads = CTI_READ_PROFILE, .takes_any_metric = true, .begin = begin, .end_location = send_location,
       .end_pass = end_pass);
