#include "tests/tau/fuzzing.h"

#include "cti.h"
#include "cti/reader.h"

#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char folder[] = "/dev/shm/cti-fuzz-XXXXXX";

/* Most of a short run's time would go into touching fresh memory and recording who allocated it. To see where a block
 * in a report came from, run the failing input again with ASAN_OPTIONS=malloc_context_size=30. */
const char *__asan_default_options(void); // NOLINT(bugprone-reserved-identifier)
const char *__asan_default_options(void)  // NOLINT(bugprone-reserved-identifier)
{
    return "quarantine_size_mb=4:allocator_release_to_os_interval_ms=-1:malloc_context_size=2:max_malloc_fill_size=64";
}

static void require(bool holds)
{
    if (!holds) abort();
}

static int remove_entry(const char *path, const struct stat *about, int type, struct FTW *place)
{
    (void)about, (void)type, (void)place;
    return remove(path);
}

static void finish(void)
{
    nftw(folder, remove_entry, 2, FTW_DEPTH | FTW_PHYS);
    CTI_Finalize();
}

static const char *path_of(const char *name)
{
    static char path[PATH_MAX];
    if (!*path) require(mkdtemp(folder) && CTI_Init(NULL, NULL) == CTI_SUCCESS && atexit(finish) == 0);
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

void fuzz_write(const char *name, const uint8_t *data, size_t size)
{
    /* Writing over the old contents keeps their pages, which emptying the file first would not. */
    const int file = open(path_of(name), O_WRONLY | O_CREAT, 0600);
    require(file >= 0 && write(file, data, size) == (ssize_t)size && ftruncate(file, (off_t)size) == 0 &&
            close(file) == 0);
}

static int follow_depth(size_t location, const CTI_Record *records, size_t count, void *arg)
{
    (void)location;
    long *depth = arg;
    for (size_t i = 0; i < count; i++) {
        *depth += (records[i].kind == CTI_RECORD_ENTER) - (records[i].kind == CTI_RECORD_LEAVE);
        require(*depth >= 0 && (records[i].kind != CTI_RECORD_COUNTER || isfinite(records[i].value)));
    }
    return CTI_SUCCESS;
}

static void read_location(CTI_Reader reader, size_t location)
{
    const unsigned all = CTI_READ_PROFILE | CTI_READ_COUNTS | CTI_READ_CALLS | CTI_READ_SENDS | CTI_READ_RECEIVES |
                         CTI_READ_REMOTE_SENDS | CTI_READ_COUNTERS;
    const CTI_Location_summary *summary = NULL;
    const CTI_Region *region = NULL;
    long depth = 0;
    require(CTI_Reader_read(reader, location, all, follow_depth, &depth, &summary) == CTI_SUCCESS && depth == 0);
    for (size_t i = 0; i < summary->row_count; i++) {
        const CTI_Profile_row *row = &summary->rows[i];
        require(CTI_Reader_region(reader, row->region, &region) == CTI_SUCCESS);
        require(row->calls >= 0 && row->exclusive >= 0 && row->inclusive >= 0 && row->inclusive < 0x1p64L);
    }
    for (size_t i = 0; i < summary->tree_count; i++) {
        const CTI_Tree_row *node = &summary->tree[i];
        require(CTI_Reader_region(reader, node->region, &region) == CTI_SUCCESS);
        require((node->parent < i || node->parent == SIZE_MAX) && node->calls >= 0 && node->exclusive >= 0);
    }
    for (size_t i = 0; i < summary->path_count; i++)
        for (size_t at = 0; at < summary->paths[i].depth; at++)
            require(CTI_Reader_region(reader, summary->paths[i].regions[at], &region) == CTI_SUCCESS);
}

void fuzz_read(const char *name)
{
    CTI_Reader reader = CTI_READER_NULL;
    const CTI_Input *input = NULL;
    const CTI_Metric *last = NULL;
    const char *path = path_of(name);
    if (CTI_Reader_open(CTI_GROUP_WORLD, path, CTI_DECODER_AUTO, &reader) != CTI_SUCCESS) return;
    require(CTI_Reader_input(reader, &input) == CTI_SUCCESS);
    for (size_t i = 0; i < input->location_count; i++)
        if (i < 2 || i == input->location_count - 1) read_location(reader, i);
    if (input->metric_count > 1) {
        require(CTI_Reader_metric(reader, input->metric_count - 1, &last) == CTI_SUCCESS);
        require(CTI_Reader_select_metric(reader, last->name) == CTI_SUCCESS);
        read_location(reader, 0);
    }
    require(CTI_Reader_close(&reader) == CTI_SUCCESS);
}
