/* One location's open calls, and the flat profile that they add up to. */
#ifndef CTI_READERS_STACK_H
#define CTI_READERS_STACK_H

#include "cti/base/array.h"
#include "cti/base/checked.h"
#include "cti/base/map.h"
#include "cti/base/specialised.h"
#include "cti/reader.h"

enum { CTI_MAX_CALL_DEPTH = (1 << 24) - 1 };

/* One region's sums. Under recursion they may wrap around, which leaves their differences exact. */
typedef struct {
    uint64_t total;    /* of all its calls */
    uint64_t nested;   /* of those inside another of its own */
    uint64_t children; /* of the calls that it made */
    uint64_t longest;  /* of its calls */
    uint64_t calls, child_calls;
    uint64_t sends; /* recorded in its calls, or perhaps still to come in those that were cut off */
    uint32_t open;
    uint32_t region;
    bool holds_sends; /* a send was recorded in one of its calls, in the window or before */
} cti_tally;

typedef struct {
    cti_tally *tally;
    uint64_t start;
    uint64_t inclusive_before; /* its region's, when it began */
    uint64_t leave_key;        /* the bytes of its leave record, for a decoder's fast path, or 0 */
} cti_call;

/* The leave_key of a call that no event entered, and that is known only from the call path of a sample. */
enum { CTI_UNWOUND_CALL = 1 };

static inline bool cti_call_is_unwound(const cti_call *call)
{
    return call->leave_key == CTI_UNWOUND_CALL;
}

/* The bottom entry is a dummy, so that every call has a parent. */
typedef struct {
    CTI_ARRAY(cti_call) calls; /* count is not used */
    cti_call *top;
    CTI_ARRAY(cti_tally *) tallies; /* each keeps its address. The first is the dummy's */
    cti_map tally_by_region;
} cti_stack;

typedef CTI_ARRAY(CTI_Profile_row) cti_profile_rows;
typedef CTI_ARRAY(long double) cti_longest_calls;

/* Takes a zeroed stack, which cti_stack_free ends whatever the result. */
int cti_stack_init(cti_stack *stack);
void cti_stack_free(cti_stack *stack);

/* The region's tally, or NULL if it has never been entered. */
cti_tally *cti_stack_find(const cti_stack *stack, uint32_t region);

/* Opens a call, making room for it and for its tally. A call that only resumes is not counted. */
int cti_stack_push(cti_stack *stack, uint32_t region, uint64_t value, bool counted);

/* Forgets all sums, and lets the open calls start again at value. */
void cti_stack_restart(cti_stack *stack, uint64_t value);

/* Replaces the rows with the profile of the calls that have closed, and puts the longest call of each beside it. */
int cti_stack_profile(const cti_stack *stack, cti_profile_rows *rows, cti_longest_calls *longest);

static inline bool cti_stack_empty(const cti_stack *stack)
{
    return stack->top == stack->calls.items;
}

static inline size_t cti_stack_depth(const cti_stack *stack)
{
    return (size_t)(stack->top - stack->calls.items);
}

/* The highest entry that is allocated, and within the limit. */
static inline cti_call *cti_stack_last_slot(const cti_stack *stack)
{
    return stack->calls.items + cti_size_min(stack->calls.capacity - 1, CTI_MAX_CALL_DEPTH);
}

/* These take no stack, so that a decoder can keep the top in a register. */

static inline uint64_t cti_tally_inclusive(const cti_tally *tally)
{
    return tally->total - tally->nested;
}

static inline void cti_tally_count(cti_tally *tally, cti_tally *parent)
{
    tally->calls++;
    parent->child_calls++;
}

static inline void cti_tally_add_send(cti_tally *tally)
{
    tally->sends++;
    tally->holds_sends = true;
}

/* For a call that is no longer open. */
static inline void cti_tally_charge(cti_tally *tally, cti_tally *parent, uint64_t cost)
{
    tally->total += cost;
    parent->children += cost;
    if (CTI_UNLIKELY(cost > tally->longest)) tally->longest = cost;
}

static inline void cti_call_open(cti_call *call, cti_tally *tally, uint64_t value, uint64_t leave_key)
{
    tally->open++;
    *call = (cti_call){tally, value, cti_tally_inclusive(tally), leave_key};
}

/* Gives the call's cost. */
CTI_SPECIALISED uint64_t cti_call_close(const cti_call *call, uint64_t value)
{
    cti_tally *tally = call->tally;
    const uint64_t cost = value - call->start;
    tally->open--;
    tally->nested = tally->total - call->inclusive_before; /* all that the region has gained since was inside */
    cti_tally_charge(tally, call[-1].tally, cost);
    return cost;
}

#endif
