/* A GPU stream's activities can overlap without nesting. A repair then closes the later one early, and the stream seems
 * idle while that one still runs. This finds that time, from the leaves that come after such repairs. */
#ifndef CTI_READERS_OVERLAPS_H
#define CTI_READERS_OVERLAPS_H

#include "readers/core/calls/stack.h"

typedef struct {
    uint32_t region;
    uint64_t idle; /* the stream's idle time so far, when the call was closed */
} cti_cut_call;

/* A zeroed one has none. */
typedef struct {
    CTI_ARRAY(cti_cut_call) cut; /* the latest calls whose leaves may still come, oldest first */
    uint64_t time;               /* that has been found */
} cti_overlaps;

/* The stack's top call is about to be closed at `value`, without its leave. */
int cti_overlaps_note_cut(cti_overlaps *overlaps, const cti_stack *stack, uint64_t value);

/* A leave of a region that is not open comes at `value`. */
void cti_overlaps_note_stray(cti_overlaps *overlaps, const cti_stack *stack, uint32_t region, uint64_t value);

/* Goes with cti_stack_restart. */
void cti_overlaps_restart(cti_overlaps *overlaps, uint64_t value);

#endif
