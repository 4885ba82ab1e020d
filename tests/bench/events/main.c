/* What events cost:  bench-events WITHOUT_HOOKS.so WITH_HOOKS.so
 *
 * The variants take turns in many short trials, and each figure is a median. The baseline runs twice, which shows how
 * small a difference the machine can resolve. */
#include "pingpong.h"

#include <dlfcn.h>
#include <stdlib.h>

enum { TRIALS = 75 };
enum { BASELINE, BASELINE_AGAIN, INACTIVE, RECORDING, VARIANTS };

static pingpong_function *load(const char *path)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    pingpong_function *run = library ? __extension__(pingpong_function *) dlsym(library, "pingpong_run") : NULL;
    if (run) return run;
    (void)fprintf(stderr, "%s\n", dlerror());
    exit(EXIT_FAILURE);
}

static int ascending(const void *left, const void *right)
{
    return (*(const double *)left > *(const double *)right) - (*(const double *)left < *(const double *)right);
}

static double median(double values[TRIALS])
{
    qsort(values, TRIALS, sizeof *values, ascending);
    return values[TRIALS / 2];
}

static void compare(const char *title, int ranks, size_t size, pingpong_function *without, pingpong_function *with)
{
    double times[VARIANTS][TRIALS];
    double extra[VARIANTS][TRIALS];
    for (int trial = 0; trial < TRIALS; trial++) {
        for (int turn = 0; turn < VARIANTS; turn++) {
            /* Each of the first three follows the recording equally often. */
            const int variant = turn == RECORDING ? turn : (turn + trial) % RECORDING;
            pingpong each = {ranks, size, variant == RECORDING ? WATCH_RECORDER : WATCH_INACTIVE, 0};
            if ((variant < INACTIVE ? without : with)(&each) != CTI_SUCCESS) exit(EXIT_FAILURE);
            times[variant][trial] = each.nanoseconds;
        }
        for (int variant = 0; variant < VARIANTS; variant++)
            extra[variant][trial] = 100 * (times[variant][trial] / times[BASELINE][trial] - 1);
    }
    printf("%-24s", title);
    for (int variant = 0; variant < VARIANTS; variant++) {
        printf(" %9.1f", median(times[variant]));
        if (variant != BASELINE) printf(" %+7.1f%%", median(extra[variant]));
    }
    printf("\n");
    (void)fflush(stdout);
}

int main(int argc, char **argv)
{
    if (argc != 3) return EXIT_FAILURE;
    pingpong_function *without = load(argv[1]);
    pingpong_function *with = load(argv[2]);
    printf("%-24s %9s %18s %18s %18s\n", "ns a message", "no hooks", "no hooks, again", "17 inactive", "17 recorded");
    compare("ping-pong, 8 B", 2, 8, without, with);
    compare("ping-pong, 4 KiB", 2, 4096, without, with);
    compare("to itself, 8 B", 1, 8, without, with);
    return EXIT_SUCCESS;
}
