#include "analysis/pass/analysis.h"
#include "cti/collective.h"
#include "cti/timers.h"

#include <assert.h>
#include <inttypes.h>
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

static CTI_Class class_of(const CTI_Region *region)
{
    switch (region->role) {
    case CTI_ROLE_COMPUTATION: return CTI_CLASS_COMPUTATION;
    case CTI_ROLE_POINT_TO_POINT: return CTI_CLASS_POINT_TO_POINT;
    case CTI_ROLE_COLLECTIVE: return CTI_CLASS_COLLECTIVE;
    case CTI_ROLE_IO: return CTI_CLASS_IO;
    case CTI_ROLE_OTHER: return CTI_CLASS_OTHER;
    default: return CTI_Class_guess(region->name);
    }
}

int run_learn_regions(Run *run)
{
    size_t count = 0;
    CTI_TRY(CTI_Reader_region_count(run->reader, &count));
    while (run->regions.count < count) {
        const CTI_Region *region = NULL;
        CTI_TRY(CTI_Reader_region(run->reader, run->regions.count, &region));
        CTI_TRY(
            CTI_ARRAY_PUSH(&run->regions, (RunRegion){region->name, class_of(region), run_shows(run, region->name)}));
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

bool run_shows(const Run *run, const char *name)
{
    return filter_keeps(&run->analysis->filter, name);
}

int run_reduce(const Run *run, cti_writer own, CTI_Merge *merge, void **whole, size_t *size)
{
    int result = CTI_Agree(run->group, own.status);
    if (result == CTI_SUCCESS)
        result = CTI_Reduce_blobs(run->group, own.bytes.items, own.bytes.count, merge, NULL, 0, whole, size);
    free(own.bytes.items);
    return result;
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

Cell cell_location(const Run *run, uint64_t location)
{
    if (run->reader) return cell_named(run_location(run, location)->name, location);
    const uint32_t rank = CTI_LOCATION_RANK(location);
    const uint32_t thread = CTI_LOCATION_THREAD(location);
    return cell_named(
        thread ? run_format(run, "%" PRIu32 ".%" PRIu32, rank, thread) : run_format(run, "%" PRIu32, rank), location);
}

Cell cell_members(const Run *run, const CTI_Id_range ranges[], size_t count)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    for (size_t i = 0; out && i < count; i++) {
        fprintf(out, "%s%s", i ? "," : "", cell_location(run, ranges[i].first).text);
        if (ranges[i].last != ranges[i].first) fprintf(out, "-%s", cell_location(run, ranges[i].last).text);
    }
    const char *kept = run_keep(run, out && fclose(out) == 0 ? text : NULL);
    free(text);
    return cell_text(kept);
}
