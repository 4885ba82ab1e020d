/* Inputs that are large in one way, for tests and benchmarks. Needs no Criterion, and aborts on failure. */
#ifndef TESTS_LARGE_GENERATE_H
#define TESTS_LARGE_GENERATE_H

#include <stdbool.h>
#include <stddef.h>

/* Each rank runs region 0, and within it its call paths and then its sends. */
typedef struct {
    size_t ranks;
    size_t distinct_ranks; /* the files of later ones are links to theirs; 0 means all */
    size_t regions;
    size_t name_length; /* region N is named "fN", after this many other bytes */
    size_t paths;       /* of three calls each, which differ on every rank until regions^3 are used up */
    size_t peers;       /* it sends 4,096 bytes to each rank below this */

    /* In place of those sends: in step N it sends to the rank N above, and receives from the one N below. */
    bool exchanges;
    size_t silent_ranks; /* so many of the last ones record no receives */
    size_t clock_error;  /* the ticks by which rank 1's clock is ahead */
} large_trace;

/* Writes folder/traces.otf2 and the rest. */
void generate_large_trace(const char *folder, const large_trace *trace);

/* Writes a TAU profile in which main calls each aN, and aN and bN call each other. */
void generate_cyclic_profile(const char *folder, size_t cycles);

#endif
