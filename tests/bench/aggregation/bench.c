/* What timers, adding rows and a round of aggregation cost. `bench-aggregation [timer|add|RANKS]...` runs only those.
 */
#include "cti.h"
#include "cti/base/status.h"
#include "tests/support/random.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { EVENTS = 1000, REPEATS = 3 };

static double since(uint64_t start)
{
    return (double)(CTI_Time() - start);
}

static int time_timer(void *unused)
{
    enum { PAIRS = 100000, TRIALS = 25 };
    (void)unused;
    CTI_Timers timers = NULL;
    size_t outer = 0, inner = 0;
    CTI_TRY(CTI_Timers_create(CTI_GROUP_WORLD, &timers));
    CTI_TRY(CTI_Timers_define(timers, "outer", CTI_CLASS_BY_NAME, &outer));
    CTI_TRY(CTI_Timers_define(timers, "inner", CTI_CLASS_BY_NAME, &inner));
    CTI_TRY(CTI_Timers_start(timers, outer));
    double clocks = INFINITY, pair = INFINITY;
    for (int trial = 0; trial < TRIALS; trial++) {
        uint64_t start = CTI_Time();
        for (int i = 0; i < 2 * PAIRS; i++) (void)CTI_Time();
        clocks = fmin(clocks, since(start) / PAIRS);
        start = CTI_Time();
        for (int i = 0; i < PAIRS; i++) {
            CTI_TRY(CTI_Timers_start(timers, inner));
            CTI_TRY(CTI_Timers_stop(timers, inner));
        }
        pair = fmin(pair, since(start) / PAIRS);
    }
    printf("timer start and stop: %.1f ns, of which two clock reads are %.1f and the rest %.1f (target: 20)\n", pair,
           clocks, pair - clocks);
    return CTI_Timers_free(&timers);
}

/* Rows of about a millisecond each. A quarter of the locations are slow in ten of them. */
static int make_rows(CTI_Profile profile, uint64_t location, size_t count, CTI_Region_row rows[])
{
    rng random = {location};
    for (size_t i = 0; i < count; i++) {
        char name[64];
        (void)snprintf(name, sizeof name, "%s_%zu", i % 20 ? "solver::kernel" : "MPI_Wait", i);
        const uint64_t time = 1000000 + rng_below(&random, 50000) + (i < 10 ? 20000000 << (location % 4 == 0) : 0);
        rows[i] = (CTI_Region_row){.calls = 100, .inclusive.whole = 2 * time, .exclusive.whole = time};
        CTI_TRY(CTI_Profile_define_region(profile, name, CTI_CLASS_BY_NAME, &rows[i].region));
    }
    return CTI_SUCCESS;
}

static int time_adding(void *unused)
{
    enum { LOCATIONS = 4096, REGIONS = 500 };
    (void)unused;
    CTI_Profile profile = NULL;
    CTI_Statistics statistics = NULL;
    CTI_Region_row rows[REGIONS];
    CTI_TRY(CTI_Profile_create(&(CTI_Profile_options){.streaming = true}, &profile));
    CTI_TRY(make_rows(profile, 0, REGIONS, rows));
    const uint64_t start = CTI_Time();
    for (uint64_t id = 0; id < LOCATIONS; id++)
        CTI_TRY(CTI_Profile_add(profile, &(CTI_Profile_location){id, .regions = rows, .region_count = REGIONS}));
    CTI_TRY(CTI_Statistics_reduce(profile, CTI_GROUP_WORLD, 0, &statistics));
    printf("streaming statistics of %d locations by %d regions: %.1f ms\n", LOCATIONS, REGIONS, since(start) / 1e6);
    CTI_TRY(CTI_Statistics_free(&statistics));
    return CTI_Profile_free(&profile);
}

