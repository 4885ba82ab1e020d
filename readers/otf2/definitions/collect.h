/* Keeping the global definitions as a parser finds them. An id that is defined twice in different ways gives a warning.
 */
#ifndef CTI_READERS_OTF2_COLLECT_H
#define CTI_READERS_OTF2_COLLECT_H

#include "readers/otf2/definitions/definitions.h"
#include "readers/otf2/files/fields.h"

int cti_otf2_define_clock(cti_otf2_definitions *self, uint64_t resolution, uint64_t offset, uint64_t length);
int cti_otf2_define_string(cti_otf2_definitions *self, OTF2_StringRef id, const char *text);
int cti_otf2_define_region(cti_otf2_definitions *self, cti_otf2_region_definition region);
int cti_otf2_define_context(cti_otf2_definitions *self, cti_otf2_context_definition context);
int cti_otf2_define_location(cti_otf2_definitions *self, cti_otf2_location_definition location);
int cti_otf2_define_process(cti_otf2_definitions *self, cti_otf2_process_definition process);
int cti_otf2_define_node(cti_otf2_definitions *self, cti_otf2_node_definition node);
int cti_otf2_define_domain(cti_otf2_definitions *self, OTF2_SystemTreeNodeRef node, OTF2_SystemTreeDomain domain);

/* The group gets a copy of the members. */
int cti_otf2_define_group(cti_otf2_definitions *self, OTF2_GroupRef id, cti_otf2_group_definition group,
                          const uint64_t members[]);
int cti_otf2_define_comm(cti_otf2_definitions *self, cti_otf2_comm_definition comm);
int cti_otf2_define_window(cti_otf2_definitions *self, OTF2_RmaWinRef id, OTF2_CommRef comm);

/* The mode and the type say whether the counter accumulates. */
int cti_otf2_define_member(cti_otf2_definitions *self, OTF2_MetricMemberRef id, cti_otf2_counter_definition counter,
                           OTF2_MetricMode mode, OTF2_Type type);
int cti_otf2_define_class(cti_otf2_definitions *self, OTF2_MetricRef id, uint8_t count,
                          const OTF2_MetricMemberRef members[], OTF2_MetricOccurrence occurrence);
int cti_otf2_define_instance(cti_otf2_definitions *self, cti_otf2_instance_definition instance);

/* The two parsers. libotf2's takes any version, and clears a whole chunk of up to 16 MiB first. */
int cti_otf2_parse_with_library(cti_otf2_definitions *self, const char *path);

/* CTI's takes a record at a time, of OTF2 2.0 or later. A malformed one gets bad fields. */
int cti_otf2_parse_record(cti_otf2_definitions *self, uint8_t kind, cti_otf2_fields *fields);

#endif
