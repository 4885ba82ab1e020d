#include "cti/base/map.h"
#include "cti/collective.h"
#include "cti/reduce.h"
#include "tools/analysis/flat.h"
#include "tools/cli/result.h"
#include "tools/cli/shared.h"
#include "tools/verbs/list.h"

#include <stdlib.h>

typedef enum { PART_SUMMARY, PART_LOCATIONS, PART_METADATA } Part;

static Part shown_part;

static const Option options[] = {
    {"show", .help = "what to show (default: summary)", option_choice, &shown_part,
     (const char *const[]){"summary", "locations", "metadata", NULL}},
    {0},
};

/* Kinds of event are counted across ranks as the calls of regions with their names. */
typedef struct {
    Input *input;
    CTI_Profile profile;
    CTI_ARRAY(CTI_Region_row) rows;
    uint64_t first_time, last_time;
    CTI_Statistics regions, events;
} Census;

static int count_events(size_t location, const CTI_Location_summary *summary, void *state)
{
    Census *census = state;
    if (!summary->count_count) return CTI_SUCCESS;
    if (summary->first_time < census->first_time) census->first_time = summary->first_time;
    if (summary->last_time > census->last_time) census->last_time = summary->last_time;
    CTI_TRY(CTI_ARRAY_RESERVE(&census->rows, summary->count_count));
    for (size_t i = 0; i < summary->count_count; i++) {
        CTI_Region_row *row = &census->rows.items[i];
        row->calls = summary->counts[i].count;
        CTI_TRY(CTI_Profile_define_region(census->profile, summary->counts[i].kind, CTI_CLASS_OTHER, &row->region));
    }
    return CTI_Profile_add(
        census->profile,
        &(CTI_Profile_location){.id = location, .regions = census->rows.items, .region_count = summary->count_count});
}

static int take_census(Census *census)
{
    const Accumulator counter = {CTI_READ_COUNTS, census, NULL, count_events};
    CTI_TRY(
        CTI_Agree(CTI_GROUP_WORLD, CTI_Profile_create(&(CTI_Profile_options){.streaming = true}, &census->profile)));
    CTI_TRY(flat_statistics(census->input, &counter, &census->regions));
    CTI_TRY(CTI_Statistics_reduce(census->profile, CTI_GROUP_WORLD, 0, &census->events));
    CTI_TRY(CTI_Reduce(CTI_GROUP_WORLD, &census->first_time, &census->first_time, 1, CTI_UINT64, CTI_MIN, 0));
    return CTI_Reduce(CTI_GROUP_WORLD, &census->last_time, &census->last_time, 1, CTI_UINT64, CTI_MAX, 0);
}

/* CSV has room for one table, so there each fact is a row of it. */
static void print_csv_fact(Document *document, const char *group, const char *key, Cell cell, Meaning meaning)
{
    char name[256];
    (void)snprintf(name, sizeof name, "%s%s", group, key);
    const Number number = cell.kind == CELL_TEXT ? (Number){""} : number_exact(cell, meaning, document->scale);
    document_row(document, (Cell[]){cell_text(name), cell.kind == CELL_TEXT ? cell : cell_text(number.text)});
}

static void print_fact(Document *document, const char *key, const char *title, Cell cell, Meaning meaning)
{
    if (document->format == FORMAT_CSV)
        print_csv_fact(document, "", key, cell, meaning);
    else
        document_field(document, (Column){key, title, .meaning = meaning}, cell);
}

static void begin_list(Document *document, const char *key, const Column *columns)
{
    if (document->format != FORMAT_CSV) document_table(document, key, columns);
}

static void print_item(Document *document, const char *group, const Cell cells[])
{
    if (document->format == FORMAT_CSV)
        print_csv_fact(document, group, cells[0].text, cells[1], AS_COUNT);
    else
        document_row(document, cells);
}

static Cell cell_nonempty(const char *text)
{
    return cell_text(*text ? text : NULL);
}

static int count_ranks(const Input *input, size_t *count)
{
    cti_map ranks = {0};
    int result = CTI_SUCCESS;
    for (size_t i = 0; i < input->about->location_count && result == CTI_SUCCESS; i++)
        if (input_location(input, i)->selected)
            result = cti_map_put(&ranks, (uint64_t)input_location(input, i)->rank, 0);
    *count = ranks.count;
    cti_map_free(&ranks);
    return result;
}

static void print_facts(Document *document, const Census *census, size_t ranks)
{
    const Input *input = census->input;
    const CTI_Input *about = input->about;
    CTI_Amount events = {0};
    for (size_t i = 0; i < CTI_Statistics_region_count(census->events); i++)
        events = CTI_Amount_add(events, CTI_Statistics_region(census->events, i, 0)->calls.sum);
    const bool timed = census->first_time <= census->last_time;
    const Cell none = {0};

    print_fact(document, "input", "Input", cell_text(about->path), AS_LABEL);
    print_fact(document, "input_format", NULL, cell_text(about->format), AS_LABEL);
    print_fact(document, "description", "Format", cell_text(about->summary), AS_LABEL);
    print_fact(document, "producer", "Producer", cell_nonempty(about->producer), AS_LABEL);
    print_fact(document, "unit", NULL, timed ? cell_text(scale_unit_name(input->clock)) : none, AS_LABEL);
    print_fact(document, "duration", "Duration", timed ? cell_integer(census->last_time - census->first_time) : none,
               AS_AMOUNT);
    print_fact(document, "ticks_per_second", "Ticks/s",
               about->has_records ? cell_integer(about->ticks_per_second) : none, AS_COUNT);
    print_fact(document, "ranks", "Ranks", cell_integer(ranks), AS_COUNT);
    print_fact(document, "locations", "Locations", cell_integer(input->selected), AS_COUNT);
    print_fact(document, "regions", "Regions", cell_integer(CTI_Statistics_region_count(census->regions)), AS_COUNT);
    print_fact(document, "events", "Events", about->has_records ? cell_amount(events) : none, AS_COUNT);
}

