/* Reading the global definitions with libotf2. */
#include "readers/otf2/definitions/definitions.h"

#include "readers/otf2/files/chunks.h"
#include "readers/otf2/library.h"

#include <inttypes.h>
#include <stdlib.h>

/* libotf2 dictates the callbacks' parameters. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

static OTF2_CallbackCode callback_code(cti_otf2_definitions *self, int status)
{
    return cti_otf2_callback_code(status, &self->status);
}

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

/* For a definition whose callback has stored it with that status. */
static OTF2_CallbackCode stored(cti_otf2_definitions *self, int status, id_kind kind, uint32_t id, uint64_t fingerprint)
{
    return callback_code(self, status == CTI_SUCCESS ? check_unique(self, kind, id, fingerprint) : status);
}

static OTF2_CallbackCode on_clock(void *data, uint64_t resolution, uint64_t offset, uint64_t length, uint64_t date)
{
    CTI_Input *input = &((cti_otf2_definitions *)data)->archive->catalog->input;
    input->ticks_per_second = resolution;
    input->start = offset;
    input->end = offset + length < offset ? UINT64_MAX : offset + length;
    return stored(data, CTI_SUCCESS, CLOCK, 0, resolution);
}

static OTF2_CallbackCode on_string(void *data, OTF2_StringRef id, const char *text)
{
    cti_otf2_definitions *self = data;
    size_t index = 0;
    int status = cti_names_intern(&self->strings, text, &index);
    const size_t earlier = cti_map_get(&self->string_by_id, id);
    if (status == CTI_SUCCESS && earlier != CTI_ABSENT && earlier != index)
        status = cti_otf2_warn_of_conflict(self, "string", id);
    return callback_code(self, status == CTI_SUCCESS ? cti_map_put(&self->string_by_id, id, index) : status);
}

static OTF2_CallbackCode on_region(void *data, OTF2_RegionRef id, OTF2_StringRef name, OTF2_StringRef canonical_name,
                                   OTF2_StringRef description, OTF2_RegionRole role, OTF2_Paradigm paradigm,
                                   OTF2_RegionFlag flags, OTF2_StringRef file, uint32_t first_line, uint32_t last_line)
{
    cti_otf2_definitions *self = data;
    return callback_code(
        self, CTI_ARRAY_PUSH(&self->regions, (cti_otf2_region_definition){id, name, role, paradigm, file, first_line}));
}

static OTF2_CallbackCode on_context(void *data, OTF2_CallingContextRef id, OTF2_RegionRef region,
                                    OTF2_SourceCodeLocationRef source, OTF2_CallingContextRef parent)
{
    cti_otf2_definitions *self = data;
    int status = CTI_ARRAY_PUSH(&self->contexts, (cti_otf2_context_definition){id, parent, region});
    if (status == CTI_SUCCESS) status = cti_map_put(&self->context_by_id, id, self->contexts.count - 1);
    return stored(self, status, CONTEXT, id, cti_pair(region, parent));
}

static OTF2_CallbackCode on_location(void *data, OTF2_LocationRef id, OTF2_StringRef name, OTF2_LocationType type,
                                     uint64_t events, OTF2_LocationGroupRef process)
{
    cti_otf2_definitions *self = data;
    const cti_otf2_location_definition location = {id, name, type, process, .empty = events == 0};
    return callback_code(self, CTI_ARRAY_PUSH(&self->locations, location));
}

static OTF2_CallbackCode on_process(void *data, OTF2_LocationGroupRef id, OTF2_StringRef name,
                                    OTF2_LocationGroupType type, OTF2_SystemTreeNodeRef node,
                                    OTF2_LocationGroupRef creator)
{
    cti_otf2_definitions *self = data;
    const int status = CTI_ARRAY_PUSH(&self->processes, (cti_otf2_process_definition){id, creator, name, type, node});
    return stored(self, status, PROCESS, id, cti_pair(creator, type));
}

