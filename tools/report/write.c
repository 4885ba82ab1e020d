#include "tools/report/write.h"

#include "tools/cli/shared.h"
#include "tools/print/table.h"

#include <math.h>
#include <string.h>

enum { MOST_REGIONS = 5000, MOST_HISTOGRAMS = 6, MOST_DAMAGE = 10, MOST_RANGES = 12, MOST_TRAITS = 3 };

/* A histogram whose ends are closer than this ratio would magnify noise. */
#define LEAST_SPREAD 1.02

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct {
    Data *data;
    const Input *input;
    CTI_Table table;
} Source;

static Source source_of(Data *data, const Input *input, const char *table)
{
    return (Source){data, input, input_table(input, table)};
}

static size_t rows_of(Source source)
{
    return CTI_Table_row_count(source.table);
}

static void write_cell(Source source, const char *key, size_t row, const char *column)
{
    const CTI_Column_type type = CTI_Table_column(source.table, CTI_Table_find(source.table, column))->type;
    const double number = table_number(source.table, row, column);
    if (type == CTI_COLUMN_TEXT) {
        data_name(source.data, key, table_cell(source.table, row, column).text);
    } else if (type == CTI_COLUMN_LOCATION) {
        const CTI_Location *place = input_location(source.input, (size_t)number);
        data_array(source.data, key);
        data_name(source.data, NULL, place->name);
        data_real(source.data, NULL, place->rank, DIGITS_FOR_AXIS);
        data_name(source.data, NULL, place->label);
        data_array_end(source.data);
    } else {
        data_real(source.data, key, number,
                  type == CTI_COLUMN_COUNT || type == CTI_COLUMN_TIME ? DIGITS_FOR_AXIS : DIGITS_FOR_TEXT);
    }
}

/* Each name is a column's, or "key=column". */
static void write_members(Source source, size_t row, const char *const names[])
{
    for (; *names; names++) {
        char key[32];
        const size_t length = strcspn(*names, "=");
        (void)snprintf(key, sizeof key, "%.*s", (int)length, *names);
        write_cell(source, key, row, (*names)[length] ? *names + length + 1 : *names);
    }
}

static void write_object(Source source, size_t row, const char *const names[])
{
    data_object(source.data, NULL);
    write_members(source, row, names);
    data_object_end(source.data);
}

static void write_tuples(Source source, const char *key, const char *const columns[])
{
    data_array(source.data, key);
    for (size_t row = 0; row < rows_of(source); row++) {
        data_array(source.data, NULL);
        for (const char *const *column = columns; *column; column++) write_cell(source, NULL, row, *column);
        data_array_end(source.data);
    }
    data_array_end(source.data);
}

static void write_column(Source source, const char *key, const char *column, size_t first, size_t count, size_t step)
{
    data_array(source.data, key);
    for (size_t i = 0; i < count; i++) write_cell(source, NULL, first + i * step, column);
    data_array_end(source.data);
}

static void write_choice(Data *data, const char *option, const char *value)
{
    char text[160];
    if (!value) return;
    (void)snprintf(text, sizeof text, "%s %s", option, value);
    data_text(data, NULL, text);
}

static void write_input(Data *data, const Input *input)
{
    data_object(data, "input");
    data_name(data, "path", input->path);
    data_name(data, "summary", input->about->summary);
    data_name(data, "producer", input->about->producer);
    data_name(data, "metric", input->metric->name);
    data_count(data, "ticks_per_second", input->scale.ticks_per_second);
    data_count(data, "clock", input->clock.ticks_per_second);
    data_text(data, "unit", shared->unit == UNIT_DEFAULT ? "" : unit_names[shared->unit]);
    data_array(data, "selection");
    write_choice(data, "locations", shared->locations);
    for (unsigned kind = 0; kind < CTI_LOCATION_KIND_COUNT; kind++)
        if (shared->kinds >> kind & 1) write_choice(data, "kind", kind_names[kind]);
    write_choice(data, "from", shared->from.text);
    write_choice(data, "to", shared->to.text);
    if (shared->filter_options.count) data_text(data, NULL, "regions filtered by name");
    data_array_end(data);
    data_object(data, "kinds");
    for (size_t kind = 0; kind < CTI_LOCATION_KIND_COUNT; kind++)
        if (input->selected_by_kind[kind]) data_count(data, kind_names[kind], input->selected_by_kind[kind]);
    data_object_end(data);
    const Source notes = source_of(data, input, "notes");
    const bool repaired = table_size(input_table(input, "runs"), 0, "repairs");
    data_text(data, "repairs", repaired ? table_cell(notes.table, rows_of(notes) - 1, "text").text : "");
    data_count(data, "damaged_files", rows_of(notes) - repaired);
    write_column(notes, "damage", "text", 0, cti_size_min(rows_of(notes) - repaired, MOST_DAMAGE), 1);
    data_object_end(data);
}

