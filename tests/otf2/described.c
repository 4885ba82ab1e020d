#include "tests/otf2/described.h"

#include "tests/otf2/writers.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LOCATIONS = 8 };

#define DEFINE(kind, ...) must(OTF2_GlobalDefWriter_Write##kind(writer, __VA_ARGS__))

static void define_regions(OTF2_GlobalDefWriter *writer)
{
    const char *const mpi[] = {"MPI_Send", "mpi_sendrecv_", "MPI_Send_init", "MPI_Start"};
    for (uint32_t id = 0; id < DESCRIBED_REGIONS; id++) {
        DEFINE(String, id, id < MPI_SEND_REGION ? text_format("f%u", id) : mpi[id - MPI_SEND_REGION]);
        DEFINE(Region, id, id, id, id, id >= 8 ? OTF2_REGION_ROLE_BARRIER : OTF2_REGION_ROLE_FUNCTION,
               id == 9 ? OTF2_PARADIGM_CUDA : OTF2_PARADIGM_USER, 0, id, 0, 0);
    }
    /* Children come before their parents. */
    for (uint32_t id = 4444; id > 0; id--)
        if (!strpbrk(text_format("%u", id), "056789"))
            DEFINE(CallingContext, id, id % 10, UINT32_MAX, id < 10 ? UINT32_MAX : id / 10);
}

static void define_locations(OTF2_GlobalDefWriter *writer, const description *archive)
{
    uint64_t counting[MOST_LOCATIONS];
    uint64_t reversed[MOST_LOCATIONS];
    uint64_t world[MOST_LOCATIONS];
    uint32_t count = 0;
    uint32_t ranks = 0;
    DEFINE(SystemTreeNode, 0, 0, 0, UINT32_MAX);
    for (; archive->locations[count]; count++) {
        const char *location = archive->locations[counting[count] = count];
        const uint32_t rank = (uint32_t)(*location - '0');
        if (rank == ranks) {
            DEFINE(LocationGroup, rank, 0, OTF2_LOCATION_GROUP_TYPE_PROCESS, 0, UINT32_MAX);
            world[ranks++] = count;
        }
        DEFINE(Location, count, 0,
               location[1] == 'g' ? OTF2_LOCATION_TYPE_ACCELERATOR_STREAM : OTF2_LOCATION_TYPE_CPU_THREAD, 1, rank);
    }
    for (uint32_t rank = 0; rank < ranks; rank++) reversed[rank] = ranks - 1 - rank;
    uint32_t listed = archive->world ? 0 : ranks;
    for (; archive->world && archive->world[listed]; listed++)
        world[listed] = strtoull(archive->world[listed], NULL, 10);

    if (!archive->no_world) DEFINE(Group, 3, 0, OTF2_GROUP_TYPE_COMM_LOCATIONS, OTF2_PARADIGM_MPI, 0, listed, world);
    DEFINE(Group, 4, 0, OTF2_GROUP_TYPE_COMM_LOCATIONS, OTF2_PARADIGM_OPENMP, 0, count, counting);
    DEFINE(Group, 0, 0, OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_MPI, 0, ranks, counting);
    DEFINE(Group, 1, 0, OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_MPI, 0, ranks, reversed);
    DEFINE(Group, 2, 0, OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_OPENMP, 0, count, counting);
    for (uint32_t id = 0; id < 3; id++) {
        DEFINE(Comm, id, 0, id, UINT32_MAX, 0);
        DEFINE(RmaWin, id, 0, id, 0);
    }
}

const char *described(description archive)
{
    const char *folder = scratch_folder();
    OTF2_Archive *out = start_archive(folder, OTF2_CHUNK_SIZE_MIN, OTF2_CHUNK_SIZE_MIN);
    if (archive.producer) must(OTF2_Archive_SetCreator(out, archive.producer));
    OTF2_GlobalDefWriter *writer = OTF2_Archive_GetGlobalDefWriter(out);
    DEFINE(ClockProperties, archive.no_resolution ? 0 : 1000, 0, 1, OTF2_UNDEFINED_TIMESTAMP);
    define_regions(writer);
    define_locations(writer, &archive);
    if (archive.define_more) archive.define_more(writer);
    must(OTF2_Archive_Close(out));
    for (size_t i = 0; archive.locations[i]; i++)
        write_script(text_format("%s/traces/%zu.evt", folder, i), strchr(archive.locations[i], ':') + 1);
    return folder;
}

