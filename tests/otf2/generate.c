#include "tests/otf2/writers.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum { EMPTY_STRING = REGION_COUNT, FIRST_METRIC_STRING, FIRST_MORE_STRING = 1000 };
enum { DEFINITION_CHUNK_SIZE = 1 << 22, CLOCK_OFFSETS = 5 };

void must(OTF2_ErrorCode code)
{
    if (code != OTF2_SUCCESS) abort();
}

uint32_t local_id(const trace_shape *shape, size_t location, uint32_t id, uint32_t count)
{
    if (!shape->mapped) return id;
    const uint32_t turned = (uint32_t)((id + location + 1) % count);
    return location % 2 == 0 ? turned : 1600000000 + 3 * turned;
}

static void write_mapping(OTF2_DefWriter *writer, const trace_shape *shape, size_t location, OTF2_MappingType type,
                          uint32_t first, uint32_t count)
{
    uint64_t dense[REGION_COUNT];
    OTF2_IdMap *map = location % 2 ? OTF2_IdMap_Create(OTF2_ID_MAP_SPARSE, count) : NULL;
    for (uint32_t id = 0; id < count; id++) {
        if (map)
            must(OTF2_IdMap_AddIdPair(map, local_id(shape, location, id, count), first + id));
        else
            dense[local_id(shape, location, id, count)] = first + id;
    }
    if (!map) map = OTF2_IdMap_CreateFromUint64Array(count, dense, false);
    must(OTF2_DefWriter_WriteMappingTable(writer, type, map));
    OTF2_IdMap_Free(map);
}

/* The offsets cover the middle of the run only, so that the outer intervals have to extend. */
static void write_clock_offsets(OTF2_DefWriter *writer, const trace_shape *shape, size_t location, uint64_t end)
{
    const int64_t step = (int64_t)end / (CLOCK_OFFSETS + 1) + 1;
    for (int64_t i = 1; i <= CLOCK_OFFSETS; i++) {
        int64_t offset = (int64_t)location * 1001 + step / 7 + (i % 2 ? 1 : -1) * step / (997 + i);
        if (shape->faulty && i > 2) offset -= step + step / 9;
        must(OTF2_DefWriter_WriteClockOffset(writer, (uint64_t)(i * step), offset, 0.5));
    }
}

static void write_local_definitions(OTF2_DefWriter *writer, const trace_shape *shape, size_t location, uint64_t end)
{
    if (shape->mapped) {
        write_mapping(writer, shape, location, OTF2_MAPPING_REGION, 0, REGION_COUNT);
        write_mapping(writer, shape, location, OTF2_MAPPING_COMM, 0, COMM_COUNT);
        write_mapping(writer, shape, location, OTF2_MAPPING_COMM, 1, COMM_COUNT); /* a duplicate, to be ignored */
        write_mapping(writer, shape, location, OTF2_MAPPING_METRIC, 0, METRIC_COUNT);
        write_mapping(writer, shape, location, OTF2_MAPPING_PARAMETER, 0, 3);
    }
    if (shape->mapped && shape->contexts)
        write_mapping(writer, shape, location, OTF2_MAPPING_CALLING_CONTEXT, CONTEXT_BASE, REGION_COUNT);
    if (shape->clocked) write_clock_offsets(writer, shape, location, end);
}

static void define_regions(OTF2_GlobalDefWriter *writer, const trace_shape *shape)
{
    for (uint32_t id = 0; id < REGION_COUNT; id++) {
        char name[16];
        (void)snprintf(name, sizeof name, "f%u", id == REGION_COUNT - 1 ? 1 : id);
        must(OTF2_GlobalDefWriter_WriteString(writer, id, name));
        must(OTF2_GlobalDefWriter_WriteRegion(writer, id, id, id, id,
                                              id == 2 ? OTF2_REGION_ROLE_BARRIER : OTF2_REGION_ROLE_FUNCTION,
                                              id == 2 ? OTF2_PARADIGM_MPI : OTF2_PARADIGM_USER, 0, id, 0, 0));
        if (shape->contexts)
            must(OTF2_GlobalDefWriter_WriteCallingContext(writer, CONTEXT_BASE + id, id, UINT32_MAX, UINT32_MAX));
    }
}

static void define_more_regions(OTF2_GlobalDefWriter *writer, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "g%u", i);
        const OTF2_StringRef string = FIRST_MORE_STRING + i;
        must(OTF2_GlobalDefWriter_WriteString(writer, string, name));
        must(OTF2_GlobalDefWriter_WriteRegion(writer, REGION_COUNT + i, string, string, string,
                                              OTF2_REGION_ROLE_FUNCTION, OTF2_PARADIGM_USER, 0, EMPTY_STRING, 0, 0));
    }
}

