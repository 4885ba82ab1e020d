/* CTI's own parser of the global definitions. It reads all fields of the records that it uses, since a damaged length
 * shifts the fields behind it, and may show only in the last. */
#include "readers/otf2/definitions/collect.h"
#include "readers/otf2/files/kinds.h"

#include <stdlib.h>

static int parse_clock(cti_otf2_definitions *self, cti_otf2_fields *fields)
{
    const uint64_t resolution = cti_otf2_u64(fields);
    const uint64_t offset = cti_otf2_u64(fields);
    const uint64_t length = cti_otf2_u64(fields);
    if (cti_otf2_left(fields)) (void)cti_otf2_u64(fields); /* the date, since 3.0 */
    return cti_otf2_define_clock(self, resolution, offset, length);
}

static int parse_string(cti_otf2_definitions *self, cti_otf2_fields *fields)
{
    const OTF2_StringRef id = cti_otf2_u32(fields);
    return cti_otf2_define_string(self, id, cti_otf2_string(fields));
}

static int parse_region(cti_otf2_definitions *self, cti_otf2_fields *fields)
{
    cti_otf2_region_definition region = {.id = cti_otf2_u32(fields)};
    region.name = cti_otf2_u32(fields);
    (void)cti_otf2_u32(fields); /* description */
    (void)cti_otf2_u8(fields);  /* the type of OTF2 1.0 */
    region.file = cti_otf2_u32(fields);
    region.line = cti_otf2_u32(fields);
    (void)cti_otf2_u32(fields); /* last line */
    (void)cti_otf2_u32(fields); /* canonical name */
    region.role = cti_otf2_u8(fields);
    region.paradigm = cti_otf2_u8(fields);
    (void)cti_otf2_u32(fields); /* flags */
    return cti_otf2_define_region(self, region);
}

static int parse_context(cti_otf2_definitions *self, cti_otf2_fields *fields)
{
    cti_otf2_context_definition context = {.id = cti_otf2_u32(fields)};
    context.region = cti_otf2_u32(fields);
    (void)cti_otf2_u32(fields); /* place in the source */
    context.parent = cti_otf2_u32(fields);
    return cti_otf2_define_context(self, context);
}

static int parse_location(cti_otf2_definitions *self, cti_otf2_fields *fields)
{
    cti_otf2_location_definition location = {.id = cti_otf2_u64(fields)};
    location.name = cti_otf2_u32(fields);
    location.type = cti_otf2_u8(fields);
    location.events = cti_otf2_u64(fields);
    location.process = cti_otf2_u32(fields);
    return cti_otf2_define_location(self, location);
}

static int parse_process(cti_otf2_definitions *self, cti_otf2_fields *fields)
{
    cti_otf2_process_definition process = {.id = cti_otf2_u32(fields)};
    process.name = cti_otf2_u32(fields);
    process.type = cti_otf2_u8(fields);
    process.node = cti_otf2_u32(fields);
    process.creator = cti_otf2_left(fields) ? cti_otf2_u32(fields) : OTF2_UNDEFINED_LOCATION_GROUP; /* since 3.0 */
    return cti_otf2_define_process(self, process);
}

static int parse_node(cti_otf2_definitions *self, cti_otf2_fields *fields)
{
    cti_otf2_node_definition node = {.id = cti_otf2_u32(fields)};
    node.name = cti_otf2_u32(fields);
    node.class_name = cti_otf2_u32(fields);
    node.parent = cti_otf2_u32(fields);
    return cti_otf2_define_node(self, node);
}

static int parse_domain(cti_otf2_definitions *self, cti_otf2_fields *fields)
{
    const OTF2_SystemTreeNodeRef node = cti_otf2_u32(fields);
    return cti_otf2_define_domain(self, node, cti_otf2_u8(fields));
}

static int parse_group(cti_otf2_definitions *self, cti_otf2_fields *fields)
{
    const OTF2_GroupRef id = cti_otf2_u32(fields);
    (void)cti_otf2_u32(fields); /* name */
    (void)cti_otf2_u8(fields);  /* the type of OTF2 1.1 */
    cti_otf2_group_definition group = {.size = cti_otf2_u32(fields)};
    if (group.size > cti_otf2_left(fields)) group.size = (uint32_t)cti_otf2_set_bad(fields);
    uint64_t *members = calloc(group.size + (size_t)1, sizeof *members);
    if (!members) return CTI_OUT_OF_MEMORY();
    for (uint32_t i = 0; i < group.size; i++) members[i] = cti_otf2_u64(fields);
    group.type = cti_otf2_u8(fields);
    group.paradigm = cti_otf2_u8(fields);
    group.flags = cti_otf2_u32(fields);
    const int status = cti_otf2_define_group(self, id, group, members);
    free(members);
    return status;
}

