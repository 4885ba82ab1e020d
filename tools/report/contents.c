#include "tools/report/contents.h"

#include "cti/collective.h"
#include "tools/cli/notice.h"
#include "tools/cli/shared.h"
#include "tools/print/table.h"
#include "tools/verbs/matching.h"
#include "tools/verbs/waits_common.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* These options and the limits below keep the page under 5 MB. */
#define OF_ANY_INPUT                                                                      \
    "findings profile classify heatmap cluster tree tree.top=5000 tree.threshold=1e-300 " \
    "hist hist.bins=16 hist.keep=0 hist.top=6 hist.spread=1.02 "                          \
    "comm comm.top=5 comm-calls comm-calls.top=10 matrix matrix.side=256 matrix.all-ranks=true"

int contents_analyse(Input *input)
{
    if (!input->about->has_records)
        return input_analyse(input, 1, NULL, OF_ANY_INPUT " %s", input->scale.ticks_per_second ? "efficiency" : "");
    CTI_TRY(CTI_Reader_span(input->reader, &input->start, NULL));
    const char *of_threads = "efficiency waits waits.intervals=256 causes path path.intervals=256";
    return matching_analyse(input, input->selected_by_kind[CTI_LOCATION_CPU] ? of_threads : "clocks clocks.whole=true",
                            OF_ANY_INPUT " timeline timeline.bins=400 counters counters.bins=250 counters.drawn=32");
}

static int analyse_scaling(Input inputs[], size_t count, const ScalingOptions *options, bool with_factors)
{
    const int result =
        input_analyse(inputs, count, NULL, "scaling scaling.top=50 scaling.weak=%s scaling.size=%s %s %s",
                      options->weak ? "true" : "false", size_names[options->size], with_factors ? "efficiency" : "",
                      with_factors ? clocks_option() : "");
    return CTI_Agree(CTI_GROUP_WORLD, result);
}

/* The POP factors of a trace come from matching its messages, and those of a profile need its times. */
int contents_analyse_several(Input inputs[], size_t count, const ScalingOptions *options)
{
    bool with_factors = true;
    for (const Input *input = inputs; input < inputs + count; input++)
        with_factors &= input->about->has_records ? !matching_declined : input->scale.ticks_per_second != 0;
    const int result = analyse_scaling(inputs, count, options, with_factors);
    if (result != CTI_ERR_MEMORY || !with_factors) return result;
    (void)CTI_Analysis_free(&inputs->analysis);
    if (inputs->command->rank == 0) notice_warning("out of memory, so going on as with --no-matching");
    return analyse_scaling(inputs, count, options, false);
}

enum { MOST_NOTES_ON_TOPIC = 10, MOST_REGIONS = 5000, MOST_RUNS = 1000 };

/* A table that the page draws. page/data.js has the same columns. */
typedef struct {
    const char *name;
    const char *const *columns; /* ends with NULL */
    size_t most_rows;           /* 0 if the library bounds them */
} Part;

#define COLUMNS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define PAIR_COLUMNS COLUMNS("sender", "receiver", "messages", "bytes")