static void define_metrics(OTF2_GlobalDefWriter *writer)
{
    const char *const names[] = {"cycles", "watts", "misses"};
    const OTF2_MetricMemberRef members[] = {0, 1, 2};
    for (uint32_t i = 0; i < 3; i++) {
        must(OTF2_GlobalDefWriter_WriteString(writer, FIRST_METRIC_STRING + i, names[i]));
        must(OTF2_GlobalDefWriter_WriteMetricMember(
            writer, i, FIRST_METRIC_STRING + i, EMPTY_STRING, OTF2_METRIC_TYPE_PAPI,
            i == 1 ? OTF2_METRIC_ABSOLUTE_POINT : OTF2_METRIC_ACCUMULATED_START,
            i == 1 ? OTF2_TYPE_DOUBLE : OTF2_TYPE_UINT64, OTF2_BASE_DECIMAL, 0, EMPTY_STRING));
    }
    must(OTF2_GlobalDefWriter_WriteMetricClass(writer, METRIC_CLASS, 3, members, OTF2_METRIC_SYNCHRONOUS_STRICT,
                                               OTF2_RECORDER_KIND_CPU));
    must(OTF2_GlobalDefWriter_WriteMetricInstance(writer, METRIC_INSTANCE, METRIC_CLASS, 0, OTF2_SCOPE_LOCATION, 0));
}

static void define_attributes(OTF2_GlobalDefWriter *writer)
{
    for (OTF2_AttributeRef id = 0; id < ATTRIBUTE_COUNT; id++)
        must(OTF2_GlobalDefWriter_WriteAttribute(writer, id, EMPTY_STRING, EMPTY_STRING, OTF2_TYPE_UINT64));
}

/* Its members are first, first + step, ... as far as they are ranks. */
static void define_group(OTF2_GlobalDefWriter *writer, OTF2_GroupRef id, OTF2_GroupType type, OTF2_GroupFlag flags,
                         int64_t ranks, int64_t first, int64_t step)
{
    uint64_t *members = calloc((size_t)ranks + 1, sizeof *members);
    uint32_t count = 0;
    if (!members) abort();
    for (int64_t rank = first; rank >= 0 && rank < ranks; rank += step) members[count++] = (uint64_t)rank;
    must(OTF2_GlobalDefWriter_WriteGroup(writer, id, EMPTY_STRING, type, OTF2_PARADIGM_MPI, flags, count, members));
    free(members);
}

/* A communicator's group has the same id. */
static void define_comms(OTF2_GlobalDefWriter *writer, const trace_shape *shape)
{
    const int64_t ranks = (int64_t)shape->locations;
    enum { ODD = COMM_COUNT, LOCATIONS };
    const OTF2_GroupType listed = OTF2_GROUP_TYPE_COMM_GROUP;
    define_group(writer, LOCATIONS, OTF2_GROUP_TYPE_COMM_LOCATIONS, 0, ranks, 0, 1);
    define_group(writer, COMM_WORLD, listed, 0, ranks, 0, 1);
    define_group(writer, COMM_REVERSED, listed, 0, ranks, ranks - 1, -1);
    define_group(writer, COMM_SELF, OTF2_GROUP_TYPE_COMM_SELF, 0, 0, 0, 1);
    define_group(writer, COMM_EVEN_TO_ODD, listed, 0, ranks, 0, 2);
    define_group(writer, ODD, listed, 0, ranks, 1, 2);
    define_group(writer, COMM_GLOBAL_MEMBERS, listed, OTF2_GROUP_FLAG_GLOBAL_MEMBERS, ranks, ranks - 1, -1);
    for (OTF2_CommRef id = 0; id < (shape->world_only ? 1 : COMM_COUNT); id++)
        must(id == COMM_EVEN_TO_ODD
                 ? OTF2_GlobalDefWriter_WriteInterComm(writer, id, EMPTY_STRING, id, ODD, COMM_WORLD, 0)
                 : OTF2_GlobalDefWriter_WriteComm(writer, id, EMPTY_STRING, id, OTF2_UNDEFINED_COMM, 0));
}

