/* A simulated MPI run that knows its own waits. Needs no Criterion, and aborts on failure.
 *
 * In each step the ranks, on a ring, run
 *   smooth     and exchange halos with non-blocking calls; rank ranks / 3 is 36 us slower in every 3rd step
 *   migrate    a synchronous message to the next rank, or in odd steps MPI_Sendrecv
 *   restrict   then a reduction in each half, and one to rank 1; the last rank is 30 us slower in every 4th step
 *   decide     then a broadcast from rank 1, an allgather, and sometimes a barrier; rank 1 is 20 us slower in every 5th
 */
#ifndef TESTS_WAITS_SIMULATION_H
#define TESTS_WAITS_SIMULATION_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
    uint32_t ranks; /* 2 or more */
    uint64_t steps;
    uint64_t seed;         /* 0 gives no noise, so that all waiting comes from the three delays */
    bool even;             /* leaves the delays out */
    uint64_t skew;         /* rank r's clock is ahead by (r * 7 % ranks) times this */
    uint64_t turning_step; /* if not 0: from then on, the delays are half way round the ring */
    bool has_clock_offsets;
    bool lacks_completions; /* of non-blocking calls; each step also has its own tag, which costs the most memory */
} simulation;

typedef struct {
    uint64_t events;
    uint64_t waiting;
    uint64_t span; /* from the enter of MPI_Init to the latest of MPI_Finalize */
} simulation_totals;

/* Writes the trace into the folder and, unless `waits` is NULL, rows of "pattern,location,region,time" there. */
simulation_totals simulate(const char *folder, simulation plan, FILE *waits);

#endif
