/* The calls that the benchmark times. over_cti.c and over_mpi.c each define them, and end the job on any error. */
#ifndef TESTS_BENCH_TRANSPORT_LIBRARY_H
#define TESTS_BENCH_TRANSPORT_LIBRARY_H

#include <stddef.h>
#include <stdint.h>

/* Returns this rank. */
int library_start(void);
void library_end(void);

void library_send(const void *buffer, size_t size, int peer);
void library_receive(void *buffer, size_t size, int peer);
void library_barrier(void);
void library_bcast(void *buffer, size_t size);
void library_sum(const int64_t *in, int64_t *out, size_t count);

#endif
