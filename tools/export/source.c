#include "tools/export/source.h"

#include "tools/cli/shared.h"
#include "tools/print/table.h"

#include <assert.h>
#include <stdlib.h>

int source_learn_names(ExportSource *source)
{
    size_t regions = 0;
    size_t counters = 0;
    CTI_TRY(CTI_Reader_region_count(source->input->reader, &regions));
    CTI_TRY(CTI_Reader_counter_count(source->input->reader, &counters));
    for (size_t i = source->shows_region.count; i < regions; i++)
        CTI_TRY(
            CTI_ARRAY_PUSH(&source->shows_region, filter_keeps(&shared->filter, input_region(source->input, i)->name)));
    for (size_t i = source->shows_counter.count; i < counters; i++)
        CTI_TRY(CTI_ARRAY_PUSH(&source->shows_counter, filter_keeps(&shared->filter, source_counter(source, i)->name)));
    return CTI_SUCCESS;
}

void source_free(ExportSource *source)
{
    free(source->flows.ends.items);
    free(source->shows_region.items);
    free(source->shows_counter.items);
}

const CTI_Counter *source_counter(const ExportSource *source, size_t index)
{
    const CTI_Counter *found = NULL;
    (void)CTI_Reader_counter(source->input->reader, index, &found);
    assert(found);
    return found;
}

int source_counter_title(const ExportSource *source, size_t index, char **title)
{
    const CTI_Counter *counter = source_counter(source, index);
    const int length = *counter->scope ? asprintf(title, "%s (%s)", counter->name, counter->scope)
                                       : asprintf(title, "%s", counter->name);
    return length < 0 ? CTI_OUT_OF_MEMORY() : CTI_SUCCESS;
}

uint64_t source_process_id(const ExportSource *source, size_t location)
{
    return (uint64_t)(uint32_t)input_location(source->input, location)->rank + 1;
}

size_t source_location_count(const ExportSource *source)
{
    return CTI_Table_row_count(input_table(source->input, "definitions"));
}

NamedLocation source_location(const ExportSource *source, size_t number)
{
    CTI_Table table = input_table(source->input, "definitions");
    NamedLocation named = {.index = (size_t)table_number(table, number, "location")};
    const CTI_Location *location = input_location(source->input, named.index);
    named.process_id = source_process_id(source, named.index);
    (void)snprintf(named.process, sizeof named.process, "Rank %d", location->rank);
    (void)snprintf(named.thread, sizeof named.thread, "%s (location %s%s%s)",
                   table_cell(table, number, "location_label").text, location->name, *location->label ? ": " : "",
                   location->label);
    return named;
}
