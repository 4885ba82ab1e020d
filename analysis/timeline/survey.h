/* What must be known before a trace can be cut into intervals: when it starts and ends, and whether its clocks need
 * aligning. The span that a trace declares cannot be trusted, so the two ends of each location are read.
 *
 * A module that wants an axis needs survey_module and then clocks_module. */
#ifndef ANALYSIS_TIMELINE_SURVEY_H
#define ANALYSIS_TIMELINE_SURVEY_H

#include "analysis/pass/module.h"
#include "analysis/timeline/axis.h"

extern const Module survey_module;

/* For a module's `begin`. Fails if that many intervals are too many. */
int survey_want_axis(const Run *run, size_t intervals);

/* Collective, for a module's `prepare`. The span of the selection, on aligned clocks. It ignores CTI_Input.within. */
int survey_span(const Run *run, Span *span);

/* Collective. Joins the spans of all ranks. */
int spans_join(CTI_Group group, Span *span);

/* The span of a location's events, which is empty if it has none. */
Span span_of_events(const CTI_Location_summary *summary);

/* Ticks since the trace's first event, from which windows count too. */
Cell cell_since_start(const Run *run, uint64_t time);

#endif
