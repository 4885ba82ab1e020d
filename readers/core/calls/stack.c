#include "readers/core/calls/stack.h"

#include <stdlib.h>

enum { FIRST_DEPTH = 32, TALLIES_PER_BLOCK = 16 };

/* They are allocated in blocks, since a trace of many short locations would spend much of its time in malloc. */
static int add_tally(cti_stack *stack, uint32_t region, cti_tally **tally)
{
    const size_t index = stack->tallies.count;
    CTI_TRY(CTI_ARRAY_RESERVE(&stack->tallies, index + 1));
    cti_tally *made =
        index % TALLIES_PER_BLOCK ? stack->tallies.items[index - 1] + 1 : malloc(TALLIES_PER_BLOCK * sizeof *made);
    if (!made) return CTI_OUT_OF_MEMORY();
    *made = (cti_tally){.region = region};
    *tally = stack->tallies.items[stack->tallies.count++] = made;
    return CTI_SUCCESS;
}

int cti_stack_init(cti_stack *stack)
{
    CTI_TRY(CTI_ARRAY_RESERVE(&stack->calls, FIRST_DEPTH));
    stack->top = stack->calls.items;
    return add_tally(stack, UINT32_MAX, &stack->top->tally);
}

void cti_stack_free(cti_stack *stack)
{
    for (size_t i = 0; i < stack->tallies.count; i += TALLIES_PER_BLOCK) free(stack->tallies.items[i]);
    free(stack->tallies.items);
    free(stack->calls.items);
    cti_map_free(&stack->tally_by_region);
}

cti_tally *cti_stack_find(const cti_stack *stack, uint32_t region)
{
    const size_t index = cti_map_get(&stack->tally_by_region, region);
    return index == CTI_ABSENT ? NULL : stack->tallies.items[index];
}

static int grow(cti_stack *stack)
{
    const size_t depth = cti_stack_depth(stack);
    if (depth == CTI_MAX_CALL_DEPTH) return CTI_FAIL(CTI_ERR_LIMIT, "calls nest more than %d deep", CTI_MAX_CALL_DEPTH);
    CTI_TRY(CTI_ARRAY_RESERVE(&stack->calls, depth + 2));
    stack->top = stack->calls.items + depth;
    return CTI_SUCCESS;
}

int cti_stack_push(cti_stack *stack, uint32_t region, uint64_t value, bool counted)
{
    cti_tally *tally = cti_stack_find(stack, region);
    if (!tally) {
        CTI_TRY(add_tally(stack, region, &tally));
        CTI_TRY(cti_map_put(&stack->tally_by_region, region, stack->tallies.count - 1));
    }
    if (stack->top == cti_stack_last_slot(stack)) CTI_TRY(grow(stack));
    if (counted) cti_tally_count(tally, stack->top->tally);
    cti_call_open(++stack->top, tally, value, 0);
    return CTI_SUCCESS;
}

void cti_stack_restart(cti_stack *stack, uint64_t value)
{
    for (size_t i = 0; i < stack->tallies.count; i++) {
        cti_tally *tally = stack->tallies.items[i];
        *tally = (cti_tally){.open = tally->open, .region = tally->region, .holds_sends = tally->holds_sends};
    }
    for (cti_call *call = stack->calls.items; call <= stack->top; call++) {
        call->start = value;
        call->inclusive_before = 0;
    }
}

int cti_stack_profile(const cti_stack *stack, cti_profile_rows *rows, cti_longest_calls *longest)
{
    CTI_TRY(CTI_ARRAY_RESERVE(longest, stack->tallies.count));
    CTI_TRY(CTI_ARRAY_RESERVE(rows, stack->tallies.count));
    rows->count = 0;
    for (size_t i = 1; i < stack->tallies.count; i++) {
        const cti_tally *tally = stack->tallies.items[i];
        const uint64_t inclusive = cti_tally_inclusive(tally);
        if (tally->calls == 0 && inclusive == 0) continue;
        longest->items[rows->count] = (long double)tally->longest;
        rows->items[rows->count++] = (CTI_Profile_row){
            .region = tally->region,
            .calls = (double)tally->calls,
            .child_calls = (double)tally->child_calls,
            .inclusive = (long double)inclusive,
            .exclusive = (long double)(tally->total - tally->children),
        };
    }
    return CTI_SUCCESS;
}
