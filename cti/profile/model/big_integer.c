#include "cti/profile/model/big_integer.h"

#include <math.h>

bool cti_bigint_distance(uint64_t *a, const uint64_t *b, size_t size)
{
    size_t top = size - 1;
    while (top > 0 && a[top] == b[top]) top--;
    const bool swapped = a[top] < b[top];
    const uint64_t *larger = swapped ? b : a;
    const uint64_t *smaller = swapped ? a : b;
    bool borrow = false;
    for (size_t i = 0; i < size; i++) {
        const cti_uint128 difference = (cti_uint128)larger[i] - smaller[i] - borrow;
        a[i] = (uint64_t)difference;
        borrow = difference >> 64 != 0;
    }
    return swapped;
}

void cti_bigint_add_product(uint64_t *sum, size_t size, const uint64_t *a, size_t a_size, const uint64_t *b,
                            size_t b_size)
{
    for (size_t i = 0; i < a_size; i++) {
        if (a[i] == 0) continue;
        cti_uint128 carry = 0;
        for (size_t j = 0; i + j < size; j++) {
            carry += (cti_uint128)a[i] * (j < b_size ? b[j] : 0) + sum[i + j];
            sum[i + j] = (uint64_t)carry;
            carry >>= 64;
        }
    }
}

void cti_bigint_divide(uint64_t *value, size_t size, uint64_t divisor)
{
    uint64_t remainder = 0;
    for (size_t i = size; i-- > 0;) {
        const cti_uint128 part = (cti_uint128)remainder << 64 | value[i];
        value[i] = (uint64_t)(part / divisor);
        remainder = (uint64_t)part - value[i] * divisor;
    }
}

long double cti_bigint_to_real(const uint64_t *value, size_t size, size_t point)
{
    long double real = 0;
    for (size_t i = size; i-- > 0;) real = real * 0x1p64L + (long double)value[i];
    for (size_t i = 0; i < point; i++) real *= 0x1p-64L;
    return real;
}

void cti_bigint_from_real(uint64_t *value, size_t size, size_t point, double real)
{
    double rest = ldexp(real, -64 * (int)(size - 1 - point));
    for (size_t i = size; i-- > 0;) {
        value[i] = (uint64_t)rest;
        rest = (rest - (double)value[i]) * 0x1p64;
    }
}