static const Part parts[] = {
    {"runs", COLUMNS("duration", "partial", "estimated", "sampled"), MOST_RUNS},
    {"profile.totals", COLUMNS("kind", "locations", "total", "outside"), 0},
    {"findings", COLUMNS("topic", "kind", "text", "amount"), 0},
    {"classify.classes", COLUMNS("kind", "class", "title", "share"), 0},
    {"profile",
     COLUMNS("region", "kind", "class", "locations", "calls", "inclusive", "exclusive", "share", "min", "mean", "max",
             "imbalance", "uneven", "estimate", "max_location_label", "mean_call", "longest_call"),
     MOST_REGIONS},
    {"heatmap", COLUMNS("exclusive", "location_label"), 0},
    {"heatmap.regions", COLUMNS("kind", "region", "share", "mean", "max"), 0},
    {"heatmap.columns", COLUMNS("kind", "locations", "first_label", "last_label"), 0},
    {"tree", COLUMNS("kind", "depth", "region", "class", "calls", "inclusive", "exclusive", "share", "hidden"), 0},
    {"tree.totals", COLUMNS("kind", "total", "hidden"), 0},
    {"tree.summary", COLUMNS("has_paths"), 0},
    {"hist", COLUMNS("low", "high", "count"), 0},
    {"hist.regions", COLUMNS("region", "kind", "class", "bins", "locations", "min", "max"), 0},
    {"cluster.clusters", COLUMNS("cluster", "locations", "members_label", "representative_label"), 0},
    {"cluster.traits", COLUMNS("cluster", "region", "mean", "others_mean"), 0},
    {"cluster.classes", COLUMNS("cluster", "kind", "class", "share"), 0},
    {"cluster.kinds", COLUMNS("kind", "clusters", "explained"), 0},
    {"comm.summary", COLUMNS("pairs", "messages", "bytes"), 0},
    {"comm.sizes", COLUMNS("low", "messages"), 0},
    {"comm.collectives", COLUMNS("collective", "calls", "bytes_sent", "bytes_received"), 0},
    {"comm.rma", PAIR_COLUMNS, 5},
    {"comm.copies", COLUMNS("direction", "copies", "bytes"), 5},
    {"comm-calls", COLUMNS("region", "callers", "traffic", "messages", "bytes", "time", "kind"), 0},
    {"matrix", COLUMNS("row", "column", "messages", "bytes"), 0},
    {"matrix.axis", COLUMNS("ranks", "group", "blocks"), 0},
    {"matrix.by_bytes", PAIR_COLUMNS, 0},
    {"matrix.by_messages", PAIR_COLUMNS, 0},
    {"timeline", COLUMNS("kind", "start", "end", "class", "occupancy"), 0},
    {"counters.totals", COLUMNS("counter", "locations", "samples", "min", "mean", "max", "unit"), 32},
    {"counters.timeline", COLUMNS("counter", "start", "end", "min", "max"), 0},
    {"efficiency", COLUMNS("ranks", "parallel", "load_balance", "communication", "serialisation", "transfer"), 0},
    {"waits", COLUMNS("pattern", "region", "time", "share", "late_label"), 6},
    {"waits.findings", COLUMNS("text", "time"), 0},
    {"waits.summary", COLUMNS("time", "share"), 0},
    {"waits.timeline", COLUMNS("start", "end", "pattern", "share"), 0},
    {"causes", COLUMNS("region", "location_label", "time", "share"), 6},
    {"path", COLUMNS("region", "location_label", "time", "share"), 6},
    {"path.regions", COLUMNS("region", "time", "share", "imbalance"), 8},
    {"path.summary", COLUMNS("span"), 0},
    {"path.timeline", COLUMNS("start", "end", "location_label", "share"), 0},
    {"scaling",
     COLUMNS("region", "kind", "runs", "time", "speedup", "efficiency", "min", "max", "spread", "lost", "stops_at"), 0},
    {"scaling.sizes", COLUMNS("size", "ideal_time", "ideal_speedup"), 0},
    {"scaling.summary", COLUMNS("weak", "size", "least_efficiency"), 0},
    {"scaling.factors",
     COLUMNS("global", "computation", "parallel", "load_balance", "communication", "serialisation", "transfer"), 0},
    {"scaling.runs", COLUMNS("input", "input_format", "ranks", "threads", "time"), MOST_RUNS},
};

/* Empty cells at the end are left out, so an empty column takes no room. */
static void write_column(Data *data, CTI_Table table, const char *name, size_t rows)
{
    const CTI_Column *column = CTI_Table_column(table, CTI_Table_find(table, name));
    if (!column) {
        data_check(data, CTI_FAIL(CTI_ERR_NOT_FOUND, "libcti-analysis gives no column '%s' for the report", name));
        return;
    }
    const bool is_sentence = strcmp(name, "text") == 0;
    const bool is_name = column->type <= CTI_COLUMN_CLASS && !is_sentence;
    while (rows > 0 && table_cell(table, rows - 1, name).kind == CELL_NONE) rows--;
    data_object(data, name);
    data_array(data, is_sentence ? "sentences" : is_name ? "names" : "numbers");
    for (size_t row = 0; row < rows; row++) {
        const Cell cell = table_cell(table, row, name);
        char label[CTI_LABEL_SIZE];
        if (cell.kind != CELL_TEXT)
            data_number(data, NULL, cell);
        else
            (is_name ? data_name : data_text)(data, NULL, CTI_Region_label(cell.text, label));
    }
    data_array_end(data);
    data_object_end(data);
}

/* A table that the input cannot give has no rows. */
static void write_part(Data *data, const Input *input, const Part *part)
{
    CTI_Table table = input_table(input, part->name);
    const size_t count = CTI_Table_row_count(table);
    const size_t rows = part->most_rows ? cti_size_min(count, part->most_rows) : count;
    data_object(data, part->name);
    data_number(data, "rows", cell_integer(rows));
    data_number(data, "omitted", cell_integer(CTI_Table_omitted_count(table) + count - rows));
    data_object(data, "columns");
    for (const char *const *column = part->columns; table && *column; column++)
        write_column(data, table, *column, rows);
    data_object_end(data);
    data_object_end(data);
}

