/* A stopped recorder as an OTF2 archive: one location for each rank, and one communicator. */
#ifndef READERS_OTF2_WRITER_RECORDING_H
#define READERS_OTF2_WRITER_RECORDING_H

#include <otf2-cti.h>

/* A rank is always inside RECORDING. Of the other regions whose description is true, it is in the last listed. */
#define CTI_RECORDING_REGION_LIST(X)                                               \
    X(RECORDING, "CTI recording", "No message is under way")                       \
    X(SEND, "CTI send pending", "A send waits for its receive")                    \
    X(RECEIVE, "CTI receive posted", "A receive waits for its message")            \
    X(TRANSFER, "CTI transfer", "A message's data moves")                          \
    X(SEARCH_POSTED, "CTI search posted queue", "A message looks for its receive") \
    X(SEARCH_UNEXPECTED, "CTI search unexpected queue", "A receive or probe looks for its message")

#define CTI_REGION_ENUMERATOR(name, title, description) CTI_RECORDING_REGION_##name,
typedef enum { CTI_RECORDING_REGION_LIST(CTI_REGION_ENUMERATOR) CTI_RECORDING_REGION_COUNT } cti_recording_region;
#undef CTI_REGION_ENUMERATOR

#define CTI_RECORDING_NAME "traces"

enum { CTI_RECORDING_COMM = 0 };

#define RECORDING_TRY(call)                        \
    do {                                           \
        const OTF2_ErrorCode tried_ = (call);      \
        if (tried_ != OTF2_SUCCESS) return tried_; \
    } while (0)

/* What the definitions say of one rank. */
typedef struct {
    uint64_t records, duration, dropped;
} cti_recorded_rank;

OTF2_ErrorCode cti_recording_write_events(OTF2_EvtWriter *writer, CTI_Recorder recorder);
OTF2_ErrorCode cti_recording_write_definitions(OTF2_GlobalDefWriter *writer, const cti_recorded_rank ranks[],
                                               uint32_t size);

/* Fails if the folder holds any part of an archive of this name. */
int cti_recording_check_unused(const char *folder);

/* Fails if there is no room for this rank's events. The archive's own folder must exist. */
int cti_recording_reserve(const char *folder, int rank, size_t events);

/* Fails if one of this rank's files lacks its end mark, once the archive is closed. */
int cti_recording_check_whole(const char *folder, int rank);

/* Collective. Removes what was written of an archive. */
void cti_recording_remove(CTI_Group group, const char *folder, int rank);

#endif
