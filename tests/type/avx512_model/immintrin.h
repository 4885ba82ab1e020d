/* Scalar models of the intrinsics that cti/type/kernels/avx512.c uses, so that its logic runs on any processor. As on
 * the real one, a masked load or store touches just the bytes in its mask, and a non-temporal store must be aligned. */
#ifndef TESTS_TYPE_AVX512_MODEL_IMMINTRIN_H
#define TESTS_TYPE_AVX512_MODEL_IMMINTRIN_H

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): it stands in for the compiler's own header */

typedef uint32_t __mmask32;
typedef uint64_t __mmask64;

typedef struct {
    uint8_t bytes[32];
} __m256i;

typedef struct {
    uint8_t bytes[64];
} __m512i;

static inline void model_masked_copy(void *to, uint64_t mask, const void *from)
{
    for (; mask; mask &= mask - 1)
        ((uint8_t *)to)[__builtin_ctzll(mask)] = ((const uint8_t *)from)[__builtin_ctzll(mask)];
}

static inline __m512i _mm512_loadu_si512(const void *from)
{
    __m512i value;
    memcpy(&value, from, sizeof value);
    return value;
}

static inline __m512i _mm512_maskz_loadu_epi8(__mmask64 mask, const void *from)
{
    __m512i value = {{0}};
    model_masked_copy(&value, mask, from);
    return value;
}

static inline __m256i _mm256_maskz_loadu_epi8(__mmask32 mask, const void *from)
{
    __m256i value = {{0}};
    model_masked_copy(&value, mask, from);
    return value;
}

static inline void _mm512_mask_storeu_epi8(void *to, __mmask64 mask, __m512i value)
{
    model_masked_copy(to, mask, &value);
}

static inline void _mm256_mask_storeu_epi8(void *to, __mmask32 mask, __m256i value)
{
    model_masked_copy(to, mask, &value);
}

static inline void _mm512_stream_si512(void *to, __m512i value)
{
    if ((uintptr_t)to % sizeof value != 0) abort();
    memcpy(to, &value, sizeof value);
}

static inline void _mm_sfence(void)
{
}

static inline __m256i _mm512_castsi512_si256(__m512i value)
{
    __m256i half;
    memcpy(&half, &value, sizeof half);
    return half;
}

/* The upper half is undefined, so it gets junk. */
static inline __m512i _mm512_castsi256_si512(__m256i half)
{
    __m512i value;
    memcpy(memset(&value, 0xCD, sizeof value), &half, sizeof half);
    return value;
}

static inline __m512i _mm512_permutexvar_epi8(__m512i places, __m512i from)
{
    __m512i value;
    for (size_t i = 0; i < sizeof value; i++) value.bytes[i] = from.bytes[places.bytes[i] % sizeof value];
    return value;
}

/* NOLINTEND(bugprone-reserved-identifier) */

#endif
