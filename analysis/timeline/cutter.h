/* Cuts the calls of one location after another into intervals, and sums each interval's time by class. */
#ifndef ANALYSIS_TIMELINE_CUTTER_H
#define ANALYSIS_TIMELINE_CUTTER_H

#include "analysis/pass/run.h"
#include "analysis/timeline/axis.h"

/* Time is kept by CTI_Class, and here if it is in no region. */
enum { SLOT_OUTSIDE = CLASS_SLOTS, SLOT_COUNT };

/* One location's part of an interval. */
typedef struct {
    uint64_t ticks[SLOT_COUNT];
    bool is_iteration;
    Span span; /* of an iteration */
} Piece;

/* Set the axis or the region, and zero the rest. */
typedef struct {
    Axis axis;
    const char *region;   /* if not NULL, the intervals are its outermost calls, and other time is left out */
    CTI_Name_match match; /* how closely that text names the regions that are meant */
    bool with_gaps;       /* each call's interval begins where the one before it ends */

    CTI_ARRAY(Piece) pieces; /* by interval, of the location being read */

    CTI_ARRAY(uint8_t) on_main_thread, elsewhere; /* the slots of the reader's regions */
    CTI_ARRAY(uint8_t) stack;                     /* the slots of the open calls, above SLOT_OUTSIDE */
    struct {
        bool has_calls;
        uint64_t first_call;
        uint64_t counted_until;
        size_t interval;       /* that holds that time */
        uint64_t interval_end; /* on the axis; 0 until the interval is known */
        size_t calls, nesting; /* of the region: those so far, and those that are open */
    } at;
} Cutter;

/* Drops the pieces, for the next location. The region's next call will be the one with this number. */
void cutter_start_location(Cutter *cutter, size_t first_iteration);

int cutter_add_records(Cutter *cutter, const Run *run, size_t location, const CTI_Record *records, size_t count);

/* Completes the pieces. */
int cutter_end_location(Cutter *cutter, const CTI_Location_summary *summary);

void cutter_free(Cutter *cutter);

#endif
