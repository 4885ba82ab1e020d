/* Times the cti command beside a libotf2 program and cat:  bench-reader CTI BASELINE [TRACE...]
 * The traces are generated under TMPDIR, one at a time, and the largest takes 400 MB. */
#include "tests/bench/reader/measure.h"
#include "tests/otf2/generate.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define COMMAND(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct {
    const char *name;
    const char *about;
    trace_shape shape;
    bool all_verbs;
} trace;

static const trace traces[] = {
    {"short", "a tenth of long", {.locations = 16, .events = 200000}, false},
    {"long", "repeating phases", {.locations = 16, .events = 2000000}, true},
    {"wide", "repeating phases", {.locations = 4096, .events = 500}, false},
    {"mapped",
     "long, with mapping tables and clock offsets",
     {.locations = 16, .events = 2000000, .mapped = true, .clocked = true},
     false},
    {"random",
     "the same tables, and calls in an order that no branch predictor learns",
     {.locations = 16, .events = 500000, .irregular = true, .mapped = true, .clocked = true},
     false},
};
enum { SHORT, LONG, TRACE_COUNT = sizeof traces / sizeof *traces };
enum { CAT, BASELINE, PROFILE, TWO_THREADS, TWO_PROCESSES, COMM, TREE, REPORT, CONTENDER_COUNT };

static char folder[PATH_MAX / 2];

static void remove_folder(void)
{
    if (*folder) remove_trace(folder);
    *folder = '\0';
}

/* In a child, since a command's peak memory includes what this process held when it forked. */
static void generate(const trace_shape *shape)
{
    make_trace_folder(folder, sizeof folder);
    const pid_t child = fork();
    if (child == 0) {
        generate_trace(folder, shape);
        sync(); /* or writing back would compete with the runs */
        _exit(EXIT_SUCCESS);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child || status != 0) exit(EXIT_FAILURE);
}

static void print_results(const trace *self, const contender results[], size_t count)
{
    printf("\n%s: %zu locations x %d events, %s\n", self->name, self->shape.locations, (int)self->shape.events,
           self->about);
    printf("  %-20s %9s %9s %18s %14s %8s\n", "", "seconds", "peak MB", "speed / libotf2's", "time / profile", "/ cat");
    for (size_t i = 0; i < count; i++)
        printf("  %-20s %9.4f %9.1f %18.2f %14.2f %8.2f\n", results[i].label, results[i].seconds, results[i].peak_mb,
               results[BASELINE].seconds / results[i].seconds, results[i].seconds / results[PROFILE].seconds,
               results[i].seconds / results[CAT].seconds);
    printf("  -j 2 is %.2f times as fast as -j 1\n", results[PROFILE].seconds / results[TWO_THREADS].seconds);
    (void)fflush(stdout);
}

/* Returns the figures of `cti profile`. */
static contender race(const trace *self, const char *cti, const char *baseline)
{
    char anchor[PATH_MAX];
    char events[PATH_MAX];
    char report[PATH_MAX];
    generate(&self->shape);
    (void)snprintf(anchor, sizeof anchor, "%s/traces.otf2", folder);
    (void)snprintf(events, sizeof events, "%s/traces/*.evt", folder);
    (void)snprintf(report, sizeof report, "%s/report.html", folder);
    glob_t cat = {.gl_offs = 1};
    if (glob(events, GLOB_DOOFFS, NULL, &cat) != 0) exit(EXIT_FAILURE);
    cat.gl_pathv[0] = "cat";

    /* Two processes that share nothing show what a second core can give here: little, if it is the first one's twin. */
    char halves[256];
    (void)snprintf(halves, sizeof halves,
                   "for part in 0-%zu %zu-; do \"$0\" profile -j1 --format=csv --locations $part \"$1\" & done; wait",
                   self->shape.locations / 2 - 1, self->shape.locations / 2);

    contender all[CONTENDER_COUNT] = {
        [CAT] = {"cat", (const char *const *)cat.gl_pathv, .cores = 1},
        [BASELINE] = {"libotf2 baseline", COMMAND(baseline, anchor), .cores = 1},
        [PROFILE] = {"cti profile -j 1", COMMAND(cti, "profile", "-j1", "--format=csv", anchor), .cores = 1},
        [TWO_THREADS] = {"cti profile -j 2", COMMAND(cti, "profile", "-j2", "--format=csv", anchor), .cores = 2},
        [TWO_PROCESSES] = {"two halves at once", COMMAND("sh", "-c", halves, cti, anchor), .cores = 2},
        [COMM] = {"cti comm -j 1", COMMAND(cti, "comm", "-j1", "--format=csv", anchor), .cores = 1},
        [TREE] = {"cti tree -j 1", COMMAND(cti, "tree", "-j1", "--format=csv", anchor), .cores = 1},
        [REPORT] = {"cti report -j 1", COMMAND(cti, "report", "-j1", "-o", report, anchor), .cores = 1},
    };
    const size_t count = self->all_verbs ? CONTENDER_COUNT : COMM;
    measure(all, count);
    print_results(self, all, count);
    globfree(&cat);
    remove_folder();
    return (contender){.seconds = all[PROFILE].seconds, .peak_mb = all[PROFILE].peak_mb};
}

static bool is_chosen(const char *name, char *const names[])
{
    for (char *const *chosen = names; *chosen; chosen++)
        if (strcmp(*chosen, name) == 0) return true;
    return !*names;
}

int main(int argc, char **argv)
{
    if (argc < 3 || atexit(remove_folder) != 0) return EXIT_FAILURE;
    printf(
        "Whole commands on a warm cache, medians, with at most %d open files. One core, but two for -j 2 and halves.\n",
        DESCRIPTOR_LIMIT);
    (void)fflush(stdout);
    contender profiles[TRACE_COUNT] = {0};
    for (size_t i = 0; i < TRACE_COUNT; i++)
        if (is_chosen(traces[i].name, argv + 3)) profiles[i] = race(&traces[i], argv[1], argv[2]);
    if (profiles[SHORT].seconds > 0 && profiles[LONG].seconds > 0)
        printf("\nTen times the events take %.1f times as long, in %.2f times the memory\n",
               profiles[LONG].seconds / profiles[SHORT].seconds, profiles[LONG].peak_mb / profiles[SHORT].peak_mb);
    return EXIT_SUCCESS;
}
