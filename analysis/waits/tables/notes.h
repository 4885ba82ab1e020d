/* What a reader of the results must know about the trace. For rank 0. */
#ifndef ANALYSIS_WAITS_TABLES_NOTES_H
#define ANALYSIS_WAITS_TABLES_NOTES_H

#include "analysis/waits/tables/source.h"

/* Why the trace cannot show all waits of the pattern, or NULL if it can. */
const char *pattern_gap(const WaitSource *source, Pattern pattern);

cti_uint128 pattern_time(const WaitSource *source, Pattern pattern);

/* Of shifted clocks, violations, what did not match, and the patterns that cannot be shown. Each analysis
 * calls it, and only the first call adds them. */
void add_wait_notes(const Run *run);

#endif
