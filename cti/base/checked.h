/* Arithmetic on sizes. Each checked form is true if the exact result fits *result, whatever the integer types. */
#ifndef CTI_BASE_CHECKED_H
#define CTI_BASE_CHECKED_H

#include <stddef.h>

#define CTI_CHECKED_ADD(a, b, result) (!__builtin_add_overflow(a, b, result))
#define CTI_CHECKED_SUB(a, b, result) (!__builtin_sub_overflow(a, b, result))
#define CTI_CHECKED_MUL(a, b, result) (!__builtin_mul_overflow(a, b, result))

#define CTI_LENGTH(array) (sizeof(array) / sizeof *(array))

__extension__ typedef unsigned __int128 cti_uint128;
__extension__ typedef __int128 cti_int128;

static inline size_t cti_size_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t cti_size_max(size_t a, size_t b)
{
    return a > b ? a : b;
}

#endif
