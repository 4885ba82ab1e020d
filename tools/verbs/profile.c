#include "tools/cli/notice.h"
#include "tools/cli/output.h"
#include "tools/cli/result.h"
#include "tools/cli/shared.h"
#include "tools/verbs/list.h"

#include <string.h>
#include <unistd.h>

enum { TABLE_REGIONS = 14, TABLE_REGIONS_PER_LOCATION = 10 };

typedef enum { SORT_EXCLUSIVE, SORT_INCLUSIVE, SORT_CALLS, SORT_REGION } SortKey;
static const char *const sort_names[] = {"exclusive", "inclusive", "calls", "region", "mean", "max", "imbalance", NULL};

static struct {
    bool per_location, user_events;
    SortKey sort;
} settings;

static const Option options[] = {
    {"per-location", .help = "one row for each location and region; --top then counts on each location", option_flag,
     &settings.per_location},
    {"user-events", .help = "show a TAU profile's user events in place of its regions", option_flag,
     &settings.user_events},
    {"sort", .help = "the order of the regions (default: exclusive)", option_choice, &settings.sort, sort_names},
    {0},
};

static int print_regions(const Input *input)
{
    Column *columns = PEOPLE(
        SHOW("region", "Region", 0), SHOW("exclusive", "Exclusive", 0), SHOW("share", "Share", 1), BAR("share", 8),
        SHOW("inclusive", "Inclusive", 5), SHOW("calls", "Calls", 3), SHOW("locations", "Locations", 7),
        SHOW("min", "Min", 9), SHOW("mean", "Mean", 6), SHOW("max", "Max", 4), SHOW("imbalance", "Imbalance", 0),
        SHOW("max_location", "Slowest", 0), SHOW_AS("kind", result_kind_title(input), AS_LABEL, 0));
    for (Column *column = columns; column->key; column++)
        if (strcmp(column->key, sort_names[settings.sort]) == 0) column->spare = 0; /* it orders the rows */

    Document document = result_open(input);
    CTI_Table findings = input_table(input, "findings");
    for (size_t row = 0; row < CTI_Table_row_count(findings); row++)
        if (strcmp(table_cell(findings, row, "topic").text, "cost") != 0) /* which is the first row of the table */
            document_say(&document, "%s", table_cell(findings, row, "text").text);
    CTI_Table table = input_table(input, "profile");
    print_table(&document, table, (Layout){"regions", .people = columns}, SIZE_MAX);
    if (!CTI_Table_row_count(table)) result_note_no_regions(&document);
    result_note_omitted(&document, table, SIZE_MAX, "region");
    print_table(&document, input_table(input, "profile.totals"), (Layout){.key = "totals"}, SIZE_MAX);
    print_table(&document, findings, (Layout){.key = "findings"}, SIZE_MAX);
    return result_close(input, &document);
}

static int print_user_events(const Input *input)
{
    const Column *columns = PEOPLE(SHOW("user_event", "User event", 0), SHOW("locations", "Locations", 3),
                                   SHOW("count", "Count", 0), SHOW_AS("min", "Min", AS_AMOUNT, 1),
                                   SHOW_AS("mean", "Mean", AS_AMOUNT, 0), SHOW_AS("max", "Max", AS_AMOUNT, 0),
                                   SHOW_AS("stddev", "Deviation", AS_AMOUNT, 4), SHOW("max_location", "Max on", 2));
    CTI_Table table = input_table(input, "user-events");
    const size_t most = shared_row_limit(SIZE_MAX);
    Document document = result_open(input);
    print_table(&document, table, (Layout){"user_events", .people = columns}, most);
    if (!CTI_Table_row_count(table)) document_say(&document, "There are no user events in what was selected.");
    result_note_omitted(&document, table, most, "user event");
    return result_close(input, &document);
}

typedef struct {
    const Input *input;
    Document document; /* opened with the first row, so that an input with nothing readable gives no output */
    Printer printer;
    size_t shown;
} Listing;

