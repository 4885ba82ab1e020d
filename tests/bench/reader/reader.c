/* Times the cti command beside a libotf2 program and cat:  bench-reader CTI BASELINE RECORD-HPCC [TRACE...]
 * The traces are made under TMPDIR, one at a time, and the largest takes 400 MB. */
#include "tests/bench/reader/measure.h"
#include "tests/otf2/generate.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define COMMAND(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct {
    const char *name;
    const char *about;
    trace_shape shape; /* of a recorded one, only the locations */
    bool all_verbs;
    bool recorded;
} trace;

typedef struct {
    const char *cti, *baseline, *record_hpcc;
} programs;

static const trace traces[] = {
    {"short", "a tenth of long", .shape = {.locations = 16, .events = 200000}},
    {"long", "repeating phases", .shape = {.locations = 16, .events = 2000000}, .all_verbs = true},
    {"wide", "repeating phases", .shape = {.locations = 4096, .events = 500}},
    {"mapped", "long, with mapping tables and clock offsets",
     .shape = {.locations = 16, .events = 2000000, .mapped = true, .clocked = true}},
    {"random", "the same tables, and calls in an order that no branch predictor learns",
     .shape = {.locations = 16, .events = 500000, .irregular = true, .mapped = true, .clocked = true}},
    {"metrics", "repeating phases, with three metrics at every enter and leave",
     .shape = {.locations = 16, .events = 500000, .counters = true}},
    {"attributes", "repeating phases, with an attribute list at every enter and leave",
     .shape = {.locations = 16, .events = 500000, .attributes = true}},
    {"hpcc", "a real run of the HPC Challenge benchmarks, recorded by EZTrace", .shape = {.locations = 4},
     .recorded = true},
};
enum { SHORT, LONG, TRACE_COUNT = sizeof traces / sizeof *traces };

/* The contenders on every trace. The other verbs follow them. */
enum { CAT, BASELINE, PROFILE, TWO_THREADS, TWO_PROCESSES, MANY_THREADS, FIRST_OTHER_VERB };

/* EZTrace spreads its locations evenly over the ids of 31 bits. This lies between the second and third of four. */
enum { EZTRACE_MIDDLE_ID = 3 << 28 };

static char folder[PATH_MAX / 2];

static void remove_folder(void)
{
    if (*folder) remove_trace(folder);
    *folder = '\0';
}

/* In a child, since a command's peak memory includes what this process held when it forked. */
static void make_trace(const trace *self, const programs *run)
{
    make_trace_folder(folder, sizeof folder);
    const pid_t child = fork();
    if (child == 0) {
        if (self->recorded) _exit(execl(run->record_hpcc, run->record_hpcc, folder, NULL));
        generate_trace(folder, &self->shape);
        _exit(EXIT_SUCCESS);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child || status != 0) exit(EXIT_FAILURE);
    sync(); /* or writing back would compete with the runs */
}

/* Lists the paths in the folder that match, of which there must be some. */
static void find(const char *pattern, int flags, glob_t *found)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", folder, pattern);
    if (glob(path, flags, NULL, found) != 0) exit(EXIT_FAILURE);
}

static double megabytes(char *const paths[])
{
    double sum = 0;
    for (struct stat facts; *paths && stat(*paths, &facts) == 0; paths++) sum += (double)facts.st_size / 1e6;
    return sum;
}

static void print_results(const trace *self, double size, const contender results[], size_t count)
{
    printf("\n%s: %zu locations", self->name, self->shape.locations);
    if (!self->recorded) printf(" x %d events", (int)self->shape.events);
    printf(", %.0f MB, %s\n", size, self->about);
    printf("  %-20s %9s %9s %18s %14s %8s\n", "", "seconds", "peak MB", "speed / libotf2's", "time / profile", "/ cat");
    for (size_t i = 0; i < count; i++)
        printf("  %-20s %9.4f %9.1f %18.2f %14.2f %8.2f\n", results[i].label, results[i].seconds, results[i].peak_mb,
               results[BASELINE].seconds / results[i].seconds, results[i].seconds / results[PROFILE].seconds,
               results[i].seconds / results[CAT].seconds);
    printf("  -j 2 is %.2f times as fast as -j 1\n", results[PROFILE].seconds / results[TWO_THREADS].seconds);
    printf("  -j 128 adds %.2f MB a rank\n", (results[MANY_THREADS].peak_mb - results[PROFILE].peak_mb) / 127);
    (void)fflush(stdout);
}

