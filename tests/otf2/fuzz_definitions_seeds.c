/* Fills a folder with first inputs for fuzz_definitions.c. */
#include "tests/otf2/generate.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static void write_seed(const char *corpus, const char *name, trace_shape shape)
{
    char folder[PATH_MAX / 2];
    char written[PATH_MAX];
    char seed[PATH_MAX];
    (void)snprintf(folder, sizeof folder, "%s/archive", corpus);
    (void)snprintf(written, sizeof written, "%s/traces.def", folder);
    (void)snprintf(seed, sizeof seed, "%s/seed-%s", corpus, name);
    generate_trace(folder, &shape);
    if (rename(written, seed) != 0) abort();
    remove_trace(folder);
}

int main(int argc, char **argv)
{
    if (argc != 2) return EXIT_FAILURE;
    write_seed(argv[1], "counters", (trace_shape){.locations = 2, .counters = true});
    write_seed(argv[1], "contexts", (trace_shape){.locations = 3, .contexts = true, .with_gpus = true});
    return EXIT_SUCCESS;
}
