/* The input is a merged profile if it starts with a tag, and one thread's profile otherwise. */
#include "tests/tau/fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *name = size > 0 && data[0] == '<' ? "tauprofile.xml" : "profile.0.0.0";
    fuzz_write(name, data, size);
    fuzz_read(name);
    return 0;
}
