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

/* The non-blocking forms, each with its wait. */
void library_ibarrier(void);
void library_isum(const int64_t *in, int64_t *out, size_t count);

/* Messages of one number each. Their requests are in one table, and a wait covers its first `count`. */
enum { LIBRARY_REQUESTS = 50000 };
void library_start_send(size_t request, const int64_t *number, int peer, int tag);
void library_start_receive(size_t request, int64_t *number, int peer, int tag);
void library_wait_any(size_t count);
void library_wait_all(size_t count);

#endif
