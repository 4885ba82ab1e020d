/* The wire format of Protocol Buffers, for writing. The caller has made room, and each call returns the end of what it
 * wrote. */
#ifndef TOOLS_EXPORT_PROTOBUF_H
#define TOOLS_EXPORT_PROTOBUF_H

#include "cti/base/status.h"

#include <endian.h>
#include <string.h>

enum { WIRE_VARINT = 0, WIRE_FIXED64 = 1, WIRE_LENGTH = 2, LONGEST_VARINT = 10 };

static inline char *put_varint(char *at, uint64_t value)
{
    for (; value > 0x7F; value >>= 7) *at++ = (char)(value | 0x80);
    *at = (char)value;
    return at + 1;
}

static inline char *put_key(char *at, unsigned field, unsigned wire_type)
{
    return put_varint(at, field << 3 | wire_type);
}

static inline char *put_integer(char *at, unsigned field, uint64_t value)
{
    return put_varint(put_key(at, field, WIRE_VARINT), value);
}

static inline char *put_fixed64(char *at, unsigned field, uint64_t value)
{
    const uint64_t bytes = htole64(value);
    at = put_key(at, field, WIRE_FIXED64);
    memcpy(at, &bytes, sizeof bytes);
    return at + sizeof bytes;
}

static inline char *put_double(char *at, unsigned field, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return put_fixed64(at, field, bits);
}

/* Begins a nested message or a string, and returns where its contents go. Nearly all are short, so it leaves one byte
 * for their length. */
static inline char *begin_nested(char *at, unsigned field)
{
    return put_key(at, field, WIRE_LENGTH) + 1;
}

/* Ends it, given what begin_nested returned. Long contents move up to make room for their length. */
static inline char *end_nested(char *contents, char *end)
{
    const size_t size = (size_t)(end - contents);
    if (CTI_LIKELY(size <= 0x7F)) {
        contents[-1] = (char)size;
        return end;
    }
    char length[LONGEST_VARINT];
    const size_t extra = (size_t)(put_varint(length, size) - length) - 1;
    memmove(contents + extra, contents, size);
    memcpy(contents - 1, length, extra + 1);
    return end + extra;
}

#endif
