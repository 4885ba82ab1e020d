/* Time and memory of the verbs on many locations, on one core. The inputs are Cube profiles, which are read fastest,
 * and so leave an analysis the least room. `bench-scale CTI FOLDER` only writes them to that folder. */
#include "cti/base/checked.h"
#include "tests/bench/reader/measure.h"
#include "tests/cube/generate.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define COMMAND(...) ((const char *const[]){__VA_ARGS__, NULL})

enum { FEW = 10000, MANY = 100000, FEW_REGIONS = 20, MANY_REGIONS = 1000, DEPTH = 10 };
enum { MEMORY_TARGET_MB = 64, GROWTH_TARGET = 12, PROFILE_TIMES_TARGET = 3 };

static char few_path[PATH_MAX], many_path[PATH_MAX], wide_path[PATH_MAX];

static void remove_files(void)
{
    (void)remove(few_path);
    (void)remove(many_path);
    (void)remove(wide_path);
}

static long double visits(size_t node, size_t location, size_t field)
{
    (void)field;
    return 1 + (node + location) % 7;
}

/* The tree is chains of DEPTH calls, and each caller takes longer than its callee. Every value has noise, and a quarter
 * of the locations are slow at the end of the first chain, so that there are clusters to find. */
static long double inclusive_time(size_t node, size_t location, size_t field)
{
    (void)field;
    uint64_t noise = (node << 32 | location) * 0x9E3779B97F4A7C15U;
    noise = (noise ^ noise >> 32) * 0xD6E8FEB86659FD93U >> 44;
    return (double)(DEPTH - node % DEPTH) * 0.01 + (double)noise * 1e-9 + (node < DEPTH && location % 4 == 0 ? 0.1 : 0);
}

/* In a child, since a command's peak memory includes what this process held when it forked. */
static void generate(const char *path, size_t locations, size_t regions)
{
    static char names[MANY_REGIONS][24];
    static cube_node nodes[MANY_REGIONS];
    static const cube_metric metrics[] = {{"visits", "EXCLUSIVE", "UINT64", "occ", visits},
                                          {"time", "INCLUSIVE", "DOUBLE", "sec", inclusive_time}};
    const pid_t child = fork();
    if (child == 0) {
        for (size_t i = 0; i < regions; i++) {
            (void)snprintf(names[i], sizeof names[i], "f%zu", i);
            nodes[i] = (cube_node){i % DEPTH, names[i], NULL};
        }
        cube_write(&(cube_file){nodes, regions, metrics, CTI_LENGTH(metrics), .location_count = locations}, path);
        _exit(EXIT_SUCCESS);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child || status != 0) exit(EXIT_FAILURE);
}

static const char *verdict(bool met)
{
    return met ? "met" : "MISSED";
}

static void compare_locations(const char *cti)
{
    static const char *const verbs[] = {"profile", "classify", "cluster", "report"};
    printf("\n%d regions. Targets: at most %d times as long, in %d MB\n", FEW_REGIONS, GROWTH_TARGET, MEMORY_TARGET_MB);
    printf("  %-10s %17s %20s\n", "", "10,000 locations", "100,000 locations");
    for (size_t i = 0; i < CTI_LENGTH(verbs); i++) {
        contender pair[] = {{verbs[i], COMMAND(cti, verbs[i], "-o", "/dev/null", few_path), .cores = 1, .runs = 3},
                            {verbs[i], COMMAND(cti, verbs[i], "-o", "/dev/null", many_path), .cores = 1, .runs = 3}};
        measure(pair, CTI_LENGTH(pair));
        const double growth = pair[1].seconds / pair[0].seconds;
        const bool met = growth <= GROWTH_TARGET && pair[1].peak_mb <= MEMORY_TARGET_MB;
        printf("  %-10s %7.3f s %4.0f MB %10.3f s %4.0f MB %6.1f times  %s\n", verbs[i], pair[0].seconds,
               pair[0].peak_mb, pair[1].seconds, pair[1].peak_mb, growth, verdict(met));
    }
}

static void compare_with_profile(const char *cti)
{
    contender all[] = {
        {"profile", COMMAND(cti, "profile", wide_path), .cores = 1, .runs = 3},
        {"profile --per-location", COMMAND(cti, "profile", "--per-location", wide_path), .cores = 1, .runs = 3},
        {"the same, all rows as CSV", COMMAND(cti, "profile", "--per-location", "--format=csv", wide_path), .cores = 1,
         .runs = 1},
        {"cluster", COMMAND(cti, "cluster", wide_path), .cores = 1, .runs = 3},
        {"report", COMMAND(cti, "report", "-o", "/dev/null", wide_path), .cores = 1, .runs = 3},
    };
    measure(all, CTI_LENGTH(all));
    printf("\n10,000 locations of 1,000 regions. Target: at most %d times as long as profile\n", PROFILE_TIMES_TARGET);
    for (const contender *each = all; each < all + CTI_LENGTH(all); each++) {
        const double times = each->seconds / all->seconds;
        printf("  %-28s %6.2f s %4.0f MB", each->label, each->seconds, each->peak_mb);
        if (each > all) printf(" %6.1f times  %s", times, verdict(times <= PROFILE_TIMES_TARGET));
        putchar('\n');
    }
}

int main(int argc, char **argv)
{
    if (argc != 2 && argc != 3) {
        (void)fputs("usage: bench-scale CTI [FOLDER]\n", stderr);
        return EXIT_FAILURE;
    }
    const char *temporary = getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp";
    const char *folder = argc == 3 ? argv[2] : temporary;
    (void)snprintf(few_path, sizeof few_path, "%s/cti-bench-%d-few.cubex", folder, (int)getpid());
    (void)snprintf(many_path, sizeof many_path, "%s/cti-bench-%d-many.cubex", folder, (int)getpid());
    (void)snprintf(wide_path, sizeof wide_path, "%s/cti-bench-%d-wide.cubex", folder, (int)getpid());
    if (argc == 2 && atexit(remove_files) != 0) return EXIT_FAILURE;
    generate(few_path, FEW, FEW_REGIONS);
    generate(many_path, MANY, FEW_REGIONS);
    generate(wide_path, FEW, MANY_REGIONS);
    if (argc == 3) return EXIT_SUCCESS;
    sync(); /* or writing back would compete with the runs */
    compare_locations(argv[1]);
    compare_with_profile(argv[1]);
    return EXIT_SUCCESS;
}
