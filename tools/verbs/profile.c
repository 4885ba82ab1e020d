#include "tools/cli/notice.h"
#include "tools/cli/output.h"
#include "tools/cli/result.h"
#include "tools/cli/shared.h"
#include "tools/verbs/list.h"

#include <string.h>
#include <unistd.h>

enum { TABLE_REGIONS = 14, TABLE_REGIONS_PER_LOCATION = 10, TABLE_STREAMS = 16 };

typedef enum { SORT_EXCLUSIVE, SORT_INCLUSIVE, SORT_CALLS, SORT_REGION } SortKey;
static const char *const sort_names[] = {"exclusive", "inclusive", "calls", "region", "mean", "max", "imbalance", NULL};

static struct {
    bool per_location, per_rank, per_node, streams, user_events;
    SortKey sort;
} settings;

static const Option options[] = {
    {"per-location", .help = "one row for each location and region; --top then counts on each location", option_flag,
     &settings.per_location},
    {"per-rank", .help = "the same, summed over each rank's threads, and apart from them its GPUs", option_flag,
     &settings.per_rank},
    {"per-node", .help = "the same, summed over each node", option_flag, &settings.per_node},
    {"streams", .help = "show how long each GPU stream is busy and idle", option_flag, &settings.streams},
    {"user-events", .help = "show a TAU profile's user events in place of its regions", option_flag,
     &settings.user_events},
    {"sort", .help = "the order of the regions (default: exclusive)", option_choice, &settings.sort, sort_names},
    {0},
};

/* With several metrics people get a column for each. Those take the place of the amounts and shares of the first. */
static void choose_columns(CTI_Table table, const Column usual[], Column chosen[MOST_COLUMNS + 1])
{
    const char *prefix = settings.sort == SORT_INCLUSIVE ? "inclusive:" : "exclusive:";
    size_t count = 0;
    bool has_measures = false;
    for (const Column *column = usual; column->key; column++) {
        const CTI_Column *source = CTI_Table_column(table, CTI_Table_find(table, column->key));
        if (!has_measures || source->type == CTI_COLUMN_COUNT || source->type == CTI_COLUMN_TEXT)
            chosen[count++] = *column;
        for (size_t i = 0; strcmp(column->key, "region") == 0 && (source = CTI_Table_column(table, i)); i++) {
            if (strncmp(source->name, prefix, strlen(prefix)) != 0) continue;
            const Meaning meaning = source->type == CTI_COLUMN_AMOUNT ? AS_AMOUNT : AS_RATIO;
            chosen[count++] = (Column)SHOW_AS(source->name, source->name + strlen(prefix), meaning, 0);
            has_measures = true;
        }
    }
    chosen[count] = (Column){0};
}

static int print_streams(const Input *input)
{
    const Column *columns = PEOPLE(SHOW("location", "Stream", 0), SHOW("busy", "Busy", 0), SHOW("idle", "Idle", 0),
                                   SHOW("share", "Share", 0), BAR("share", 1));
    const size_t most = shared_row_limit(TABLE_STREAMS);
    Document document = result_open(input);
    print_table(&document, input_table(input, "streams"), (Layout){"streams", .people = columns}, most);
    result_note_omitted(&document, input_table(input, "streams"), most, "stream");
    return result_close(input, &document);
}

static const char *title_if_any(CTI_Table table, const char *column, const char *title)
{
    for (size_t row = 0; shared->format == FORMAT_TABLE && row < CTI_Table_row_count(table); row++)
        if (table_cell(table, row, column).kind != CELL_NONE) return title;
    return NULL;
}

static int print_regions(const Input *input)
{
    CTI_Table table = input_table(input, "profile");
    Column *columns = PEOPLE(
        SHOW("region", "Region", 0), SHOW("exclusive", "Exclusive", 0), SHOW("share", "Share", 1), BAR("share", 10),
        SHOW("inclusive", "Inclusive", 5), SHOW("calls", "Calls", 3), SHOW("mean_call", "Per call", 6),
        SHOW("longest_call", title_if_any(table, "longest_call", "Longest"), 7), SHOW("locations", "Locations", 9),
        SHOW("min", "Min", 11), SHOW("mean", "Mean", 8), SHOW("max", "Max", 4), SHOW("imbalance", "Imbalance", 0),
        SHOW("max_location", "Slowest", 0), SHOW_AS("kind", result_kind_title(input), AS_LABEL, 0),
        SHOW_AS("source", title_if_any(table, "source", "Source"), AS_LABEL, 9));
    for (Column *column = columns; column->key; column++)
        if (strcmp(column->key, sort_names[settings.sort]) == 0) column->spare = 0; /* it orders the rows */
    Column chosen[MOST_COLUMNS + 1];
    choose_columns(table, columns, chosen);

    Document document = result_open(input);
    CTI_Table findings = input_table(input, "findings");
    for (size_t row = 0; row < CTI_Table_row_count(findings); row++)
        if (strcmp(table_cell(findings, row, "topic").text, "cost") != 0) /* which is the first row of the table */
            document_say(&document, "%s", table_cell(findings, row, "text").text);
    print_table(&document, table, (Layout){"regions", .people = chosen, .own_scales = true}, SIZE_MAX);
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
    const char *analysis;
    Column first;
    Column columns[MOST_COLUMNS + 1];
    Document document; /* opened with the first row, so that an input with nothing readable gives no output */
    Printer printer;
    size_t shown;
} Listing;