static int print_locations(CTI_Table rows, void *arg)
{
    const Column *columns =
        PEOPLE(SHOW("location", "Location", 0), SHOW("region", "Region", 0), SHOW("calls", "Calls", 1),
               SHOW("inclusive", "Inclusive", 2), SHOW("exclusive", "Exclusive", 0), SHOW("share", "Share", 3),
               SHOW_AS("kind", "Kind", AS_LABEL, 4));
    Listing *listing = arg;
    if (!listing->document.out) {
        listing->document = result_open(listing->input);
        printer_begin(&listing->printer, &listing->document, rows, (Layout){"rows", .people = columns});
    }
    if (isatty(fileno(listing->document.out))) progress_erase();
    printer_rows(&listing->printer, rows, 0, SIZE_MAX);
    listing->shown += CTI_Table_row_count(rows);
    return output_check(listing->document.out);
}

static int end_locations(const Input *input)
{
    Listing *listing = input->stream_arg;
    CTI_Table table = input_table(input, "per-location");
    CTI_TRY(print_locations(table, listing));
    if (!listing->shown) result_note_no_regions(&listing->document);
    result_note_cut(&listing->document, listing->shown, listing->shown + CTI_Table_omitted_count(table), "row");
    return result_close(input, &listing->document);
}

static int analyse(Input *input)
{
    if (settings.user_events) {
        if (input->about->has_records)
            return CTI_FAIL(CTI_ERR_UNSUPPORTED, "--user-events needs a TAU profile, but %s is a trace (%s)",
                            input->path, input->about->summary);
        input->scale.ticks_per_second = 0; /* each has a unit of its own */
        return input_analyse(input, 1, print_user_events, "user-events");
    }
    if (!settings.per_location)
        return input_analyse(input, 1, print_regions,
                             "profile findings profile.sort=%s profile.top=%zu profile.always=%a",
                             sort_names[settings.sort], shared_row_limit(TABLE_REGIONS), shared_always());
    Listing listing = {.input = input};
    input->stream = print_locations;
    input->stream_arg = &listing;
    const int result = input_analyse(input, 1, end_locations, "per-location per-location.sort=%s per-location.top=%zu",
                                     sort_names[settings.sort], shared_row_limit(TABLE_REGIONS_PER_LOCATION));
    document_abandon(&listing.document);
    return result;
}

static int run(Command *command)
{
    if (settings.user_events && (settings.per_location || settings.sort != SORT_EXCLUSIVE))
        return CTI_FAIL(ERR_USAGE, "--user-events cannot go with --per-location or --sort");
    if (settings.per_location && settings.sort > SORT_REGION)
        return CTI_FAIL(ERR_USAGE, "--sort %s compares locations, and cannot go with --per-location",
                        sort_names[settings.sort]);
    return input_with(command, analyse);
}

const Verb verb_profile = {
    .name = "profile",
    .operands = "PATH",
    .summary = "where the time went, and which location is slow",
    .description = "Says what holds the run back, and shows each region's calls and time, summed over the locations "
                   "of one kind, with the costliest first. Exclusive time leaves out callees. Mean and maximum are of "
                   "exclusive time, over the locations that ran the region; imbalance is the maximum over the mean, "
                   "and the slowest location is the one with the maximum.",
    .takes = TAKES_ALL,
    .options = options,
    .examples = (const Example[]){{"run/", "Show the costliest regions."},
                                  {"--exclude ^MPI_ --sort imbalance run/", "Find uneven computation."},
                                  {"--per-location --include '^solve$' run/", "Compare one region across locations."},
                                  {"--kind gpu --from 2s --to 5s run/", "Look at three seconds of the GPU streams."},
                                  {"--format csv --unit ticks -o profile.csv run/", "Save every region, exactly."},
                                  {0}},
    .run = run,
};
