/* Reading the global definitions with libotf2. */
#include "readers/otf2/definitions.h"

#include "readers/otf2/chunks.h"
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

static OTF2_CallbackCode on_clock(void *data, uint64_t resolution, uint64_t offset, uint64_t length, uint64_t date)
{
    CTI_Input *input = &((cti_otf2_definitions *)data)->archive->catalog->input;
    input->ticks_per_second = resolution;
    input->start = offset;
    input->end = offset + length < offset ? UINT64_MAX : offset + length;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_string(void *data, OTF2_StringRef id, const char *text)
{
    cti_otf2_definitions *self = data;
    size_t index = 0;
    const int status = cti_names_intern(&self->strings, text, &index);
    return callback_code(self, status == CTI_SUCCESS ? cti_map_put(&self->string_by_id, id, index) : status);
}

static OTF2_CallbackCode on_region(void *data, OTF2_RegionRef id, OTF2_StringRef name, OTF2_StringRef canonical_name,
                                   OTF2_StringRef description, OTF2_RegionRole role, OTF2_Paradigm paradigm,
                                   OTF2_RegionFlag flags, OTF2_StringRef file, uint32_t first_line, uint32_t last_line)
{
    cti_otf2_definitions *self = data;
    return callback_code(self, CTI_ARRAY_PUSH(&self->regions, (cti_otf2_region_definition){id, name, role, paradigm}));
}

static OTF2_CallbackCode on_context(void *data, OTF2_CallingContextRef id, OTF2_RegionRef region,
                                    OTF2_SourceCodeLocationRef source, OTF2_CallingContextRef parent)
{
    cti_otf2_definitions *self = data;
    return callback_code(self, cti_map_put(&self->archive->region_by_context, id, region));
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
    return callback_code(self,
                         CTI_ARRAY_PUSH(&self->processes, (cti_otf2_process_definition){id, creator, name, type}));
}

static int set_world(cti_otf2_definitions *self, uint32_t size, const uint64_t members[])
{
    self->world.count = 0;
    for (uint32_t rank = 0; rank < size; rank++) CTI_TRY(CTI_ARRAY_PUSH(&self->world, members[rank]));
    return CTI_SUCCESS;
}

static int add_group(cti_otf2_definitions *self, OTF2_GroupRef id, cti_otf2_group group, const uint64_t members[])
{
    cti_otf2_archive *archive = self->archive;
    CTI_TRY(cti_map_put(&self->group_by_id, id, archive->groups.count));
    CTI_TRY(CTI_ARRAY_PUSH(&archive->groups, group));
    if (group.size == 0) return CTI_SUCCESS;
    uint64_t *copy = malloc(group.size * sizeof *copy);
    if (!copy) return CTI_OUT_OF_MEMORY();
    archive->groups.items[archive->groups.count - 1].members = memcpy(copy, members, group.size * sizeof *copy);
    return CTI_SUCCESS;
}

static OTF2_CallbackCode on_group(void *data, OTF2_GroupRef id, OTF2_StringRef name, OTF2_GroupType type,
                                  OTF2_Paradigm paradigm, OTF2_GroupFlag flags, uint32_t size, const uint64_t *members)
{
    cti_otf2_definitions *self = data;
    /* The list of MPI locations is kept apart from the groups, since EZTrace gives its id to a communicator's group
     * too. */
    if (type == OTF2_GROUP_TYPE_COMM_LOCATIONS)
        return callback_code(self, paradigm == OTF2_PARADIGM_MPI ? set_world(self, size, members) : CTI_SUCCESS);
    cti_otf2_group group = {CTI_OTF2_LISTED_RANKS, size, NULL};
    if (flags & OTF2_GROUP_FLAG_GLOBAL_MEMBERS) group.numbering = CTI_OTF2_WORLD_RANKS;
    if (type == OTF2_GROUP_TYPE_COMM_SELF) group.numbering = CTI_OTF2_SELF;
    return callback_code(self, add_group(self, id, group, members));
}

static OTF2_CallbackCode on_intercomm(void *data, OTF2_CommRef id, OTF2_StringRef name, OTF2_GroupRef group,
                                      OTF2_GroupRef other_group, OTF2_CommRef parent, OTF2_CommFlag flags)
{
    cti_otf2_definitions *self = data;
    return callback_code(self, CTI_ARRAY_PUSH(&self->comms, (cti_otf2_comm_definition){id, group, other_group}));
}

static OTF2_CallbackCode on_comm(void *data, OTF2_CommRef id, OTF2_StringRef name, OTF2_GroupRef group,
                                 OTF2_CommRef parent, OTF2_CommFlag flags)
{
    return on_intercomm(data, id, name, group, OTF2_UNDEFINED_GROUP, parent, flags);
}

static OTF2_CallbackCode on_member(void *data, OTF2_MetricMemberRef id, OTF2_StringRef name, OTF2_StringRef description,
                                   OTF2_MetricType source, OTF2_MetricMode mode, OTF2_Type type, OTF2_Base base,
                                   int64_t exponent, OTF2_StringRef unit)
{
    cti_otf2_definitions *self = data;
    if (mode != OTF2_METRIC_ACCUMULATED_START || (type != OTF2_TYPE_UINT64 && type != OTF2_TYPE_INT64))
        return OTF2_CALLBACK_SUCCESS;
    const int status = CTI_ARRAY_PUSH(&self->counters, (cti_otf2_counter_definition){name, unit, base, exponent});
    return callback_code(self, status ? status : cti_map_put(&self->counter_by_id, id, self->counters.count - 1));
}

static OTF2_CallbackCode on_class(void *data, OTF2_MetricRef id, uint8_t count, const OTF2_MetricMemberRef *members,
                                  OTF2_MetricOccurrence occurrence, OTF2_RecorderKind recorder)
{
    cti_otf2_definitions *self = data;
    int status = CTI_SUCCESS;
    for (uint8_t i = 0; i < count && occurrence != OTF2_METRIC_ASYNCHRONOUS && status == CTI_SUCCESS; i++)
        status = CTI_ARRAY_PUSH(&self->values, (cti_otf2_value_definition){id, members[i], i});
    return callback_code(self, status);
}

static OTF2_CallbackCode on_instance(void *data, OTF2_MetricRef id, OTF2_MetricRef metric_class,
                                     OTF2_LocationRef recorder, OTF2_MetricScope scope_kind, uint64_t scope)
{
    cti_otf2_definitions *self = data;
    return callback_code(self, CTI_ARRAY_PUSH(&self->instances, (cti_otf2_instance_definition){id, metric_class}));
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
    OTF2_GlobalDefReaderCallbacks_SetGroupCallback(callbacks, on_group);
    OTF2_GlobalDefReaderCallbacks_SetCommCallback(callbacks, on_comm);
    OTF2_GlobalDefReaderCallbacks_SetInterCommCallback(callbacks, on_intercomm);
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

/* On an intercommunicator, peers are ranks of the other side. */
static int resolve_comm(const cti_otf2_definitions *self, const cti_otf2_comm_definition *comm)
{
    cti_otf2_archive *archive = self->archive;
    const size_t first = cti_map_get(&self->group_by_id, comm->group);
    const size_t second = cti_map_get(&self->group_by_id, comm->other_group);
    if (first == CTI_ABSENT) return CTI_SUCCESS;
    const cti_otf2_group *group = &archive->groups.items[first];
    for (uint32_t i = 0; second != CTI_ABSENT && i < group->size; i++)
        CTI_TRY(cti_map_put(&archive->remote_groups, cti_otf2_pair(comm->id, group->members[i]), second));
    const bool always_first = second != CTI_ABSENT && group->numbering == CTI_OTF2_SELF;
    return cti_map_put(&archive->group_by_comm, comm->id, always_first ? second : first);
}

static int read_and_resolve(cti_otf2_definitions *self)
{
    const char *path = NULL;
    CTI_TRY(cti_catalog_keep(self->archive->catalog, &path, "%s.def", self->archive->stem));
    if (!self->archive->compressed) CTI_TRY(check_file(self->archive, path));
    CTI_TRY(collect(self, path));
    CTI_TRY(cti_otf2_resolve_regions(self));
    CTI_TRY(cti_otf2_resolve_locations(self));
    for (size_t i = 0; i < self->comms.count; i++) CTI_TRY(resolve_comm(self, &self->comms.items[i]));
    return cti_otf2_resolve_metrics(self);
}

int cti_otf2_read_definitions(cti_otf2_archive *archive)
{
    cti_otf2_definitions self = {.archive = archive};
    const int status = read_and_resolve(&self);
    cti_names_free(&self.strings);
    cti_map_free(&self.string_by_id);
    cti_map_free(&self.group_by_id);
    cti_map_free(&self.counter_by_id);
    free(self.regions.items);
    free(self.locations.items);
    free(self.processes.items);
    free(self.world.items);
    free(self.comms.items);
    free(self.counters.items);
    free(self.values.items);
    free(self.instances.items);
    return status;
}
