#include "readers/cube/anchor.h"

#include "cti/base/checked.h"
#include "readers/cube/xml.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { DEFINITION_LIMIT = 10000000 };

typedef enum {
    OTHER,
    CUBE,
    ATTRIBUTE,
    METRIC,
    REGION,
    CALL,
    HARDWARE,
    GROUP,
    LOCATION,
    /* Each of the rest holds one field of the element around it. */
    NAME,
    DATA_TYPE,
    UNIT,
    PARADIGM,
    ROLE,
    RANK,
    TYPE,
    CLASS,
} element_kind;

typedef struct {
    element_kind kind;
    size_t index; /* of a definition, in its list */
} element;

typedef struct {
    cti_catalog *catalog;
    cti_cube_anchor *anchor;
    CTI_ARRAY(element) open;
    size_t definition_count;
} anchor_reader;

static element_kind kind_of(const char *name)
{
    /* Syntax 4.0 has processes and threads where later ones have groups and locations. */
    static const struct {
        const char *name;
        element_kind kind;
    } kinds[] = {
        {"name", NAME},           {"rank", RANK},         {"type", TYPE},
        {"cnode", CALL},          {"location", LOCATION}, {"thread", LOCATION},
        {"locationgroup", GROUP}, {"process", GROUP},     {"region", REGION},
        {"role", ROLE},           {"paradigm", PARADIGM}, {"metric", METRIC},
        {"uniq_name", NAME},      {"dtype", DATA_TYPE},   {"uom", UNIT},
        {"attr", ATTRIBUTE},      {"cube", CUBE},         {"systemtreenode", HARDWARE},
        {"node", HARDWARE},       {"class", CLASS},
    };
    for (size_t i = 0; i < CTI_LENGTH(kinds); i++)
        if (*name == *kinds[i].name && strcmp(name, kinds[i].name) == 0) return kinds[i].kind;
    return OTHER;
}

static int parse_number(const char *text, const char *what, uint32_t *number)
{
    char *end = NULL;
    const long long value = strtoll(text, &end, 10);
    if (end == text || end[strspn(end, " \t\n")] || value < 0 || value > INT_MAX)
        return CTI_FAIL(CTI_ERR_FORMAT, "expected a number from 0 to %d as %s, found '%.40s'", INT_MAX, what, text);
    *number = (uint32_t)value;
    return CTI_SUCCESS;
}

static int number_attribute(const char **attributes, const char *name, uint32_t *number)
{
    return parse_number(cti_cube_xml_attribute(attributes, name), name, number);
}

static int add_attribute(anchor_reader *reader, element parent, const char **attributes)
{
    const char *key = cti_cube_xml_attribute(attributes, "key");
    const char *value = cti_cube_xml_attribute(attributes, "value");
    if (parent.kind == CUBE) return cti_catalog_add_attribute(reader->catalog, key, value);
    if (parent.kind != GROUP || strcmp(key, "Creating location group") != 0) return CTI_SUCCESS;
    return cti_catalog_keep_text(reader->catalog, &reader->anchor->groups.items[parent.index].creator, value);
}

static int add_metric(anchor_reader *reader, const char **attributes, size_t *index)
{
    cti_cube_metric_definition metric = {.name = "", .data_type = "", .unit = ""};
    CTI_TRY(number_attribute(attributes, "id", &metric.id));
    CTI_TRY(cti_catalog_keep_text(reader->catalog, &metric.type, cti_cube_xml_attribute(attributes, "type")));
    *index = reader->anchor->metrics.count;
    return CTI_ARRAY_PUSH(&reader->anchor->metrics, metric);
}

static int add_region(anchor_reader *reader, const char **attributes, size_t *index)
{
    cti_cube_region_definition region = {.name = "", .paradigm = "", .role = ""};
    CTI_TRY(number_attribute(attributes, "id", &region.id));
    CTI_TRY(cti_catalog_keep_text(reader->catalog, &region.file, cti_cube_xml_attribute(attributes, "mod")));
    const long long line = strtoll(cti_cube_xml_attribute(attributes, "begin"), NULL, 10); /* -1 if it is not known */
    if (line > 0 && line <= INT_MAX) region.line = (uint32_t)line;
    *index = reader->anchor->regions.count;
    return CTI_ARRAY_PUSH(&reader->anchor->regions, region);
}