static int analyse(CTI_Profile profile, CTI_Group group, bool fully)
{
    CTI_Statistics statistics = NULL;
    CTI_Histograms histograms = NULL;
    CTI_Clusters clusters = NULL;
    CTI_Classes classes = NULL;
    CTI_TRY(CTI_Statistics_reduce(profile, group, 0, &statistics));
    if (fully) {
        CTI_TRY(CTI_Histograms_reduce(profile, statistics, NULL, group, 0, &histograms));
        CTI_TRY(CTI_Clusters_reduce(profile, statistics, NULL, group, 0, &clusters));
        CTI_TRY(CTI_Classes_reduce(profile, statistics, 0, group, 0, &classes));
    }
    CTI_TRY(CTI_Classes_free(&classes));
    CTI_TRY(CTI_Clusters_free(&clusters));
    CTI_TRY(CTI_Histograms_free(&histograms));
    return CTI_Statistics_free(&statistics);
}

/* The baseline gathers every row, and then the root runs the same analyses alone. */
static int run_round(CTI_Profile profile, CTI_Group alone, bool gathers, bool fully)
{
    if (!gathers) return analyse(profile, CTI_GROUP_WORLD, fully);
    CTI_Profile whole = NULL;
    CTI_TRY(CTI_Profile_gather(profile, CTI_GROUP_WORLD, 0, &whole));
    if (whole) CTI_TRY(analyse(whole, alone, fully));
    return CTI_Profile_free(&whole);
}

static double thread_time(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

/* Rank 0 alone is in a group of its own, and prints. */
static int time_round(CTI_Profile profile, CTI_Group alone, bool gathers, bool fully)
{
    double wall = INFINITY, busy = INFINITY;
    uint64_t sent = 0, before = 0, after = 0;
    int ranks = 0;
    CTI_TRY(CTI_Group_size(CTI_GROUP_WORLD, &ranks));
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        CTI_TRY(CTI_Barrier(CTI_GROUP_WORLD));
        CTI_TRY(CTI_Group_traffic(CTI_GROUP_WORLD, &sent, &before));
        const uint64_t start = CTI_Time();
        const double busy_before = thread_time();
        CTI_TRY(run_round(profile, alone, gathers, fully));
        wall = fmin(wall, since(start));
        busy = fmin(busy, thread_time() - busy_before);
        CTI_TRY(CTI_Group_traffic(CTI_GROUP_WORLD, &sent, &after));
    }
    if (alone)
        printf("%5d ranks, %-10s by %-6s %9.2f ms, root busy %7.2f ms, root receives %8.1f kB\n", ranks,
               fully ? "full round" : "statistics", gathers ? "gather" : "tree", wall / 1e6, busy / 1e6,
               (double)(after - before) / 1e3);
    return CTI_SUCCESS;
}

static int time_rounds(void *unused)
{
    (void)unused;
    int rank = 0;
    CTI_Group alone = CTI_GROUP_NULL;
    CTI_Profile profile = NULL;
    CTI_Region_row rows[EVENTS];
    CTI_TRY(CTI_Group_rank(CTI_GROUP_WORLD, &rank));
    CTI_TRY(CTI_Group_include(CTI_GROUP_WORLD, 1, (int[]){0}, &alone));
    CTI_TRY(CTI_Profile_create(NULL, &profile));
    CTI_TRY(make_rows(profile, (uint64_t)rank, EVENTS, rows));
    CTI_TRY(CTI_Profile_add(profile, &(CTI_Profile_location){(uint64_t)rank, .regions = rows, .region_count = EVENTS}));
    CTI_TRY(analyse(profile, CTI_GROUP_WORLD, false)); /* unifies the names */
    for (int way = 0; way < 4; way++) CTI_TRY(time_round(profile, alone, way % 2, way / 2));
    return CTI_Profile_free(&profile);
}

static int run_part(const char *part)
{
    if (strcmp(part, "timer") == 0) return CTI_Run(1, time_timer, NULL);
    if (strcmp(part, "add") == 0) return CTI_Run(1, time_adding, NULL);
    return CTI_Run((int)strtol(part, NULL, 10), time_rounds, NULL);
}

int main(int argc, char **argv)
{
    static char *all[] = {"timer", "add", "4", "64", "1024", NULL};
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    printf("Rounds have %d events, already unified. Times are the best of %d.\n", EVENTS, REPEATS);
    for (char **part = argc > 1 ? argv + 1 : all; *part; part++) {
        if (run_part(*part) == CTI_SUCCESS) continue;
        fprintf(stderr, "%s\n", CTI_Error_message());
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
