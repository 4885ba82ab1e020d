/* What a reader knows about the selected phases: the time between start-up and shutdown, and a region's calls. */
#ifndef CTI_READERS_PHASES_H
#define CTI_READERS_PHASES_H

#include "cti/base/array.h"
#include "cti/base/map.h"
#include "cti/reader.h"

/* What a region means for the phases, as bits. */
enum { CTI_MARK_INIT = 1 << 0, CTI_MARK_FINALIZE = 1 << 1, CTI_MARK_WITHIN = 1 << 2 };

/* When one process of a trace started up and shut down, on its own clock. Ranks merge these by taking maxima. */
typedef struct {
    uint64_t first_thread; /* a location */
    uint64_t is_known;
    uint64_t caller; /* the location that makes both calls */
    uint64_t has_init, init_end;
    uint64_t knows_finalize, has_finalize, finalize_start;
} cti_startup;

/* A zeroed one knows nothing yet. */
typedef struct {
    CTI_ARRAY(uint8_t) marks; /* by region */
    CTI_ARRAY(cti_startup) startups;
    cti_map startup_by_rank;
} cti_phases;

/* Gives marks to the regions that have none yet. */
int cti_phases_mark_regions(CTI_Reader reader);

/* Collective. Finds the start-ups of the ranks that have a selected location, and warns if there are none. */
int cti_find_startups(CTI_Reader reader);

/* Both give that of the location's process, and look for what is not known. Only the second is sure to know of
 * MPI_Finalize, which takes a pass over the caller. */
int cti_startup_of(CTI_Reader reader, size_t location, cti_startup *startup);
int cti_startup_and_shutdown_of(CTI_Reader reader, size_t location, cti_startup *startup);

void cti_phases_free(cti_phases *phases);

#endif
