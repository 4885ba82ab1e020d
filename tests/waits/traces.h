/* Traces for the tests of waiting, and checks of what cti says of them. */
#ifndef TESTS_WAITS_TRACES_H
#define TESTS_WAITS_TRACES_H

#include "tests/command/command.h"
#include "tests/waits/simulation.h"

/* A new trace from one script for each location, with ids as in tests/waits/archive.h. Statements end at semicolons:
 *
 *   10-20 REGION RECORDS   a call. Records that start something are at its enter, and others at its leave
 *   10 +REGION, 20 -REGION an enter and a leave. A ~ in a name stands for a space
 *   10 . RECORDS           records in whatever call is open
 *
 * The records are `send PEER`, `recv PEER`, `isend PEER ID`, `sent ID`, `post ID`, `irecv PEER ID`, `cancel ID`,
 * `team`, `end_team`, and the collectives `barrier`, `allreduce`, `alltoallv`, `bcast` and `reduce`. Before one, `tag
 * N`, `comm N`, `root N` and `bytes SENT RECEIVED` replace the defaults of 0, ALL_RANKS, 0 and 8 8 in that statement.
 */
const char *scripted_run(uint32_t threads_per_rank, const char *const scripts[]);
#define RUN(...) scripted_run(1, LIST(__VA_ARGS__))

typedef struct {
    const char *folder;
    const char *waits; /* as waits_of gives them */
    simulation_totals totals;
} simulated_run;

simulated_run simulated(simulation plan);

/* Sorted lines of "pattern,location,region,time" and of "location,region,time", from CSV. */
const char *wait_lines(const char *csv);
const char *time_lines(const char *csv);

#define WAITS(...) wait_lines(CSV("waits", "--per-location", __VA_ARGS__))
#define CAUSES(...) time_lines(CSV("waits", "--causes", __VA_ARGS__))
#define PATH(...) time_lines(CSV("path", __VA_ARGS__))
#define JSON(...) json_parse(OUTPUT(__VA_ARGS__, "--format=json", "--unit=ticks"))

/* Of the column "time". */
uint64_t total_time(const char *csv);

uint64_t json_count(yajl_val value, const char *path);

#endif
