/* Parsing the global definitions with libotf2. */
#include "readers/otf2/definitions/collect.h"
#include "readers/otf2/library.h"

/* libotf2 dictates the callbacks' parameters. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

static OTF2_CallbackCode callback_code(cti_otf2_definitions *self, int status)
{
    return cti_otf2_callback_code(status, &self->status);
}

static OTF2_CallbackCode on_clock(void *data, uint64_t resolution, uint64_t offset, uint64_t length, uint64_t date)
{
    return callback_code(data, cti_otf2_define_clock(data, resolution, offset, length));
}

static OTF2_CallbackCode on_string(void *data, OTF2_StringRef id, const char *text)
{
    return callback_code(data, cti_otf2_define_string(data, id, text));
}

static OTF2_CallbackCode on_region(void *data, OTF2_RegionRef id, OTF2_StringRef name, OTF2_StringRef canonical_name,
                                   OTF2_StringRef description, OTF2_RegionRole role, OTF2_Paradigm paradigm,
                                   OTF2_RegionFlag flags, OTF2_StringRef file, uint32_t first_line, uint32_t last_line)
{
    const cti_otf2_region_definition region = {id, name, role, paradigm, file, first_line};
    return callback_code(data, cti_otf2_define_region(data, region));
}

static OTF2_CallbackCode on_context(void *data, OTF2_CallingContextRef id, OTF2_RegionRef region,
                                    OTF2_SourceCodeLocationRef source, OTF2_CallingContextRef parent)
{
    return callback_code(data, cti_otf2_define_context(data, (cti_otf2_context_definition){id, parent, region}));
}

static OTF2_CallbackCode on_location(void *data, OTF2_LocationRef id, OTF2_StringRef name, OTF2_LocationType type,
                                     uint64_t events, OTF2_LocationGroupRef process)
{
    const cti_otf2_location_definition location = {id, name, type, process, events};
    return callback_code(data, cti_otf2_define_location(data, location));
}

static OTF2_CallbackCode on_process(void *data, OTF2_LocationGroupRef id, OTF2_StringRef name,
                                    OTF2_LocationGroupType type, OTF2_SystemTreeNodeRef node,
                                    OTF2_LocationGroupRef creator)
{
    const cti_otf2_process_definition process = {id, creator, name, type, node};
    return callback_code(data, cti_otf2_define_process(data, process));
}

static OTF2_CallbackCode on_node(void *data, OTF2_SystemTreeNodeRef id, OTF2_StringRef name, OTF2_StringRef class_name,
                                 OTF2_SystemTreeNodeRef parent)
{
    return callback_code(data, cti_otf2_define_node(data, (cti_otf2_node_definition){id, parent, name, class_name}));
}

static OTF2_CallbackCode on_domain(void *data, OTF2_SystemTreeNodeRef id, OTF2_SystemTreeDomain domain)
{
    return callback_code(data, cti_otf2_define_domain(data, id, domain));
}

static OTF2_CallbackCode on_group(void *data, OTF2_GroupRef id, OTF2_StringRef name, OTF2_GroupType type,
                                  OTF2_Paradigm paradigm, OTF2_GroupFlag flags, uint32_t size, const uint64_t *members)
{
    const cti_otf2_group_definition group = {type, paradigm, flags, size, NULL};
    return callback_code(data, cti_otf2_define_group(data, id, group, members));
}

static OTF2_CallbackCode on_intercomm(void *data, OTF2_CommRef id, OTF2_StringRef name, OTF2_GroupRef group,
                                      OTF2_GroupRef other_group, OTF2_CommRef parent, OTF2_CommFlag flags)
{
    return callback_code(data, cti_otf2_define_comm(data, (cti_otf2_comm_definition){id, group, other_group}));
}

static OTF2_CallbackCode on_comm(void *data, OTF2_CommRef id, OTF2_StringRef name, OTF2_GroupRef group,
                                 OTF2_CommRef parent, OTF2_CommFlag flags)
{
    return on_intercomm(data, id, name, group, OTF2_UNDEFINED_GROUP, parent, flags);
}

static OTF2_CallbackCode on_window(void *data, OTF2_RmaWinRef id, OTF2_StringRef name, OTF2_CommRef comm,
                                   OTF2_RmaWinFlag flags)
{
    return callback_code(data, cti_otf2_define_window(data, id, comm));
}

static OTF2_CallbackCode on_member(void *data, OTF2_MetricMemberRef id, OTF2_StringRef name, OTF2_StringRef description,
                                   OTF2_MetricType source, OTF2_MetricMode mode, OTF2_Type type, OTF2_Base base,
                                   int64_t exponent, OTF2_StringRef unit)
{
    const cti_otf2_counter_definition counter = {name, unit, base, .exponent = exponent};
    return callback_code(data, cti_otf2_define_member(data, id, counter, mode, type));
}

static OTF2_CallbackCode on_class(void *data, OTF2_MetricRef id, uint8_t count, const OTF2_MetricMemberRef *members,
                                  OTF2_MetricOccurrence occurrence, OTF2_RecorderKind recorder)
{
    return callback_code(data, cti_otf2_define_class(data, id, count, members, occurrence));
}

static OTF2_CallbackCode on_instance(void *data, OTF2_MetricRef id, OTF2_MetricRef metric_class,
                                     OTF2_LocationRef recorder, OTF2_MetricScope scope_kind, uint64_t scope)
{
    return callback_code(data,
                         cti_otf2_define_instance(data, (cti_otf2_instance_definition){id, metric_class, recorder}));
}

/* NOLINTEND(misc-unused-parameters) */

