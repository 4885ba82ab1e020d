/* The global definitions of a recording's archive. Ranks appear as MPI's, which is what tools know how to draw. */
#include "readers/otf2_writer/recording.h"

#include <stdio.h>
#include <stdlib.h>

enum { NODE = 0, LOCATIONS_GROUP = 0, RANKS_GROUP = 1 };

typedef struct {
    OTF2_GlobalDefWriter *writer;
    OTF2_StringRef strings;
    OTF2_ErrorCode failure; /* of a string */
} definer;

/* Defines a string where it is used. */
static OTF2_StringRef string(definer *self, const char *text)
{
    if (self->failure == OTF2_SUCCESS)
        self->failure = OTF2_GlobalDefWriter_WriteString(self->writer, self->strings, text);
    return self->strings++;
}

static OTF2_ErrorCode define_rank(definer *self, uint32_t rank, const cti_recorded_rank *about)
{
    char text[24];
    (void)snprintf(text, sizeof text, "rank %u", rank);
    const OTF2_StringRef name = string(self, text);
    RECORDING_TRY(OTF2_GlobalDefWriter_WriteLocationGroup(self->writer, rank, name, OTF2_LOCATION_GROUP_TYPE_PROCESS,
                                                          NODE, OTF2_UNDEFINED_LOCATION_GROUP));
    RECORDING_TRY(OTF2_GlobalDefWriter_WriteLocation(self->writer, rank, name, OTF2_LOCATION_TYPE_CPU_THREAD,
                                                     about->records, rank));
    if (!about->dropped) return OTF2_SUCCESS;
    return OTF2_GlobalDefWriter_WriteLocationProperty(self->writer, rank, string(self, "CTI::DROPPED_EVENTS"),
                                                      OTF2_TYPE_UINT64,
                                                      (OTF2_AttributeValue){.uint64 = about->dropped});
}

static OTF2_ErrorCode define_region(definer *self, cti_recording_region region, const char *title,
                                    const char *description)
{
    const bool outer = region == CTI_RECORDING_REGION_RECORDING;
    const OTF2_StringRef name = string(self, title);
    return OTF2_GlobalDefWriter_WriteRegion(self->writer, region, name, name, string(self, description),
                                            outer ? OTF2_REGION_ROLE_CODE : OTF2_REGION_ROLE_POINT2POINT,
                                            outer ? OTF2_PARADIGM_USER : OTF2_PARADIGM_MPI, OTF2_REGION_FLAG_NONE,
                                            OTF2_UNDEFINED_STRING, 0, 0);
}

static OTF2_ErrorCode define_communicator(definer *self, uint32_t size)
{
    uint64_t *members = calloc(size + 1U, sizeof *members);
    if (!members) return OTF2_ERROR_MEM_ALLOC_FAILED;
    for (uint32_t rank = 0; rank < size; rank++) members[rank] = rank;
    const OTF2_StringRef name = string(self, "CTI group");
    OTF2_ErrorCode result =
        OTF2_GlobalDefWriter_WriteGroup(self->writer, LOCATIONS_GROUP, name, OTF2_GROUP_TYPE_COMM_LOCATIONS,
                                        OTF2_PARADIGM_MPI, OTF2_GROUP_FLAG_NONE, size, members);
    if (result == OTF2_SUCCESS)
        result = OTF2_GlobalDefWriter_WriteGroup(self->writer, RANKS_GROUP, name, OTF2_GROUP_TYPE_COMM_GROUP,
                                                 OTF2_PARADIGM_MPI, OTF2_GROUP_FLAG_NONE, size, members);
    free(members);
    RECORDING_TRY(result);
    return OTF2_GlobalDefWriter_WriteComm(self->writer, CTI_RECORDING_COMM, name, RANKS_GROUP, OTF2_UNDEFINED_COMM,
                                          OTF2_COMM_FLAG_NONE);
}

OTF2_ErrorCode cti_recording_write_definitions(OTF2_GlobalDefWriter *writer, const cti_recorded_rank ranks[],
                                               uint32_t size)
{
#define REGION(name, title, description) {title, description},
    static const char *const regions[][2] = {CTI_RECORDING_REGION_LIST(REGION)};
#undef REGION
    definer self = {.writer = writer};
    uint64_t duration = 0;
    for (uint32_t rank = 0; rank < size; rank++)
        if (ranks[rank].duration > duration) duration = ranks[rank].duration;
    RECORDING_TRY(OTF2_GlobalDefWriter_WriteClockProperties(writer, 1000000000, 0, duration, OTF2_UNDEFINED_TIMESTAMP));

    const OTF2_StringRef job = string(&self, "job");
    RECORDING_TRY(OTF2_GlobalDefWriter_WriteSystemTreeNode(writer, NODE, job, job, OTF2_UNDEFINED_SYSTEM_TREE_NODE));
    for (uint32_t rank = 0; rank < size; rank++) RECORDING_TRY(define_rank(&self, rank, &ranks[rank]));
    for (cti_recording_region region = 0; region < CTI_RECORDING_REGION_COUNT; region++)
        RECORDING_TRY(define_region(&self, region, regions[region][0], regions[region][1]));
    RECORDING_TRY(define_communicator(&self, size));
    return self.failure;
}
