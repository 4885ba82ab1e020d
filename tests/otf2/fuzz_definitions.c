/* Fuzzes the native parser of global definitions, and what is made of them. An input is a definition file. */
#include "tests/otf2/generate.h"

#include <cti.h>
#include <cti/reader.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum { DEFINITION_COUNT_OFFSET = 38 }; /* in the anchor */

static char folder[PATH_MAX / 2];

static void insist(bool holds)
{
    if (!holds) abort();
}

static void remove_folder(void)
{
    remove_trace(folder);
}

/* So that an input may hold any number. */
static void declare_no_definitions(void)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/traces.otf2", folder);
    FILE *anchor = fopen(path, "r+b");
    insist(anchor && fseek(anchor, DEFINITION_COUNT_OFFSET, SEEK_SET) == 0);
    insist(fwrite(&(uint64_t){0}, sizeof(uint64_t), 1, anchor) == 1 && fclose(anchor) == 0);
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    insist(CTI_Init(argc, argv) == CTI_SUCCESS);
    make_trace_folder(folder, sizeof folder);
    insist(atexit(remove_folder) == 0);
    generate_trace(folder, &(trace_shape){.locations = 2, .events = 100, .irregular = true, .counters = true});
    declare_no_definitions();
    return 0;
}

static int ignore(size_t location, const CTI_Record *records, size_t count, void *arg)
{
    (void)location, (void)records, (void)count, (void)arg;
    return CTI_SUCCESS;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/traces.def", folder);
    (void)remove(path); /* truncating would make some file systems flush */
    FILE *file = fopen(path, "wb");
    insist(file && fwrite(data, 1, size, file) == size && fclose(file) == 0);

    CTI_Reader reader = CTI_READER_NULL;
    const int status = CTI_Reader_open(CTI_GROUP_WORLD, folder, CTI_DECODER_NATIVE, &reader);
    insist(status == CTI_SUCCESS || status == CTI_ERR_FORMAT);
    const unsigned what =
        CTI_READ_PROFILE | CTI_READ_SENDS | CTI_READ_RECEIVES | CTI_READ_COLLECTIVES | CTI_READ_COUNTERS;
    if (reader) insist(CTI_Reader_read(reader, 0, what, ignore, NULL, NULL) == CTI_SUCCESS);
    insist(CTI_Reader_close(&reader) == CTI_SUCCESS);
    return 0;
}
