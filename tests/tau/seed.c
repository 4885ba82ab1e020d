/* Writes the samples into a corpus folder, in the forms that the two fuzz targets take. */
#include "tests/tau/samples.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bool write_seed(const char *name, const char *text, size_t text_size, const void *data, size_t data_size)
{
    FILE *file = fopen(name, "wb");
    if (!file) return false;
    fwrite(text, 1, text_size, file);
    fwrite(data, 1, data_size, file);
    return fclose(file) == 0;
}

int main(int argc, char **argv)
{
    bool written = argc == 2 && chdir(argv[1]) == 0 &&
                   write_seed("profile", sample_profile, strlen(sample_profile), "", 0) &&
                   write_seed("merged-profile", sample_merged_profile, sample_merged_profile_size, "", 0);
    for (int i = 0; written && i < LAYOUTS; i++) {
        tau_record records[2 * SAMPLE_RECORDS];
        unsigned char bytes[2 * SAMPLE_RECORDS * LARGEST_RECORD];
        char name[32];
        sample_records(0, 0, records);
        sample_records(3, 1, records + SAMPLE_RECORDS);
        snprintf(name, sizeof name, "trace-%d", i);
        const size_t size = encode_records(records, 2 * SAMPLE_RECORDS, layouts[i], bytes);
        written = write_seed(name, sample_edf, strlen(sample_edf) + 1, bytes, size);
    }
    return !written;
}
