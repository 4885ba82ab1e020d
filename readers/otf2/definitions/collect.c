#include "readers/otf2/definitions/collect.h"

#include <inttypes.h>
#include <stdlib.h>

int cti_otf2_warn_of_conflict(const cti_otf2_definitions *definitions, const char *kind, uint64_t id)
{
    return cti_catalog_warn_once(definitions->archive->catalog,
                                 "some ids are defined twice in different ways, such as %s %" PRIu64
                                 ". Only one definition is used, so results may be wrong",
                                 kind, id);
}

typedef enum { CLOCK, CONTEXT, PROCESS, GROUP, LOCATION_LIST, COMMUNICATOR, WINDOW, METRIC_MEMBER, METRIC } id_kind;

static uint64_t mix(uint64_t hash, uint64_t value)
{
    return (hash ^ hash >> 29 ^ value) * 0x9E3779B97F4A7C15U + 1;
}

/* Warns if the id was defined before with another fingerprint, which is made from the fields that CTI uses. */
static int check_unique(cti_otf2_definitions *self, id_kind kind, uint32_t id, uint64_t fingerprint)
{
    static const char *const names[] = {"clock",        "calling context", "location group", "group", "group",
                                        "communicator", "RMA window",      "metric member",  "metric"};
    const size_t value = (size_t)mix(0, fingerprint) >> 1;
    const size_t earlier = cti_map_get(&self->fingerprints, cti_pair(id, kind));
    if (earlier == CTI_ABSENT) return cti_map_put(&self->fingerprints, cti_pair(id, kind), value);
    return earlier == value ? CTI_SUCCESS : cti_otf2_warn_of_conflict(self, names[kind], id);
}

int cti_otf2_define_clock(cti_otf2_definitions *self, uint64_t resolution, uint64_t offset, uint64_t length)
{
    CTI_Input *input = &self->archive->catalog->input;
    input->ticks_per_second = resolution;
    input->start = offset;
    input->end = offset + length < offset ? UINT64_MAX : offset + length;
    return check_unique(self, CLOCK, 0, resolution);
}

int cti_otf2_define_string(cti_otf2_definitions *self, OTF2_StringRef id, const char *text)
{
    size_t index = 0;
    CTI_TRY(cti_names_intern(&self->strings, text, &index));
    const size_t earlier = cti_map_get(&self->string_by_id, id);
    if (earlier != CTI_ABSENT && earlier != index) CTI_TRY(cti_otf2_warn_of_conflict(self, "string", id));
    return cti_map_put(&self->string_by_id, id, index);
}

int cti_otf2_define_region(cti_otf2_definitions *self, cti_otf2_region_definition region)
{
    return CTI_ARRAY_PUSH(&self->regions, region);
}

int cti_otf2_define_context(cti_otf2_definitions *self, cti_otf2_context_definition context)
{
    CTI_TRY(CTI_ARRAY_PUSH(&self->contexts, context));
    CTI_TRY(cti_map_put(&self->context_by_id, context.id, self->contexts.count - 1));
    return check_unique(self, CONTEXT, context.id, cti_pair(context.region, context.parent));
}

int cti_otf2_define_location(cti_otf2_definitions *self, cti_otf2_location_definition location)
{
    return CTI_ARRAY_PUSH(&self->locations, location);
}

int cti_otf2_define_process(cti_otf2_definitions *self, cti_otf2_process_definition process)
{
    CTI_TRY(CTI_ARRAY_PUSH(&self->processes, process));
    return check_unique(self, PROCESS, process.id, cti_pair(process.creator, process.type));
}

int cti_otf2_define_node(cti_otf2_definitions *self, cti_otf2_node_definition node)
{
    CTI_TRY(CTI_ARRAY_PUSH(&self->nodes, node));
    return cti_map_put(&self->node_by_id, node.id, self->nodes.count - 1);
}

