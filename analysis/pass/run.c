#include "analysis/pass/analysis.h"
#include "cti/collective.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *run_state(const Run *run, const Module *module)
{
    for (size_t i = 0; i < run->tasks.count; i++)
        if (run->tasks.items[i].module == module) return run->tasks.items[i].state;
    return NULL;
}

bool region_wraps_thread(const char *name)
{
    return strcmp(name, ".TAU application") == 0;
}

static RunRegion describe_region(const char *name, CTI_Class given)
{
    return (RunRegion){name, CTI_Class_of_region(name, given), .wraps_thread = region_wraps_thread(name)};
}

int run_learn_regions(Run *run)
{
    size_t count = 0;
    CTI_TRY(CTI_Reader_region_count(run->reader, &count));
    while (run->regions.count < count) {
        const CTI_Region *region = NULL;
        CTI_TRY(CTI_Reader_region(run->reader, run->regions.count, &region));
        RunRegion own = describe_region(region->name, region->time_class);
        own.shown = run_shows(run, region->name);
        CTI_TRY(CTI_ARRAY_PUSH(&run->regions, own));
    }
    return CTI_SUCCESS;
}

const CTI_Location *run_location(const Run *run, size_t location)
{
    const CTI_Location *found = NULL;
    (void)CTI_Reader_location(run->reader, location, &found);
    assert(found);
    return found;
}

const CTI_Metric *run_selected_metric(const Run *run, size_t position)
{
    const CTI_Metric *metric = NULL;
    (void)CTI_Reader_metric(run->reader, run->input->selected_metrics[position], &metric);
    return metric;
}

CTI_Class run_class(const Run *run, size_t location, size_t region)
{
    return region_class(&run->regions.items[region], is_main_thread(run_location(run, location)));
}

CTI_Class run_class_of(const Run *run, const CTI_Region_statistics *region)
{
    if (run->round) return region->time_class;
    const RunRegion own = describe_region(region->name, region->time_class);
    return region_class(&own, is_main_thread(run_location(run, region->exclusive.max_location)));
}

const char *class_title(CTI_Class time_class)
{
    switch (time_class) {
    case CTI_CLASS_COLLECTIVE: return "collective/sync";
    case CTI_CLASS_IO: return "I/O";
    case CTI_CLASS_DEVICE_WAIT: return "waiting for a device";
    default: return CTI_Class_name(time_class);
    }
}

long double run_outside(const Run *run, const CTI_Location_summary *summary, long double in_regions)
{
    const long double span = summary->duration;
    return run->measures_clock && in_regions > 0 && span > in_regions ? span - in_regions : 0;
}

uint64_t run_hidden_offset(const Run *run, size_t location)
{
    return run->offsets && !run->has_window ? run->offsets[location] : 0;
}

Cell run_duration(const Run *run)
{
    if (run->first_time > run->last_time) return (Cell){0};
    return cell_integer(run->input->within ? run->longest : run->last_time - run->first_time);
}

bool run_shows(const Run *run, const char *name)
{
    return filter_keeps(&run->analysis->filter, name);
}

int run_reduce(const Run *run, cti_writer own, CTI_Merge *merge, void **whole, size_t *size)
{
    int result = CTI_Agree(run->group, own.status);
    if (result == CTI_SUCCESS)
        result = CTI_Reduce_blobs(run->group, own.bytes.items, own.bytes.count, merge, &run->analysis->runs[run->index],
                                  0, whole, size);
    free(own.bytes.items);
    return result;
}

int run_gather(const Run *run, void *items_address, size_t *count, size_t *capacity, size_t item_size)
{
    char *own = NULL;
    memcpy(&own, items_address, sizeof own);
    void *others = NULL;
    size_t size = 0;
    CTI_TRY(CTI_Gatherv_alloc(run->group, own, run->rank == 0 ? 0 : *count * item_size, 0, &others, &size));
    const size_t total = run->rank == 0 ? *count * item_size + size : 0;
    char *all = realloc(own, total + 1);
    if (all && run->rank == 0 && size) memcpy(all + total - size, others, size);
    free(others);
    if (!all) return CTI_OUT_OF_MEMORY();
    memcpy(items_address, &all, sizeof all);
    *count = *capacity = total / item_size;
    return CTI_SUCCESS;
}

