/* Writing a recording's files in parallel. A rank that fails still makes every collective call. */
#include "readers/otf2/library.h"
#include "readers/otf2_writer/recording.h"

#include <cti.h>

#include <stdlib.h>

typedef struct {
    CTI_Recorder recorder;
    const CTI_Recording *summary;
    const char *folder;
    OTF2_Archive *archive;
    int rank, size;
    int status; /* this rank's first failure */
} writing;

/* libotf2 returns success from some failed writes, but it does call the error handler. */
static void note(writing *self, OTF2_ErrorCode code)
{
    const char *error = cti_otf2_library_error();
    if (self->status != CTI_SUCCESS || (code == OTF2_SUCCESS && !*error)) return;
    self->status =
        CTI_FAIL(CTI_ERR_SYSTEM, "rank %d cannot write in %s: %s%s%s", self->rank, self->folder,
                 OTF2_Error_GetDescription(code == OTF2_SUCCESS ? OTF2_ERROR_EIO : code), *error ? ": " : "", error);
}

static OTF2_FlushType always_flush(void *data, OTF2_FileType type, OTF2_LocationRef location, void *caller, bool last)
{
    (void)data, (void)type, (void)location, (void)caller, (void)last;
    return OTF2_FLUSH;
}

/* A definition must fit one chunk, and a group's takes up to 10 bytes a rank. */
static OTF2_ErrorCode open_archive(writing *self)
{
    static const OTF2_FlushCallbacks flush = {.otf2_pre_flush = always_flush};
    self->archive = OTF2_Archive_Open(self->folder, CTI_RECORDING_NAME, OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_MIN,
                                      OTF2_CHUNK_SIZE_MIN * (1 + (uint64_t)self->size * 10 / OTF2_CHUNK_SIZE_MIN),
                                      OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    if (!self->archive) return OTF2_ERROR_PROCESSED_WITH_FAULTS;
    RECORDING_TRY(OTF2_Archive_SetFlushCallbacks(self->archive, &flush, NULL));
    return OTF2_Archive_SetCreator(self->archive, "CTI's recorder");
}

static OTF2_ErrorCode write_location(const writing *self, uint64_t *records)
{
    OTF2_EvtWriter *events = OTF2_Archive_GetEvtWriter(self->archive, (OTF2_LocationRef)self->rank);
    /* Ids are global already, so the local definitions stay empty, but readers expect them. */
    OTF2_DefWriter *definitions = OTF2_Archive_GetDefWriter(self->archive, (OTF2_LocationRef)self->rank);
    if (!events || !definitions) return OTF2_ERROR_PROCESSED_WITH_FAULTS;
    RECORDING_TRY(cti_recording_write_events(events, self->recorder));
    RECORDING_TRY(OTF2_EvtWriter_GetNumberOfEvents(events, records));
    RECORDING_TRY(OTF2_Archive_CloseEvtWriter(self->archive, events));
    return OTF2_Archive_CloseDefWriter(self->archive, definitions);
}

static OTF2_ErrorCode write_global_definitions(const writing *self, const cti_recorded_rank ranks[])
{
    OTF2_GlobalDefWriter *writer = OTF2_Archive_GetGlobalDefWriter(self->archive);
    if (!writer) return OTF2_ERROR_PROCESSED_WITH_FAULTS;
    RECORDING_TRY(cti_recording_write_definitions(writer, ranks, (uint32_t)self->size));
    return OTF2_Archive_CloseGlobalDefWriter(self->archive, writer);
}

static int write_files(writing *self)
{
    CTI_Group group = self->summary->group;
    note(self, open_archive(self));
    CTI_TRY(CTI_Agree(group, self->status));
    note(self, OTF2_CTI_Archive_SetCollectiveCallbacks(self->archive, group, CTI_GROUP_NULL));
    CTI_TRY(CTI_Agree(group, self->status));
    CTI_TRY(CTI_Agree(group, cti_recording_reserve(self->folder, self->rank, self->summary->events)));

    cti_recorded_rank mine = {.duration = self->summary->duration, .dropped = self->summary->dropped};
    note(self, OTF2_Archive_OpenEvtFiles(self->archive));
    note(self, OTF2_Archive_OpenDefFiles(self->archive));
    note(self, write_location(self, &mine.records));
    note(self, OTF2_Archive_CloseDefFiles(self->archive));
    note(self, OTF2_Archive_CloseEvtFiles(self->archive));

    void *ranks = NULL;
    size_t bytes = 0;
    CTI_TRY(CTI_Gatherv_alloc(group, &mine, sizeof mine, 0, &ranks, &bytes));
    if (ranks) note(self, write_global_definitions(self, ranks));
    free(ranks);
    return self->status;
}

static int write_archive(CTI_Recorder recorder, const char *folder)
{
    writing self = {.recorder = recorder, .summary = CTI_Recorder_summary(recorder), .folder = folder};
    if (!self.summary) return CTI_FAIL(recorder ? CTI_ERR_STATE : CTI_ERR_ARGUMENT, "it needs a stopped recorder");
    if (!folder || !*folder) return CTI_FAIL(CTI_ERR_ARGUMENT, "the folder has no name");
    CTI_Group group = self.summary->group;
    CTI_TRY(CTI_Group_rank(group, &self.rank));
    CTI_TRY(CTI_Group_size(group, &self.size));
    CTI_TRY(CTI_Agree(group, cti_recording_check_unused(folder)));

    cti_otf2_library_begin_capture();
    self.status = write_files(&self);
    if (self.archive) note(&self, OTF2_Archive_Close(self.archive));
    int result = CTI_Agree(group, cti_otf2_library_end_capture(self.status));
    if (result == CTI_SUCCESS) result = CTI_Agree(group, cti_recording_check_whole(folder, self.rank));
    if (result != CTI_SUCCESS) cti_recording_remove(group, folder, self.rank);
    return result;
}

int CTI_Recorder_write_otf2(CTI_Recorder recorder, const char *folder)
{
    const int result = write_archive(recorder, folder);
    return result == CTI_SUCCESS ? result : CTI_FAIL(result, "%s: %s", __func__, CTI_Error_message());
}