static int parse_comm(cti_otf2_definitions *self, cti_otf2_fields *fields, bool has_two_groups)
{
    cti_otf2_comm_definition comm = {.id = cti_otf2_u32(fields)};
    (void)cti_otf2_u32(fields); /* name */
    comm.group = cti_otf2_u32(fields);
    comm.other_group = has_two_groups ? cti_otf2_u32(fields) : OTF2_UNDEFINED_GROUP;
    (void)cti_otf2_u32(fields); /* parent */

    if (cti_otf2_left(fields)) (void)cti_otf2_u32(fields); /* flags, since 3.0 */
    return cti_otf2_define_comm(self, comm);
}

static int parse_window(cti_otf2_definitions *self, cti_otf2_fields *fields)
{
    const OTF2_RmaWinRef id = cti_otf2_u32(fields);
    (void)cti_otf2_u32(fields); /* name */
    const OTF2_CommRef comm = cti_otf2_u32(fields);
    if (cti_otf2_left(fields)) (void)cti_otf2_u32(fields); /* flags, since 3.0 */
    return cti_otf2_define_window(self, id, comm);
}

static int parse_member(cti_otf2_definitions *self, cti_otf2_fields *fields)
{
    const OTF2_MetricMemberRef id = cti_otf2_u32(fields);
    cti_otf2_counter_definition counter = {.name = cti_otf2_u32(fields)};
    (void)cti_otf2_u32(fields); /* description */
    (void)cti_otf2_u8(fields);  /* source */
    const OTF2_MetricMode mode = cti_otf2_u8(fields);
    const OTF2_Type type = cti_otf2_u8(fields);
    counter.base = cti_otf2_u8(fields);
    counter.exponent = (int64_t)cti_otf2_u64(fields);
    counter.unit = cti_otf2_u32(fields);
    return cti_otf2_define_member(self, id, counter, mode, type);
}

static int parse_class(cti_otf2_definitions *self, cti_otf2_fields *fields)
{
    const OTF2_MetricRef id = cti_otf2_u32(fields);
    const uint8_t count = cti_otf2_u8(fields);
    OTF2_MetricMemberRef members[UINT8_MAX] = {0};
    for (uint8_t i = 0; i < count; i++) members[i] = cti_otf2_u32(fields);
    const OTF2_MetricOccurrence occurrence = cti_otf2_u8(fields);
    (void)cti_otf2_u8(fields); /* kind of recorder */
    return cti_otf2_define_class(self, id, count, members, occurrence);
}

static int parse_instance(cti_otf2_definitions *self, cti_otf2_fields *fields)
{
    cti_otf2_instance_definition instance = {.id = cti_otf2_u32(fields)};
    instance.metric_class = cti_otf2_u32(fields);
    instance.recorder = cti_otf2_u64(fields);
    (void)cti_otf2_u8(fields);  /* kind of scope */
    (void)cti_otf2_u64(fields); /* scope */
    return cti_otf2_define_instance(self, instance);
}

int cti_otf2_parse_record(cti_otf2_definitions *self, uint8_t kind, cti_otf2_fields *fields)
{
    switch (kind) {
    case CTI_OTF2_CLOCK_PROPERTIES: return parse_clock(self, fields);
    case CTI_OTF2_STRING: return parse_string(self, fields);
    case CTI_OTF2_REGION: return parse_region(self, fields);
    case CTI_OTF2_CALLING_CONTEXT: return parse_context(self, fields);
    case CTI_OTF2_LOCATION: return parse_location(self, fields);
    case CTI_OTF2_LOCATION_GROUP: return parse_process(self, fields);
    case CTI_OTF2_SYSTEM_TREE_NODE: return parse_node(self, fields);
    case CTI_OTF2_SYSTEM_TREE_NODE_DOMAIN: return parse_domain(self, fields);
    case CTI_OTF2_GROUP: return parse_group(self, fields);
    case CTI_OTF2_COMM: return parse_comm(self, fields, false);
    case CTI_OTF2_INTER_COMM: return parse_comm(self, fields, true);
    case CTI_OTF2_RMA_WIN: return parse_window(self, fields);
    case CTI_OTF2_METRIC_MEMBER: return parse_member(self, fields);
    case CTI_OTF2_METRIC_CLASS: return parse_class(self, fields);
    case CTI_OTF2_METRIC_INSTANCE: return parse_instance(self, fields);
    default: return CTI_SUCCESS;
    }
}