static void print_location_kinds(Document *document, const Input *input)
{
    static const Column columns[] = {
        {"kind", "Location kind", .meaning = AS_LABEL}, {"count", "Count", .meaning = AS_COUNT}, {0}};
    begin_list(document, "location_kinds", columns);
    for (size_t kind = 0; kind < CTI_LOCATION_KIND_COUNT; kind++)
        if (input->selected_by_kind[kind])
            print_item(document, "locations.",
                       (Cell[]){cell_text(kind_names[kind]), cell_integer(input->selected_by_kind[kind])});
}

static void print_event_kinds(Document *document, CTI_Statistics events)
{
    static const Column columns[] = {
        {"kind", "Event kind", .meaning = AS_NAME}, {"count", "Count", .meaning = AS_COUNT}, {0}};
    begin_list(document, "event_kinds", columns);
    for (size_t i = 0; i < CTI_Statistics_region_count(events); i++) {
        const CTI_Region_statistics *kind = CTI_Statistics_region(events, i, 0);
        print_item(document, "events.", (Cell[]){cell_text(kind->name), cell_amount(kind->calls.sum)});
    }
}

static void print_metrics(Document *document, const Input *input)
{
    static const Column columns[] = {
        {"metric", "Metric", .meaning = AS_NAME}, {"unit", "Unit", .meaning = AS_NAME}, {0}};
    begin_list(document, "metrics", columns);
    const CTI_Metric *metric = NULL;
    for (size_t i = 0; i < input->about->metric_count && CTI_Reader_metric(input->reader, i, &metric) == CTI_SUCCESS;
         i++) {
        const char *counter_unit = *metric->unit ? metric->unit : "count";
        print_item(document, "metrics.",
                   (Cell[]){cell_text(metric->name), cell_text(metric->ticks_per_second ? "time" : counter_unit)});
    }
}

static int print_summary(const Census *census)
{
    static const Column csv_columns[] = {{"property", .meaning = AS_LABEL}, {"value", .meaning = AS_LABEL}, {0}};
    const Input *input = census->input;
    size_t ranks = 0;
    CTI_TRY(count_ranks(input, &ranks));
    Document document = document_open(input->command->out, shared->format, input->command->verb, input->clock);
    if (document.format == FORMAT_CSV) document_table(&document, "facts", csv_columns);
    print_facts(&document, census, ranks);
    print_location_kinds(&document, input);
    print_event_kinds(&document, census->events);
    print_metrics(&document, input);
    return result_close(input, &document);
}

static void print_locations(Document *document, const Input *input)
{
    static const Column columns[] = {
        {"location", "Location", .meaning = AS_ID}, {"rank", "Rank", .meaning = AS_ID},
        {"kind", "Kind", .meaning = AS_LABEL},      {"process", "Process", .meaning = AS_NAME},
        {"label", "Label", .meaning = AS_NAME},     {0},
    };
    document_table(document, "locations", columns);
    for (size_t i = 0; i < input->about->location_count; i++) {
        const CTI_Location *location = input_location(input, i);
        if (location->selected)
            document_row(document, (Cell[]){cell_text(location->name), cell_integer(location->rank),
                                            cell_text(kind_names[location->kind]), cell_nonempty(location->process),
                                            cell_nonempty(location->label)});
    }
}

static void print_metadata(Document *document, const CTI_Input *about)
{
    static const Column columns[] = {{"key", "Key", .meaning = AS_NAME}, {"value", "Value", .meaning = AS_PROSE}, {0}};
    document_table(document, "metadata", columns);
    for (size_t i = 0; i < about->metadata_count; i++)
        document_row(document, (Cell[]){cell_text(about->metadata[i].key), cell_text(about->metadata[i].value)});
    if (!about->metadata_count) document_say(document, "There is no metadata.");
}

/* These parts come from the definitions, and read no events. */
static int print_listing(const Input *input)
{
    Document document = result_open(input);
    if (shown_part == PART_LOCATIONS)
        print_locations(&document, input);
    else
        print_metadata(&document, input->about);
    return document_close(&document);
}

static int analyse(Input *input)
{
    if (shown_part != PART_SUMMARY) return input->command->rank == 0 ? print_listing(input) : CTI_SUCCESS;
    Census census = {.input = input, .first_time = UINT64_MAX};
    int result = take_census(&census);
    if (result == CTI_SUCCESS && census.events) result = print_summary(&census);
    free(census.rows.items);
    if (census.profile) (void)CTI_Profile_free(&census.profile);
    if (census.regions) (void)CTI_Statistics_free(&census.regions);
    if (census.events) (void)CTI_Statistics_free(&census.events);
    return result;
}

static int run(Command *command)
{
    return input_with(command, analyse);
}

const Verb verb_info = {
    .name = "info",
    .operands = "PATH",
    .summary = "what a trace or profile holds",
    .description = "Shows the producer, the duration from the first event to the last, locations by kind, events by "
                   "kind, and the metrics that --metric can choose. Events are counted, since the numbers that "
                   "archives declare can be wrong.",
    .takes = TAKES_ALL & ~(TAKES_TOP | TAKES_FILTER),
    .options = options,
    .examples = (const Example[]){{"run/", "Summarise a run."},
                                  {"--show locations --kind gpu run/", "List the GPU streams and their ranks."},
                                  {0}},
    .run = run,
};
