/* Inflating a part of a file that holds a zlib stream, or gzip members. */
#ifndef CTI_READERS_INFLATE_H
#define CTI_READERS_INFLATE_H

#include "readers/core/files/file.h"

/* A new one is zero but for its source. While it is in the middle of its data, it holds about 40 KB. */
typedef struct cti_inflater {
    cti_extent source;
    uint64_t consumed, produced; /* bytes of the source, and inflated bytes */
    bool ended;
    struct z_stream_s *zlib;
} cti_inflater;

/* Gives up to `size` bytes from an offset in the inflated data, and fewer only at its end or before damage. *got is 0
 * at the end. An offset before the latest means inflating from the start again.
 * Damage is CTI_ERR_FORMAT, with a text that gives the cause and leaves it to the caller to say where. */
int cti_inflate(cti_inflater *inflater, cti_file *file, uint64_t offset, void *bytes, size_t size, size_t *got);

/* Frees its memory, and leaves it as new. */
void cti_inflater_reset(cti_inflater *inflater);

enum { CTI_GZIP_MAGIC_SIZE = 3 };

static inline bool cti_starts_like_gzip(const unsigned char *bytes, size_t size)
{
    return size >= CTI_GZIP_MAGIC_SIZE && bytes[0] == 0x1F && bytes[1] == 0x8B && bytes[2] == 0x08;
}

#endif