static void write_global_definitions(OTF2_GlobalDefWriter *writer, const trace_shape *shape, uint64_t end)
{
    must(OTF2_GlobalDefWriter_WriteClockProperties(writer, 1000000000, 0, end, OTF2_UNDEFINED_TIMESTAMP));
    must(OTF2_GlobalDefWriter_WriteString(writer, EMPTY_STRING, ""));
    define_regions(writer, shape);
    define_more_regions(writer, shape->more_regions);
    if (shape->counters) define_metrics(writer);
    if (shape->attributes) define_attributes(writer);
    must(OTF2_GlobalDefWriter_WriteSystemTreeNode(writer, 0, EMPTY_STRING, EMPTY_STRING, UINT32_MAX));
    for (uint32_t rank = 0; rank < shape->locations; rank++) {
        const OTF2_LocationType type =
            shape->with_gpus && rank % 2 ? OTF2_LOCATION_TYPE_ACCELERATOR_STREAM : OTF2_LOCATION_TYPE_CPU_THREAD;
        must(OTF2_GlobalDefWriter_WriteLocationGroup(writer, rank, EMPTY_STRING, OTF2_LOCATION_GROUP_TYPE_PROCESS, 0,
                                                     OTF2_UNDEFINED_LOCATION_GROUP));
        must(OTF2_GlobalDefWriter_WriteLocation(writer, rank, EMPTY_STRING, type, shape->events, rank));
    }
    define_comms(writer, shape);
}

static OTF2_FlushType always_flush(void *data, OTF2_FileType type, OTF2_LocationRef location, void *caller, bool last)
{
    (void)data, (void)type, (void)location, (void)caller, (void)last;
    return OTF2_FLUSH;
}

static void swap_files(const char *folder, size_t locations, size_t event_chunk_size)
{
    for (size_t location = 0; location < locations; location++) {
        char path[PATH_MAX];
        (void)snprintf(path, sizeof path, "%s/traces/%zu.evt", folder, location);
        make_big_endian(path, event_chunk_size, true);
        (void)snprintf(path, sizeof path, "%s/traces/%zu.def", folder, location);
        make_big_endian(path, DEFINITION_CHUNK_SIZE, false);
    }
}

OTF2_Archive *start_archive(const char *folder, size_t event_chunk_size, size_t definition_chunk_size)
{
    static const OTF2_FlushCallbacks flush = {.otf2_pre_flush = always_flush};
    OTF2_Archive *archive = OTF2_Archive_Open(folder, "traces", OTF2_FILEMODE_WRITE, event_chunk_size,
                                              definition_chunk_size, OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    must(OTF2_Archive_SetFlushCallbacks(archive, &flush, NULL));
    must(OTF2_Archive_SetSerialCollectiveCallbacks(archive));
    return archive;
}

void generate_trace(const char *folder, const trace_shape *shape)
{
    const size_t chunk_size = shape->small_chunks ? OTF2_CHUNK_SIZE_MIN : 1 << 20;
    OTF2_Archive *archive =
        start_archive(folder, chunk_size, shape->small_chunks ? OTF2_CHUNK_SIZE_MIN : DEFINITION_CHUNK_SIZE);
    must(OTF2_Archive_SetCreator(archive, "CTI's tests"));
    must(OTF2_Archive_OpenEvtFiles(archive));
    must(OTF2_Archive_OpenDefFiles(archive));
    uint64_t end = 0;
    for (size_t location = 0; location < shape->locations; location++) {
        OTF2_EvtWriter *events = OTF2_Archive_GetEvtWriter(archive, location);
        const uint64_t last = write_events(events, shape, location);
        must(OTF2_Archive_CloseEvtWriter(archive, events));
        OTF2_DefWriter *definitions = OTF2_Archive_GetDefWriter(archive, location);
        write_local_definitions(definitions, shape, location, last);
        must(OTF2_Archive_CloseDefWriter(archive, definitions));
        if (last > end) end = last;
    }
    must(OTF2_Archive_CloseEvtFiles(archive));
    must(OTF2_Archive_CloseDefFiles(archive));
    write_global_definitions(OTF2_Archive_GetGlobalDefWriter(archive), shape, end);
    must(OTF2_Archive_Close(archive));
    if (shape->big_endian) swap_files(folder, shape->locations, chunk_size);
}

void make_trace_folder(char *folder, size_t size)
{
    const char *parent = getenv("TMPDIR");
    (void)snprintf(folder, size, "%s/cti-trace-XXXXXX", parent ? parent : "/tmp");
    if (!mkdtemp(folder)) abort();
}

static int remove_entry(const char *path, const struct stat *facts, int type, struct FTW *place)
{
    (void)facts, (void)type, (void)place;
    return remove(path);
}

void remove_trace(const char *folder)
{
    if (nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS) != 0) abort();
}
