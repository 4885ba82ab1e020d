/* An open OTF2 archive: what its anchor and its global definitions say. */
#ifndef CTI_READERS_OTF2_ARCHIVE_H
#define CTI_READERS_OTF2_ARCHIVE_H

#include "readers/core/format.h"

#include <limits.h>

/* The ranks of a communicator, or of one side of an intercommunicator. */
typedef struct {
    enum { CTI_OTF2_WORLD_RANKS, CTI_OTF2_LISTED_RANKS, CTI_OTF2_SELF } numbering;
    uint32_t size;
    uint64_t *members; /* world ranks */
} cti_otf2_group;

typedef struct cti_otf2_decoder cti_otf2_decoder;

typedef struct {
    cti_catalog *catalog;
    const cti_otf2_decoder *decoder;
    const char *stem; /* the anchor's path without ".otf2" */
    uint64_t event_chunk_size, definition_chunk_size;
    uint64_t definition_count;
    bool compressed;
    bool plain; /* each location has files of its own, not compressed */
    enum { CTI_OTF2_NOT_LOOKED, CTI_OTF2_NO_LOCAL_FILES, CTI_OTF2_SOME_LOCAL_FILES } local_definitions;

    cti_map empty_locations;   /* the indices of those that declare no events */
    cti_map region_by_id;      /* to the catalog's index */
    cti_map region_by_context; /* to a region's id */
    cti_map group_by_comm;     /* to the group that numbers its peers */
    cti_map remote_groups;     /* overrides that, by (intercommunicator, world rank on its first side) */
    CTI_ARRAY(cti_otf2_group) groups;
    cti_map counter_positions; /* by (metric id, catalog's metric), to the place among a metric event's values */
} cti_otf2_archive;

/* Two numbers as one key of a map. */
static inline uint64_t cti_otf2_pair(uint32_t first, uint64_t second)
{
    return second << 32 | first;
}

/* Finds the anchor that a path means, and keeps its path in the catalog. CTI_ERR_NOT_FOUND if there is none. */
int cti_otf2_find_anchor(const char *path, cti_catalog *catalog);

/* Reads the anchor at the catalog's path. */
int cti_otf2_read_anchor(cti_otf2_archive *archive);

int cti_otf2_read_definitions(cti_otf2_archive *archive);

/* The path of a location's file. extension is "evt" or "def". */
void cti_otf2_location_path(const cti_otf2_archive *archive, size_t location, const char *extension,
                            char path[PATH_MAX]);

/* A decoder's state starts with a cti_otf2_events, and is otherwise zeroed. close follows any result of open. */
struct cti_otf2_decoder {
    size_t state_size;
    int (*open)(void *state, cti_otf2_archive *archive, const cti_request *request);
    int (*advance)(void *state, cti_sink *sink);
    void (*close)(void *state);
};

extern const cti_otf2_decoder cti_otf2_native_decoder, cti_otf2_library_decoder;

#endif