void assert_gives(const char *folder, const char *(*text_of)(CTI_Reader reader), const char *expected)
{
    for (CTI_Decoder decoder = CTI_DECODER_NATIVE; decoder <= CTI_DECODER_LIBOTF2; decoder++) {
        CTI_Reader reader = open_reader(folder, decoder);
        assert_same_text(text_of(reader), expected);
        ok(CTI_Reader_close(&reader));
    }
}

static const char *noted_faults(CTI_Reader reader)
{
    const CTI_Faults *faults = faults_of(reader);
    const char *text = "";
    if (faults->repaired_locations) text = text_format("repaired %.0Lf:", faults->repaired_time);
    for (size_t i = 0; i < faults->repaired_region_count; i++)
        text = text_format("%s %s=%.0Lf", text, faults->repaired_regions[i].region, faults->repaired_regions[i].time);
    if (*text) text = text_format("%s\n", text);
    if (faults->sampled_locations) text = text_format("%ssampled %zu\n", text, faults->sampled_locations);
    for (size_t i = 0; i < faults->damage_count; i++)
        text = text_format("%sdamage%s\n", text, strchr(faults->damage[i], ':'));
    for (size_t i = 0; i < faults->warning_count; i++)
        text = text_format("%s%s\n", text, strstr(faults->warnings[i], ": ") + 2);
    return text;
}

const char *profile_and_faults(CTI_Reader reader)
{
    const char *profile = profile_text(reader, 0);
    assert_same_text(profile_text(reader, CTI_READ_CALLS), profile);
    return text_format("%s%s", without_quotes(profile), noted_faults(reader));
}

const char *faults_text(CTI_Reader reader)
{
    (void)digest(reader, READ_ALL | CTI_READ_ONE_SIDED | CTI_READ_COPIES);
    return noted_faults(reader);
}

static const char *record_word(const CTI_Record *record, const CTI_Record_details *details)
{
    const char *const kinds[] = {"enter", "leave", "send", "receive", "collective", "sent", "posted", "cancelled",
                                 "begin", "fork",  "join", "team",    "end",        "put",  "get",    "copy"};
    const char *const directions[] = {"to-device", "to-host", "between-devices", "within-host"};
    const CTI_Record_kind kind = record->kind;
    const char *text = text_format("%s@%" PRIu64, kinds[kind], record->time);
    if (kind <= CTI_RECORD_LEAVE) return text;
    if (kind == CTI_RECORD_SEND || kind == CTI_RECORD_RECEIVE || kind == CTI_RECORD_PUT || kind == CTI_RECORD_GET)
        text = text_format("%s,peer=%" PRIu32 ",bytes=%" PRIu64, text, record->message.peer, record->message.bytes);
    if (kind == CTI_RECORD_COPY)
        text = text_format("%s,%s,bytes=%" PRIu64, text, directions[record->operation], record->message.bytes);
    if (details->communicator != CTI_NO_COMMUNICATOR)
        text = text_format("%s,comm=%" PRIu32, text, details->communicator);
    if (details->root != CTI_NO_ROOT) text = text_format("%s,root=%" PRIu32, text, details->root);
    if (details->nonblocking || details->request) text = text_format("%s,request=%" PRIu64, text, details->request);
    return text;
}

const char *detail_text(CTI_Reader reader, unsigned what)
{
    const char *text = "";
    for (size_t location = 0; location < location_count(reader); location++) {
        CTI_Location_reader source = NULL;
        const CTI_Batch *batch = NULL;
        const char *line = "";
        ok(CTI_Location_reader_open(reader, location, what, &source));
        for (ok(CTI_Location_reader_next(source, &batch)); batch->count; ok(CTI_Location_reader_next(source, &batch)))
            for (size_t i = 0; i < batch->count; i++)
                line = text_format("%s %s", line, record_word(&batch->records[i], &batch->details[i]));
        ok(CTI_Location_reader_close(&source));
        if (*line) text = text_format("%s%zu:%s\n", text, location, line);
    }
    return text;
}
