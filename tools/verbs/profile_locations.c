/* Each rank sorts the rows of its own locations, and rank 0 prints them as they come. */
#include "tools/analysis/flat.h"
#include "tools/analysis/order.h"
#include "tools/cli/output.h"
#include "tools/cli/relay.h"
#include "tools/cli/result.h"
#include "tools/cli/shared.h"
#include "tools/verbs/profile.h"

#include <stdlib.h>
#include <string.h>

enum { TABLE_REGIONS = 10 };

static const Column columns[] = {
    {"location", "Location", .meaning = AS_ID},       {"region", "Region", .meaning = AS_NAME},
    {"calls", "Calls", AS_COUNT, .spare = 1},         {"inclusive", "Inclusive", AS_AMOUNT, .spare = 2},
    {"exclusive", "Exclusive", .meaning = AS_AMOUNT}, {NULL, "Share", AS_SHARE, .spare = 3},
    {"kind", "Kind", AS_LABEL, .spare = 4},           {0},
};

/* In the relay, a location is a Heading, and then the Values and name of each row that is shown. */
typedef struct {
    size_t location, shown, kept;
    double total;
} Heading;

typedef struct {
    uint64_t calls;
    CTI_Amount inclusive, exclusive;
} Values;

typedef struct {
    const char *name;
    long double key;
    const CTI_Profile_row *row;
} Entry;

typedef struct {
    Input *input;
    SortKey key;
    Relay relay;
    CTI_ARRAY(const char *) names; /* by region; NULL if it is filtered out */
    CTI_ARRAY(Entry) entries;
    Document document; /* opened with the first row, so that an input with nothing readable gives no output */
    size_t shown, kept;
} Listing;

static int learn_names(Listing *listing)
{
    size_t count = 0;
    CTI_TRY(CTI_Reader_region_count(listing->input->reader, &count));
    while (listing->names.count < count) {
        const char *name = input_region(listing->input, listing->names.count)->name;
        CTI_TRY(CTI_ARRAY_PUSH(&listing->names, filter_keeps(&shared->filter, name) ? name : NULL));
    }
    return CTI_SUCCESS;
}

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

static int send_location(size_t location, const CTI_Location_summary *summary, void *state)
{
    Listing *listing = state;
    CTI_TRY(learn_names(listing));
    CTI_TRY(CTI_ARRAY_RESERVE(&listing->entries, summary->row_count + 1));
    Entry *entries = listing->entries.items;
    Heading heading = {.location = location};
    long double total = 0;
    for (size_t i = 0; i < summary->row_count; i++) {
        const CTI_Profile_row *row = &summary->rows[i];
        const char *name = listing->names.items[row->region];
        if (name) entries[heading.kept++] = (Entry){name, key_of(row, listing->key), row};
        total += row->exclusive;
    }
    qsort(entries, heading.kept, sizeof *entries, compare_entries);
    heading.shown = cti_size_min(heading.kept, shared_row_limit(TABLE_REGIONS));
    heading.total = (double)total;

    cti_writer *out = &listing->relay.held;
    cti_write(out, &heading, sizeof heading);
    for (size_t i = 0; i < heading.shown; i++) {
        const CTI_Profile_row *row = entries[i].row;
        cti_write(
            out,
            &(Values){(uint64_t)row->calls, amount_from_reader(row->inclusive), amount_from_reader(row->exclusive)},
            sizeof(Values));
        cti_write_string(out, entries[i].name);
    }
    return relay_offer(&listing->relay);
}

static Document *document_of(Listing *listing)
{
    if (!listing->document.out) {
        listing->document = result_open(listing->input);
        document_table(&listing->document, "rows", columns);
    }
    return &listing->document;
}

static void print_location(Listing *listing, cti_cursor *piece)
{
    Heading heading;
    cti_read(piece, &heading, sizeof heading);
    listing->shown += heading.shown;
    listing->kept += heading.kept;
    const CTI_Location *location = input_location(listing->input, heading.location);
    for (size_t i = 0; i < heading.shown; i++) {
        Values values;
        cti_read(piece, &values, sizeof values);
        const char *name = cti_read_string(piece);
        document_row(document_of(listing),
                     (Cell[]){cell_text(location->name), cell_text(name), cell_integer(values.calls),
                              cell_amount(values.inclusive), cell_amount(values.exclusive),
                              cell_real(CTI_Amount_to_double(values.exclusive) / heading.total),
                              cell_text(kind_names[location->kind])});
    }
}

static int print_piece(cti_cursor piece, void *arg)
{
    Listing *listing = arg;
    while (piece.left) print_location(listing, &piece);
    return output_check(listing->input->command->out);
}

static int finish(Listing *listing)
{
    Document *document = document_of(listing);
    if (!listing->kept) result_note_no_regions(document);
    result_note_cut(document, listing->shown, listing->kept, "row");
    return result_close(listing->input, document);
}

int profile_per_location(Input *input, SortKey key)
{
    Listing listing = {.input = input, .key = key, .relay = {input->command, print_piece, .arg = &listing}};
    int result = input_pass(input, &(Accumulator){CTI_READ_PROFILE, &listing, NULL, send_location}, 1);
    result = input_settle(input, relay_finish(&listing.relay, result));
    if (result == CTI_SUCCESS && input->command->rank == 0)
        result = finish(&listing);
    else
        document_abandon(&listing.document);
    free(listing.names.items);
    free(listing.entries.items);
    return result;
}
