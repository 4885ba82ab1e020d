#include "readers/otf2/files/location_files.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

/* A chunk header and the two bytes of the end mark. */
enum { SIZE_WITHOUT_EVENTS = 20 };

void cti_otf2_location_path(const cti_otf2_archive *archive, size_t location, const char *extension,
                            char path[PATH_MAX])
{
    (void)snprintf(path, PATH_MAX, "%s/%s.%s", archive->stem, archive->catalog->locations.items[location].name,
                   extension);
}

int cti_otf2_location_files_open(cti_otf2_location_files *files, cti_otf2_archive *archive, const cti_request *request)
{
    char path[PATH_MAX];
    cti_otf2_location_path(archive, request->location, "evt", path);
    const int status = cti_otf2_chunks_open(&files->events, path, archive->event_chunk_size, true, request->many_open);
    if (status != CTI_SUCCESS) {
        /* A writer makes no file for a location that it never asked to write to. */
        files->empty =
            archive->declared_events.items[request->location] == 0 && access(path, F_OK) != 0 && errno == ENOENT;
        return files->empty ? CTI_SUCCESS : status;
    }
    if (files->events.file.size <= SIZE_WITHOUT_EVENTS) return CTI_SUCCESS;
    return cti_otf2_local_read(&files->local, archive, request->location);
}

void cti_otf2_location_files_close(cti_otf2_location_files *files)
{
    cti_file_close(&files->events.file);
    cti_otf2_local_free(&files->local);
}
