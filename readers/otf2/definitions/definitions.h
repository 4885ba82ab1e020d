/* The global definitions as the file gives them. They may refer to later ones, so they are resolved at the end. */
#ifndef CTI_READERS_OTF2_DEFINITIONS_H
#define CTI_READERS_OTF2_DEFINITIONS_H

#include "readers/otf2/archive.h"

#include <otf2/otf2.h>

typedef struct {
    OTF2_RegionRef id;
    OTF2_StringRef name;
    OTF2_RegionRole role;
    OTF2_Paradigm paradigm;
    OTF2_StringRef file;
    uint32_t line;
} cti_otf2_region_definition;

typedef struct {
    OTF2_CallingContextRef id, parent;
    OTF2_RegionRef region;
} cti_otf2_context_definition;

typedef struct {
    OTF2_LocationRef id;
    OTF2_StringRef name;
    OTF2_LocationType type;
    OTF2_LocationGroupRef process;
    uint64_t events;
} cti_otf2_location_definition;

typedef struct {
    OTF2_LocationGroupRef id, creator;
    OTF2_StringRef name;
    OTF2_LocationGroupType type;
    OTF2_SystemTreeNodeRef node;
} cti_otf2_process_definition;

typedef struct {
    OTF2_SystemTreeNodeRef id, parent;
    OTF2_StringRef name, class_name;
} cti_otf2_node_definition;

typedef struct {
    OTF2_GroupType type;
    OTF2_Paradigm paradigm;
    OTF2_GroupFlag flags;
    uint32_t size;
    uint64_t *members;
} cti_otf2_group_definition;

typedef struct {
    OTF2_CommRef id;
    OTF2_GroupRef group, other_group;
} cti_otf2_comm_definition;

/* A metric member. */
typedef struct {
    OTF2_StringRef name, unit;
    OTF2_Base base;
    int64_t exponent;
    bool accumulates; /* it counts upwards in whole numbers */
} cti_otf2_counter_definition;

/* One value of a metric class. Those of a class follow each other. */
typedef struct {
    OTF2_MetricRef metric;
    OTF2_MetricMemberRef member;
    uint8_t position;
    bool with_calls; /* it is recorded with enters and leaves */
} cti_otf2_value_definition;

typedef struct {
    OTF2_MetricRef id, metric_class;
    OTF2_LocationRef recorder;
} cti_otf2_instance_definition;

typedef struct {
    cti_otf2_archive *archive;
    int status; /* of the callback that interrupted */

    cti_map fingerprints; /* by (id, kind), to find ids that are defined twice in different ways */
    cti_names strings;
    cti_map string_by_id;
    CTI_ARRAY(cti_otf2_region_definition) regions;
    CTI_ARRAY(cti_otf2_context_definition) contexts;
    cti_map context_by_id;
    CTI_ARRAY(cti_otf2_location_definition) locations;
    CTI_ARRAY(cti_otf2_process_definition) processes;
    CTI_ARRAY(cti_otf2_node_definition) nodes; /* of the system tree */
    cti_map node_by_id;
    cti_map shared_memory_nodes; /* holds their ids */
    uint32_t rank_count;         /* this and the next are set with the locations */
    bool world_repeats;          /* MPI's list of locations names a process twice */
    CTI_ARRAY(cti_otf2_group_definition) groups;
    cti_map group_by_id;
    cti_map list_by_paradigm; /* to the group that lists all its locations */
    CTI_ARRAY(cti_otf2_comm_definition) comms;
    CTI_ARRAY(cti_otf2_counter_definition) counters;
    cti_map counter_by_id;
    CTI_ARRAY(cti_otf2_value_definition) values;
    CTI_ARRAY(cti_otf2_instance_definition) instances;
} cti_otf2_definitions;

/* The string with that id, or `otherwise`. */
static inline const char *cti_otf2_text(const cti_otf2_definitions *definitions, OTF2_StringRef id,
                                        const char *otherwise)
{
    const size_t index = cti_map_get(&definitions->string_by_id, id);
    return index == CTI_ABSENT ? otherwise : definitions->strings.texts.items[index];
}

int cti_otf2_warn_of_conflict(const cti_otf2_definitions *definitions, const char *kind, uint64_t id);

/* The index of the location with that id, or CTI_ABSENT. Only once the locations are resolved. */
size_t cti_otf2_find_location(const cti_otf2_definitions *definitions, OTF2_LocationRef id);

/* The name of the host that is, or lies above, a node of the system tree, or "". */
const char *cti_otf2_host(const cti_otf2_definitions *definitions, OTF2_SystemTreeNodeRef id);

/* Each fills its part of the archive and the catalog, in this order. */
int cti_otf2_resolve_regions(const cti_otf2_definitions *definitions);
int cti_otf2_resolve_locations(cti_otf2_definitions *definitions);
int cti_otf2_resolve_communicators(const cti_otf2_definitions *definitions);
int cti_otf2_resolve_metrics(const cti_otf2_definitions *definitions);

#endif
