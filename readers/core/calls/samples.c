/* Events that give a whole call path. The calls on it that no event entered are known only by unwinding: they open
 * when a path first shows them, and close when one no longer does. */
#include "readers/core/calls/calls.h"

#include "cti/base/checked.h"

static cti_call *innermost_entered(const cti_stack *stack)
{
    cti_call *call = stack->top;
    while (cti_call_is_unwound(call)) call--;
    return call;
}

/* How many of the path's regions lead up to the entered call at that depth. A path need not show every call that was
 * entered, so the call may be at another depth in it, or absent. */
static size_t length_up_to(const cti_region_list *path, const cti_call *entered, size_t depth)
{
    const uint32_t region = entered->tally->region;
    if (depth == 0 || (depth <= path->count && path->items[depth - 1] == region)) return depth;
    size_t length = path->count;
    while (length > 0 && path->items[length - 1] != region) length--;
    return length;
}

/* Makes the calls above the innermost entered one follow the path. */
static void unwind(cti_sink *sink, uint32_t path, uint32_t new_calls)
{
    cti_stack *stack = &sink->stack;
    const cti_region_list *regions = &sink->listed;
    if (!cti_sink_check(sink, cti_paths_list(sink->paths, path, &sink->listed))) return;
    const size_t old_calls = regions->count - cti_size_min(new_calls, regions->count);

    const cti_call *kept = innermost_entered(stack);
    size_t next = length_up_to(regions, kept, (size_t)(kept - stack->calls.items));
    for (; next < old_calls && kept < stack->top && kept[1].tally->region == regions->items[next]; next++) kept++;
    while (stack->top > kept) cti_sink_close_call(sink, false);
    for (; next < regions->count && sink->status == CTI_SUCCESS; next++) {
        cti_sink_open_call(sink, regions->items[next], false);
        if (sink->status == CTI_SUCCESS) stack->top->leave_key = CTI_UNWOUND_CALL;
    }
}

void cti_sink_sample(cti_sink *sink, uint64_t time, uint32_t path, uint32_t new_calls)
{
    if (!cti_sink_move_to(sink, time)) return;
    sink->sampled = true;
    unwind(sink, path, new_calls);
}

void cti_sink_enter_path(cti_sink *sink, uint64_t time, uint32_t path, uint32_t new_calls)
{
    const cti_path entered = cti_paths_get(sink->paths, path);
    if (cti_sink_move_to(sink, time)) {
        unwind(sink, entered.parent, new_calls > 0 ? new_calls - 1 : 0);
        cti_sink_open_call(sink, entered.region, false);
    } else {
        cti_sink_enter(sink, time, entered.region);
    }
}

void cti_sink_leave_path(cti_sink *sink, uint64_t time, uint32_t path)
{
    const cti_path left = cti_paths_get(sink->paths, path);
    if (cti_sink_move_to(sink, time)) {
        /* If the region recurs, the leave belongs to the call that was entered. */
        const cti_call *entered = innermost_entered(&sink->stack);
        while (entered->tally->region == left.region && sink->stack.top > entered) cti_sink_close_call(sink, false);
        cti_sink_close_region(sink, left.region);
        unwind(sink, left.parent, 0);
    } else {
        cti_sink_leave(sink, time, left.region);
    }
}