static int add_call(cti_cube_anchor *anchor, element parent, const char **attributes, size_t *index)
{
    cti_cube_call_definition call = {.parent = parent.kind == CALL ? parent.index : CTI_ABSENT};
    CTI_TRY(number_attribute(attributes, "calleeId", &call.region_id));
    *index = anchor->calls.count;
    return CTI_ARRAY_PUSH(&anchor->calls, call);
}

static size_t hardware_of(element parent)
{
    return parent.kind == HARDWARE ? parent.index : CTI_ABSENT;
}

static int add_hardware(cti_cube_anchor *anchor, element parent, size_t *index)
{
    *index = anchor->hardware.count;
    return CTI_ARRAY_PUSH(&anchor->hardware, (cti_cube_hardware_definition){hardware_of(parent), "", ""});
}

static int add_group(cti_cube_anchor *anchor, element parent, size_t *index)
{
    const cti_cube_system_definition group = {.hardware = hardware_of(parent), .name = "", .type = "", .creator = ""};
    *index = anchor->groups.count;
    return CTI_ARRAY_PUSH(&anchor->groups, group);
}

static int add_location(cti_cube_anchor *anchor, element parent, const char **attributes, size_t *index)
{
    if (parent.kind != GROUP) return CTI_FAIL(CTI_ERR_FORMAT, "a location stands outside any process");
    cti_cube_system_definition location = {.group = parent.index, .name = "", .type = "", .creator = ""};
    CTI_TRY(number_attribute(attributes, "Id", &location.id));
    *index = anchor->locations.count;
    return CTI_ARRAY_PUSH(&anchor->locations, location);
}

static int start_document(anchor_reader *reader, const char *name, const char **attributes)
{
    const char *version = cti_cube_xml_attribute(attributes, "version");
    if (kind_of(name) != CUBE) return CTI_FAIL(CTI_ERR_FORMAT, "expected <cube>, found <%.40s>", name);
    if (strncmp(version, "4.", 2) != 0)
        return CTI_FAIL(CTI_ERR_FORMAT, "it has Cube's syntax '%.20s', and only 4.x is read", version);
    CTI_TRY(cti_catalog_keep_text(reader->catalog, &reader->anchor->version, version));
    return CTI_ARRAY_PUSH(&reader->open, (element){.kind = CUBE});
}

static int start_element(void *arg, const char *name, const char **attributes)
{
    anchor_reader *reader = arg;
    if (reader->open.count == 0) return start_document(reader, name, attributes);
    const element parent = reader->open.items[reader->open.count - 1];
    element started = {.kind = kind_of(name)};
    if (started.kind >= ATTRIBUTE && started.kind <= LOCATION && ++reader->definition_count > DEFINITION_LIMIT)
        return CTI_FAIL(CTI_ERR_LIMIT, "it has more than %d definitions", DEFINITION_LIMIT);
    if (parent.kind != CALL && started.kind == CALL && reader->open.count > 2)
        return CTI_FAIL(CTI_ERR_FORMAT, "a call path stands outside the call tree");
    switch (started.kind) {
    case ATTRIBUTE: CTI_TRY(add_attribute(reader, parent, attributes)); break;
    case METRIC: CTI_TRY(add_metric(reader, attributes, &started.index)); break;
    case REGION: CTI_TRY(add_region(reader, attributes, &started.index)); break;
    case CALL: CTI_TRY(add_call(reader->anchor, parent, attributes, &started.index)); break;
    case HARDWARE: CTI_TRY(add_hardware(reader->anchor, parent, &started.index)); break;
    case GROUP: CTI_TRY(add_group(reader->anchor, parent, &started.index)); break;
    case LOCATION: CTI_TRY(add_location(reader->anchor, parent, attributes, &started.index)); break;
    default: break;
    }
    return CTI_ARRAY_PUSH(&reader->open, started);
}

