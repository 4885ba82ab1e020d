/* The critical path. */
#ifndef ANALYSIS_WAITS_REPLAY_CRITICAL_H
#define ANALYSIS_WAITS_REPLAY_CRITICAL_H

#include "analysis/waits/replay/replay.h"

/* Collective, after a replay that wanted the path. Follows its hops back from the end, and reads the calls again to
 * fill TALLY_PATH, TALLY_PATH_BINS and TALLY_REGIONS. It may fail on one rank alone. */
int critical_path_find(Trace *trace, Results *results);

#endif
