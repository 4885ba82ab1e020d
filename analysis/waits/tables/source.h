/* What the analyses of waiting share: one replay of the trace, and ways to group its results. */
#ifndef ANALYSIS_WAITS_TABLES_SOURCE_H
#define ANALYSIS_WAITS_TABLES_SOURCE_H

#include "analysis/pass/module.h"
#include "analysis/waits/replay/replay.h"

/* How much of the trace is replayed if nothing is wanted but to align its clocks. */
typedef enum { CHECK_ALL, CHECK_START, CHECK_NOTHING } ClockCheck;

/* The state of clocks_module, which every analysis of waiting needs. Each says in its `begin` what it wants. */
typedef struct {
    bool align;
    bool by_whole_trace; /* even for a timeline, which otherwise chooses the check */
    ClockCheck check;
    bool has_noted;
    Wanted wanted;
    Trace trace;
    Results results;   /* merged on rank 0 */
    uint64_t *offsets; /* by location, or NULL while no clock is shifted */
} WaitSource;

static inline WaitSource *source_of(const Run *run)
{
    return run_state(run, &clocks_module);
}

/* Fails for a profile. `purpose` is what needs a trace, such as "finding waits". */
int source_require_trace(const Run *run, const char *purpose);

/* Asks for time in at most `count` bins. The largest request holds for all. */
int source_want_bins(const Run *run, size_t count);

/* The rest is for rank 0. */

/* Of the selected CPU threads, each from its first event to its last. */
cti_uint128 source_total_time(const WaitSource *source);

cti_uint128 tally_sum(const Tally *tally);

/* What groups keep apart besides regions. */
enum { BY_PATH = 1 << 0, BY_PATTERN = 1 << 1, BY_LOCATION = 1 << 2 };

/* The key of the group that a key of a path and a location is in. */
Key source_group_key(const WaitSource *source, Key key, unsigned by);

/* Sums a tally's rows by group into an empty one, and sorts that. */
int source_group(const WaitSource *source, TallyKind kind, unsigned by, Tally *groups);

/* Puts the largest time first, and the rest in an order that does not depend on the number of ranks. */
void source_sort(const WaitSource *source, Tally *groups);

/* For each group, its largest row in a sorted tally that is also BY_LOCATION. Its `extra` is the location. */
int source_find_largest(const Tally *by_location, Tally *largest);

static inline Pattern pattern_in(uint64_t key)
{
    return (Pattern)(key & KEY_PATTERN);
}

static inline Cell cell_ticks(cti_uint128 time)
{
    return cell_integer((cti_int128)time);
}

/* Has no value if the whole is 0. */
static inline Cell cell_part_of(cti_uint128 part, cti_uint128 whole)
{
    return cell_real((double)part / (double)whole);
}

/* Whether to add a row about this region to a table that takes `top` rows, or all for 0. Counts those left out. */
bool source_shows(const Run *run, CTI_Table table, const char *region, size_t top);

#endif
