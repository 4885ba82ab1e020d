#include "readers/otf2/events.h"

#include "readers/otf2/kinds.h"

#include <inttypes.h>
#include <otf2/otf2.h>
#include <stdio.h>

static int add_undefined_region(cti_otf2_archive *archive, uint32_t id, size_t *index)
{
    char name[32];
    uint32_t added = 0;
    (void)snprintf(name, sizeof name, "<region %" PRIu32 ">", id);
    CTI_TRY(cti_catalog_add_region(archive->catalog, name, "", CTI_CLASS_BY_NAME, &added));
    *index = added;
    return cti_map_put(&archive->region_by_id, id, added);
}

int cti_otf2_on_call(const cti_otf2_events *events, CTI_Record_kind kind, uint64_t time, uint32_t region)
{
    size_t index = cti_map_get(&events->archive->region_by_id, region);
    if (CTI_UNLIKELY(index == CTI_ABSENT)) CTI_TRY(add_undefined_region(events->archive, region, &index));
    if (kind == CTI_RECORD_ENTER)
        cti_sink_enter(events->sink, time, (uint32_t)index);
    else
        cti_sink_leave(events->sink, time, (uint32_t)index);
    return CTI_SUCCESS;
}

bool cti_otf2_region_of_context(const cti_otf2_events *events, uint32_t context, uint32_t *region)
{
    const size_t id = cti_map_get(&events->archive->region_by_context, context);
    *region = (uint32_t)id;
    return id != CTI_ABSENT;
}

static uint32_t world_rank(const cti_otf2_events *events, uint32_t comm, uint32_t peer)
{
    const cti_otf2_archive *archive = events->archive;
    size_t index = cti_map_get(&archive->remote_groups, cti_otf2_pair(comm, events->rank));
    if (index == CTI_ABSENT) index = cti_map_get(&archive->group_by_comm, comm);
    const cti_otf2_group *group = index == CTI_ABSENT ? NULL : &archive->groups.items[index];
    if (!group || group->numbering == CTI_OTF2_WORLD_RANKS) return peer;
    if (group->numbering == CTI_OTF2_SELF) return events->rank;
    return peer < group->size ? (uint32_t)group->members[peer] : peer;
}

void cti_otf2_on_message(const cti_otf2_events *events, CTI_Record_kind kind, uint64_t time, uint32_t peer,
                         uint32_t comm, uint32_t tag, uint64_t bytes)
{
    CTI_Record *record = cti_sink_add_message(events->sink, kind, time);
    if (!record) return;
    record->message.bytes = bytes;
    record->message.peer = world_rank(events, comm, peer);
    record->message.tag = tag;
}

void cti_otf2_on_collective(const cti_otf2_events *events, uint64_t time, uint8_t operation, uint64_t sent,
                            uint64_t received)
{
    const CTI_Record record = {
        .time = time, .kind = CTI_RECORD_COLLECTIVE, .operation = operation, .collective = {sent, received}};
    cti_sink_message(events->sink, &record);
}

size_t cti_otf2_counter_position(const cti_otf2_events *events, uint32_t metric)
{
    return cti_map_get(&events->archive->counter_positions, cti_otf2_pair(metric, events->metric));
}

void cti_otf2_on_counter(const cti_otf2_events *events, uint8_t type, uint64_t value)
{
    if (type == OTF2_TYPE_UINT64) events->sink->counter = value;
    if (type == OTF2_TYPE_INT64) events->sink->counter = value <= INT64_MAX ? value : 0;
}

void cti_otf2_on_any(const cti_otf2_events *events, uint64_t time, uint8_t kind)
{
#define NAME(name) [CTI_OTF2_##name] = #name,
    static const char *const names[] = {CTI_OTF2_EVENT_LIST(NAME)[CTI_OTF2_UNKNOWN_EVENT] = "Unknown"};
#undef NAME
    const uint8_t known = kind < CTI_OTF2_UNKNOWN_EVENT ? kind : CTI_OTF2_UNKNOWN_EVENT;
    cti_sink_count(events->sink, time, known, names[known]);
}