static int print_rows(CTI_Table rows, void *arg)
{
    Listing *listing = arg;
    const Column *columns = PEOPLE(listing->first, SHOW("region", "Region", 0), SHOW("calls", "Calls", 1),
                                   SHOW("inclusive", "Inclusive", 2), SHOW("exclusive", "Exclusive", 0),
                                   SHOW("share", "Share", 3), SHOW_AS("kind", "Kind", AS_LABEL, 4));
    if (!listing->document.out) {
        listing->document = result_open(listing->input);
        choose_columns(rows, columns, listing->columns);
        printer_begin(&listing->printer, &listing->document, rows,
                      (Layout){"rows", .people = listing->columns, .own_scales = true});
    }
    if (isatty(fileno(listing->document.out))) progress_erase();
    printer_rows(&listing->printer, rows, 0, SIZE_MAX);
    listing->shown += CTI_Table_row_count(rows);
    return output_check(listing->document.out);
}

static int end_rows(const Input *input)
{
    Listing *listing = input->stream_arg;
    CTI_Table table = input_table(input, listing->analysis);
    CTI_TRY(print_rows(table, listing));
    if (!listing->shown) result_note_no_regions(&listing->document);
    result_note_cut(&listing->document, listing->shown, listing->shown + CTI_Table_omitted_count(table), "row");
    return result_close(input, &listing->document);
}

static int list_rows(Input *input, const char *analysis, Column first)
{
    Listing listing = {input, analysis, .first = first};
    input->stream = print_rows;
    input->stream_arg = &listing;
    const int result = input_analyse(input, 1, end_rows, "%s %s.sort=%s %s.top=%zu", analysis, analysis,
                                     sort_names[settings.sort], analysis, shared_row_limit(TABLE_REGIONS_PER_LOCATION));
    document_abandon(&listing.document);
    return result;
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
    if (settings.streams) {
        if (!input->selected_by_kind[CTI_LOCATION_GPU])
            return CTI_FAIL(CTI_ERR_NOT_FOUND, "%s has no GPU streams%s", input->path,
                            input->selected < input->about->location_count ? " among the selected locations" : "");
        return input_analyse(input, 1, print_streams, "streams");
    }
    if (settings.per_location) return list_rows(input, "per-location", (Column)SHOW("location", "Location", 0));
    if (settings.per_rank) return list_rows(input, "per-rank", (Column)SHOW("rank", "Rank", 0));
    if (settings.per_node) return list_rows(input, "per-node", (Column)SHOW("node", "Node", 0));
    return input_analyse(input, 1, print_regions, "profile findings profile.sort=%s profile.top=%zu profile.always=%a",
                         sort_names[settings.sort], shared_row_limit(TABLE_REGIONS), shared_always());
}

static int run(Command *command)
{
    const int listings = settings.per_location + settings.per_rank + settings.per_node;
    if (listings + settings.streams + settings.user_events > 1)
        return CTI_FAIL(
            ERR_USAGE, "--per-location, --per-rank, --per-node, --streams and --user-events cannot go with each other");
    if ((settings.user_events || settings.streams) && settings.sort != SORT_EXCLUSIVE)
        return CTI_FAIL(ERR_USAGE, "--%s cannot go with --sort", settings.streams ? "streams" : "user-events");
    if (listings && settings.sort > SORT_REGION)
        return CTI_FAIL(ERR_USAGE,
                        "--sort %s compares locations, and cannot go with --per-location, --per-rank or --per-node",
                        sort_names[settings.sort]);
    return input_with(command, analyse);
}

const Verb verb_profile = {
    .name = "profile",
    .operands = "PATH",
    .question = QUESTION_WHERE,
    .summary = "time in each region",
    .description = "Says what holds the run back, and shows each region's calls and time, summed over the locations "
                   "of one kind, with the costliest first. Exclusive time leaves out callees. Mean and maximum are of "
                   "exclusive time, over the locations that ran the region; imbalance is the maximum over the mean, "
                   "and the slowest location is the one with the maximum.",
    .takes = TAKES_ALL,
    .options = options,
    .examples =
        (const Example[]){{"run/", "Show the costliest regions."},
                          {"--exclude ^MPI_ --sort imbalance run/", "Find uneven computation."},
                          {"--per-location --include '^solve$' run/", "Compare one region across locations."},
                          {"--metric time,PAPI_TOT_INS/PAPI_TOT_CYC run/", "Show instructions per cycle beside time."},
                          {"--kind gpu --from 2s --to 5s run/", "Look at three seconds of the GPU streams."},
                          {"--format csv --unit ticks -o profile.csv run/", "Save every region, exactly."},
                          {0}},
    .run = run,
};
