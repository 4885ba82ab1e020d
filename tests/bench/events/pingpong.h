/* The measurement. It is built into two copies of the core, one of them without event hooks. */
#ifndef TESTS_BENCH_EVENTS_PINGPONG_H
#define TESTS_BENCH_EVENTS_PINGPONG_H

#include <cti.h>

typedef enum { WATCH_INACTIVE, WATCH_RECORDER } watching;

typedef struct {
    int ranks; /* 2 threads, or 1 that sends to itself */
    size_t size;
    watching watch;
    double nanoseconds; /* for each message: the result */
} pingpong;

typedef int pingpong_function(pingpong *trial);
CTI_API pingpong_function pingpong_run;

#endif
