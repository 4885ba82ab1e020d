/* Times in which the tracer did not record the program. */
#include "readers/core/calls/calls.h"
#include "readers/core/reader.h"

static uint64_t ticks_in_window(const cti_sink *sink, uint64_t from, uint64_t to)
{
    if (from < sink->window.first) from = sink->window.first;
    if (to > sink->window.last && sink->window.last < UINT64_MAX) to = sink->window.last + 1;
    return to > from ? to - from : 0;
}

void cti_sink_flush(cti_sink *sink, uint64_t from, uint64_t to)
{
    sink->pauses.flushing += ticks_in_window(sink, from, to);
    if (to > from && cti_sink_follows_calls(sink)) sink->flush = (cti_flush){.from = from, .to = to};
}

/* An event may lie inside the flush. Then the rest of the flush follows that event, and is no new call. */
void cti_sink_call_flush(cti_sink *sink, uint64_t until)
{
    const cti_flush flush = sink->flush;
    const uint64_t from = flush.from > sink->now ? flush.from : sink->now;
    const uint64_t to = flush.to < until ? flush.to : until;
    const bool goes_on = to < flush.to;
    if (!goes_on) sink->flush = (cti_flush){0};
    if (to <= from) return;
    if (goes_on) sink->flush = (cti_flush){to, flush.to, .begun = true};

    uint32_t region = 0;
    cti_catalog *catalog = &sink->reader->catalog;
    cti_sink_check(sink, cti_catalog_add_region(catalog, CTI_FLUSH_REGION, "measurement", CTI_CLASS_OTHER, &region));
    if (sink->status != CTI_SUCCESS || !cti_sink_move_to(sink, from)) return;
    cti_sink_open_call(sink, region, flush.begun);
    if (sink->status == CTI_SUCCESS && cti_sink_move_to(sink, to)) cti_sink_close_call(sink, goes_on);
}

void cti_sink_switched_off(cti_sink *sink, uint64_t from, uint64_t to)
{
    const uint64_t ticks = ticks_in_window(sink, from, to);
    sink->pauses.switched_off += ticks;
    sink->switched_off_in_call |= ticks > 0 && !cti_stack_empty(&sink->stack);
}

/* Between calls it adds to no region's time, and programs switch it off there to leave out their start. */
bool cti_sink_switching_off_matters(const cti_sink *sink)
{
    return sink->switched_off_in_call || sink->pauses.switched_off > (sink->last_time - sink->first_time) / 100;
}
