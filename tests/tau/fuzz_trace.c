/* The input is definitions, a NUL byte and records. The length of the definitions decides whether they are read as one
 * thread's or as a merged trace. */
#include "tests/tau/fuzzing.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const uint8_t *separator = size > 0 ? memchr(data, 0, size) : NULL;
    if (!separator) return 0;
    const size_t text_size = (size_t)(separator - data);
    static const char *const names[][2] = {{"events.0.edf", "tautrace.0.0.0.trc"}, {"tau.edf", "tau.trc"}};
    const char *const *name = names[text_size % 2];
    fuzz_write(name[0], data, text_size);
    fuzz_write(name[1], separator + 1, size - text_size - 1);
    fuzz_read(name[1]);
    return 0;
}
