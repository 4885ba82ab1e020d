/* Cuts a location's records down to the calls of the selected region and all that happens inside them, and makes the
 * profile of that. It works on what the sink delivers, so repairs, windows, tasks and samples are settled already. */
#ifndef CTI_READERS_WITHIN_H
#define CTI_READERS_WITHIN_H

#include "readers/core/calls/sink.h"

enum { CTI_RECENT_TALLIES = 1024 };

typedef struct {
    unsigned what;       /* that the caller asked for. The sink delivers calls in any case */
    size_t depth;        /* the open calls that are kept */
    uint64_t entered_at; /* of the outermost one */
    bool has_calls;
    cti_window span;   /* from the first enter to the latest leave */
    uint64_t duration; /* of the outermost calls that have ended */

    /* Under CTI_READ_PROFILE. */
    cti_stack stack;
    cti_tally *recent[]; /* CTI_RECENT_TALLIES of them, by the region's low bits, to save a search in the stack's map */
} cti_within;

/* cti_within_free ends it, whatever the result. */
int cti_within_create(unsigned what, cti_within **made);
void cti_within_free(cti_within *within);

/* Replaces the sink's batch with the part of it that the caller wants. */
int cti_within_filter(cti_within *within, cti_sink *sink);

#endif
