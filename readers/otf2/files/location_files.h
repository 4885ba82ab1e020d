/* Opening one location's two files in a plain archive, by the rules for missing ones. */
#ifndef CTI_READERS_OTF2_LOCATION_FILES_H
#define CTI_READERS_OTF2_LOCATION_FILES_H

#include "readers/otf2/files/chunks.h"
#include "readers/otf2/files/local.h"

typedef struct {
    bool empty; /* it has no events, and nothing is open */
    cti_otf2_chunks events;
    cti_otf2_local local;
} cti_otf2_location_files;

/* Takes a zeroed one, which cti_otf2_location_files_close ends whatever the result. */
int cti_otf2_location_files_open(cti_otf2_location_files *files, cti_otf2_archive *archive, const cti_request *request);
void cti_otf2_location_files_close(cti_otf2_location_files *files);

#endif
