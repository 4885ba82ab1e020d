/* A range of a buffer's packed bytes: what every message is sent from and received into. */
#ifndef CTI_P2P_SPAN_H
#define CTI_P2P_SPAN_H

#include "cti/base/copy.h"
#include "cti/base/status.h"
#include "cti/type/type.h"

typedef struct {
    union {
        char *base;
        const char *source; /* the same pointer, for spans that are only read */
    };
    size_t size;
    CTI_Type type; /* CTI_TYPE_NULL if the range is simply the bytes at base */
    size_t count;
    size_t offset;
} cti_span;

/* Every member is named, or GCC builds the span on the stack and copies it with loads that stall. */
static inline cti_span cti_span_bytes(const void *bytes, size_t size)
{
    return (cti_span){.source = bytes, .size = size, .type = CTI_TYPE_NULL, .count = 0, .offset = 0};
}

/* The whole of a caller's buffer, checked. */
static inline int cti_span_make(const void *buf, size_t count, CTI_Type type, cti_span *span)
{
    size_t size = count;
    bool contiguous = true;
    ptrdiff_t start = 0;
    if (type != CTI_BYTE || count > PTRDIFF_MAX) CTI_TRY(cti_type_measure(type, count, &size, &contiguous, &start));
    if (CTI_UNLIKELY(!buf && size)) return CTI_FAIL(CTI_ERR_ARGUMENT, "a buffer of %zu bytes is null", size);
    if (contiguous)
        *span = cti_span_bytes(size ? (const char *)buf + start : buf, size);
    else
        *span = (cti_span){.source = buf, .size = size, .type = type, .count = count};
    return CTI_SUCCESS;
}

static inline cti_span cti_span_slice(const cti_span *span, size_t offset, size_t size)
{
    if (size == 0) return cti_span_bytes(NULL, 0);
    if (!span->type) return cti_span_bytes(span->source + offset, size);
    return (cti_span){.source = span->source,
                      .size = size,
                      .type = span->type,
                      .count = span->count,
                      .offset = span->offset + offset};
}

/* The range must lie inside the span, so neither can fail. */

static inline void cti_span_read(const cti_span *span, size_t offset, void *bytes, size_t size)
{
    if (span->type)
        (void)CTI_Pack(span->source, span->count, span->type, span->offset + offset, bytes, size);
    else if (size)
        cti_copy(bytes, span->source + offset, size);
}

static inline void cti_span_write(const cti_span *span, size_t offset, const void *bytes, size_t size)
{
    if (span->type)
        (void)CTI_Unpack(span->base, span->count, span->type, span->offset + offset, bytes, size);
    else if (size)
        cti_copy(span->base + offset, bytes, size);
}

/* Copies as much as both hold. They must not overlap, unless they are the same bytes. */
void cti_span_copy(const cti_span *to, const cti_span *from);

#endif
