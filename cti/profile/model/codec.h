/* The compact encoding of rows and results. Numbers take seven bits a byte, so it has no byte order. */
#ifndef CTI_PROFILE_MODEL_CODEC_H
#define CTI_PROFILE_MODEL_CODEC_H

#include "cti/base/bytes.h"
#include "cti/profile/model/big_integer.h"

enum { CTI_LONGEST_NUMBER = 10 };

/* Bytes from malloc(). */
typedef struct {
    void *data;
    size_t size;
} cti_blob;

static inline cti_cursor cti_cursor_of(cti_blob blob)
{
    return (cti_cursor){.next = blob.data, .left = blob.size};
}

/* The writer's bytes, which stay its own. */
static inline cti_blob cti_blob_of(const cti_writer *writer)
{
    return (cti_blob){writer->bytes.items, writer->bytes.count};
}

/* A writer that takes the blob over. */
static inline cti_writer cti_writer_of(cti_blob blob)
{
    return (cti_writer){.bytes = {blob.data, blob.size, blob.size}};
}

static inline void cti_put(cti_writer *writer, uint64_t number)
{
    if (CTI_UNLIKELY(CTI_ARRAY_RESERVE(&writer->bytes, writer->bytes.count + CTI_LONGEST_NUMBER) != CTI_SUCCESS)) {
        writer->status = CTI_ERR_MEMORY;
        return;
    }
    unsigned char *start = (unsigned char *)writer->bytes.items;
    unsigned char *next = start + writer->bytes.count;
    for (; number >= 0x80; number >>= 7) *next++ = (unsigned char)(number | 0x80);
    *next++ = (unsigned char)number;
    writer->bytes.count = (size_t)(next - start);
}

/* Marks the input as malformed. All later reads give 0. */
static inline void cti_reject(cti_cursor *cursor)
{
    *cursor = (cti_cursor){.overrun = true};
}

static inline uint64_t cti_get(cti_cursor *cursor)
{
    if (CTI_LIKELY(cursor->left && (unsigned char)*cursor->next < 0x80)) {
        cursor->left--;
        return (unsigned char)*cursor->next++;
    }
    uint64_t number = 0;
    for (size_t i = 0; i < cursor->left && i < CTI_LONGEST_NUMBER; i++) {
        const unsigned char byte = (unsigned char)cursor->next[i];
        number |= (uint64_t)(byte & 0x7F) << (7 * i);
        if (byte < 0x80) {
            cursor->next += i + 1;
            cursor->left -= i + 1;
            return number;
        }
    }
    cti_reject(cursor);
    return 0;
}

static inline void cti_put_fixed(cti_writer *writer, cti_fixed value)
{
    cti_put(writer, (uint64_t)(value >> 64));
    cti_put(writer, (uint64_t)value);
}

static inline cti_fixed cti_get_fixed(cti_cursor *cursor)
{
    const cti_fixed whole = cti_get(cursor);
    return whole << 64 | cti_get(cursor);
}

/* A number that is rejected if it passes the limit. */
size_t cti_get_at_most(cti_cursor *cursor, size_t limit);

/* The number of items that follow, rejected if the rest of the input cannot hold a byte for each. */
size_t cti_get_count(cti_cursor *cursor);

/* Infinities and NaN are rejected. */
void cti_put_real(cti_writer *writer, double value);
double cti_get_real(cti_cursor *cursor);

void cti_put_numbers(cti_writer *writer, const uint64_t *value, size_t size);
void cti_get_numbers(cti_cursor *cursor, uint64_t *value, size_t size);

void cti_put_amount(cti_writer *writer, CTI_Amount amount);
CTI_Amount cti_get_amount(cti_cursor *cursor);

/* Bytes with their size before them. The cursor covers just those. */
void cti_put_part(cti_writer *writer, cti_blob part);
cti_cursor cti_get_part(cti_cursor *cursor);

/* Succeeds if the whole input was read, and none of it was rejected. */
int cti_get_end(const cti_cursor *cursor);

#endif
