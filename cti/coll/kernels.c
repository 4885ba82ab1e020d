#include "cti/coll/kernels.h"

#include "cti/base/checked.h"

#include <limits.h>
#include <wchar.h>

/* In the order of the CTI_Op handles. */
typedef enum { SUM = 1, PROD, MIN, MAX, LAND, LOR, LXOR, BAND, BOR, BXOR, MINLOC, MAXLOC, OP_END } op_number;

typedef struct {
    size_t width;
    bool exact;
    cti_kernel *by_op[OP_END];
} family;

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */

#define KERNEL(name, type, result)                                                 \
    static void name(void *out, const void *lower, const void *upper, size_t size) \
    {                                                                              \
        typedef type __attribute__((aligned(1), may_alias)) item;                  \
        const size_t count = size / sizeof(type);                                  \
        _Pragma("omp simd") for (size_t i = 0; i < count; i++)                     \
        {                                                                          \
            const type a = ((const item *)lower)[i];                               \
            const type b = ((const item *)upper)[i];                               \
            ((item *)out)[i] = (type)(result);                                     \
        }                                                                          \
    }

/* Signed integers share the unsigned kernels, which wrap, for all but their order. */
#define INTEGERS(bits)                                        \
    KERNEL(sum_##bits, uint##bits##_t, a + b)                 \
    KERNEL(prod_##bits, uint##bits##_t, 1U * a * b)           \
    KERNEL(land_##bits, uint##bits##_t, (a != 0) & (b != 0))  \
    KERNEL(lor_##bits, uint##bits##_t, (a | b) != 0)          \
    KERNEL(lxor_##bits, uint##bits##_t, (a != 0) != (b != 0)) \
    KERNEL(band_##bits, uint##bits##_t, (a) & (b))            \
    KERNEL(bor_##bits, uint##bits##_t, a | b)                 \
    KERNEL(bxor_##bits, uint##bits##_t, a ^ b)                \
    ORDERED_INTEGERS(int##bits, bits)                         \
    ORDERED_INTEGERS(uint##bits, bits)

#define ORDERED_INTEGERS(name, bits)                                                                                \
    KERNEL(min_##name, name##_t, b < a ? b : a)                                                                     \
    KERNEL(max_##name, name##_t, b > a ? b : a)                                                                     \
    static const family name##s = {sizeof(name##_t),                                                                \
                                   true,                                                                            \
                                   {NULL, sum_##bits, prod_##bits, min_##name, max_##name, land_##bits, lor_##bits, \
                                    lxor_##bits, band_##bits, bor_##bits, bxor_##bits}};

#define REALS(name, type)                                                                                         \
    KERNEL(sum_##name, type, a + b)                                                                               \
    KERNEL(prod_##name, type, (a) * (b))                                                                          \
    KERNEL(min_##name, type, b < a ? b : a)                                                                       \
    KERNEL(max_##name, type, b > a ? b : a)                                                                       \
    static const family name##s = {sizeof(type), false, {NULL, sum_##name, prod_##name, min_##name, max_##name}}; \
    KERNEL(sum_complex_##name, type _Complex, a + b)                                                              \
    KERNEL(prod_complex_##name, type _Complex, (a) * (b))                                                         \
    static const family complex_##name##s = {2 * sizeof(type), false, {NULL, sum_complex_##name, prod_complex_##name}};

#define LOCATED_KERNEL(name, type, beats)                                                                     \
    static void name(void *out, const void *lower, const void *upper, size_t size)                            \
    {                                                                                                         \
        for (size_t at = 0; at < size; at += sizeof(type)) {                                                  \
            type a;                                                                                           \
            type b;                                                                                           \
            __builtin_memcpy(&a, (const char *)lower + at, sizeof a);                                         \
            __builtin_memcpy(&b, (const char *)upper + at, sizeof b);                                         \
            const bool upper_wins = b.value beats a.value || (b.value == a.value && b.location < a.location); \
            __builtin_memcpy((char *)out + at, upper_wins ? &b : &a, sizeof a);                               \
        }                                                                                                     \
    }

#define LOCATED(name, type, exact)         \
    LOCATED_KERNEL(minloc_##name, type, <) \
    LOCATED_KERNEL(maxloc_##name, type, >) \
    static const family located_##name##s = {sizeof(type), exact, {[MINLOC] = minloc_##name, [MAXLOC] = maxloc_##name}};

/* NOLINTEND(bugprone-macro-parentheses) */

INTEGERS(8)
INTEGERS(16)
INTEGERS(32)
INTEGERS(64)
REALS(float, float)
REALS(double, double)
REALS(long_double, long double)
LOCATED(double, CTI_Double_loc, false)
LOCATED(int64, CTI_Int64_loc, true)
LOCATED(uint64, CTI_Uint64_loc, true)

static const family bools = {1, true, {NULL, NULL, NULL, land_8, lor_8, land_8, lor_8, lxor_8, band_8, bor_8, bxor_8}};

#define SIGNED(type) (sizeof(type) == 1 ? &int8s : sizeof(type) == 2 ? &int16s : sizeof(type) == 4 ? &int32s : &int64s)
#define UNSIGNED(type) \
    (sizeof(type) == 1 ? &uint8s : sizeof(type) == 2 ? &uint16s : sizeof(type) == 4 ? &uint32s : &uint64s)

/* In the order of the CTI_Type handles. */
static const family *const families[] = {
    NULL,
    &uint8s,
    CHAR_MIN < 0 ? &int8s : &uint8s,
    &int8s,
    &uint8s,
    SIGNED(short),
    UNSIGNED(short),
    SIGNED(int),
    UNSIGNED(int),
    SIGNED(long),
    UNSIGNED(long),
    SIGNED(long long),
    UNSIGNED(long long),
    &int8s,
    &uint8s,
    &int16s,
    &uint16s,
    &int32s,
    &uint32s,
    &int64s,
    &uint64s,
    UNSIGNED(size_t),
    SIGNED(ptrdiff_t),
    WCHAR_MIN < 0 ? SIGNED(wchar_t) : UNSIGNED(wchar_t),
    &bools,
    &floats,
    &doubles,
    &long_doubles,
    &complex_floats,
    &complex_doubles,
    &complex_long_doubles,
    &located_doubles,
    &located_int64s,
    &located_uint64s,
};

cti_kernel_choice cti_kernel_choose(CTI_Op op, CTI_Type element)
{
    const family *chosen = (uintptr_t)element < CTI_LENGTH(families) ? families[(uintptr_t)element] : NULL;
    if (!chosen) return (cti_kernel_choice){0};
    return (cti_kernel_choice){chosen->by_op[(uintptr_t)op], chosen->width, chosen->exact};
}
