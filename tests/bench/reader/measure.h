/* Timing whole commands, from fork to exit, with their output thrown away. */
#ifndef TESTS_BENCH_READER_MEASURE_H
#define TESTS_BENCH_READER_MEASURE_H

#include <stddef.h>

typedef struct {
    const char *label;
    const char *const *argv;
    int cores; /* that it may run on */
    int runs;  /* 0 for the usual five, or else fewer */

    double seconds; /* the median */
    double peak_mb;
} contender;

enum { DESCRIPTOR_LIMIT = 64 };

/* Runs the contenders in turn, several times over, each with at most DESCRIPTOR_LIMIT open files.
 * Exits if one fails. */
void measure(contender contenders[], size_t count);

#endif
