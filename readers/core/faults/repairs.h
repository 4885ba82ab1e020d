/* The repairs made on one location, and the time that they may have misplaced. A zeroed one has none. */
#ifndef CTI_READERS_REPAIRS_H
#define CTI_READERS_REPAIRS_H

#include "readers/core/calls/stack.h"

typedef struct {
    uint64_t skipped_leaves, stray_leaves, open_at_end, backward_times, invalid_values;
} cti_repair_counts;

/* Values are in the selected metric. */
typedef struct {
    uint32_t region;
    uint64_t misplaced; /* known from a leave that came late, or a time that went back */
    uint64_t unended;   /* the cost of the calls that were closed without a leave of their own */

    /* The latest of those calls, while its leave may still come. */
    bool awaits_leave;
    uint64_t closed_at, cost;
} cti_region_repairs;

typedef struct {
    cti_repair_counts counts;
    CTI_ARRAY(cti_region_repairs) regions;
    cti_map by_region;
    uint64_t held_value; /* at the latest backward time */
} cti_repairs;

/* The caller counts each repair. These note what it touched. */

/* A call is closed at `value` without its leave. */
int cti_repairs_note_unended(cti_repairs *repairs, const cti_call *call, uint64_t value);

/* A leave of a region that is not open comes at `value`, and the event before it came at `previous`. */
int cti_repairs_note_stray(cti_repairs *repairs, uint32_t region, uint64_t previous, uint64_t value);

/* An event's value is raised to `held`. */
int cti_repairs_note_backward(cti_repairs *repairs, uint32_t region, uint64_t value, uint64_t held);

/* Forgets the time that was touched before `value`. */
void cti_repairs_restart(cti_repairs *repairs, uint64_t value);

/* The time that repairs touched in one region, once all calls are closed. */
uint64_t cti_repairs_time(const cti_region_repairs *repaired, const cti_stack *stack);

void cti_repairs_free(cti_repairs *repairs);

#endif