CTI_Table run_table(const Run *run, const char *name, const CTI_Column columns[])
{
    CTI_Analysis analysis = run->analysis;
    CTI_Table table = calloc(1, sizeof *table);
    if (!table || CTI_ARRAY_PUSH(&analysis->tables, table) != CTI_SUCCESS) {
        free(table);
        analysis->status = CTI_OUT_OF_MEMORY();
        return NULL;
    }
    table->name = name;
    for (const CTI_Column *next = columns; next->name && table->status == CTI_SUCCESS; next++) {
        CTI_Column column = *next;
        if (column.type == CTI_COLUMN_AMOUNT) column.ticks_per_second = run->scale.ticks_per_second;
        if (column.type == CTI_COLUMN_TIME) column.ticks_per_second = run->clock.ticks_per_second;
        table->status = CTI_ARRAY_PUSH(&table->columns, column);
    }
    return table->status == CTI_SUCCESS ? table : NULL;
}

int run_flush(const Run *run, CTI_Table table)
{
    CTI_Analysis analysis = run->analysis;
    CTI_TRY(analysis_status(analysis));
    if (!table->row_count || !analysis->stream.table || strcmp(analysis->stream.table, table->name) != 0)
        return CTI_SUCCESS;
    const int result = analysis->stream.callback(table, analysis->stream.arg);
    table->row_count = 0;
    return result;
}

const char *run_keep(const Run *run, const char *text)
{
    size_t index = 0;
    if (text && cti_names_intern(&run->analysis->texts, text, &index) == CTI_SUCCESS)
        return run->analysis->texts.texts.items[index];
    run->analysis->status = CTI_OUT_OF_MEMORY();
    return "";
}

const char *run_format(const Run *run, const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&text, format, arguments) < 0) text = NULL;
    va_end(arguments);
    const char *kept = run_keep(run, text);
    free(text);
    return kept;
}

Number amount_text(const Run *run, long double amount)
{
    Number number = number_readable(cell_value(amount), AS_AMOUNT, run->scale);
    const size_t used = strlen(number.text);
    if (run->scale.ticks_per_second && run->scale.unit == UNIT_TICKS)
        (void)snprintf(number.text + used, sizeof number.text - used, " ticks");
    return number;
}

const char *run_short_name(const Run *run, const char *name)
{
    enum { LONGEST = 60, CONTINUATION_MASK = 0xC0, CONTINUATION = 0x80 };
    char buffer[CTI_LABEL_SIZE];
    name = CTI_Region_label(name, buffer);
    const char *position = strstr(name, " [{"); /* TAU's, in the source */
    size_t length = position && position > name ? (size_t)(position - name) : strlen(name);
    const bool is_cut = length > LONGEST;
    if (is_cut) length = LONGEST;
    while (length && (name[length] & CONTINUATION_MASK) == CONTINUATION) length--;
    return run_format(run, "%.*s%s", (int)length, name, is_cut ? "..." : "");
}

Cell cell_file(const Run *run, const char *region)
{
    const char *file = "";
    if (run->reader && region) (void)CTI_Reader_region_source(run->reader, region, &file, &(uint32_t){0});
    return cell_text(*file ? file : NULL);
}

Cell cell_line(const Run *run, const char *region)
{
    uint32_t line = 0;
    if (run->reader && region) (void)CTI_Reader_region_source(run->reader, region, &(const char *){NULL}, &line);
    return line ? cell_integer(line) : (Cell){0};
}

Cell cell_source(const Run *run, const char *region)
{
    const Cell file = cell_file(run, region);
    const Cell line = cell_line(run, region);
    if (file.kind == CELL_NONE) return file;
    return cell_text(line.kind == CELL_NONE ? basename(file.text)
                                            : run_format(run, "%s:%u", basename(file.text), (unsigned)line.integer));
}
