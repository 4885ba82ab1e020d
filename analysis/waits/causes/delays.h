/* Finding the delays behind the waits of one epoch, on one rank. docs/waits.md defines the costs. */
#ifndef ANALYSIS_WAITS_CAUSES_DELAYS_H
#define ANALYSIS_WAITS_CAUSES_DELAYS_H

#include "analysis/waits/causes/history.h"

/* An epoch is one part from each rank. A part is this header, the keys of the paths that it uses, its waits, and for
 * each of its tracks a TrackHeader and the entries. */
typedef struct {
    uint64_t path_count, wait_count, track_count;
} PartHeader;

typedef struct {
    uint32_t location, first;
    uint64_t start, entry_count;
} TrackHeader;

/* search_free ends it, whatever the result. */
int search_create(Processes *processes, Search **made);
void search_free(Search *search);

/* Adds to TALLY_COSTS, TALLY_TURNS and TALLY_SITES. The costs add up to exactly the counted part of the waits.
 * `entries` is the number in all of the epoch's tracks, and `mark` goes into the keys of delaying paths. The epoch's
 * bytes are overwritten. */
int search_run(Search *search, void *epoch, size_t size, size_t entries, uint64_t mark, Results *results);

#endif
