/* Several ranks, as threads: sharing, pooling faults, failing together, and OTF2's collectives. */
#include "tests/otf2/reading.h"

#include "cti/base/status.h"

#include <otf2-cti.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MOST_RANKS = 9 };

typedef struct {
    const char *paths[2]; /* for the last rank, and for the others */
    char outcomes[MOST_RANKS][400];
} job;

static int read_share(CTI_Reader reader, FILE *out)
{
    const size_t *locations = NULL;
    size_t count = 0;
    const CTI_Faults *faults = NULL;
    CTI_TRY(CTI_Reader_share(reader, &locations, &count));
    for (size_t i = 0; i < count; i++) {
        (void)fprintf(out, "%zu ", locations[i]);
        CTI_TRY(CTI_Reader_read(reader, locations[i], CTI_READ_PROFILE, NULL, NULL, NULL));
    }
    CTI_TRY(CTI_Reader_read(reader, 0, CTI_READ_PROFILE, NULL, NULL, NULL)); /* on every rank, and counted once */
    CTI_TRY(CTI_Reader_faults(reader, &faults));
    (void)fprintf(out, "| %d open", (int)faults->open_at_end);
    for (size_t i = 0; i < faults->damage_count; i++) (void)fprintf(out, ", %.5s", strrchr(faults->damage[i], '/') + 1);
    return CTI_SUCCESS;
}

static int read_together(void *arg)
{
    job *self = arg;
    int rank = 0;
    int size = 0;
    CTI_TRY(CTI_Group_rank(CTI_GROUP_WORLD, &rank));
    CTI_TRY(CTI_Group_size(CTI_GROUP_WORLD, &size));
    FILE *out = fmemopen(self->outcomes[rank], sizeof self->outcomes[rank], "w");
    CTI_Reader reader = CTI_READER_NULL;
    int status = CTI_Reader_open(CTI_GROUP_WORLD, self->paths[rank < size - 1], CTI_DECODER_AUTO, &reader);
    if (status == CTI_SUCCESS) status = read_share(reader, out);
    if (status != CTI_SUCCESS) (void)fputs(CTI_Error_message(), out);
    (void)fclose(out);
    return CTI_Reader_close(&reader);
}

static const job *run_job(int ranks, const char *path_of_last, const char *path)
{
    job *self = lasting_memory(sizeof *self);
    *self = (job){.paths = {path_of_last, path}};
    ok(CTI_Run(ranks, read_together, self));
    return self;
}

Test(ranks, share_by_size_and_pool_their_faults)
{
    const char *folder = scripted(LIST("+1@0", "", "+1@0 +2@1", "", "", ""));
    const char *large = generated((trace_shape){1, 30000});
    cr_assert_eq(rename(text_format("%s/traces/0.evt", large), text_format("%s/traces/4.evt", folder)), 0);
    cr_assert_eq(remove(text_format("%s/traces/1.evt", folder)), 0);
    cr_assert_eq(truncate(text_format("%s/traces/5.evt", folder), 3), 0);

    const char *faults = "| 3 open, 1.evt, 5.evt";
    assert_same_text(run_job(1, folder, folder)->outcomes[0], text_format("0 1 2 3 4 5 %s", faults));
    const job *two = run_job(2, folder, folder);
    assert_same_text(two->outcomes[0], text_format("0 1 2 3 %s", faults));
    assert_same_text(two->outcomes[1], text_format("4 5 %s", faults));
    const job *many = run_job(MOST_RANKS, folder, folder);
    assert_same_text(many->outcomes[1], text_format("4 %s", faults));
    assert_same_text(many->outcomes[MOST_RANKS - 1], faults);
}

Test(ranks, one_ranks_failure_reaches_all)
{
    const char *folder = generated((trace_shape){2, 10});
    assert_contains(run_job(3, scratch_path("absent"), folder)->outcomes[0], "absent: No such file");
    assert_contains(run_job(3, generated((trace_shape){3, 10}), folder)->outcomes[0], "ranks see different data");
}

typedef struct {
    const char *folder;
    const CTI_Region *defined[MOST_RANKS];
    char undefined[MOST_RANKS][32];
} regions_seen;

