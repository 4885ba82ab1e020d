/* Times the verbs that replay a trace, beside cti profile:  bench-waits CTI [TRACE...]
 * The traces are generated under TMPDIR, one at a time, and the largest takes 1.5 GB. */
#include "tests/bench/reader/measure.h"
#include "tests/otf2/generate.h"
#include "tests/waits/simulation.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define COMMAND(...) ((const char *const[]){__VA_ARGS__, NULL})

enum { PROFILE, WAITS, CAUSES, PATH, VERB_COUNT, TWO_AT_ONCE = 2 * VERB_COUNT, CONTENDER_COUNT };

typedef struct {
    const char *name, *about;
    simulation plan;
    size_t verbs;
    bool on_two_cores;
} trace;

enum { SHORT, LONG };
static const trace traces[] = {
    {"short", "a ring with halos, and four collectives a step", {16, 12000, .seed = 1}, VERB_COUNT, true},
    {"long", "ten times as many", {16, 120000, .seed = 1}, VERB_COUNT, false},
    {"wide", "as many as short", {1024, 190, .seed = 1}, VERB_COUNT, false},
    {"unmatched",
     "no non-blocking call completes",
     {16, 36000, .seed = 1, .lacks_completions = true},
     WAITS + 1,
     false},
};
enum { TRACE_COUNT = sizeof traces / sizeof *traces };

static char folder[PATH_MAX];

static void remove_folder(void)
{
    if (*folder) remove_trace(folder);
    *folder = '\0';
}

/* In a child, since a command's peak memory includes what this process held when it forked. */
static void generate(const trace *self)
{
    make_trace_folder(folder, sizeof folder);
    (void)fflush(stdout);
    const pid_t child = fork();
    if (child == 0) {
        const simulation_totals totals = simulate(folder, self->plan, NULL);
        printf("\n%s: %u ranks, %.1f million events; %s\n", self->name, self->plan.ranks, (double)totals.events / 1e6,
               self->about);
        (void)fflush(stdout);
        sync(); /* or writing back would compete with the runs */
        _exit(EXIT_SUCCESS);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child || status != 0) exit(EXIT_FAILURE);
}

static void race(const trace *self, const char *cti, double seconds[VERB_COUNT])
{
    generate(self);
    /* Two commands that share nothing show what a second core can give here: little, if it is the first one's twin. */
    const char *twice = "\"$0\" waits -j1 \"$1\" & \"$0\" waits -j1 \"$1\"; wait";
    contender all[CONTENDER_COUNT] = {
        {"profile", COMMAND(cti, "profile", "-j1", folder), .cores = 1},
        {"waits", COMMAND(cti, "waits", "-j1", folder), .cores = 1},
        {"waits --causes", COMMAND(cti, "waits", "--causes", "-j1", folder), .cores = 1},
        {"path", COMMAND(cti, "path", "-j1", folder), .cores = 1},
        {"profile -j 2", COMMAND(cti, "profile", "-j2", folder), .cores = 2},
        {"waits -j 2", COMMAND(cti, "waits", "-j2", folder), .cores = 2},
        {"waits --causes -j 2", COMMAND(cti, "waits", "--causes", "-j2", folder), .cores = 2},
        {"path -j 2", COMMAND(cti, "path", "-j2", folder), .cores = 2},
        [TWO_AT_ONCE] = {"two at once", COMMAND("sh", "-c", twice, cti, folder), .cores = 2},
    };
    measure(all, self->on_two_cores ? CONTENDER_COUNT : self->verbs);
    printf("  %-16s %9s %9s %15s%s\n", "", "seconds", "peak MB", "time / profile",
           self->on_two_cores ? "   -j 2 gains" : "");
    for (size_t verb = 0; verb < self->verbs; verb++) {
        seconds[verb] = all[verb].seconds;
        printf("  %-16s %9.3f %9.1f %15.2f", all[verb].label, seconds[verb], all[verb].peak_mb,
               seconds[verb] / seconds[PROFILE]);
        if (self->on_two_cores) printf(" %12.2f", seconds[verb] / all[VERB_COUNT + verb].seconds);
        printf("\n");
    }
    if (self->on_two_cores)
        printf("  two separate runs of waits at once gain %.2f\n", 2 * seconds[WAITS] / all[TWO_AT_ONCE].seconds);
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
    if (argc < 2 || atexit(remove_folder) != 0) return EXIT_FAILURE;
    printf("Whole commands on a warm cache, medians, with at most %d open files. One core, but two for -j 2.\n",
           DESCRIPTOR_LIMIT);
    double seconds[TRACE_COUNT][VERB_COUNT] = {0};
    for (size_t i = 0; i < TRACE_COUNT; i++)
        if (is_chosen(traces[i].name, argv + 2)) race(&traces[i], argv[1], seconds[i]);
    if (seconds[SHORT][WAITS] > 0 && seconds[LONG][WAITS] > 0)
        printf("\nTen times the events take %.1f times as long in waits, %.1f in --causes and %.1f in path\n",
               seconds[LONG][WAITS] / seconds[SHORT][WAITS], seconds[LONG][CAUSES] / seconds[SHORT][CAUSES],
               seconds[LONG][PATH] / seconds[SHORT][PATH]);
    return EXIT_SUCCESS;
}
