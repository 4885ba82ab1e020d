#include "readers/core/calls/overlaps.h"

#include <string.h>

enum { MOST_CUT_CALLS = 256 };

static uint64_t idle_time(const cti_overlaps *overlaps, const cti_stack *stack, uint64_t value)
{
    const cti_call *bottom = stack->calls.items;
    const uint64_t until = cti_stack_empty(stack) ? value : bottom[1].start;
    return until - bottom->tally->children - overlaps->time;
}

static void forget(cti_overlaps *overlaps, size_t index)
{
    cti_cut_call *cut = overlaps->cut.items;
    memmove(&cut[index], &cut[index + 1], (--overlaps->cut.count - index) * sizeof *cut);
}

int cti_overlaps_note_cut(cti_overlaps *overlaps, const cti_stack *stack, uint64_t value)
{
    if (overlaps->cut.count == MOST_CUT_CALLS) forget(overlaps, 0);
    return CTI_ARRAY_PUSH(&overlaps->cut, (cti_cut_call){stack->top->tally->region, idle_time(overlaps, stack, value)});
}

void cti_overlaps_note_stray(cti_overlaps *overlaps, const cti_stack *stack, uint32_t region, uint64_t value)
{
    cti_cut_call *cut = overlaps->cut.items;
    size_t index = overlaps->cut.count;
    while (index > 0 && cut[index - 1].region != region) index--;
    if (index-- == 0) return;

    /* The stream has not been idle since that call was closed, which holds for the calls that were closed later too. */
    const uint64_t idle = cut[index].idle;
    overlaps->time += idle_time(overlaps, stack, value) - idle;
    forget(overlaps, index);
    for (; index < overlaps->cut.count; index++) cut[index].idle = idle;
}

void cti_overlaps_restart(cti_overlaps *overlaps, uint64_t value)
{
    overlaps->time = 0;
    for (size_t i = 0; i < overlaps->cut.count; i++) overlaps->cut.items[i].idle = value;
}
