/* A quick test of whether the ranks' clocks may disagree, on the first messages and collectives of each location.
 *
 * It only decides whether the replay that aligns clocks is worth its time. It ignores tags and communicators, and so
 * may suspect clocks that are right. */
#ifndef ANALYSIS_TIMELINE_SKEW_H
#define ANALYSIS_TIMELINE_SKEW_H

#include "analysis/pass/run.h"

/* With the requests, the reader does not search the whole location for sends that were cancelled. */
enum {
    SKEW_READS =
        CTI_READ_SENDS | CTI_READ_RECEIVES | CTI_READ_REQUESTS | CTI_READ_COLLECTIVES | CTI_READ_COLLECTIVE_BEGINS
};

enum { SKEW_MEETINGS = 64 };

typedef struct {
    uint64_t time;
    uint32_t sender, receiver; /* ranks */
} SkewEnd;

typedef CTI_ARRAY(SkewEnd) SkewEnds;

/* A zeroed one is empty. */
typedef struct {
    SkewEnds sends, receives;

    /* Of the first barriers and N x N operations of all locations. Ends are complements, so both are maxima. */
    uint64_t latest_begins[SKEW_MEETINGS], earliest_ends[SKEW_MEETINGS];

    struct {
        size_t sends, receives, meetings;
        bool in_collective;
        uint64_t begin;
    } seen; /* on the location being read */
} Skew;

int skew_add_records(Skew *skew, const Run *run, size_t location, const CTI_Record *records, size_t count);
void skew_end_location(Skew *skew);

/* Collective. Whether something seems to end before its partner begins. */
int skew_is_suspected(Skew *skew, CTI_Group group, bool *suspected);

void skew_free(Skew *skew);

#endif
