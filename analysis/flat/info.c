/* "info" and "definitions": what an input holds. The latter reads no events. */
#include "analysis/flat/flat.h"
#include "cti/base/map.h"
#include "cti/reduce.h"

#include <stdlib.h>

/* Kinds of event are counted across ranks as the calls of regions with their names. */
typedef struct {
    CTI_Profile profile;
    CTI_ARRAY(CTI_Region_row) rows;
    uint64_t first_time, last_time;
    CTI_Statistics events;
    cti_map ranks;
} Info;

static int begin(Run *run, void *state)
{
    (void)run;
    Info *info = state;
    info->first_time = UINT64_MAX;
    return CTI_Profile_create(&(CTI_Profile_options){.streaming = true}, &info->profile);
}

static int count_events(Run *run, void *state, size_t location, const CTI_Location_summary *summary)
{
    (void)run;
    Info *info = state;
    if (!summary->count_count) return CTI_SUCCESS;
    if (summary->first_time < info->first_time) info->first_time = summary->first_time;
    if (summary->last_time > info->last_time) info->last_time = summary->last_time;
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
    CTI_TRY(CTI_Statistics_reduce(info->profile, run->group, 0, &info->events));
    CTI_TRY(CTI_Reduce(run->group, &info->first_time, &info->first_time, 1, CTI_UINT64, CTI_MIN, 0));
    return CTI_Reduce(run->group, &info->last_time, &info->last_time, 1, CTI_UINT64, CTI_MAX, 0);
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
        if (run->selected[kind])
            TABLE_ROW(table, cell_text(CTI_Location_kind_name(kind)), cell_integer(run->selected[kind]));
    table = RUN_TABLE(run, "info.events", TEXT("kind"), COUNT("count"));
    CTI_Amount events = {0};
    for (size_t i = 0; i < CTI_Statistics_region_count(info->events); i++) {
        const CTI_Region_statistics *kind = CTI_Statistics_region(info->events, i, 0);
        TABLE_ROW(table, cell_text(kind->name), cell_amount(kind->calls.sum));
        events = CTI_Amount_add(events, kind->calls.sum);
    }
    for (size_t i = 0; i < input->location_count; i++)
        if (run_location(run, i)->selected) CTI_TRY(cti_map_put(&info->ranks, (uint64_t)run_location(run, i)->rank, 0));

    const Flat *flat = run_state(run, &flat_module);
    const Cell none = {0};
    TABLE_ROW(RUN_TABLE(run, "info", TEXT("input"), TEXT("input_format"), TEXT("description"), TEXT("producer"),
                        TIME("duration"), COUNT("ticks_per_second"), COUNT("ranks"), COUNT("locations"),
                        COUNT("regions"), COUNT("events")),
              cell_text(input->path), cell_text(input->format), cell_text(input->summary),
              cell_nonempty(input->producer),
              info->first_time <= info->last_time ? cell_integer(info->last_time - info->first_time) : none,
              input->has_records ? cell_integer(input->ticks_per_second) : none, cell_integer(info->ranks.count),
              cell_integer(run->selected_count), cell_integer(CTI_Statistics_region_count(flat->statistics)),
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
}

MODULE(info_module, "info", .state_size = sizeof(Info), .needs = {&flat_module}, .reads = CTI_READ_COUNTS,
       .begin = begin, .end_location = count_events, .merge = merge, .publish = publish, .free = free_info);

static int publish_definitions(Run *run, void *state)
{
    (void)state;
    CTI_Table table = RUN_TABLE(run, "definitions", LOCATION("location"), INDEX("rank"), TEXT("kind"), TEXT("process"),
                                TEXT("label"));
    for (size_t i = 0; i < run->input->location_count; i++) {
        const CTI_Location *location = run_location(run, i);
        if (location->selected)
            TABLE_ROW(table, cell_location(run, i), cell_integer(location->rank),
                      cell_text(CTI_Location_kind_name(location->kind)), cell_nonempty(location->process),
                      cell_nonempty(location->label));
    }
    table = RUN_TABLE(run, "definitions.metadata", TEXT("key"), TEXT("value"));
    for (size_t i = 0; i < run->input->metadata_count; i++)
        TABLE_ROW(table, cell_text(run->input->metadata[i].key), cell_text(run->input->metadata[i].value));
    return CTI_SUCCESS;
}

MODULE(definitions_module, "definitions", .publish = publish_definitions);
