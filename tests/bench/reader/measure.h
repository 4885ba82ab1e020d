/* Timing whole commands, from fork to exit, with their output thrown away. */
#ifndef TESTS_BENCH_READER_MEASURE_H
#define TESTS_BENCH_READER_MEASURE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *label;
    const char *const *argv;
    int cores;            /* that it may run on */
    int runs;             /* 0 for the usual five, or else fewer */
    unsigned descriptors; /* that it may have open; 0 for DESCRIPTOR_LIMIT */
    bool silent;          /* its warnings are thrown away too */

    double seconds; /* the median */
    double peak_mb;
} contender;

enum { DESCRIPTOR_LIMIT = 64 };

/* Runs the contenders in turn, several times over. Exits if one fails. */
void measure(contender contenders[], size_t count);

#endif