/* There can be one for each file of the input, so each topic lists its first few and counts them all. */
static void write_topic(Data *data, CTI_Table notes, const char *topic)
{
    size_t count = 0;
    data_object(data, NULL);
    data_text(data, "topic", topic);
    data_array(data, "texts");
    for (size_t row = 0; row < CTI_Table_row_count(notes); row++)
        if (strcmp(table_cell(notes, row, "topic").text, topic) == 0 && count++ < MOST_NOTES_ON_TOPIC)
            data_text(data, NULL, table_cell(notes, row, "text").text);
    data_array_end(data);
    data_number(data, "count", cell_integer(count));
    data_object_end(data);
}

static void write_notes(Data *data, CTI_Table notes)
{
    cti_names topics = {0};
    for (size_t row = 0, index; row < CTI_Table_row_count(notes); row++)
        data_check(data, cti_names_intern(&topics, table_cell(notes, row, "topic").text, &index));
    data_array(data, "notes");
    for (size_t i = 0; i < topics.texts.count; i++) write_topic(data, notes, topics.texts.items[i]);
    data_array_end(data);
    cti_names_free(&topics);
}

/* The name of the input's folder, or of its file if the user named one that its producer did not. */
static void write_title(Data *data, const char *given)
{
    static const char usual_files[] = "@(traces|eztrace_log|profile|tauprofile|tau|tautrace|events).*";
    char path[PATH_MAX];
    struct stat about;
    if (!realpath(given, path)) (void)snprintf(path, sizeof path, "%s", given);
    char *slash = strrchr(path, '/');
    if (slash && stat(path, &about) == 0 && !S_ISDIR(about.st_mode) &&
        fnmatch(usual_files, slash + 1, FNM_EXTMATCH) == 0)
        *slash = '\0';
    data_text(data, "title", *basename(path) ? basename(path) : given);
}

static void write_choice(Data *data, const Option *option)
{
    const char *value = shared_selection(option->name);
    char text[160];
    if (!value) return;
    (void)snprintf(text, sizeof text, "%s %s", option->name, value);
    data_text(data, NULL, option->argument || option->choices ? text : option->name);
}

/* Several runs are on a scale that they share. */
static uint64_t ticks_per_second(const Input *input)
{
    CTI_Table scaling = input_table(input, "scaling");
    if (!scaling) return input->scale.ticks_per_second;
    return CTI_Table_column(scaling, CTI_Table_find(scaling, "time"))->ticks_per_second;
}

static void write_input(Data *data, const Input *input)
{
    data_object(data, "input");
    write_title(data, input->path);
    data_text(data, "path", input->path);
    data_text(data, "summary", input->about->summary);
    data_text(data, "producer", input->about->producer);
    data_text(data, "metric", input->metric->name);
    data_number(data, "ticks_per_second", cell_real((double)ticks_per_second(input)));
    data_number(data, "clock", cell_real((double)input->clock.ticks_per_second));
    data_number(data, "is_trace", cell_bool(input->about->has_records));
    data_number(data, "start", cell_integer(input->start));
    data_text(data, "unit", shared->unit == UNIT_DEFAULT ? "" : unit_names[shared->unit]);
    data_number(data, "filtered", cell_bool(shared->filter_options.count > 0));
    data_array(data, "selection");
    for (const Option *option = selection_options; option->name; option++) write_choice(data, option);
    data_array_end(data);
    data_object_end(data);
}

/* The profile's exclusive column for each of several metrics and ratios, in the order of its rows. */
static void write_measures(Data *data, CTI_Table profile)
{
    static const char prefix[] = "exclusive:";
    const size_t rows = cti_size_min(CTI_Table_row_count(profile), MOST_REGIONS);
    const CTI_Column *column = NULL;
    data_array(data, "measures");
    for (size_t i = 0; (column = CTI_Table_column(profile, i)); i++) {
        if (strncmp(column->name, prefix, strlen(prefix)) != 0) continue;
        data_object(data, NULL);
        data_text(data, "name", column->name + strlen(prefix));
        data_number(data, "is_ratio", cell_bool(column->type != CTI_COLUMN_AMOUNT));
        data_number(data, "ticks_per_second", cell_real((double)column->ticks_per_second));
        data_array(data, "numbers");
        for (size_t row = 0; row < rows; row++) data_number(data, NULL, table_cell(profile, row, column->name));
        data_array_end(data);
        data_object_end(data);
    }
    data_array_end(data);
}

void contents_write(Data *data, const Input *input)
{
    write_input(data, input);
    write_measures(data, input_table(input, "profile"));
    write_notes(data, input_table(input, "notes"));
    data_object(data, "tables");
    for (size_t i = 0; i < CTI_LENGTH(parts); i++) write_part(data, input, &parts[i]);
    data_object_end(data);
}