static void write_regions(Data *data, const Input *input)
{
    const Source regions = source_of(data, input, "profile");
    data_array(data, "regions");
    for (size_t row = 0; row < cti_size_min(rows_of(regions), MOST_REGIONS); row++)
        write_object(regions, row,
                     NAMES("name=region", "class", "locations", "calls", "inclusive", "exclusive", "min", "mean", "max",
                           "slowest=max_location"));
    data_array_end(data);
    data_count(data, "region_count", rows_of(regions));
    write_cell(source_of(data, input, "profile.total"), "calls", 0, "calls");
    write_column(source_of(data, input, "classify.classes"), "classes", "exclusive", 0, CTI_CLASS_COUNT, 1);
    write_cell(source_of(data, input, "tree.summary"), "tree_total", 0, "total");
    write_tuples(source_of(data, input, "tree"), "tree",
                 NAMES("depth", "region", "class", "calls", "inclusive", "exclusive"));

    const Source histograms = source_of(data, input, "hist.regions");
    data_array(data, "histograms");
    for (size_t row = 0, written = 0; row < rows_of(histograms) && written < MOST_HISTOGRAMS; row++) {
        if (table_number(histograms.table, row, "max") <= LEAST_SPREAD * table_number(histograms.table, row, "min"))
            continue;
        written++;
        const size_t bins = table_size(histograms.table, row, "bins");
        data_object(data, NULL);
        write_members(histograms, row, NAMES("name=region", "class", "low=min", "high=max"));
        write_column(source_of(data, input, "hist"), "counts", "count", row * bins, bins, 1);
        data_object_end(data);
    }
    data_array_end(data);
}

static void write_balance(Source busiest)
{
    Data *data = busiest.data;
    double longest = 0;
    data_array(data, "balance");
    for (size_t row = 0, end = 0; row < rows_of(busiest); row = end) {
        const char *kind = table_cell(busiest.table, row, "kind").text;
        while (end < rows_of(busiest) && strcmp(table_cell(busiest.table, end, "kind").text, kind) == 0) end++;
        longest = fmax(longest, table_number(busiest.table, row, "longest"));
        if (end - row < 2 || table_number(busiest.table, row, "mean") == 0) continue;
        data_object(data, NULL);
        data_text(data, "kind", kind);
        write_members(busiest, row, NAMES("locations", "mean", "overloaded"));
        data_array(data, "busiest");
        for (size_t i = row; i < end; i++) write_object(busiest, i, NAMES("place=location", "amount=computation"));
        data_array_end(data);
        data_object_end(data);
    }
    data_array_end(data);
    data_real(data, "longest", longest, DIGITS_FOR_TEXT);
}

static void write_heat_map(Data *data, const Input *input)
{
    const Source columns = source_of(data, input, "heatmap.columns");
    CTI_Table cells = input_table(input, "heatmap");
    data_object(data, "locations");
    data_count(data, "count", CTI_Table_row_count(input_table(input, "classify")));
    data_count(data, "group", cti_size_max(table_size(columns.table, 0, "group"), 1));
    write_column(columns, "columns", "first", 0, rows_of(columns), 1);
    data_array(data, "rows");
    for (size_t i = 0; i < CTI_Table_row_count(cells); i++) {
        if (i % rows_of(columns) == 0) data_array(data, NULL);
        if (isnan(table_number(cells, i, "exclusive")))
            data_null(data, NULL);
        else
            data_real(data, NULL, table_number(cells, i, "exclusive"), DIGITS_FOR_COLOUR);
        if ((i + 1) % rows_of(columns) == 0) data_array_end(data);
    }
    data_array_end(data);
    data_object_end(data);
}

