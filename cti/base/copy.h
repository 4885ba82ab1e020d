/* memcpy for sizes that are often tiny or zero, where the call would cost more than the copy. */
#ifndef CTI_BASE_COPY_H
#define CTI_BASE_COPY_H

#include <string.h>

/* Covers width to 2 * width bytes with two moves that may overlap. */
static inline void cti_copy_ends(char *to, const char *from, size_t size, size_t width)
{
    memcpy(to, from, width);
    memcpy(to + size - width, from + size - width, width);
}

/* Either pointer may be NULL if size is 0. */
static inline void cti_copy(void *to, const void *from, size_t size)
{
    if (size >= 8 && size <= 16)
        cti_copy_ends(to, from, size, 8);
    else if (size > 16 && size <= 32)
        cti_copy_ends(to, from, size, 16);
    else if (size != 0)
        memcpy(to, from, size);
}

#endif
