/* Time by class over the run.
 *
 * A trace's declared span cannot be trusted, so the intervals adapt: they are aligned powers of two, and double
 * whenever the calls seen so far no longer fit. The result depends on the calls alone, not on who read them. */
#ifndef TOOLS_REPORT_TIMELINE_H
#define TOOLS_REPORT_TIMELINE_H

#include "cti/base/array.h"
#include "cti/profile.h"
#include "tools/cli/input.h"

enum { TIMELINE_SLOTS = 512 };

/* Ticks, as high * 2^32 + low, so that sums over locations cannot overflow. */
typedef struct {
    uint64_t high, low;
} TimelineSum;

/* Set the input, and zero the rest. */
typedef struct {
    const Input *input;
    CTI_ARRAY(uint8_t) region_classes; /* by the reader's index */
    bool has_calls;
    uint64_t first, last;                               /* the times of the first and last enter or leave */
    unsigned shift;                                     /* the interval of a time is time >> shift */
    TimelineSum slots[TIMELINE_SLOTS][CTI_CLASS_COUNT]; /* by interval, modulo their number */

    /* The location being read. One more class holds the time outside regions, and in those filtered out. */
    CTI_ARRAY(uint8_t) stack;
    uint64_t now;
    uint64_t interval_end;                 /* the first time past now's interval; 0 before the first call */
    uint64_t pending[CTI_CLASS_COUNT + 1]; /* ticks in now's interval, not yet in its slot */
} Timeline;

Accumulator timeline_accumulator(Timeline *timeline);

/* Collective, once the input is settled. Rank 0 then holds the whole. */
int timeline_merge(Timeline *timeline);

void timeline_free(Timeline *timeline);

/* 0 if no time passed. */
size_t timeline_interval_count(const Timeline *timeline);

/* The time at which an interval starts. Past the last, it is the end. */
uint64_t timeline_edge(const Timeline *timeline, size_t interval);

/* The mean number of locations that were in the class. */
double timeline_occupancy(const Timeline *timeline, size_t interval, CTI_Class time_class);

#endif
