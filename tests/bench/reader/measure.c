#include "tests/bench/reader/measure.h"

#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { ROUNDS = 5, MOST_CONTENDERS = 16 };

static double now(void)
{
    struct timespec time;
    (void)clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void become(const contender *self)
{
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0) return;
    for (int core = CPU_SETSIZE - 1; CPU_COUNT(&cores) > self->cores; core--) CPU_CLR(core, &cores);
    const rlim_t descriptors = self->descriptors ? self->descriptors : DESCRIPTOR_LIMIT;
    const struct rlimit files = {descriptors, descriptors};
    if (sched_setaffinity(0, sizeof cores, &cores) == 0 && setrlimit(RLIMIT_NOFILE, &files) == 0 &&
        dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO) >= 0 &&
        (!self->silent || dup2(STDOUT_FILENO, STDERR_FILENO) >= 0))
        (void)execvp(self->argv[0], (char *const *)self->argv);
}

static double run_once(contender *self)
{
    const double start = now();
    const pid_t child = fork();
    if (child == 0) {
        become(self);
        _exit(127);
    }
    int status = 0;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) != child || status != 0) {
        (void)fprintf(stderr, "%s failed\n", self->label);
        exit(EXIT_FAILURE);
    }
    const double peak_mb = (double)usage.ru_maxrss * 1024 / 1e6;
    if (peak_mb > self->peak_mb) self->peak_mb = peak_mb;
    return now() - start;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static int runs_of(const contender *self)
{
    return self->runs > 0 && self->runs < ROUNDS ? self->runs : ROUNDS;
}

void measure(contender contenders[], size_t count)
{
    double seconds[MOST_CONTENDERS][ROUNDS];
    if (count > MOST_CONTENDERS) abort();
    for (int round = 0; round < ROUNDS; round++)
        for (size_t i = 0; i < count; i++)
            if (round < runs_of(&contenders[i])) seconds[i][round] = run_once(&contenders[i]);
    for (size_t i = 0; i < count; i++) {
        const size_t runs = (size_t)runs_of(&contenders[i]);
        qsort(seconds[i], runs, sizeof **seconds, ascending);
        contenders[i].seconds = seconds[i][runs / 2];
    }
}
