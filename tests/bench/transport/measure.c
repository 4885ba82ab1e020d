/* Times each CASE:BYTES argument, and prints it with its microseconds: the median over batches of back-to-back calls.
 * A ping-pong counts half a round trip. The case `idle` gives instead the percentage of a core that a rank uses while
 * it waits a second. The cases `waitany` and `reverse-*` take a number of messages for BYTES, and give the time for all
 * of them. With no argument, the program only starts and ends. With "-", it reads its cases from standard input and
 * times each briefly, so that two jobs can take turns. */
#include "library.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { BATCHES = 9 };
static double batch_seconds = 0.01;

typedef struct {
    int rank;
    size_t size;
    int64_t *in, *out;
} workload;

static double seconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void ping_pong(const workload *work)
{
    if (work->rank == 0) library_send(work->in, work->size, 1);
    library_receive(work->out, work->size, 1 - work->rank);
    if (work->rank == 1) library_send(work->in, work->size, 0);
}

static void barrier(const workload *work)
{
    (void)work;
    library_barrier();
}

static void bcast(const workload *work)
{
    library_bcast(work->out, work->size);
}

static void allreduce(const workload *work)
{
    library_sum(work->in, work->out, work->size / sizeof *work->in);
}

static void ibarrier(const workload *work)
{
    (void)work;
    library_ibarrier();
}

static void iallreduce(const workload *work)
{
    library_isum(work->in, work->out, work->size / sizeof *work->in);
}

typedef void step(const workload *work);

/* Rank 0's time, on every rank. The barrier inside it waits for ranks that a broadcast has left behind. */
static double time_batch(step *call, const workload *work, long calls)
{
    library_barrier();
    const double start = seconds_on(CLOCK_MONOTONIC);
    for (long i = 0; i < calls; i++) call(work);
    if (call == bcast) library_barrier();
    double seconds = seconds_on(CLOCK_MONOTONIC) - start;
    library_bcast(&seconds, sizeof seconds);
    return seconds;
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double microseconds(step *call, const workload *work)
{
    long calls = 1;
    /* An MPI that spins on shared cores takes a good part of a second for each call. */
    const double first = time_batch(call, work, calls), second = time_batch(call, work, calls);
    if (first > 3 * batch_seconds && second > 3 * batch_seconds) return (first < second ? first : second) * 1e6;
    for (int long_batches = 0; long_batches < 2;) { /* one may be long by chance */
        long_batches = time_batch(call, work, calls) < batch_seconds ? 0 : long_batches + 1;
        if (long_batches == 0) calls *= 2;
    }

    double times[BATCHES];
    for (int i = 0; i < BATCHES; i++) times[i] = time_batch(call, work, calls);
    qsort(times, BATCHES, sizeof *times, compare);
    return times[BATCHES / 2] / (double)calls * 1e6;
}

static double idle_percent(const workload *work)
{
    library_barrier();
    const double start = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
    if (work->rank == 1) sleep(1);
    library_barrier();
    return (seconds_on(CLOCK_PROCESS_CPUTIME_ID) - start) * 100;
}

typedef enum { ONE_AT_A_TIME, POSTED_IN_REVERSE, RECEIVED_IN_REVERSE } request_pattern;

/* Rank 0 sends a message with each tag in rising order. Rank 1 has posted the receives before, except in the last
 * pattern, where the messages wait for them. It all takes long enough to be timed once. */
static double many_requests(const workload *work, request_pattern pattern)
{
    static int64_t numbers[LIBRARY_REQUESTS];
    const size_t count = work->size;
    const bool goes_first = work->rank == (pattern == RECEIVED_IN_REVERSE ? 0 : 1);
    if (count > LIBRARY_REQUESTS) abort();
    library_barrier();
    const double start = seconds_on(CLOCK_MONOTONIC);
    if (!goes_first) library_barrier();
    for (size_t i = 0; i < count; i++) {
        if (work->rank == 0)
            library_start_send(i, &numbers[i], 1, (int)i);
        else
            library_start_receive(i, &numbers[i], 0, (int)(pattern == ONE_AT_A_TIME ? i : count - 1 - i));
    }
    if (goes_first) library_barrier();
    if (pattern == ONE_AT_A_TIME)
        for (size_t i = 0; i < count; i++) library_wait_any(count);
    else
        library_wait_all(count);
    library_barrier();
    return (seconds_on(CLOCK_MONOTONIC) - start) * 1e6;
}

static double measure(const char *name, const workload *work)
{
    if (strcmp(name, "pingpong") == 0) return microseconds(ping_pong, work) / 2;
    if (strcmp(name, "barrier") == 0) return microseconds(barrier, work);
    if (strcmp(name, "bcast") == 0) return microseconds(bcast, work);
    if (strcmp(name, "allreduce") == 0) return microseconds(allreduce, work);
    if (strcmp(name, "ibarrier") == 0) return microseconds(ibarrier, work);
    if (strcmp(name, "iallreduce") == 0) return microseconds(iallreduce, work);
    if (strcmp(name, "waitany") == 0) return many_requests(work, ONE_AT_A_TIME);
    if (strcmp(name, "reverse-posted") == 0) return many_requests(work, POSTED_IN_REVERSE);
    if (strcmp(name, "reverse-received") == 0) return many_requests(work, RECEIVED_IN_REVERSE);
    if (strcmp(name, "idle") == 0) return idle_percent(work);
    fprintf(stderr, "there is no case '%s'\n", name);
    exit(EXIT_FAILURE);
}

static int64_t *touched_memory(size_t size)
{
    enum { PAGE = 4096 };
    void *memory = aligned_alloc(PAGE, size / PAGE * PAGE + PAGE);
    if (!memory) abort();
    return memset(memory, 1, size);
}

static void run_case(int rank, char *text)
{
    const char *name = strsep(&text, ":");
    const size_t size = text ? strtoul(text, NULL, 10) : 0;
    const workload work = {rank, size, touched_memory(size), touched_memory(size)};
    const double figure = measure(name, &work);
    if (rank == 0) printf("%s:%zu %.4f\n", name, size, figure);
    fflush(stdout);
    free(work.in);
    free(work.out);
}

static void run_cases_from_input(int rank)
{
    batch_seconds /= 10;
    for (char text[64] = "";; run_case(rank, text)) {
        if (rank == 0 && scanf("%63s", text) != 1) text[0] = '\0';
        library_bcast(text, sizeof text);
        if (!text[0]) return;
    }
}

int main(int argc, char **argv)
{
    const int rank = library_start();
    if (argc == 2 && strcmp(argv[1], "-") == 0)
        run_cases_from_input(rank);
    else
        for (int i = 1; i < argc; i++) run_case(rank, argv[i]);
    library_end();
    return EXIT_SUCCESS;
}
