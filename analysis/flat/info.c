/* "info" and "definitions": what an input holds. The latter reads no events. */
#include "analysis/flat/flat.h"

#include <stdlib.h>

/* Kinds of event are counted across ranks as the calls of regions with their names. */
typedef struct {
    CTI_Profile profile;
    CTI_ARRAY(CTI_Region_row) rows;
    CTI_Statistics events;
    cti_map ranks;
    cti_names regions;
} Info;

static int begin(Run *run, void *state)
{
    (void)run;
    Info *info = state;
    return CTI_Profile_create(&(CTI_Profile_options){.streaming = true}, &info->profile);
}

static int count_events(Run *run, void *state, size_t location, const CTI_Location_summary *summary)
{
    (void)run;
    Info *info = state;
    if (!summary->count_count) return CTI_SUCCESS;
    CTI_TRY(CTI_ARRAY_RESERVE(&info->rows, summary->count_count));
    for (size_t i = 0; i < summary->count_count; i++) {
        CTI_Region_row *row = &info->rows.items[i];
        row->calls = summary->counts[i].count;
        CTI_TRY(CTI_Profile_define_region(info->profile, summary->counts[i].kind, CTI_CLASS_OTHER, &row->region));
    }
    return CTI_Profile_add(
        info->profile,
        &(CTI_Profile_location){.id = location, .regions = info->rows.items, .region_count = summary->count_count});
}

static int merge(Run *run, void *state)
{
    Info *info = state;
    return CTI_Statistics_reduce(info->profile, run->group, 0, &info->events);
}

static Cell cell_nonempty(const char *text)
{
    return cell_text(*text ? text : NULL);
}

static int publish_metrics(const Run *run)
{
    CTI_Table table = RUN_TABLE(run, "info.metrics", TEXT("metric"), TEXT("unit"));
    for (size_t i = 0; i < run->input->metric_count; i++) {
        const CTI_Metric *metric = NULL;
        CTI_TRY(CTI_Reader_metric(run->reader, i, &metric));
        const char *counter_unit = *metric->unit ? metric->unit : "count";
        TABLE_ROW(table, cell_text(metric->name), cell_text(metric->ticks_per_second ? "time" : counter_unit));
    }
    return CTI_SUCCESS;
}

static int publish(Run *run, void *state)
{
    Info *info = state;
    const CTI_Input *input = run->input;
    CTI_Table table = RUN_TABLE(run, "info.locations", TEXT("kind"), COUNT("count"));
    for (unsigned kind = 0; kind < CTI_LOCATION_KIND_COUNT; kind++)
        if (run->selected[kind]) TABLE_ROW(table, cell_kind(kind), cell_integer(run->selected[kind]));
    table = RUN_TABLE(run, "info.events", TEXT("kind"), COUNT("count"));
    CTI_Amount events = {0};
    for (size_t i = 0; i < CTI_Statistics_region_count(info->events); i++) {
        const CTI_Region_statistics *kind = CTI_Statistics_region(info->events, i, 0);
        TABLE_ROW(table, cell_text(kind->name), cell_amount(kind->calls.sum));
        events = CTI_Amount_add(events, kind->calls.sum);
    }
    for (size_t i = 0; i < input->location_count; i++)
        if (run_location(run, i)->selected) CTI_TRY(cti_map_put(&info->ranks, (uint64_t)run_location(run, i)->rank, 0));

    for (CTI_Location_kind kind = 0; kind <= CTI_LOCATION_OTHER; kind++)
        for (size_t i = 0; i < CTI_Statistics_region_count(flat_statistics(run, kind)); i++)
            CTI_TRY(cti_names_intern(&info->regions, CTI_Statistics_region(flat_statistics(run, kind), i, 0)->name,
                                     &(size_t){0}));
    const Cell none = {0};
    TABLE_ROW(RUN_TABLE(run, "info", TEXT("input"), TEXT("input_format"), TEXT("description"), TEXT("producer"),
                        TIME("duration"), COUNT("ticks_per_second"), COUNT("ranks"), COUNT("locations"),
                        COUNT("regions"), COUNT("events")),
              cell_text(input->path), cell_text(input->format), cell_text(input->summary),
              cell_nonempty(input->producer), run_duration(run),
              input->has_records ? cell_integer(input->ticks_per_second) : none, cell_integer(info->ranks.count),
              cell_integer(run->selected_count), cell_integer(info->regions.texts.count),
              input->has_records ? cell_amount(events) : none);
    return publish_metrics(run);
}

static void free_info(void *state)
{
    Info *info = state;
    (void)CTI_Statistics_free(&info->events);
    (void)CTI_Profile_free(&info->profile);
    free(info->rows.items);
    cti_map_free(&info->ranks);
    cti_names_free(&info->regions);
}

MODULE(info_module, "info", .state_size = sizeof(Info), .needs = {&flat_module}, .reads = CTI_READ_COUNTS,
       .takes_any_metric = true, .begin = begin, .end_location = count_events, .merge = merge, .publish = publish,
       .free = free_info);

static int publish_definitions(Run *run, void *state)
{
    (void)state;
    CTI_Table table = RUN_TABLE(run, "definitions", LOCATION("location"), INDEX("rank"), TEXT("kind"), TEXT("process"),
                                TEXT("label"), TEXT("location_label"));
    for (size_t i = 0; i < run->input->location_count; i++) {
        const CTI_Location *location = run_location(run, i);
        if (location->selected)
            TABLE_ROW(table, cell_location(run, i), cell_integer(location->rank), cell_kind(location->kind),
                      cell_nonempty(location->process), cell_nonempty(location->label), cell_label(run, i));
    }
    table = RUN_TABLE(run, "definitions.metadata", TEXT("key"), TEXT("value"));
    for (size_t i = 0; i < run->input->metadata_count; i++)
        TABLE_ROW(table, cell_text(run->input->metadata[i].key), cell_text(run->input->metadata[i].value));
    return CTI_SUCCESS;
}

MODULE(definitions_module, "definitions", .takes_any_metric = true, .publish = publish_definitions);
