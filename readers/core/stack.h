/* One location's open calls, and the flat profile that they add up to. */
#ifndef CTI_READERS_STACK_H
#define CTI_READERS_STACK_H

#include "cti/base/array.h"
#include "cti/base/map.h"
#include "cti/reader.h"

enum { CTI_MAX_CALL_DEPTH = 1 << 24 };

/* One region's sums. They may wrap under recursion, and their differences are exact all the same. */
typedef struct {
    uint64_t total;    /* of all its calls */
    uint64_t nested;   /* of those inside another of its own */
    uint64_t children; /* of the calls that it made */
    uint64_t calls, child_calls;
    uint32_t open;
    uint32_t region;
} cti_tally;

typedef struct {
    cti_tally *tally;
    uint64_t start;
    uint64_t mark; /* how a decoder knows this call's leave at a glance, or 0 */
} cti_frame;

/* The lowest frame stands for the outside of all calls, so that every call has a parent. */
typedef struct {
    CTI_ARRAY(cti_frame) frames; /* count is not used */
    cti_frame *top;
    CTI_ARRAY(cti_tally *) tallies; /* each stays where it is. The first is the lowest frame's */
    cti_map tally_by_region;
} cti_stack;

typedef CTI_ARRAY(CTI_Profile_row) cti_profile_rows;

/* Takes a zeroed stack, which cti_stack_free ends whatever the result. */
int cti_stack_init(cti_stack *stack);
void cti_stack_free(cti_stack *stack);

/* The region's tally, or NULL if it has never been entered. */
cti_tally *cti_stack_find(const cti_stack *stack, uint32_t region);

/* Opens a call, making room for it and for its tally. */
int cti_stack_push(cti_stack *stack, uint32_t region, uint64_t value);

/* Forgets all sums, and lets the open calls start again at value. */
void cti_stack_restart(cti_stack *stack, uint64_t value);

/* Replaces the rows with the profile of the calls that have closed. */
int cti_stack_profile(const cti_stack *stack, cti_profile_rows *rows);

static inline bool cti_stack_empty(const cti_stack *stack)
{
    return stack->top == stack->frames.items;
}

/* The highest frame that there is room for. */
static inline cti_frame *cti_stack_ceiling(const cti_stack *stack)
{
    return stack->frames.items + stack->frames.capacity - 1;
}

/* The steps of a call, apart from the stack so that a decoder can keep the top in a register. */

static inline void cti_tally_count(cti_tally *tally, cti_tally *parent)
{
    tally->calls++;
    parent->child_calls++;
}

/* For a call that is no longer open. */
static inline void cti_tally_charge(cti_tally *tally, cti_tally *parent, uint64_t cost)
{
    tally->total += cost;
    parent->children += cost;
    if (CTI_UNLIKELY(tally->open)) tally->nested += cost;
}

static inline void cti_frame_open(cti_frame *frame, cti_tally *tally, uint64_t value, uint64_t mark)
{
    tally->open++;
    *frame = (cti_frame){tally, value, mark};
}

/* Gives the call's cost. */
static inline __attribute__((always_inline)) uint64_t cti_frame_close(const cti_frame *frame, uint64_t value)
{
    const uint64_t cost = value - frame->start;
    frame->tally->open--;
    cti_tally_charge(frame->tally, frame[-1].tally, cost);
    return cost;
}

#endif
