/* Small archives with named regions, threads and GPU streams, written by libotf2. */
#include "tests/command/command.h"

#include <otf2/otf2.h>
#include <stdlib.h>
#include <string.h>

#define WRITE(call) cr_assert_eq(call, OTF2_SUCCESS)

enum { MOST_NAMES = 64 };

/* Region i is named by string i. String 0 is empty, and names all else. */
typedef struct {
    const char *texts[MOST_NAMES];
    uint32_t count;
} name_list;

static uint32_t id_of(name_list *names, const char *name)
{
    for (uint32_t id = 1; id < names->count; id++)
        if (strcmp(names->texts[id], name) == 0) return id;
    cr_assert_lt(names->count, MOST_NAMES);
    names->texts[names->count] = name;
    return names->count++;
}

static void write_events(OTF2_Archive *archive, size_t location, const char *script, name_list *names)
{
    OTF2_EvtWriter *writer = OTF2_Archive_GetEvtWriter(archive, location);
    for (char *rest = text_format("%s", script), *word; (word = strsep(&rest, " "));) {
        if (*word != '+' && *word != '-') continue;
        const char sign = *word++;
        const uint32_t region = id_of(names, strsep(&word, "@"));
        WRITE((sign == '+' ? OTF2_EvtWriter_Enter : OTF2_EvtWriter_Leave)(writer, NULL, strtoull(word, NULL, 10),
                                                                          region));
    }
    WRITE(OTF2_Archive_CloseEvtWriter(archive, writer));
}

static void write_definitions(OTF2_GlobalDefWriter *writer, const char *const scripts[], const name_list *names)
{
    WRITE(OTF2_GlobalDefWriter_WriteClockProperties(writer, 1000000, 0, 1, OTF2_UNDEFINED_TIMESTAMP));
    for (uint32_t id = 0; id < names->count; id++)
        WRITE(OTF2_GlobalDefWriter_WriteString(writer, id, names->texts[id]));
    for (uint32_t id = 1; id < names->count; id++)
        WRITE(OTF2_GlobalDefWriter_WriteRegion(writer, id, id, id, 0, OTF2_REGION_ROLE_FUNCTION, OTF2_PARADIGM_USER, 0,
                                               0, 0, 0));
    WRITE(OTF2_GlobalDefWriter_WriteSystemTreeNode(writer, 0, 0, 0, OTF2_UNDEFINED_SYSTEM_TREE_NODE));
    for (uint32_t location = 0, ranks = 0; scripts[location]; location++) {
        char *kind = NULL;
        const uint32_t rank = (uint32_t)strtoul(scripts[location], &kind, 10);
        if (rank == ranks)
            WRITE(OTF2_GlobalDefWriter_WriteLocationGroup(writer, ranks++, 0, OTF2_LOCATION_GROUP_TYPE_PROCESS, 0,
                                                          OTF2_UNDEFINED_LOCATION_GROUP));
        const OTF2_LocationType type = kind[1] == 'c'   ? OTF2_LOCATION_TYPE_CPU_THREAD
                                       : kind[1] == 'g' ? OTF2_LOCATION_TYPE_ACCELERATOR_STREAM
                                                        : OTF2_LOCATION_TYPE_METRIC;
        WRITE(OTF2_GlobalDefWriter_WriteLocation(writer, location, 0, type, text_count(scripts[location], "@"), rank));
    }
}

static OTF2_FlushType always_flush(void *arg, OTF2_FileType type, OTF2_LocationRef location, void *caller, bool last)
{
    (void)arg, (void)type, (void)location, (void)caller, (void)last;
    return OTF2_FLUSH;
}

const char *written_trace(const char *const scripts[])
{
    static const OTF2_FlushCallbacks flush = {.otf2_pre_flush = always_flush};
    const char *folder = scratch_folder();
    OTF2_Archive *archive = OTF2_Archive_Open(folder, "traces", OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_MIN,
                                              OTF2_CHUNK_SIZE_MIN, OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    WRITE(OTF2_Archive_SetFlushCallbacks(archive, &flush, NULL));
    WRITE(OTF2_Archive_SetSerialCollectiveCallbacks(archive));
    WRITE(OTF2_Archive_OpenEvtFiles(archive));
    name_list names = {{""}, 1};
    for (size_t location = 0; scripts[location]; location++) write_events(archive, location, scripts[location], &names);
    WRITE(OTF2_Archive_CloseEvtFiles(archive));
    write_definitions(OTF2_Archive_GetGlobalDefWriter(archive), scripts, &names);
    WRITE(OTF2_Archive_Close(archive));
    return folder;
}
