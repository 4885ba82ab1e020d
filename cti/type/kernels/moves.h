/* Copies of one run, which touch no byte outside it. The file that includes this defines VECTOR_SIZE. */
#ifndef CTI_TYPE_KERNELS_MOVES_H
#define CTI_TYPE_KERNELS_MOVES_H

#include "cti/base/checked.h"
#include "cti/base/specialised.h"
#include "cti/type/kernels/kernels.h"

#include <string.h>

/* The size from which memcpy is faster. It is lower where our own vectors are narrower. */
enum { LIBRARY_COPY_SIZE = VECTOR_SIZE * VECTOR_SIZE };

typedef char bytes32 __attribute__((vector_size(32), aligned(1), may_alias));
typedef char bytes64 __attribute__((vector_size(64), aligned(1), may_alias));

typedef enum { TO_FIRST_LEVEL, TO_SECOND_LEVEL } prefetch_target;

/* Few misses of the first-level cache can be under way at once, so a long run through memory prefetches to the second.
 */
CTI_SPECIALISED void prefetch_line(const char *line, prefetch_target target)
{
    target == TO_FIRST_LEVEL ? __builtin_prefetch(line, 0, 3) : __builtin_prefetch(line, 0, 2);
}

CTI_SPECIALISED void prefetch_packed(const char *packed)
{
    prefetch_line(packed + CTI_PREFETCH_BYTES / 2, TO_SECOND_LEVEL);
}

CTI_SPECIALISED void prefetch_tile(const cti_grid *grid)
{
    prefetch_line(grid->memory + grid->ahead, TO_SECOND_LEVEL);
    prefetch_packed(grid->packed);
}

/* Copies a constant size. With memcpy, compilers would use narrower moves. */
CTI_SPECIALISED void move_exactly(char *to, const char *from, size_t size)
{
    if (size == 64 && VECTOR_SIZE >= 64) {
        *(bytes64 *)to = *(const bytes64 *)from;
    } else if (size >= 32 && VECTOR_SIZE >= 32) {
        *(bytes32 *)to = *(const bytes32 *)from;
        if (size == 64) *(bytes32 *)(to + 32) = *(const bytes32 *)(from + 32);
    } else {
        memcpy(to, from, size);
    }
}

/* Copies a cache line or more. Stores between the first and the last are aligned. */
CTI_SPECIALISED void move_long(char *to, const char *from, size_t size)
{
    if (size >= LIBRARY_COPY_SIZE) {
        memcpy(to, from, size);
        return;
    }
    const size_t last = size - CTI_CACHE_LINE;
    move_exactly(to, from, VECTOR_SIZE);
    for (size_t at = VECTOR_SIZE - (uintptr_t)to % VECTOR_SIZE; at < last; at += CTI_CACHE_LINE)
        move_exactly(to + at, from + at, CTI_CACHE_LINE);
    move_exactly(to + last, from + last, CTI_CACHE_LINE);
}

/* Copies a run as its first `head` and its last `tail` bytes, which may overlap. A head of 0 means a long run. */
CTI_SPECIALISED void move_ends(char *to, const char *from, size_t size, size_t head, size_t tail)
{
    if (head == 0) move_long(to, from, size);
    if (head > 0) move_exactly(to, from, head);
    if (tail > 0) move_exactly(to + size - tail, from + size - tail, tail);
}

/* Copies 1 to 32 bytes, with few branches to mispredict. */
CTI_SPECIALISED void move_short(char *to, const char *from, size_t size)
{
    if (size > 16)
        move_ends(to, from, size, 16, 16);
    else if (size >= 8)
        move_ends(to, from, size, 8, 8);
    else if (size >= 4)
        move_ends(to, from, size, 4, 4);
    else if (size >= 2)
        move_ends(to, from, size, 2, 2);
    else
        *to = *from;
}

/* Copies any size but 0. */
CTI_SPECIALISED void move_any(char *to, const char *from, size_t size)
{
    if (size > 64)
        move_long(to, from, size);
    else if (size > 32)
        move_ends(to, from, size, 32, 32);
    else
        move_short(to, from, size);
}

#endif
