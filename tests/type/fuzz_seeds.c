/* Writes serialised random types into a folder, for the fuzzer to start from. */
#include "cti/error.h"
#include "tests/type/sample.h"

#include <err.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    if (argc != 2) errx(2, "usage: %s FOLDER", argv[0]);
    for (int seed = 0; seed < 200; seed++) {
        sample made = sample_make(&(rng){(uint64_t)seed}, seed % 5, false);
        void *bytes = NULL;
        size_t size = 0;
        if (CTI_Type_serialize(made.type, &bytes, &size) != CTI_SUCCESS) errx(1, "%s", CTI_Error_message());
        char path[PATH_MAX];
        (void)snprintf(path, sizeof path, "%s/sample-%d", argv[1], seed);
        FILE *file = fopen(path, "wb");
        if (!file || fwrite(bytes, size, 1, file) != 1 || fclose(file) != 0) err(1, "%s", path);
        free(bytes);
        sample_free(&made);
    }
    return 0;
}