static OTF2_CallbackCode on_node(void *data, OTF2_SystemTreeNodeRef id, OTF2_StringRef name, OTF2_StringRef class_name,
                                 OTF2_SystemTreeNodeRef parent)
{
    cti_otf2_definitions *self = data;
    const int status = CTI_ARRAY_PUSH(&self->nodes, (cti_otf2_node_definition){id, parent, name, class_name});
    return callback_code(self, status ? status : cti_map_put(&self->node_by_id, id, self->nodes.count - 1));
}

static OTF2_CallbackCode on_domain(void *data, OTF2_SystemTreeNodeRef id, OTF2_SystemTreeDomain domain)
{
    cti_otf2_definitions *self = data;
    if (domain != OTF2_SYSTEM_TREE_DOMAIN_SHARED_MEMORY) return OTF2_CALLBACK_SUCCESS;
    return callback_code(self, cti_map_put(&self->shared_memory_nodes, id, 0));
}

static int add_group(cti_otf2_definitions *self, OTF2_GroupRef id, cti_otf2_group_definition group,
                     const uint64_t members[])
{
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

static OTF2_CallbackCode on_group(void *data, OTF2_GroupRef id, OTF2_StringRef name, OTF2_GroupType type,
                                  OTF2_Paradigm paradigm, OTF2_GroupFlag flags, uint32_t size, const uint64_t *members)
{
    if (type == OTF2_GROUP_TYPE_REGIONS || type == OTF2_GROUP_TYPE_METRIC) return OTF2_CALLBACK_SUCCESS;
    return callback_code(data,
                         add_group(data, id, (cti_otf2_group_definition){type, paradigm, flags, size, NULL}, members));
}

static OTF2_CallbackCode on_intercomm(void *data, OTF2_CommRef id, OTF2_StringRef name, OTF2_GroupRef group,
                                      OTF2_GroupRef other_group, OTF2_CommRef parent, OTF2_CommFlag flags)
{
    cti_otf2_definitions *self = data;
    const int status = CTI_ARRAY_PUSH(&self->comms, (cti_otf2_comm_definition){id, group, other_group});
    return stored(self, status, COMMUNICATOR, id, cti_pair(group, other_group));
}

static OTF2_CallbackCode on_comm(void *data, OTF2_CommRef id, OTF2_StringRef name, OTF2_GroupRef group,
                                 OTF2_CommRef parent, OTF2_CommFlag flags)
{
    return on_intercomm(data, id, name, group, OTF2_UNDEFINED_GROUP, parent, flags);
}

static OTF2_CallbackCode on_window(void *data, OTF2_RmaWinRef id, OTF2_StringRef name, OTF2_CommRef comm,
                                   OTF2_RmaWinFlag flags)
{
    cti_otf2_definitions *self = data;
    return stored(self, cti_map_put(&self->archive->comm_by_window, id, comm), WINDOW, id, comm);
}

static OTF2_CallbackCode on_member(void *data, OTF2_MetricMemberRef id, OTF2_StringRef name, OTF2_StringRef description,
                                   OTF2_MetricType source, OTF2_MetricMode mode, OTF2_Type type, OTF2_Base base,
                                   int64_t exponent, OTF2_StringRef unit)
{
    cti_otf2_definitions *self = data;
    const bool accumulates =
        mode == OTF2_METRIC_ACCUMULATED_START && (type == OTF2_TYPE_UINT64 || type == OTF2_TYPE_INT64);
    const int status =
        CTI_ARRAY_PUSH(&self->counters, (cti_otf2_counter_definition){name, unit, base, exponent, accumulates});
    return stored(self, status ? status : cti_map_put(&self->counter_by_id, id, self->counters.count - 1),
                  METRIC_MEMBER, id, name);
}

static OTF2_CallbackCode on_class(void *data, OTF2_MetricRef id, uint8_t count, const OTF2_MetricMemberRef *members,
                                  OTF2_MetricOccurrence occurrence, OTF2_RecorderKind recorder)
{
    cti_otf2_definitions *self = data;
    int status = CTI_SUCCESS;
    const bool with_calls = occurrence != OTF2_METRIC_ASYNCHRONOUS;
    for (uint8_t i = 0; i < count && status == CTI_SUCCESS; i++)
        status = CTI_ARRAY_PUSH(&self->values, (cti_otf2_value_definition){id, members[i], i, with_calls});
    uint64_t fingerprint = 0;
    for (uint8_t i = 0; i < count; i++) fingerprint = mix(fingerprint, members[i]);
    return stored(self, status, METRIC, id, fingerprint);
}

static OTF2_CallbackCode on_instance(void *data, OTF2_MetricRef id, OTF2_MetricRef metric_class,
                                     OTF2_LocationRef recorder, OTF2_MetricScope scope_kind, uint64_t scope)
{
    cti_otf2_definitions *self = data;
    const int status = CTI_ARRAY_PUSH(&self->instances, (cti_otf2_instance_definition){id, metric_class, recorder});
    return stored(self, status, METRIC, id, metric_class);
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

static int collect(cti_otf2_definitions *self, const char *path)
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

static int check_records(const cti_otf2_archive *archive, cti_otf2_chunks *chunks)
{
    uint64_t count = 0;
    for (cti_otf2_record record;; count++) {
        CTI_TRY(cti_otf2_chunks_next(chunks, &record));
        if (record.kind == CTI_OTF2_END_OF_FILE) break;
        CTI_TRY(cti_otf2_check_definition(chunks, record));
    }
    if (count >= archive->definition_count) return CTI_SUCCESS;
    return CTI_FAIL(CTI_ERR_FORMAT, "%s: it holds %" PRIu64 " of the %" PRIu64 " definitions that the anchor lists",
                    chunks->file.path, count, archive->definition_count);
}

/* libotf2 reads on past the end of a file that is cut short, so it gets whole files only. */
static int check_file(const cti_otf2_archive *archive, const char *path)
{
    cti_otf2_chunks chunks;
    CTI_TRY(cti_otf2_chunks_open(&chunks, path, archive->definition_chunk_size, false, false));
    const int status = check_records(archive, &chunks);
    cti_file_close(&chunks.file);
    return status;
}

static int read_and_resolve(cti_otf2_definitions *self)
{
    const char *path = NULL;
    CTI_TRY(cti_catalog_keep(self->archive->catalog, &path, "%s.def", self->archive->stem));
    if (!self->archive->compressed) CTI_TRY(check_file(self->archive, path));
    CTI_TRY(collect(self, path));
    CTI_TRY(cti_otf2_resolve_regions(self));
    CTI_TRY(cti_otf2_resolve_locations(self));
    CTI_TRY(cti_otf2_resolve_communicators(self));
    return cti_otf2_resolve_metrics(self);
}

int cti_otf2_read_definitions(cti_otf2_archive *archive)
{
    cti_otf2_definitions self = {.archive = archive};
    const int status = read_and_resolve(&self);
    cti_names_free(&self.strings);
    cti_map_free(&self.string_by_id);
    cti_map_free(&self.fingerprints);
    cti_map_free(&self.context_by_id);
    cti_map_free(&self.node_by_id);
    cti_map_free(&self.shared_memory_nodes);
    cti_map_free(&self.group_by_id);
    cti_map_free(&self.list_by_paradigm);
    cti_map_free(&self.counter_by_id);
    free(self.regions.items);
    free(self.locations.items);
    free(self.processes.items);
    free(self.nodes.items);
    for (size_t i = 0; i < self.groups.count; i++) free(self.groups.items[i].members);
    free(self.groups.items);
    free(self.contexts.items);
    free(self.comms.items);
    free(self.counters.items);
    free(self.values.items);
    free(self.instances.items);
    return status;
}
