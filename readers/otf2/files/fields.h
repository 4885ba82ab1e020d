/* OTF2's encodings of single values. Past the end, or at a malformed value, reads give zeros and set `bad`. */
#ifndef CTI_READERS_OTF2_FIELDS_H
#define CTI_READERS_OTF2_FIELDS_H

#include "cti/base/status.h"

#include <endian.h>
#include <string.h>

enum { CTI_OTF2_LITTLE_ENDIAN = 0x42, CTI_OTF2_BIG_ENDIAN = 0x23, CTI_OTF2_ALL_ONES = 0xFF };

/* The bytes lie in a cti_file, so 8 more can always be loaded. */
typedef struct {
    const unsigned char *next, *end;
    bool big_endian;
    bool bad;
} cti_otf2_fields;

/* The first byte becomes the lowest. */
static inline uint64_t cti_otf2_load(const unsigned char *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return le64toh(word);
}

static inline size_t cti_otf2_left(const cti_otf2_fields *fields)
{
    return (size_t)(fields->end - fields->next);
}

static inline uint64_t cti_otf2_set_bad(cti_otf2_fields *fields)
{
    fields->next = fields->end;
    fields->bad = true;
    return 0;
}

/* An integer of 1 to 8 bytes. */
static inline uint64_t cti_otf2_fixed(cti_otf2_fields *fields, size_t size)
{
    if (CTI_UNLIKELY(cti_otf2_left(fields) < size)) return cti_otf2_set_bad(fields);
    const uint64_t word = cti_otf2_load(fields->next);
    const size_t unused = 64 - 8 * size;
    fields->next += size;
    return (fields->big_endian ? __builtin_bswap64(word) : word << unused) >> unused;
}

static inline uint8_t cti_otf2_u8(cti_otf2_fields *fields)
{
    return CTI_LIKELY(fields->next < fields->end) ? *fields->next++ : (uint8_t)cti_otf2_set_bad(fields);
}

/* A length byte, then that many bytes of the value. */
static inline uint64_t cti_otf2_compressed(cti_otf2_fields *fields, size_t widest)
{
    const size_t size = cti_otf2_u8(fields);
    if (size == 0) return 0;
    if (CTI_LIKELY(size <= widest)) return cti_otf2_fixed(fields, size);
    return size == CTI_OTF2_ALL_ONES ? UINT64_MAX : cti_otf2_set_bad(fields);
}

static inline uint32_t cti_otf2_u32(cti_otf2_fields *fields)
{
    return (uint32_t)cti_otf2_compressed(fields, sizeof(uint32_t));
}

static inline uint64_t cti_otf2_u64(cti_otf2_fields *fields)
{
    return cti_otf2_compressed(fields, sizeof(uint64_t));
}

/* Points into the bytes. */
static inline const char *cti_otf2_string(cti_otf2_fields *fields)
{
    const char *text = (const char *)fields->next;
    const unsigned char *zero = memchr(text, '\0', cti_otf2_left(fields));
    if (!zero) (void)cti_otf2_set_bad(fields);
    fields->next = zero ? zero + 1 : fields->end;
    return zero ? text : "";
}

#endif
