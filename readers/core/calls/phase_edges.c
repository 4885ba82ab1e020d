/* The calls at which the selected phases begin and end.
 *
 * On the thread that calls MPI_Init and MPI_Finalize, those events are the edges of the window. Their times alone would
 * not do: other events can share the tick, and a counter's value belongs to one event. */
#include "readers/core/calls/calls.h"
#include "readers/core/reader.h"

static bool has_mark(cti_sink *sink, uint32_t region, unsigned mark)
{
    return cti_sink_check(sink, cti_phases_mark_regions(sink->reader)) &&
           sink->reader->phases.marks.items[region] & mark;
}

bool cti_sink_has_left_init(cti_sink *sink, uint32_t region)
{
    if (sink->now < sink->window.first || !has_mark(sink, region, CTI_MARK_INIT)) return false;
    for (const cti_call *call = sink->stack.top; call > sink->stack.calls.items; call--)
        if (has_mark(sink, call->tally->region, CTI_MARK_INIT)) return false;
    return true;
}

bool cti_sink_enters_finalize(cti_sink *sink, uint32_t region)
{
    return has_mark(sink, region, CTI_MARK_FINALIZE);
}

bool cti_sink_enters_within(cti_sink *sink, uint32_t region)
{
    return has_mark(sink, region, CTI_MARK_WITHIN);
}
