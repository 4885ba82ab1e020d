/* The memory and time of call trees and traffic, each beside a smaller twin:  bench-memory CTI [CASE...]
 * The inputs are generated under TMPDIR, two at a time, and the largest takes 330 MB. */
#include "tests/bench/reader/measure.h"
#include "tests/large/generate.h"
#include "tests/otf2/generate.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TWIN, LARGE, INPUT_COUNT, MOST_COMMANDS = 4 };

static const rlim_t memory_cap = 4000000000;

typedef struct {
    const char *title;
    large_trace trace;
    size_t cycles; /* if not 0, it is a TAU profile */
} input;

typedef struct {
    const char *name, *about;
    input inputs[INPUT_COUNT];
    const char *commands[MOST_COMMANDS + 1];
    int runs;
} bench_case;

static const bench_case cases[] = {
    {"names",
     "200,000 call paths over 100 regions, on 8 ranks",
     {{"short names", .trace = {8, 8, 100, .paths = 25000}},
      {"2 KB names", .trace = {8, 8, 100, .name_length = 2000, .paths = 25000}}},
     {"tree -j 1", "tree -j 8", "report -j 1", "report -j 8"},
     1},
    {"all-to-all",
     "a send from each rank to each, and no receives",
     {{"3,000 ranks", .trace = {3000, 1, 1, .peers = 3000}}, {"6,000 ranks", .trace = {6000, 1, 1, .peers = 6000}}},
     {"profile -j 1", "comm -j 1", "report -j 1"},
     1},
    {"exchange",
     "an all-to-all in which each rank sends and receives once a step, and none waits",
     {{"500 ranks", .trace = {500, 0, 1, .peers = 500, .exchanges = true}},
      {"3,000 ranks", .trace = {3000, 0, 1, .peers = 3000, .exchanges = true}}},
     {"comm -j 1", "report -j 1"},
     1},
    {"paths",
     "a tree that is held whole, and one that is folded",
     {{"440,000 paths", .trace = {2, 2, 200, .paths = 220000}},
      {"4.4 million", .trace = {2, 2, 200, .paths = 2200000}}},
     {"profile -j 1", "tree -j 1 --depth 2", "tree -j 1 --depth 2 --max-paths 100000", "report -j 1"},
     1},
    {"cycles",
     "a TAU profile with pairs of functions that call each other",
     {{"5,000 pairs", .cycles = 5000}, {"50,000 pairs", .cycles = 50000}},
     {"profile -j 1", "tree -j 1"},
     3},
};

static char folders[INPUT_COUNT][PATH_MAX];

static void remove_folders(void)
{
    for (size_t i = 0; i < INPUT_COUNT; i++) {
        if (*folders[i]) remove_trace(folders[i]);
        *folders[i] = '\0';
    }
}

/* In a child, since a command's peak memory includes what this process held when it forked. */
static void generate(const input *self, char folder[PATH_MAX])
{
    make_trace_folder(folder, PATH_MAX);
    const pid_t child = fork();
    if (child == 0) {
        if (self->cycles)
            generate_cyclic_profile(folder, self->cycles);
        else
            generate_large_trace(folder, &self->trace);
        sync(); /* or writing back would compete with the runs */
        _exit(EXIT_SUCCESS);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child || status != 0) exit(EXIT_FAILURE);
}

static void compare(const bench_case *self, const char *cti, const char *command)
{
    /* The shell splits the command into words, and drops the warnings about unmatched sends and folding. */
    const char *line = "exec \"$0\" $1 -o \"$2/result\" \"$2\" 2>/dev/null";
    const char *const twin[] = {"sh", "-c", line, cti, command, folders[TWIN], NULL};
    const char *const large[] = {"sh", "-c", line, cti, command, folders[LARGE], NULL};
    contender both[INPUT_COUNT] = {{command, twin, .cores = 2, .runs = self->runs},
                                   {command, large, .cores = 2, .runs = self->runs}};
    measure(both, INPUT_COUNT);
    printf("  %-38s %8.2f %8.0f %8.2f %8.0f %8.2f %8.2f\n", command, both[TWIN].seconds, both[TWIN].peak_mb,
           both[LARGE].seconds, both[LARGE].peak_mb, both[LARGE].seconds / both[TWIN].seconds,
           both[LARGE].peak_mb / both[TWIN].peak_mb);
}

static void run_case(const bench_case *self, const char *cti)
{
    for (size_t i = 0; i < INPUT_COUNT; i++) generate(&self->inputs[i], folders[i]);
    printf("\n%s: %s\n", self->name, self->about);
    printf("  %-38s %17s %17s %17s\n", "", self->inputs[TWIN].title, self->inputs[LARGE].title, "ratio");
    printf("  %-38s %8s %8s %8s %8s %8s %8s\n", "", "seconds", "peak MB", "seconds", "peak MB", "time", "memory");
    for (const char *const *command = self->commands; *command; command++) compare(self, cti, *command);
    remove_folders();
}

static bool is_chosen(const char *name, char *const names[])
{
    for (char *const *chosen = names; *chosen; chosen++)
        if (strcmp(*chosen, name) == 0) return true;
    return !*names;
}

int main(int argc, char **argv)
{
    if (argc < 2 || atexit(remove_folders) != 0 || setvbuf(stdout, NULL, _IOLBF, 0) != 0 ||
        setrlimit(RLIMIT_AS, &(struct rlimit){memory_cap, memory_cap}) != 0)
        return EXIT_FAILURE;
    printf("Whole commands on a warm cache and two cores, in at most 4 GB of address space.\n");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        if (is_chosen(cases[i].name, argv + 2)) run_case(&cases[i], argv[1]);
    return EXIT_SUCCESS;
}
