/* What the two fuzz targets share. Each writes its input as files, and reads them through the public API. */
#ifndef TESTS_TAU_FUZZING_H
#define TESTS_TAU_FUZZING_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Writes into a folder of this process's own. */
void fuzz_write(const char *name, const uint8_t *data, size_t size);

/* Reads every location in the first and the last metric, and aborts if the reader breaks a promise. */
void fuzz_read(const char *name);

#endif