/* Returns the figures of `cti profile`. */
static contender race(const trace *self, const programs *run)
{
    make_trace(self, run);
    glob_t anchors;
    find("*.otf2", 0, &anchors);
    const char *anchor = anchors.gl_pathv[0];
    const char *cti = run->cti;
    char report[PATH_MAX];
    (void)snprintf(report, sizeof report, "%s/report.html", folder);
    glob_t cat = {.gl_offs = 1};
    find("*/*.evt", GLOB_DOOFFS, &cat);
    cat.gl_pathv[0] = "cat";

    /* Two processes that share nothing show what a second core can give here: little, if it is the first one's twin. */
    char halves[256];
    const size_t middle = self->recorded ? EZTRACE_MIDDLE_ID : self->shape.locations / 2;
    (void)snprintf(halves, sizeof halves,
                   "for part in 0-%zu %zu-; do \"$0\" profile -j1 --format=csv --locations $part \"$1\" & done; wait",
                   middle - 1, middle);

    contender all[] = {
        [CAT] = {"cat", (const char *const *)cat.gl_pathv, .cores = 1},
        [BASELINE] = {"libotf2 baseline", COMMAND(run->baseline, anchor), .cores = 1},
        [PROFILE] = {"cti profile -j 1", COMMAND(cti, "profile", "-j1", "--format=csv", anchor), .cores = 1},
        [TWO_THREADS] = {"cti profile -j 2", COMMAND(cti, "profile", "-j2", "--format=csv", anchor), .cores = 2},
        [TWO_PROCESSES] = {"two halves at once", COMMAND("sh", "-c", halves, cti, anchor), .cores = 2},
        [MANY_THREADS] = {"cti profile -j 128", COMMAND(cti, "profile", "-j128", "--format=csv", anchor), .cores = 2,
                          .runs = 1, .descriptors = 512},
        {"--within all", COMMAND(cti, "profile", "-j1", "--format=csv", "--within=f0", anchor), .cores = 1},
        {"--within a phase", COMMAND(cti, "profile", "-j1", "--format=csv", "--within=f5", anchor), .cores = 1},
        {"cti info -j 1", COMMAND(cti, "info", "-j1", "--format=csv", anchor), .cores = 1},
        {"cti comm -j 1", COMMAND(cti, "comm", "-j1", "--format=csv", anchor), .cores = 1},
        {"cti tree -j 1", COMMAND(cti, "tree", "-j1", "--format=csv", anchor), .cores = 1},
        {"cti timeline -j 1", COMMAND(cti, "timeline", "-j1", "--format=csv", anchor), .cores = 1},
        {"cti report -j 1", COMMAND(cti, "report", "-j1", "-o", report, anchor), .cores = 1, .silent = true},
    };
    const contender by_counters[] = {
        {"--metric, one", COMMAND(cti, "profile", "-j1", "--format=csv", "--metric=misses", anchor), .cores = 1},
        {"--metric, two", COMMAND(cti, "profile", "-j1", "--format=csv", "--metric=time,misses", anchor), .cores = 1},
    };
    size_t count = self->all_verbs ? sizeof all / sizeof *all : FIRST_OTHER_VERB;
    if (self->shape.counters) {
        memcpy(all + FIRST_OTHER_VERB, by_counters, sizeof by_counters);
        count = FIRST_OTHER_VERB + sizeof by_counters / sizeof *by_counters;
    }
    for (size_t i = 0; i < count; i++) all[i].silent |= self->recorded; /* EZTrace's last calls need repairs */
    measure(all, count);
    print_results(self, megabytes(cat.gl_pathv + 1), all, count);
    globfree(&anchors);
    globfree(&cat);
    remove_folder();
    return (contender){.seconds = all[PROFILE].seconds, .peak_mb = all[PROFILE].peak_mb};
}

static void compare_memory_for_regions(const programs *run)
{
    make_trace(&(trace){.shape = {.locations = 1, .events = 1, .more_regions = 100000}}, run);
    char anchor[PATH_MAX];
    (void)snprintf(anchor, sizeof anchor, "%s/traces.otf2", folder);
    contender all[] = {
        {"libotf2 baseline", COMMAND(run->baseline, anchor), .cores = 1, .runs = 1},
        {"cti profile -j 1", COMMAND(run->cti, "profile", "-j1", anchor), .cores = 1, .runs = 1},
        {"cti info -j 1", COMMAND(run->cti, "info", "-j1", anchor), .cores = 1, .runs = 1},
    };
    measure(all, sizeof all / sizeof *all);
    printf("\nregions: 100,000 on one location, each called once\n  %-20s %9s %9s\n", "", "seconds", "peak MB");
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        printf("  %-20s %9.4f %9.1f\n", all[i].label, all[i].seconds, all[i].peak_mb);
    remove_folder();
}

static bool is_chosen(const char *name, char *const names[])
{
    for (char *const *chosen = names; *chosen; chosen++)
        if (strcmp(*chosen, name) == 0) return true;
    return !*names;
}

int main(int argc, char **argv)
{
    if (argc < 4 || atexit(remove_folder) != 0) return EXIT_FAILURE;
    printf("Whole commands on a warm cache, medians, with at most %d open files but for -j 128.\nOne core, but two for "
           "more threads and for halves.\n",
           DESCRIPTOR_LIMIT);
    (void)fflush(stdout);
    const programs run = {argv[1], argv[2], argv[3]};
    contender profiles[TRACE_COUNT] = {0};
    for (size_t i = 0; i < TRACE_COUNT; i++)
        if (is_chosen(traces[i].name, argv + 4)) profiles[i] = race(&traces[i], &run);
    if (is_chosen("regions", argv + 4)) compare_memory_for_regions(&run);
    if (profiles[SHORT].seconds > 0 && profiles[LONG].seconds > 0)
        printf("\nTen times the events take %.1f times as long, in %.2f times the memory\n",
               profiles[LONG].seconds / profiles[SHORT].seconds, profiles[LONG].peak_mb / profiles[SHORT].peak_mb);
    return EXIT_SUCCESS;
}
