/* libotf2 writes only this machine's byte order, so the other one is made by turning each field around. */
#include "tests/otf2/writers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { END_OF_CHUNK = 0, END_OF_FILE = 2, TIMESTAMP = 5, ENTER = 12, LEAVE = 13, ALL_ONES = 0xFF };

/* b is a byte, 8 a plain integer and c a compressed one. What follows * repeats to the end of the record. */
static const char *layout_of(unsigned kind, bool holds_events)
{
    if (!holds_events) return kind == 5 ? "bcb*c" : "8c8"; /* a mapping table, or a clock offset */
    if (kind == 23 || kind == 86) return "b*c";            /* collectives */
    return kind == 31 ? "cb*bc" : "*c";                    /* a metric, or messages and calling contexts */
}

static unsigned char *reverse(unsigned char *bytes, size_t size)
{
    for (size_t i = 0; i < size / 2; i++) {
        const unsigned char kept = bytes[i];
        bytes[i] = bytes[size - 1 - i];
        bytes[size - 1 - i] = kept;
    }
    return bytes + size;
}

static unsigned char *swap_field(unsigned char *at, char type)
{
    if (type == 'c') return reverse(at + 1, *at == ALL_ONES ? 0 : *at);
    return reverse(at, type == '8' ? 8 : 1);
}

static unsigned char *swap_record(unsigned char *at, bool holds_events)
{
    const unsigned kind = *at++;
    if (holds_events && kind == TIMESTAMP) return swap_field(at, '8');
    if (holds_events && (kind == ENTER || kind == LEAVE)) return swap_field(at, 'c');
    uint64_t size = *at++;
    if (size == ALL_ONES) {
        memcpy(&size, at, sizeof size);
        at = swap_field(at, '8');
    }
    const char *layout = layout_of(kind, holds_events);
    const char *type = layout;
    for (const unsigned char *end = at + size; at < end; at = swap_field(at, *type++)) {
        if (*type == '\0') type = strchr(layout, '*');
        if (!type) abort();
        if (*type == '*') type++;
    }
    return at;
}

void make_big_endian(const char *path, size_t chunk_size, bool holds_events)
{
    FILE *file = fopen(path, "r+b");
    unsigned char *chunk = malloc(chunk_size);
    if (!file || !chunk) abort();
    for (size_t size = 0; (size = fread(chunk, 1, chunk_size, file)) > 2;) {
        chunk[1] = 0x23;
        unsigned char *at = swap_field(swap_field(chunk + 2, '8'), '8');
        while (*at != END_OF_CHUNK && *at != END_OF_FILE) at = swap_record(at, holds_events);
        if (fseek(file, -(long)size, SEEK_CUR) != 0 || fwrite(chunk, 1, size, file) != size || fflush(file)) abort();
    }
    free(chunk);
    if (fclose(file) != 0) abort();
}
