/* An open OTF2 archive: what its anchor and its global definitions say. */
#ifndef CTI_READERS_OTF2_ARCHIVE_H
#define CTI_READERS_OTF2_ARCHIVE_H

#include "readers/core/format.h"

#include <limits.h>

#define CTI_OTF2_UNDEFINED UINT32_MAX

/* The members of a communicator, or of one side of an intercommunicator. */
typedef struct cti_otf2_group {
    bool is_self;
    bool is_team; /* its members are indices of locations, and not world ranks */
    uint32_t size;
    uint32_t *members;                  /* each may be CTI_OTF2_UNDEFINED */
    const struct cti_otf2_group *peers; /* the group in which events give positions: this one, or a global one */
} cti_otf2_group;

typedef struct {
    const cti_otf2_group *group;
    const cti_otf2_group *other_group; /* of an intercommunicator */
} cti_otf2_comm;

/* One value of a metric event that is a sampled counter's. */
typedef struct {
    uint32_t counter; /* the catalog's index */
    double factor;    /* to the counter's unit */
} cti_otf2_sampled_value;

typedef struct cti_otf2_decoder cti_otf2_decoder;

typedef struct {
    cti_catalog *catalog;
    const cti_otf2_decoder *decoder;
    const char *stem; /* the anchor's path without ".otf2" */
    uint64_t event_chunk_size, definition_chunk_size;
    uint64_t definition_count;
    bool known_version; /* CTI can parse its global definitions */
    bool borrowed;      /* all that it points to is another's, but for the catalog and the task creators */
    bool compressed;
    bool plain; /* each location has files of its own, not compressed */
    enum { CTI_OTF2_NOT_LOOKED, CTI_OTF2_NO_LOCAL_FILES, CTI_OTF2_SOME_LOCAL_FILES } local_definitions;

    CTI_ARRAY(uint64_t) declared_events;  /* by location. Producers declare wrong numbers */
    CTI_ARRAY(uint32_t) region_by_low_id; /* to the catalog's index, as far as the ids count from 0 */
    cti_map region_by_id;                 /* for the other ids */
    cti_map path_by_context;              /* to one of the catalog's paths */
    cti_map counter_positions; /* by (metric id, catalog's metric), to the place among a metric event's values */
    cti_map task_creators;     /* numbers the pairs (team, thread) */

    CTI_ARRAY(cti_otf2_sampled_value) sampled_values;
    cti_map sampled_by_position; /* by (metric id, place among a metric event's values), to an index of those */

    CTI_ARRAY(cti_otf2_group) groups;
    cti_otf2_group all_ranks;
    CTI_ARRAY(cti_otf2_comm) comms; /* beside the catalog's communicators */
    cti_map comm_by_id;             /* to an index of those */
    cti_map comm_by_window;         /* to a communicator's id */
    cti_map first_sides;            /* holds (an intercommunicator's index, a world rank in its first group) */
} cti_otf2_archive;

/* Finds the anchor that a path means, and keeps its path in the catalog. CTI_ERR_NOT_FOUND if there is none. */
int cti_otf2_find_anchor(const char *path, cti_catalog *catalog);

/* Reads the anchor at the catalog's path. */
int cti_otf2_read_anchor(cti_otf2_archive *archive);

int cti_otf2_read_definitions(cti_otf2_archive *archive);

/* Gives the catalog's index for a region's id. An id with no definition gets a name here. */
int cti_otf2_find_region(cti_otf2_archive *archive, uint32_t id, uint32_t *index);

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
