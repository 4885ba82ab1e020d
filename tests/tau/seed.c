/* Writes the samples into a corpus folder, in the forms that the two fuzz targets take. */
#include "tests/tau/samples.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* The data may be in gzip's form, as a block that is not compressed so that mutations reach it. It has no checksum. */
static bool write_seed(const char *text, size_t text_size, const void *data, size_t size, bool gzipped)
{
    static int count;
    char name[32];
    snprintf(name, sizeof name, "seed-%d", count++);
    FILE *file = fopen(name, "wb");
    if (!file) return false;
    const unsigned char header[] = {0x1F, 0x8B, 8, [10] = 1, size & 0xFF, size >> 8, ~size & 0xFF, ~size >> 8 & 0xFF};
    fwrite(text, 1, text_size, file);
    fwrite(header, 1, gzipped ? sizeof header : 0, file);
    fwrite(data, 1, size, file);
    return fclose(file) == 0;
}

int main(int argc, char **argv)
{
    bool written = argc == 2 && chdir(argv[1]) == 0 &&
                   write_seed("", 0, sample_profile, strlen(sample_profile), false) &&
                   write_seed("", 0, sample_profile, strlen(sample_profile), true) &&
                   write_seed("", 0, sample_merged_profile, sample_merged_profile_size, false);
    for (int i = 0; written && i < 2 * LAYOUTS; i++) {
        tau_record records[2 * SAMPLE_RECORDS];
        unsigned char bytes[2 * SAMPLE_RECORDS * LARGEST_RECORD];
        char edf[1024];
        const size_t threads = 1 + i % 2;
        sample_records(0, 0, records);
        sample_records(3, 1, records + SAMPLE_RECORDS);
        const size_t size = encode_records(records, threads * SAMPLE_RECORDS, layouts[i / 2], bytes);

        /* The trace target takes an odd length of definitions for a merged trace. */
        snprintf(edf, sizeof edf, "%s%s", sample_edf, strlen(sample_edf) % 2 == threads - 1 ? "" : "\n");
        written = write_seed(edf, strlen(edf) + 1, bytes, size, i / 2 == 1);
    }
    return !written;
}