static int set_metric_field(cti_catalog *catalog, cti_cube_metric_definition *metric, element_kind field,
                            const char *text)
{
    switch (field) {
    case NAME: return cti_catalog_keep_text(catalog, &metric->name, text);
    case DATA_TYPE: return cti_catalog_keep_text(catalog, &metric->data_type, text);
    case UNIT: return cti_catalog_keep_text(catalog, &metric->unit, text);
    default: return CTI_SUCCESS;
    }
}

static int set_region_field(cti_catalog *catalog, cti_cube_region_definition *region, element_kind field,
                            const char *text)
{
    switch (field) {
    case NAME: return cti_catalog_keep_text(catalog, &region->name, text);
    case PARADIGM: return cti_catalog_keep_text(catalog, &region->paradigm, text);
    case ROLE: return cti_catalog_keep_text(catalog, &region->role, text);
    default: return CTI_SUCCESS;
    }
}

static int set_hardware_field(cti_catalog *catalog, cti_cube_hardware_definition *part, element_kind field,
                              const char *text)
{
    switch (field) {
    case NAME: return cti_catalog_keep_text(catalog, &part->name, text);
    case CLASS: return cti_catalog_keep_text(catalog, &part->class, text);
    default: return CTI_SUCCESS;
    }
}

static int set_system_field(cti_catalog *catalog, cti_cube_system_definition *defined, element_kind field,
                            const char *text)
{
    switch (field) {
    case NAME: return cti_catalog_keep_text(catalog, &defined->name, text);
    case TYPE: return cti_catalog_keep_text(catalog, &defined->type, text);
    case RANK: return parse_number(text, "rank", &defined->rank);
    default: return CTI_SUCCESS;
    }
}

static int end_element(void *arg, const char *text)
{
    anchor_reader *reader = arg;
    cti_cube_anchor *anchor = reader->anchor;
    const element_kind field = reader->open.items[--reader->open.count].kind;
    if (field < NAME) return CTI_SUCCESS;
    const element owner = reader->open.items[reader->open.count - 1];
    switch (owner.kind) {
    case METRIC: return set_metric_field(reader->catalog, &anchor->metrics.items[owner.index], field, text);
    case REGION: return set_region_field(reader->catalog, &anchor->regions.items[owner.index], field, text);
    case HARDWARE: return set_hardware_field(reader->catalog, &anchor->hardware.items[owner.index], field, text);
    case GROUP: return set_system_field(reader->catalog, &anchor->groups.items[owner.index], field, text);
    case LOCATION: return set_system_field(reader->catalog, &anchor->locations.items[owner.index], field, text);
    default: return CTI_SUCCESS;
    }
}

int cti_cube_anchor_read(cti_cube_archive *archive, cti_catalog *catalog, cti_cube_anchor *anchor)
{
    *anchor = (cti_cube_anchor){0};
    const cti_cube_member *member = cti_cube_archive_find(archive, CTI_CUBE_ANCHOR);
    if (archive->damage && (!member || member->cut_short))
        return CTI_FAIL(CTI_ERR_FORMAT, "%s. No value can be read without all of " CTI_CUBE_ANCHOR, archive->damage);
    if (!member)
        return CTI_CUBE_DAMAGED(archive, CTI_CUBE_ANCHOR, "it is missing, and no value can be read without it");
    anchor_reader reader = {.catalog = catalog, .anchor = anchor};
    const int status =
        cti_cube_xml_parse(archive, member, &(cti_cube_xml_handlers){start_element, end_element, &reader});
    free(reader.open.items);
    return status;
}

void cti_cube_anchor_free(cti_cube_anchor *anchor)
{
    free(anchor->metrics.items);
    free(anchor->regions.items);
    free(anchor->calls.items);
    free(anchor->hardware.items);
    free(anchor->groups.items);
    free(anchor->locations.items);
}
