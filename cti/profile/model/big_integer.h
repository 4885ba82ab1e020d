/* Unsigned integers of several 64-bit limbs, least significant first. Sums of them do not depend on their order. */
#ifndef CTI_PROFILE_MODEL_BIG_INTEGER_H
#define CTI_PROFILE_MODEL_BIG_INTEGER_H

#include "cti/base/checked.h"
#include "cti/profile.h"

/* What a comparison function returns for two numbers. */
#define CTI_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* An array and its length, as two arguments. */
#define CTI_COUNTED(limbs) limbs, CTI_LENGTH(limbs)

/* The size of sum must be at least that of term. */
static inline void cti_bigint_add(uint64_t *sum, size_t size, const uint64_t *term, size_t term_size)
{
    cti_uint128 carry = 0;
    for (size_t i = 0; i < size; i++) {
        carry += (cti_uint128)sum[i] + (i < term_size ? term[i] : 0);
        sum[i] = (uint64_t)carry;
        carry >>= 64;
    }
}

/* Sets a to |a - b|, and is true if b was the larger. */
bool cti_bigint_distance(uint64_t *a, const uint64_t *b, size_t size);

/* Adds a * b to sum, which has room for the result. */
void cti_bigint_add_product(uint64_t *sum, size_t size, const uint64_t *a, size_t a_size, const uint64_t *b,
                            size_t b_size);

/* Rounds down. */
void cti_bigint_divide(uint64_t *value, size_t size, uint64_t divisor);

/* The conversions treat the lowest `point` limbs as a fraction. What is too fine for them is cut off. */
long double cti_bigint_to_real(const uint64_t *value, size_t size, size_t point);
void cti_bigint_from_real(uint64_t *value, size_t size, size_t point, double real);

/* One location's amount, with 64 bits on either side of the point. */
typedef cti_uint128 cti_fixed;

static inline cti_fixed cti_fixed_of(CTI_Amount amount)
{
    return (cti_fixed)amount.whole << 64 | amount.fraction;
}

static inline CTI_Amount cti_amount_of(cti_fixed value)
{
    return (CTI_Amount){.whole = (uint64_t)(value >> 64), .fraction = (uint64_t)value};
}

static inline CTI_Amount cti_amount_of_limbs(const uint64_t limbs[3])
{
    return (CTI_Amount){.fraction = limbs[0], .whole = limbs[1], .high = limbs[2]};
}

long double cti_amount_to_real(CTI_Amount amount);

#endif
