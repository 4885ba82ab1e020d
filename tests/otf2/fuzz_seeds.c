/* Fills a folder with first inputs for fuzz_otf2.c. */
#include "tests/otf2/generate.h"
#include "tests/support/random.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum { SEEDS = 48, LARGEST_FILE = 1 << 15 };

static size_t load(const char *folder, const char *extension, unsigned char *bytes)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/traces/0.%s", folder, extension);
    FILE *file = fopen(path, "rb");
    if (!file) abort();
    const size_t size = fread(bytes, 1, LARGEST_FILE, file);
    (void)fclose(file);
    return size;
}

static void write_seed(const char *corpus, uint64_t seed)
{
    static unsigned char input[3 + 2 * LARGEST_FILE];
    const uint64_t bits = rng_next(&(rng){seed});
    const trace_shape shape = {.locations = 1,
                               .events = 80,
                               .seed = seed,
                               .irregular = bits & 3,
                               .mapped = !(bits & 12),
                               .clocked = bits & 16,
                               .contexts = !(bits & 96),
                               .counters = !(bits & 384),
                               .faulty = bits & 512,
                               .flushes = bits & 1024,
                               .big_endian = !(bits & 3072),
                               .every_kind = bits & 3072,
                               .attributes = !(bits & 12288) && bits & 3072};
    char folder[PATH_MAX / 2];
    make_trace_folder(folder, sizeof folder);
    generate_trace(folder, &shape);
    const size_t split = load(folder, "def", input + 3);
    const size_t size = 3 + split + load(folder, "evt", input + 3 + split);
    remove_trace(folder);
    input[0] = (unsigned char)(bits >> 32 & 0xFE);
    input[1] = (unsigned char)split;
    input[2] = (unsigned char)(split >> 8);

    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/seed-%d", corpus, (int)seed);
    FILE *out = fopen(path, "wb");
    if (!out || fwrite(input, 1, size, out) != size || fclose(out) != 0) abort();
}

int main(int argc, char **argv)
{
    for (uint64_t seed = 0; argc == 2 && seed < SEEDS; seed++) write_seed(argv[1], seed);
    return argc == 2 ? EXIT_SUCCESS : EXIT_FAILURE;
}