static void write_timeline(Source timeline)
{
    Data *data = timeline.data;
    const size_t count = rows_of(timeline) / CTI_CLASS_COUNT;
    if (count == 0) {
        data_null(data, "timeline");
        return;
    }
    data_object(data, "timeline");
    data_array(data, "edges");
    write_cell(timeline, NULL, 0, "start");
    for (size_t i = 0; i < count; i++) write_cell(timeline, NULL, i * CTI_CLASS_COUNT, "end");
    data_array_end(data);
    data_array(data, "classes");
    for (size_t each = 0; each < CTI_CLASS_COUNT; each++)
        write_column(timeline, NULL, "occupancy", each, count, CTI_CLASS_COUNT);
    data_array_end(data);
    data_object_end(data);
}

static void write_communication(Data *data, const Input *input)
{
    data_object(data, "communication");
    write_members(source_of(data, input, "matrix.axis"), 0, NAMES("ranks", "group"));
    write_tuples(source_of(data, input, "matrix"), "cells", NAMES("row", "column", "messages", "bytes"));
    write_members(source_of(data, input, "comm.summary"), 0, NAMES("pairs", "messages", "bytes"));
    write_tuples(source_of(data, input, "comm"), "heaviest", NAMES("sender", "receiver", "messages", "bytes"));
    const Source sizes = source_of(data, input, "comm.sizes");
    int bin = rows_of(sizes) ? ilogb(table_number(sizes.table, 0, "below")) : 0;
    data_count(data, "first_size", (uint64_t)bin);
    data_array(data, "sizes");
    for (size_t row = 0; row < rows_of(sizes); bin++)
        data_count(data, NULL,
                   ilogb(table_number(sizes.table, row, "below")) == bin ? table_size(sizes.table, row++, "messages")
                                                                         : 0);
    data_array_end(data);
    const Source collectives = source_of(data, input, "comm.collectives");
    data_array(data, "collectives");
    for (size_t row = 0; row < rows_of(collectives); row++) {
        data_object(data, NULL);
        data_text(data, "name", table_cell(collectives.table, row, "collective").text);
        write_members(collectives, row, NAMES("calls", "sent=bytes_sent", "received=bytes_received"));
        data_object_end(data);
    }
    data_array_end(data);
    data_object_end(data);
}

/* members is such as "0-3,8". */
static void write_ranges(Data *data, const char *members)
{
    size_t count = 0;
    data_array(data, "ranges");
    for (const char *next = members; next; next = strchr(next + 1, ',')) {
        char ends[2][64];
        if (count++ >= MOST_RANGES) continue;
        const int found = sscanf(next + (next > members), "%63[^,-]-%63[^,]", ends[0], ends[1]);
        data_array(data, NULL);
        data_name(data, NULL, ends[0]);
        data_name(data, NULL, ends[found == 2]);
        data_array_end(data);
    }
    data_array_end(data);
    data_count(data, "range_count", count);
}

static void write_clusters(Data *data, const Input *input)
{
    const Source clusters = source_of(data, input, "cluster.clusters");
    const Source traits = source_of(data, input, "cluster.traits");
    write_cell(source_of(data, input, "cluster.summary"), "explained", 0, "explained");
    data_array(data, "clusters");
    for (size_t row = 0, trait = 0; row < rows_of(clusters); row++) {
        data_object(data, NULL);
        write_members(clusters, row, NAMES("locations", "representative"));
        write_ranges(data, table_cell(clusters.table, row, "members").text);
        data_array(data, "traits");
        for (size_t first = trait; trait < rows_of(traits) && table_size(traits.table, trait, "cluster") == row;
             trait++)
            if (trait - first < MOST_TRAITS)
                write_object(traits, trait, NAMES("name=region", "mean", "others=others_mean"));
        data_array_end(data);
        write_column(source_of(data, input, "cluster.classes"), "classes", "exclusive", row * CTI_CLASS_COUNT,
                     CTI_CLASS_COUNT, 1);
        data_object_end(data);
    }
    data_array_end(data);
}

void write_tables(Data *data, const Input *input)
{
    write_input(data, input);
    write_regions(data, input);
    write_balance(source_of(data, input, "findings.busiest"));
    write_heat_map(data, input);
    write_timeline(source_of(data, input, "timeline"));
    write_communication(data, input);
    write_clusters(data, input);
}
