#include "readers/otf2/events/events.h"

#include "readers/otf2/files/kinds.h"

#include <inttypes.h>
#include <otf2/otf2.h>

void cti_otf2_on_call(const cti_otf2_events *events, CTI_Record_kind kind, uint64_t time, uint32_t region)
{
    uint32_t index = 0;
    if (!cti_sink_check(events->sink, cti_otf2_find_region(events->archive, region, &index))) return;
    (kind == CTI_RECORD_ENTER ? cti_sink_enter : cti_sink_leave)(events->sink, time, index);
}

uint32_t cti_otf2_on_context(cti_otf2_events *events, uint8_t kind, uint64_t time, uint32_t context, uint32_t distance)
{
    if (!(events->sink->what & CTI_OTF2_READ_CALLS)) return CTI_EMPTY_PATH;
    const size_t found = cti_map_get(&events->archive->path_by_context, context);
    if (found == CTI_ABSENT) {
        CTI_OTF2_WARN(events, CTI_OTF2_NO_CONTEXT,
                      "events are left out because their calling contexts, such as %" PRIu32 ", are not defined",
                      context);
        return CTI_EMPTY_PATH;
    }
    /* The distance also counts the call that has gone on since the previous event. */
    const uint32_t new_calls = distance > 0 ? distance - 1 : 0;
    const uint32_t path = (uint32_t)found;
    if (kind == CTI_OTF2_CallingContextEnter) cti_sink_enter_path(events->sink, time, path, new_calls);
    if (kind == CTI_OTF2_CallingContextLeave) cti_sink_leave_path(events->sink, time, path);
    if (kind == CTI_OTF2_CallingContextSample) cti_sink_sample(events->sink, time, path, new_calls);
    return path;
}

/* A task's three numbers do not fit in one, so the pairs of a team and a thread are numbered as they are met. */
static uint64_t task_id(const cti_otf2_events *events, cti_otf2_task task)
{
    if (task.generation == 0) return CTI_IMPLICIT_TASK;
    cti_map *creators = &events->archive->task_creators;
    const uint64_t key = cti_pair(task.team, task.creator);
    if (cti_map_get(creators, key) == CTI_ABSENT)
        cti_sink_check(events->sink, cti_map_put(creators, key, creators->count));
    return cti_pair(task.generation, cti_map_get(creators, key));
}

void cti_otf2_on_task_switch(const cti_otf2_events *events, uint64_t time, cti_otf2_task task)
{
    cti_sink_switch_task(events->sink, time, task_id(events, task));
}

void cti_otf2_on_task_complete(const cti_otf2_events *events, uint64_t time, cti_otf2_task task)
{
    cti_sink_complete_task(events->sink, time, task_id(events, task));
}

/* Measurement that is never switched on again has simply ended. */
void cti_otf2_on_measurement(cti_otf2_events *events, uint64_t time, uint8_t mode)
{
    if (mode == OTF2_MEASUREMENT_ON && events->switched_off)
        cti_sink_switched_off(events->sink, events->switched_off_at, time);
    if (!events->switched_off) events->switched_off_at = time;
    events->switched_off = mode == OTF2_MEASUREMENT_OFF;
}

void cti_otf2_on_unknown(cti_otf2_events *events)
{
    CTI_OTF2_WARN(events, CTI_OTF2_NO_KIND, "events of kinds that are newer than OTF2 3.0 are left out");
}

void cti_otf2_on_value(const cti_otf2_events *events, uint64_t time, uint32_t metric, uint8_t position, uint8_t type,
                       uint64_t bits)
{
    const size_t index = cti_map_get(&events->archive->sampled_by_position, cti_pair(metric, position));
    if (index == CTI_ABSENT) return;
    const cti_otf2_sampled_value *sampled = &events->archive->sampled_values.items[index];
    const OTF2_MetricValue value = {.unsigned_int = bits};
    double number = value.floating_point;
    if (type == OTF2_TYPE_UINT64) number = (double)value.unsigned_int;
    if (type == OTF2_TYPE_INT64) number = (double)value.signed_int;
    cti_sink_add_value(events->sink, time, sampled->counter, number * sampled->factor);
}

#define NAME(name) [CTI_OTF2_##name] = #name,
static const char *const kind_names[] = {CTI_OTF2_EVENT_LIST(NAME)[CTI_OTF2_UNKNOWN_EVENT] = "Unknown"};
#undef NAME

void cti_otf2_on_any(const cti_otf2_events *events, uint64_t time, uint8_t kind)
{
    const uint8_t known = kind < CTI_OTF2_UNKNOWN_EVENT ? kind : CTI_OTF2_UNKNOWN_EVENT;
    cti_sink_count(events->sink, time, known, kind_names[known]);
}

void cti_otf2_name_kinds(cti_sink *sink)
{
    sink->counts.count = CTI_LENGTH(kind_names);
    for (size_t kind = 0; kind < sink->counts.count; kind++) sink->counts.items[kind].kind = kind_names[kind];
}
