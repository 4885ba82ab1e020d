/* Times the cti command beside cat, on Cube profiles of 1,000 call paths:  bench-cube CTI plain|compressed
 * Every call path has a time and a count on every location, and its own region. The files are generated under TMPDIR,
 * and the largest takes 1.6 GB. */
#include "cti/base/checked.h"
#include "tests/bench/reader/measure.h"
#include "tests/cube/generate.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define COMMAND(...) ((const char *const[]){__VA_ARGS__, NULL})

enum { CALL_PATHS = 1000, DEPTH = 10, FEW = 10000, MANY = 100000, MEMORY_TARGET_MB = 256, RATIO_TARGET = 12 };

static char few_path[PATH_MAX], many_path[PATH_MAX];

static void remove_files(void)
{
    (void)remove(few_path);
    (void)remove(many_path);
}

static long double visits(size_t node, size_t location, size_t field)
{
    (void)field;
    return 1 + (node + location) % 7;
}

/* The tree is chains of DEPTH calls, and each caller takes longer than its callee. */
static long double inclusive_time(size_t node, size_t location, size_t field)
{
    (void)field;
    return (double)(DEPTH - node % DEPTH) * 0.01 + (double)((node * 7919 + location * 104729) % 9973) * 1e-7;
}

/* In a child, since a command's peak memory includes what this process held when it forked. */
static void generate(const char *path, size_t locations, bool compressed)
{
    static char names[CALL_PATHS][8];
    static cube_node nodes[CALL_PATHS];
    static const cube_metric metrics[] = {{"visits", "EXCLUSIVE", "UINT64", "occ", visits},
                                          {"time", "INCLUSIVE", "DOUBLE", "sec", inclusive_time}};
    const pid_t child = fork();
    if (child == 0) {
        for (size_t i = 0; i < CALL_PATHS; i++) {
            (void)snprintf(names[i], sizeof names[i], "f%zu", i);
            nodes[i] = (cube_node){i % DEPTH, names[i], NULL};
        }
        cube_write(&(cube_file){nodes, CALL_PATHS, metrics, CTI_LENGTH(metrics), locations, .compressed = compressed},
                   path);
        sync(); /* or writing back would compete with the runs */
        _exit(EXIT_SUCCESS);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child || status != 0) exit(EXIT_FAILURE);
}

static bool compare(const char *cti, bool compressed)
{
    generate(few_path, FEW, compressed);
    generate(many_path, MANY, compressed);
    enum { CAT, PROFILE_OF_FEW, PROFILE_OF_MANY };
    /* One long run averages over as much noise as ten short ones, and peak memory does not vary. */
    contender contenders[] = {
        [CAT] = {"cat, 100,000 locations", COMMAND("cat", many_path), .cores = 1, .runs = 1},
        [PROFILE_OF_FEW] = {"cti profile, 10,000 locations", COMMAND(cti, "profile", few_path), .cores = 1, .runs = 3},
        [PROFILE_OF_MANY] = {"cti profile, 100,000 locations", COMMAND(cti, "profile", many_path), .cores = 1,
                             .runs = 1},
        {"the same on 2 threads", COMMAND(cti, "profile", many_path), .cores = 2, .runs = 1},
    };
    measure(contenders, CTI_LENGTH(contenders));

    printf("\n%s data, 1,000 call paths\n", compressed ? "Compressed" : "Plain");
    double peak_mb = 0;
    for (const contender *each = contenders; each < contenders + CTI_LENGTH(contenders); each++) {
        printf("  %-32s %7.2f s %6.0f MB\n", each->label, each->seconds, each->peak_mb);
        if (each->peak_mb > peak_mb) peak_mb = each->peak_mb;
    }
    const double ratio = contenders[PROFILE_OF_MANY].seconds / contenders[PROFILE_OF_FEW].seconds;
    const bool met = peak_mb <= MEMORY_TARGET_MB && ratio <= RATIO_TARGET;
    printf("  Ten times the locations take %.1f times as long (target: %d), in %.0f MB (target: %d): %s\n", ratio,
           RATIO_TARGET, peak_mb, MEMORY_TARGET_MB, met ? "met" : "MISSED");
    return met;
}

int main(int argc, char **argv)
{
    const bool compressed = argc == 3 && strcmp(argv[2], "compressed") == 0;
    if (argc != 3 || (!compressed && strcmp(argv[2], "plain") != 0)) {
        (void)fputs("usage: bench-cube CTI plain|compressed\n", stderr);
        return EXIT_FAILURE;
    }
    const char *folder = getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp";
    (void)snprintf(few_path, sizeof few_path, "%s/cti-bench-%d-few.cubex", folder, (int)getpid());
    (void)snprintf(many_path, sizeof many_path, "%s/cti-bench-%d-many.cubex", folder, (int)getpid());
    if (atexit(remove_files) != 0) return EXIT_FAILURE;
    return compare(argv[1], compressed) ? EXIT_SUCCESS : EXIT_FAILURE;
}
