/* What the TAU and Cube fuzz targets share. Each writes its input as files, and reads them through the public API. */
#ifndef TESTS_TAU_FUZZING_H
#define TESTS_TAU_FUZZING_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Writes into a folder of this process's own. */
void fuzz_write(const char *name, const uint8_t *data, size_t size);

/* Reads the first two locations and the last, and the first again in the last metric. Mutations can make hundreds,
 * which would cost time and reach no other code. Aborts if the reader breaks a promise. */
void fuzz_read(const char *name);

#endif