/* Each rank reads a location with a region of its own, which no definition names. */
static int see_regions(void *arg)
{
    regions_seen *self = arg;
    int rank = 0;
    CTI_Reader reader = CTI_READER_NULL;
    const CTI_Location_summary *summary = NULL;
    const CTI_Region *undefined = NULL;
    CTI_TRY(CTI_Group_rank(CTI_GROUP_WORLD, &rank));
    CTI_TRY(CTI_Reader_open(CTI_GROUP_WORLD, self->folder, CTI_DECODER_AUTO, &reader));
    CTI_TRY(CTI_Reader_region(reader, 0, &self->defined[rank]));
    if (rank == 0) CTI_TRY(CTI_Reader_close(&reader));
    CTI_TRY(CTI_Barrier(CTI_GROUP_WORLD));
    if (rank == 0) return CTI_SUCCESS;
    CTI_TRY(CTI_Reader_read(reader, (size_t)rank, CTI_READ_PROFILE, NULL, NULL, &summary));
    CTI_TRY(CTI_Reader_region(reader, summary->rows[0].region, &undefined));
    (void)snprintf(self->undefined[rank], sizeof self->undefined[rank], "%s", undefined->name);
    return CTI_Reader_close(&reader);
}

Test(ranks, of_a_process_share_definitions_that_outlast_the_first)
{
    regions_seen seen = {scripted(LIST("", "+701@0 -701@1", "+702@0 -702@1"))};
    ok(CTI_Run(3, see_regions, &seen));
    cr_assert(seen.defined[0] == seen.defined[1] && seen.defined[1] == seen.defined[2]);
    assert_same_text(seen.undefined[1], "<region 701>");
    assert_same_text(seen.undefined[2], "<region 702>");
}

static OTF2_FlushType always_flush(void *data, OTF2_FileType type, OTF2_LocationRef location, void *caller, bool last)
{
    (void)data, (void)type, (void)location, (void)caller, (void)last;
    return OTF2_FLUSH;
}

/* files is 0 for the call with a local group. */
static OTF2_ErrorCode write_events(const char *folder, uint32_t files)
{
    static const OTF2_FlushCallbacks flush = {.otf2_pre_flush = always_flush};
    int rank = 0;
    (void)CTI_Group_rank(CTI_GROUP_WORLD, &rank);
    OTF2_Archive *archive = OTF2_Archive_Open(folder, "traces", OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_MIN,
                                              OTF2_CHUNK_SIZE_MIN, OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    OTF2_ErrorCode code = OTF2_Archive_SetFlushCallbacks(archive, &flush, NULL);
    if (!code && files) code = OTF2_CTI_Archive_SetCollectiveCallbacksSplit(archive, CTI_GROUP_WORLD, files);
    if (!code && !files) code = OTF2_CTI_Archive_SetCollectiveCallbacks(archive, CTI_GROUP_WORLD, CTI_GROUP_WORLD);
    if (!code) code = OTF2_Archive_OpenEvtFiles(archive);
    if (!code) code = OTF2_EvtWriter_Enter(OTF2_Archive_GetEvtWriter(archive, (uint64_t)rank), NULL, 1, 0);
    const OTF2_ErrorCode closed = OTF2_Archive_Close(archive);
    return code ? code : closed;
}

static int write_three_ways(void *folders)
{
    const uint32_t files[] = {0, 2, 100};
    for (int i = 0; i < 3; i++)
        if (write_events(((const char **)folders)[i], files[i]) != OTF2_SUCCESS)
            return CTI_Error_set(CTI_ERR_SYSTEM, "writing with %u files failed", files[i]);
    return CTI_SUCCESS;
}

Test(ranks, write_one_archive_together)
{
    const char *folders[] = {scratch_folder(), scratch_folder(), scratch_folder()};
    ok(CTI_Run(5, write_three_ways, folders));
    for (int i = 0; i < 3; i++)
        cr_assert(file_exists(text_format("%s/traces.otf2", folders[i])) &&
                  file_exists(text_format("%s/traces/4.evt", folders[i])));
}

Test(ranks, otf2_collectives_refuse_misuse, .init = start_cti, .fini = end_cti)
{
    OTF2_Reader *reader = OTF2_Reader_Open(text_format("%s/traces.otf2", generated((trace_shape){1, 10})));
    cr_assert_eq(OTF2_CTI_Reader_SetCollectiveCallbacks(NULL, CTI_GROUP_WORLD, false), OTF2_ERROR_INVALID_ARGUMENT);
    cr_assert_eq(OTF2_CTI_Reader_SetCollectiveCallbacks(reader, CTI_GROUP_NULL, false), OTF2_ERROR_INVALID_ARGUMENT);
    cr_assert_eq(OTF2_CTI_Reader_SetCollectiveCallbacks(reader, CTI_GROUP_WORLD, true), OTF2_SUCCESS);
    cr_assert_eq(OTF2_CTI_Reader_SetCollectiveCallbacks(reader, CTI_GROUP_WORLD, true), OTF2_ERROR_INVALID_CALL);
    cr_assert_eq(OTF2_Reader_Close(reader), OTF2_SUCCESS);
}
