#include "readers/core/files/inflate.h"

#include "cti/base/checked.h"

#include <limits.h>
#include <stdlib.h>
#include <zlib.h>

enum { CHUNK_SIZE = 16 * 1024, LEAST_INPUT = 512, ZLIB_OR_GZIP = 32 + MAX_WBITS };

void cti_inflater_reset(cti_inflater *inflater)
{
    if (inflater->zlib) (void)inflateEnd(inflater->zlib);
    free(inflater->zlib);
    *inflater = (cti_inflater){.source = inflater->source};
}

static int restart(cti_inflater *inflater)
{
    cti_inflater_reset(inflater);
    inflater->zlib = calloc(1, sizeof *inflater->zlib);
    if (inflater->zlib && inflateInit2(inflater->zlib, ZLIB_OR_GZIP) == Z_OK) return CTI_SUCCESS;
    cti_inflater_reset(inflater);
    return CTI_OUT_OF_MEMORY();
}

/* As with gunzip, another gzip member continues the data, and anything else that follows is ignored. */
static int end_member(cti_inflater *inflater, cti_file *file)
{
    unsigned char next[CTI_GZIP_MAGIC_SIZE];
    const size_t size = cti_size_min(sizeof next, inflater->source.size - inflater->consumed);
    CTI_TRY(cti_file_read_at(file, inflater->source.offset + inflater->consumed, next, size));
    inflater->ended = !cti_starts_like_gzip(next, size);
    (void)inflateReset(inflater->zlib);
    return CTI_SUCCESS;
}

/* One call of zlib. Input that it leaves is read again by the next, so that an inflater needs no buffer of its own. */
static int inflate_once(cti_inflater *inflater, cti_file *file, unsigned char *bytes, size_t size)
{
    unsigned char input[CHUNK_SIZE];
    const size_t useful = cti_size_min(sizeof input, cti_size_max(size, LEAST_INPUT));
    const size_t available = cti_size_min(useful, inflater->source.size - inflater->consumed);
    CTI_TRY(cti_file_read_at(file, inflater->source.offset + inflater->consumed, input, available));

    z_stream *zlib = inflater->zlib;
    const uInt room = (uInt)cti_size_min(size, INT_MAX);
    zlib->next_in = input;
    zlib->avail_in = (uInt)available;
    zlib->next_out = bytes;
    zlib->avail_out = room;
    const int result = inflate(zlib, Z_NO_FLUSH);
    zlib->next_in = NULL;
    inflater->consumed += available - zlib->avail_in;
    inflater->produced += room - zlib->avail_out;
    switch (result) {
    case Z_OK: return CTI_SUCCESS;
    case Z_STREAM_END: return end_member(inflater, file);
    case Z_MEM_ERROR: return CTI_OUT_OF_MEMORY();
    case Z_BUF_ERROR: return CTI_FAIL(CTI_ERR_FORMAT, "the compressed data is cut short");
    default: return CTI_FAIL(CTI_ERR_FORMAT, "the compressed data is damaged (%s)", zlib->msg ? zlib->msg : "unusable");
    }
}

static int skip_to(cti_inflater *inflater, cti_file *file, uint64_t offset)
{
    if (!inflater->zlib || offset < inflater->produced) CTI_TRY(restart(inflater));
    while (!inflater->ended && inflater->produced < offset) {
        unsigned char skipped[CHUNK_SIZE];
        CTI_TRY(inflate_once(inflater, file, skipped, cti_size_min(sizeof skipped, offset - inflater->produced)));
    }
    return CTI_SUCCESS;
}

int cti_inflate(cti_inflater *inflater, cti_file *file, uint64_t offset, void *bytes, size_t size, size_t *got)
{
    *got = 0;
    int status = skip_to(inflater, file, offset);
    while (status == CTI_SUCCESS && !inflater->ended && *got < size) {
        status = inflate_once(inflater, file, (unsigned char *)bytes + *got, size - *got);
        *got = (size_t)(inflater->produced - offset);
    }
    /* The bytes before damage are delivered first. zlib reports the damage again on the next call. */
    return status == CTI_ERR_FORMAT && *got > 0 ? CTI_SUCCESS : status;
}
