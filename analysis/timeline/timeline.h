/* The state of the analysis "timeline", for the file that fills it and the one that makes its tables. */
#ifndef ANALYSIS_TIMELINE_TIMELINE_H
#define ANALYSIS_TIMELINE_TIMELINE_H

#include "analysis/timeline/cutter.h"
#include "analysis/timeline/rows.h"

/* Ticks over locations. The maximum is on the lowest location that has it. */
typedef struct {
    cti_uint128 sum;
    uint64_t max, max_location;
} Spread;

/* Of the locations of one kind. */
typedef struct {
    Spread classes[CLASS_SLOTS];
    Spread work;
    cti_uint128 outside; /* the part of computation that is in no region */

    /* Of iterations only. */
    uint64_t calls;   /* one for each location that got this far */
    uint64_t longest; /* of those */
    Span span;        /* of them all, if there are any */
} Interval;

/* The results for the locations of one kind. */
typedef struct {
    CTI_ARRAY(Interval) intervals;

    /* By interval and then by row of the map: the most work on one location, plus 1. It is 0 where none ran. */
    CTI_ARRAY(uint64_t) map;

    /* On rank 0, for the tables. */
    size_t first;                   /* the earlier iterations lie before the window */
    CTI_Class classes[CLASS_SLOTS]; /* those that have any time */
    size_t class_count;
} Lane;

typedef struct {
    size_t bins, map_rows, map_columns, top;
    const char *iterations;

    const Run *run;
    Cutter cutter;
    MapRows rows;
    CTI_ARRAY(size_t) earlier_calls; /* by location: the iterations that began before the window */
    Span events;                     /* of the locations read so far */
    size_t location;                 /* that the cutter has started, or SIZE_MAX */
    Lane lanes[CTI_LOCATION_KIND_COUNT];
} Timeline;

int timeline_publish(Run *run, void *state);

#endif
