/* What a replay finds, in the selected locations and window. Each rank holds a part until the parts are merged. */
#ifndef ANALYSIS_WAITS_BASE_RESULTS_H
#define ANALYSIS_WAITS_BASE_RESULTS_H

#include "analysis/waits/base/tally.h"
#include "analysis/waits/base/wait.h"

/* Paths are keys. In a waiting path the spare bits hold the pattern, and in a delaying path the mark KEY_SAMPLED. */
typedef enum {
    /*                  key                                 time                    extra */
    TALLY_WAITS,     /* waiting path, location              waited                  calls */
    TALLY_LATE,      /* waiting path, late location         waited */
    TALLY_COSTS,     /* delaying path, location             all waiting caused      that caused directly */
    TALLY_TURNS,     /* delaying path, location             it made others wait     it waited for others */
    TALLY_SITES,     /* delaying path, waiting path         all waiting caused from there on */
    TALLY_THREADS,   /* location, 0                         first to last event     in MPI calls */
    TALLY_MPI,       /* location, a CallKind                in such calls           for CALL_INIT, waited in start-up */
    TALLY_PATH,      /* region as a path, location          on the critical path */
    TALLY_PATH_BINS, /* bin, location                       on the critical path */
    TALLY_REGIONS,   /* region as a path, ON_...            exclusive time          threads that ran it */
    TALLY_COUNT,
} TallyKind;

enum { KEY_PATTERN = 7, KEY_SAMPLED = 8 };
enum { ON_MAIN_THREADS, ON_WORKERS };

/* Of the whole trace, and the same on all ranks after a replay. */
typedef struct {
    uint64_t messages; /* that were matched */
    uint64_t unmatched_sends, unmatched_receives;
    uint64_t incomplete_collectives; /* some member is missing */
    uint64_t mismatched_collectives; /* the members differ in operation or root */
    uint64_t skipped_collectives;    /* calls on inter-communicators and undefined ones */
    uint64_t abandoned;              /* operations that were given up to bound the memory */
    uint64_t violations;
    uint64_t cancelled_sends; /* that were not known to be when they were read */
    uint64_t locations_with_offsets;
    uint64_t forgot_clock_pairs; /* 0 or not */

    /* These show what the producer of the trace leaves out. */
    uint64_t sends_started, sends_completed;
    uint64_t receives_posted, receives_completed, receives_never_posted;
    uint64_t teams;
    uint64_t has_calls[CALL_KIND_COUNT], has_records[CALL_KIND_COUNT]; /* 0 or not */
} Counts;

/* From `time` backwards, the critical path would go on at another location. */
typedef struct {
    uint64_t time;
    uint32_t next_location;
} Hop;

typedef CTI_ARRAY(Hop) Hops;

typedef struct {
    cti_uint128 by_pattern[PATTERN_COUNT];
} Bin;

/* Waiting over time, in bins whose width doubles whenever the trace turns out to be longer than they are. */
typedef struct {
    uint64_t start;
    unsigned shift; /* the width is 2 to this power */
    size_t count;
    Bin *bins;
} Bins;

typedef struct {
    Tally tallies[TALLY_COUNT];
    Counts counts;
    Span events;           /* from the first event to the last, on all ranks */
    Span recorded;         /* the same on this rank, for the selection and less run_hidden_offset */
    cti_uint128 read_time; /* the spans of this rank's threads, summed */
    Span path;             /* of the critical path */
    Bins bins;

    /* Where costs come from a sample: the waiting that it stands for, and that in it. */
    cti_uint128 sampled_from, sampled;

    CTI_ARRAY(uint64_t) start_times; /* by process, on all ranks: of its first record, or UINT64_MAX */

    /* For the critical path; these stay on each rank. */
    CTI_ARRAY(Hops) hops;           /* by own thread */
    CTI_ARRAY(uint64_t) init_times; /* by own process: when it entered MPI_Init, or UINT64_MAX */
    Arrival last_finalize, last_event;
    bool has_finalize, has_events;
} Results;

void results_free(Results *results);

/* Makes the bins reach up to this time. */
void bins_cover(Bins *bins, uint64_t end);

size_t bins_find(const Bins *bins, uint64_t time);

/* The part of the span that lies in the bin. */
Span bins_span(const Bins *bins, size_t bin, Span span);

void bins_add(Bins *bins, Pattern pattern, Span span);

/* Collective. Leaves the tallies and bins of all ranks on rank 0, with sampled costs scaled up to what they stand for.
 */
int results_merge(Results *results, CTI_Group group);

#endif
