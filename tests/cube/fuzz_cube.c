/* An input that starts with a tag is an anchor, and then members that a NUL byte and their size in one byte precede, so
 * that mutations need not keep tar's headers right. Any other input is a whole file. */
#include "tests/tau/fuzzing.h"

#include "cti/base/checked.h"

#include <stdio.h>
#include <string.h>

enum { BLOCK = 512, MEMBERS = 5, INPUT_LIMIT = 1 << 16 };

static uint8_t *add_member(uint8_t *end, const char *name, const uint8_t *bytes, size_t size)
{
    const size_t padded = BLOCK + size + -size % BLOCK;
    memset(end, 0, padded + BLOCK);
    snprintf((char *)end, BLOCK, "%s", name);
    snprintf((char *)end + 124, 12, "%o", (unsigned)size);
    memcpy(end + BLOCK, bytes, size);
    return end + padded;
}

static void write_archive(const uint8_t *data, size_t size)
{
    static const char *const names[MEMBERS - 1] = {"0.data", "0.index", "1.data", "1.index"};
    static uint8_t archive[INPUT_LIMIT + (2 * MEMBERS + 1) * BLOCK];
    size_t used = strnlen((const char *)data, size);
    uint8_t *end = add_member(archive, "anchor.xml", data, used);
    for (size_t i = 0; i < CTI_LENGTH(names) && used + 2 <= size; i++) {
        const size_t length = cti_size_min(data[used + 1], size - used - 2);
        end = add_member(end, names[i], data + used + 2, length);
        used += 2 + length;
    }
    fuzz_write("profile.cubex", archive, (size_t)(end - archive) + BLOCK);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size > 0 && size <= INPUT_LIMIT && data[0] == '<')
        write_archive(data, size);
    else
        fuzz_write("profile.cubex", data, size);
    fuzz_read("profile.cubex");
    return 0;
}
