/* Times `cti export` beside dd, which writes as many bytes and computes nothing:  bench-export CTI [TRACE...]
 * Traces and results go under TMPDIR, and take up to 1.5 GB. */
#include "tests/bench/reader/measure.h"
#include "tests/otf2/generate.h"
#include "tests/waits/simulation.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define COMMAND(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Every run would warn of the same messages without arrows. */
#define EXPORT(cti, ...) COMMAND("sh", "-c", "exec \"$0\" export -j1 --format \"$@\" 2>/dev/null", cti, __VA_ARGS__)

enum { RANKS = 16, EVENTS = 8700000, RUNS = 3 };

static char folder[PATH_MAX / 2];

static void remove_folder(void)
{
    if (*folder) remove_trace(folder);
    *folder = '\0';
}

static void write_calls(void)
{
    generate_trace(folder, &(trace_shape){.locations = RANKS, .events = EVENTS / RANKS});
}

static void write_messages(void)
{
    const uint64_t events_in_ten_steps = simulate(folder, (simulation){.ranks = RANKS, .steps = 10}, NULL).events;
    remove_trace(folder);
    (void)simulate(folder, (simulation){.ranks = RANKS, .steps = 10ULL * EVENTS / events_in_ten_steps, .seed = 1},
                   NULL);
}

static const struct {
    const char *name, *about;
    void (*write)(void);
} traces[] = {
    {"calls", "repeating phases, with one send in 19 events", write_calls},
    {"messages", "a simulated MPI run, mostly messages and collectives", write_messages},
};

/* In a child, since a command's peak memory includes what this process held when it forked. */
static void generate(void (*write_trace)(void))
{
    make_trace_folder(folder, sizeof folder);
    const pid_t child = fork();
    if (child == 0) {
        write_trace();
        sync(); /* or writing back would compete with the runs */
        _exit(EXIT_SUCCESS);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child || status != 0) exit(EXIT_FAILURE);
}

/* Returns the size of the result. */
static double race(const char *cti, const char *format)
{
    char path[PATH_MAX];
    char to_path[PATH_MAX + 8];
    char count[32];
    (void)snprintf(path, sizeof path, "%s/result", folder);
    (void)snprintf(to_path, sizeof to_path, "of=%s", path);

    /* Each run makes a new file. Removing the old one is not timed. */
    enum { TO_FILE, REMOVE, DD, REMOVE_AGAIN, DISCARDED, UNMATCHED, COUNT };
    contender all[COUNT] = {
        [TO_FILE] = {"to a file", EXPORT(cti, format, "-o", path, folder), .cores = 1, .runs = RUNS},
        [REMOVE] = {NULL, COMMAND("rm", path), .cores = 1, .runs = RUNS},
        [DD] = {"dd, as many bytes", COMMAND("dd", "if=/dev/zero", to_path, "bs=256K", count, "status=none"),
                .cores = 1, .runs = RUNS},
        [REMOVE_AGAIN] = {NULL, COMMAND("rm", path), .cores = 1, .runs = RUNS},
        [DISCARDED] = {"to /dev/null", EXPORT(cti, format, folder), .cores = 1, .runs = RUNS},
        [UNMATCHED] = {"same, --no-matching", EXPORT(cti, format, "--no-matching", folder), .cores = 1, .runs = RUNS},
    };
    contender first = all[TO_FILE];
    first.runs = 1;
    measure(&first, 1);
    struct stat result;
    if (stat(path, &result) != 0 || unlink(path) != 0) exit(EXIT_FAILURE);
    (void)snprintf(count, sizeof count, "count=%lld", ((long long)result.st_size >> 18) + 1);

    measure(all, COUNT);
    for (size_t i = 0; i < COUNT; i++)
        if (all[i].label)
            printf("  %-9s %-20s %8.0f %9.3f %9.1f %8.2f\n", format, all[i].label, (double)result.st_size / 1e6,
                   all[i].seconds, all[i].peak_mb, all[i].seconds / all[DD].seconds);
    (void)fflush(stdout);
    return (double)result.st_size;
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
    printf("Whole commands on one core and a warm cache, medians of %d.\n", RUNS);
    for (size_t i = 0; i < sizeof traces / sizeof *traces; i++) {
        if (!is_chosen(traces[i].name, argv + 2)) continue;
        printf("\n%s: about %d events on %d ranks; %s\n", traces[i].name, EVENTS, RANKS, traces[i].about);
        printf("  %-30s %8s %9s %9s %8s\n", "", "MB", "seconds", "peak MB", "/ dd");
        (void)fflush(stdout);
        generate(traces[i].write);
        const double json = race(argv[1], "json");
        printf("  Perfetto's format takes %.1f%% of the JSON's size\n", 100 * race(argv[1], "perfetto") / json);
        remove_folder();
    }
    return EXIT_SUCCESS;
}