static OTF2_ErrorCode register_callbacks(OTF2_Reader *reader, OTF2_GlobalDefReader *source, cti_otf2_definitions *self)
{
    OTF2_GlobalDefReaderCallbacks *callbacks = OTF2_GlobalDefReaderCallbacks_New();
    if (!callbacks) return OTF2_ERROR_MEM_ALLOC_FAILED;
    OTF2_GlobalDefReaderCallbacks_SetClockPropertiesCallback(callbacks, on_clock);
    OTF2_GlobalDefReaderCallbacks_SetStringCallback(callbacks, on_string);
    OTF2_GlobalDefReaderCallbacks_SetRegionCallback(callbacks, on_region);
    OTF2_GlobalDefReaderCallbacks_SetCallingContextCallback(callbacks, on_context);
    OTF2_GlobalDefReaderCallbacks_SetLocationCallback(callbacks, on_location);
    OTF2_GlobalDefReaderCallbacks_SetLocationGroupCallback(callbacks, on_process);
    OTF2_GlobalDefReaderCallbacks_SetSystemTreeNodeCallback(callbacks, on_node);
    OTF2_GlobalDefReaderCallbacks_SetSystemTreeNodeDomainCallback(callbacks, on_domain);
    OTF2_GlobalDefReaderCallbacks_SetGroupCallback(callbacks, on_group);
    OTF2_GlobalDefReaderCallbacks_SetCommCallback(callbacks, on_comm);
    OTF2_GlobalDefReaderCallbacks_SetInterCommCallback(callbacks, on_intercomm);
    OTF2_GlobalDefReaderCallbacks_SetRmaWinCallback(callbacks, on_window);
    OTF2_GlobalDefReaderCallbacks_SetMetricMemberCallback(callbacks, on_member);
    OTF2_GlobalDefReaderCallbacks_SetMetricClassCallback(callbacks, on_class);
    OTF2_GlobalDefReaderCallbacks_SetMetricInstanceCallback(callbacks, on_instance);
    const OTF2_ErrorCode code = OTF2_Reader_RegisterGlobalDefCallbacks(reader, source, callbacks, self);
    OTF2_GlobalDefReaderCallbacks_Delete(callbacks);
    return code;
}

int cti_otf2_parse_with_library(cti_otf2_definitions *self, const char *path)
{
    OTF2_Reader *reader = NULL;
    CTI_TRY(cti_otf2_library_open(self->archive->catalog->input.path, &reader));
    OTF2_GlobalDefReader *source = OTF2_Reader_GetGlobalDefReader(reader);
    uint64_t count = 0;
    const bool whole = source && register_callbacks(reader, source, self) == OTF2_SUCCESS &&
                       OTF2_Reader_ReadAllGlobalDefinitions(reader, source, &count) == OTF2_SUCCESS;
    const int status = whole || self->status != CTI_SUCCESS ? self->status : cti_otf2_library_failure(path);
    (void)OTF2_Reader_Close(reader);
    return status;
}
