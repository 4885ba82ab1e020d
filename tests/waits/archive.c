#include "tests/waits/archive.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_REGIONS = 64 };

struct archive {
    archive_shape shape;
    OTF2_Archive *file;
    OTF2_GlobalDefWriter *definitions;
    OTF2_StringRef strings;
    OTF2_GroupRef groups;
    uint64_t *members; /* room for a group */
    char *regions[MOST_REGIONS];
    OTF2_EvtWriter *writers[];
};

static void require(bool condition)
{
    if (!condition) abort();
}

static void check(OTF2_ErrorCode code)
{
    require(code == OTF2_SUCCESS);
}

static uint32_t location_count(const archive *self)
{
    return self->shape.ranks * self->shape.threads;
}

static OTF2_FlushType flush(void *data, OTF2_FileType type, OTF2_LocationRef location, void *caller, bool last)
{
    (void)data, (void)type, (void)location, (void)caller, (void)last;
    return OTF2_FLUSH;
}

archive *archive_open(const char *folder, archive_shape shape)
{
    static const OTF2_FlushCallbacks callbacks = {.otf2_pre_flush = flush};
    shape.threads += !shape.threads;
    const size_t locations = (size_t)shape.ranks * shape.threads;
    archive *self = calloc(1, sizeof *self + locations * sizeof(OTF2_EvtWriter *));
    require(self);
    self->shape = shape;
    self->members = calloc(locations, sizeof *self->members);
    self->file = OTF2_Archive_Open(folder, "traces", OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_MIN, OTF2_CHUNK_SIZE_MIN,
                                   OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    require(self->members && self->file);
    check(OTF2_Archive_SetFlushCallbacks(self->file, &callbacks, NULL));
    check(OTF2_Archive_SetSerialCollectiveCallbacks(self->file));
    check(OTF2_Archive_OpenEvtFiles(self->file));
    for (size_t i = 0; i < locations; i++) self->writers[i] = OTF2_Archive_GetEvtWriter(self->file, i);
    return self;
}

OTF2_EvtWriter *archive_writer(archive *self, uint32_t location)
{
    return self->writers[location];
}

OTF2_RegionRef archive_region(archive *self, const char *name)
{
    OTF2_RegionRef region = 0;
    while (self->regions[region] && strcmp(self->regions[region], name) != 0) region++;
    require(region + 1 < MOST_REGIONS);
    if (!self->regions[region]) self->regions[region] = strdup(name);
    return region;
}

uint32_t communicator_size(uint32_t ranks, uint32_t communicator)
{
    return communicator == ALL_RANKS ? ranks : communicator == ODD_RANKS ? ranks / 2 : ranks - ranks / 2;
}

uint32_t communicator_member(uint32_t ranks, uint32_t communicator, uint32_t index)
{
    if (communicator == ALL_RANKS) return index;
    return (communicator_size(ranks, communicator) - 1 - index) * 2 + (communicator == ODD_RANKS);
}

static OTF2_StringRef define_string(archive *self, const char *text)
{
    check(OTF2_GlobalDefWriter_WriteString(self->definitions, self->strings, text));
    return self->strings++;
}

static OTF2_GroupRef define_group(archive *self, OTF2_GroupType type, OTF2_Paradigm paradigm, uint32_t size)
{
    check(OTF2_GlobalDefWriter_WriteGroup(self->definitions, self->groups, 0, type, paradigm, OTF2_GROUP_FLAG_NONE,
                                          size, self->members));
    return self->groups++;
}

static void define_communicator(archive *self, uint32_t id, OTF2_GroupRef group)
{
    check(OTF2_GlobalDefWriter_WriteComm(self->definitions, id, 0, group, OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE));
}

static void define_communicators(archive *self)
{
    const uint32_t ranks = self->shape.ranks;
    OTF2_GroupRef groups[OWN_RANK];
    for (uint32_t i = 0; i < location_count(self); i++) self->members[i] = i;
    define_group(self, OTF2_GROUP_TYPE_COMM_LOCATIONS, OTF2_PARADIGM_MPI, ranks);
    define_group(self, OTF2_GROUP_TYPE_COMM_LOCATIONS, OTF2_PARADIGM_OPENMP, location_count(self));
    for (uint32_t id = ALL_RANKS; id < OWN_RANK; id++) {
        for (uint32_t i = 0; i < communicator_size(ranks, id); i++)
            self->members[i] = communicator_member(ranks, id, i);
        groups[id] = define_group(self, OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_MPI, communicator_size(ranks, id));
        define_communicator(self, id, groups[id]);
    }
    define_communicator(self, OWN_RANK, define_group(self, OTF2_GROUP_TYPE_COMM_SELF, OTF2_PARADIGM_MPI, 0));
    check(OTF2_GlobalDefWriter_WriteInterComm(self->definitions, BETWEEN_HALVES, 0, groups[EVEN_RANKS],
                                              groups[ODD_RANKS], ALL_RANKS, OTF2_COMM_FLAG_NONE));
    for (uint32_t rank = 0; rank < ranks; rank++) {
        for (uint32_t thread = 0; thread < self->shape.threads; thread++) self->members[thread] = thread * ranks + rank;
        define_communicator(self, FIRST_TEAM + rank,
                            define_group(self, OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_OPENMP, self->shape.threads));
    }
}

static void define_regions(archive *self)
{
    for (OTF2_RegionRef region = 0; self->regions[region]; region++) {
        const bool is_mpi = strncmp(self->regions[region], "MPI_", 4) == 0;
        const OTF2_StringRef name = define_string(self, self->regions[region]);
        check(OTF2_GlobalDefWriter_WriteRegion(self->definitions, region, name, name, 0, OTF2_REGION_ROLE_FUNCTION,
                                               is_mpi ? OTF2_PARADIGM_MPI : OTF2_PARADIGM_USER, OTF2_REGION_FLAG_NONE,
                                               0, 0, 0));
        free(self->regions[region]);
    }
}

static uint64_t finish_location(archive *self, uint32_t location, uint64_t length)
{
    uint64_t events = 0;
    check(OTF2_EvtWriter_GetNumberOfEvents(self->writers[location], &events));
    check(OTF2_Archive_CloseEvtWriter(self->file, self->writers[location]));
    OTF2_DefWriter *local = OTF2_Archive_GetDefWriter(self->file, location);
    for (uint64_t end = 0; self->shape.has_clock_offsets && end < 2; end++)
        check(OTF2_DefWriter_WriteClockOffset(local, end * length, 0, 0));
    check(OTF2_Archive_CloseDefWriter(self->file, local));
    check(OTF2_GlobalDefWriter_WriteLocation(self->definitions, location, 0, OTF2_LOCATION_TYPE_CPU_THREAD, events,
                                             location % self->shape.ranks));
    return events;
}

uint64_t archive_close(archive *self, uint64_t length)
{
    uint64_t events = 0;
    self->definitions = OTF2_Archive_GetGlobalDefWriter(self->file);
    define_string(self, "");
    check(
        OTF2_GlobalDefWriter_WriteClockProperties(self->definitions, 1000000000, 0, length, OTF2_UNDEFINED_TIMESTAMP));
    check(OTF2_GlobalDefWriter_WriteSystemTreeNode(self->definitions, 0, 0, 0, OTF2_UNDEFINED_SYSTEM_TREE_NODE));
    for (uint32_t rank = 0; rank < self->shape.ranks; rank++)
        check(OTF2_GlobalDefWriter_WriteLocationGroup(self->definitions, rank, 0, OTF2_LOCATION_GROUP_TYPE_PROCESS, 0,
                                                      OTF2_UNDEFINED_LOCATION_GROUP));
    check(OTF2_Archive_OpenDefFiles(self->file));
    for (uint32_t location = 0; location < location_count(self); location++)
        events += finish_location(self, location, length);
    check(OTF2_Archive_CloseDefFiles(self->file));
    check(OTF2_Archive_CloseEvtFiles(self->file));
    define_regions(self);
    define_communicators(self);
    check(OTF2_Archive_Close(self->file));
    free(self->members);
    free(self);
    return events;
}
