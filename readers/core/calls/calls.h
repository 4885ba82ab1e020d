/* The steps from which the sink's enters, leaves, samples and task switches are made. */
#ifndef CTI_READERS_CALLS_H
#define CTI_READERS_CALLS_H

#include "readers/core/calls/sink.h"

/* Brings the clock and the metric to an event that changes the stack. False if this read does not need the event. */
bool cti_sink_move_to(cti_sink *sink, uint64_t time);

/* These act at the sink's present time. A clipped call is not counted, or does not really end. */
void cti_sink_open_call(cti_sink *sink, uint32_t region, bool clipped);
void cti_sink_close_call(cti_sink *sink, bool clipped);

/* Closes the top call without its leave. That is a repair, added to *count, unless the call was found by unwinding. */
void cti_sink_close_unended(cti_sink *sink, uint64_t *count);

/* Closes the region's innermost call and all above it. */
void cti_sink_close_region(cti_sink *sink, uint32_t region);

/* Whether the call that was just closed is the outermost MPI_Init, and whether a region is MPI_Finalize, or the
 * selected one. */
bool cti_sink_has_left_init(cti_sink *sink, uint32_t region);
bool cti_sink_enters_finalize(cti_sink *sink, uint32_t region);
bool cti_sink_enters_within(cti_sink *sink, uint32_t region);

#endif
