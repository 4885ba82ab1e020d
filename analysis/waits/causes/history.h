/* What the locations did lately, and their waits: all that is needed to find the causes of those waits.
 *
 * A location's history is a list of entries. Each call that communicates has its own, and between two such calls there
 * is one for each call path that ran, so fine-grained computation takes little room.
 *
 * To bound the memory, the trace is cut into epochs of so many entries. The whole of an epoch goes to one rank, which
 * finds the causes; ranks take turns, and work at the same time. The end of each epoch is kept as the start of the
 * next, so that chains of waiting can be followed across the cut. Nothing here depends on the number of ranks. */
#ifndef ANALYSIS_WAITS_CAUSES_HISTORY_H
#define ANALYSIS_WAITS_CAUSES_HISTORY_H

#include "analysis/waits/base/paths.h"
#include "analysis/waits/base/processes.h"
#include "analysis/waits/base/results.h"
#include "cti/base/bytes.h"

/* Who met in a call: nobody, everybody, or the members of communicator (meeting - FIRST_COMMUNICATOR_MEETING). */
enum { NO_MEETING, MEETING_OF_ALL, FIRST_COMMUNICATOR_MEETING };

typedef struct {
    uint32_t path;
    uint32_t meeting;
    uint64_t time;
} Entry;

typedef struct {
    CTI_ARRAY(Entry) entries;
    uint32_t location;
    uint32_t first; /* the number of entries.items[0]. Numbers count from the location's start, and wrap */
    uint64_t now;   /* how far the entries reach */
    size_t open;    /* the entries from here on are since the latest call that communicated */
    size_t kept;    /* those from here on are kept for the next epoch */
} Track;

typedef struct {
    Wait wait;
    uint64_t counted; /* how much of it is to be explained in this epoch */
} HeldWait;

typedef enum { CAUSES_NONE, CAUSES_SAMPLED, CAUSES_ALL } CauseScope;

typedef struct Search Search;

/* Waiting, summed by a hash of where it is and whom it is for. That tells the phases of a run apart. */
enum { MIX_BUCKETS = 32 };
typedef struct {
    cti_uint128 buckets[MIX_BUCKETS];
    cti_uint128 total;
} Mix;

typedef struct {
    Processes *processes;
    const Paths *paths;
    Results *results;
    CauseScope scope;

    CTI_ARRAY(Track) tracks; /* of this rank's threads */
    CTI_ARRAY(HeldWait) waits;
    size_t epoch_size;
    bool near_end; /* of the epoch, so that each track's `kept` is set, and end_size */
    size_t end_size;

    size_t ordinary_epochs, handed_out;
    cti_uint128 waiting, entries; /* in all epochs so far */
    Mix sample;                   /* of the epochs that were sampled */
    CTI_ARRAY(char) work;         /* an epoch that this rank has been handed and is yet to search */
    size_t work_entries;          /* in that */
    Search *search;
    bool work_is_sampled;
} History;

/* The caller sets the first four members, and zeroes the rest. */
int history_init(History *history);
void history_free(History *history);

/* The entries on this rank. */
size_t history_size(const History *history);

/* Collective, after each round. `size` is the sum of history_size over the ranks. */
int history_advance(History *history, size_t size, bool is_last);

/* Of one of this rank's threads. */
static inline Track *history_track(const History *history, uint32_t location)
{
    return &history->tracks.items[history->processes->own_thread[location]];
}

/* Tracks share the hints in the paths, so each must renew them before it goes on. */
static inline void track_resume(const Track *track, Path paths[])
{
    for (size_t i = track->open; i < track->entries.count; i++) paths[track->entries.items[i].path].entry = (uint32_t)i;
}

/* The next two need room for an entry. */

/* Adds time that was spent outside any call with an entry of its own. */
static inline void track_add_time(Track *track, uint32_t path, uint32_t *hint, uint64_t time)
{
    const size_t at = *hint;
    if (at >= track->open && at < track->entries.count && track->entries.items[at].path == path) {
        track->entries.items[at].time += time;
    } else {
        *hint = (uint32_t)track->entries.count;
        track->entries.items[track->entries.count++] = (Entry){path, NO_MEETING, time};
    }
}

/* Gives a call an entry of its own, and returns its number. */
static inline uint32_t track_add_call(Track *track, uint32_t path)
{
    track->entries.items[track->entries.count] = (Entry){path, NO_MEETING, 0};
    track->open = ++track->entries.count;
    return track->first + (uint32_t)track->open - 1;
}

/* NULL if it has been dropped. */
static inline Entry *track_entry(const Track *track, uint32_t number)
{
    const uint32_t index = number - track->first;
    return index < track->entries.count ? &track->entries.items[index] : NULL;
}

#endif