int cti_otf2_define_domain(cti_otf2_definitions *self, OTF2_SystemTreeNodeRef node, OTF2_SystemTreeDomain domain)
{
    return domain == OTF2_SYSTEM_TREE_DOMAIN_SHARED_MEMORY ? cti_map_put(&self->shared_memory_nodes, node, 0)
                                                           : CTI_SUCCESS;
}

int cti_otf2_define_group(cti_otf2_definitions *self, OTF2_GroupRef id, cti_otf2_group_definition group,
                          const uint64_t members[])
{
    if (group.type == OTF2_GROUP_TYPE_REGIONS || group.type == OTF2_GROUP_TYPE_METRIC) return CTI_SUCCESS;
    const size_t index = self->groups.count;
    CTI_TRY(CTI_ARRAY_PUSH(&self->groups, group));
    uint64_t *copy = self->groups.items[index].members = calloc(group.size + (size_t)1, sizeof *copy);
    if (!copy) return CTI_OUT_OF_MEMORY();
    uint64_t fingerprint = cti_pair(group.flags, group.type);
    for (uint32_t i = 0; i < group.size; i++) fingerprint = mix(fingerprint, copy[i] = members[i]);

    /* EZTrace gives one id to the list of MPI locations and to a communicator's group, which then has precedence. */
    const bool is_list = group.type == OTF2_GROUP_TYPE_COMM_LOCATIONS;
    if (is_list) CTI_TRY(cti_map_put(&self->list_by_paradigm, group.paradigm, index));
    if (!is_list || cti_map_get(&self->group_by_id, id) == CTI_ABSENT)
        CTI_TRY(cti_map_put(&self->group_by_id, id, index));
    return check_unique(self, is_list ? LOCATION_LIST : GROUP, id, fingerprint);
}

int cti_otf2_define_comm(cti_otf2_definitions *self, cti_otf2_comm_definition comm)
{
    CTI_TRY(CTI_ARRAY_PUSH(&self->comms, comm));
    return check_unique(self, COMMUNICATOR, comm.id, cti_pair(comm.group, comm.other_group));
}

int cti_otf2_define_window(cti_otf2_definitions *self, OTF2_RmaWinRef id, OTF2_CommRef comm)
{
    CTI_TRY(cti_map_put(&self->archive->comm_by_window, id, comm));
    return check_unique(self, WINDOW, id, comm);
}

int cti_otf2_define_member(cti_otf2_definitions *self, OTF2_MetricMemberRef id, cti_otf2_counter_definition counter,
                           OTF2_MetricMode mode, OTF2_Type type)
{
    counter.accumulates =
        mode == OTF2_METRIC_ACCUMULATED_START && (type == OTF2_TYPE_UINT64 || type == OTF2_TYPE_INT64);
    CTI_TRY(CTI_ARRAY_PUSH(&self->counters, counter));
    CTI_TRY(cti_map_put(&self->counter_by_id, id, self->counters.count - 1));
    return check_unique(self, METRIC_MEMBER, id, counter.name);
}

int cti_otf2_define_class(cti_otf2_definitions *self, OTF2_MetricRef id, uint8_t count,
                          const OTF2_MetricMemberRef members[], OTF2_MetricOccurrence occurrence)
{
    const bool with_calls = occurrence != OTF2_METRIC_ASYNCHRONOUS;
    uint64_t fingerprint = 0;
    for (uint8_t i = 0; i < count; i++) {
        CTI_TRY(CTI_ARRAY_PUSH(&self->values, (cti_otf2_value_definition){id, members[i], i, with_calls}));
        fingerprint = mix(fingerprint, members[i]);
    }
    return check_unique(self, METRIC, id, fingerprint);
}

int cti_otf2_define_instance(cti_otf2_definitions *self, cti_otf2_instance_definition instance)
{
    CTI_TRY(CTI_ARRAY_PUSH(&self->instances, instance));
    return check_unique(self, METRIC, instance.id, instance.metric_class);
}
