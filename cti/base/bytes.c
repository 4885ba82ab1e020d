#include "cti/base/bytes.h"

#include <string.h>

void cti_write(cti_writer *writer, const void *data, size_t size)
{
    if (writer->status != CTI_SUCCESS || size == 0) return;
    writer->status = CTI_ARRAY_RESERVE(&writer->bytes, writer->bytes.count + size);
    if (writer->status != CTI_SUCCESS) return;
    memcpy(writer->bytes.items + writer->bytes.count, data, size);
    writer->bytes.count += size;
}

void cti_write_u64(cti_writer *writer, uint64_t value)
{
    cti_write(writer, &value, sizeof value);
}

void cti_write_string(cti_writer *writer, const char *text)
{
    cti_write(writer, text, strlen(text) + 1);
}

/* The next size bytes, or NULL. */
static const char *take(cti_cursor *cursor, size_t size)
{
    if (size > cursor->left) {
        *cursor = (cti_cursor){.overrun = true};
        return NULL;
    }
    const char *taken = cursor->next;
    cursor->next += size;
    cursor->left -= size;
    return taken;
}

void cti_read(cti_cursor *cursor, void *data, size_t size)
{
    if (size == 0) return;
    const char *taken = take(cursor, size);
    if (taken)
        memcpy(data, taken, size);
    else
        memset(data, 0, size);
}

uint64_t cti_read_u64(cti_cursor *cursor)
{
    uint64_t value = 0;
    cti_read(cursor, &value, sizeof value);
    return value;
}

const char *cti_read_string(cti_cursor *cursor)
{
    const char *taken = take(cursor, (cursor->left ? strnlen(cursor->next, cursor->left) : 0) + 1);
    return taken ? taken : "";
}
