/* Trying printf and strtod takes over a microsecond, which is most of the time of a large CSV. For the values that a
 * measurement has, the same digits come exactly from 128-bit integers. */
#include "analysis/base/decimal.h"

#include "cti/base/checked.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The range in which all products fit. */
static const double least = 1e-10, limit = 1e15;

static const uint64_t lowest_significand = (uint64_t)1 << (DBL_MANT_DIG - 1);
static const uint64_t ten_to_the_17 = 100000000000000000;

/* A double with 17 digits before its point, in units of 2^-shift. */
typedef struct {
    cti_uint128 value;
    int shift;
    int exponent;         /* the power of ten of its first digit */
    uint64_t spacing;     /* from it to the next double */
    bool is_power_of_two; /* so that the double below is only half as far away */
} Scaled;

static const uint64_t powers_of_five[] = {1,
                                          5,
                                          25,
                                          125,
                                          625,
                                          3125,
                                          15625,
                                          78125,
                                          390625,
                                          1953125,
                                          9765625,
                                          48828125,
                                          244140625,
                                          1220703125,
                                          6103515625,
                                          30517578125,
                                          152587890625,
                                          762939453125,
                                          3814697265625,
                                          19073486328125,
                                          95367431640625,
                                          476837158203125,
                                          2384185791015625,
                                          11920928955078125,
                                          59604644775390625,
                                          298023223876953125,
                                          1490116119384765625,
                                          7450580596923828125};

static Scaled scale(double value)
{
    int binary = 0;
    const uint64_t significand = (uint64_t)(int64_t)(frexp(value, &binary) * 0x1p53);
    /* The estimate is right, or one too low. The offset keeps the conversion from rounding up. */
    for (int exponent = (int)((binary - 1) * (M_LN2 / M_LN10) + 100) - 100;; exponent++) {
        const int tens = DBL_DECIMAL_DIG - 1 - exponent;
        const uint64_t fives = powers_of_five[tens];
        const Scaled scaled = {(cti_uint128)significand * fives, DBL_MANT_DIG - binary - tens, exponent, fives,
                               significand == lowest_significand};
        if (scaled.value >> scaled.shift < ten_to_the_17) return scaled;
    }
}

/* Rounds the 17 digits to a multiple of `unit`, with ties to even. True if that still reads back as the double. */
static inline bool round_to(const Scaled *scaled, uint64_t unit, uint64_t *digits)
{
    const uint64_t units = (uint64_t)(scaled->value >> scaled->shift) / unit;
    const cti_uint128 above_lower = scaled->value - ((cti_uint128)(units * unit) << scaled->shift);
    const cti_uint128 below_upper = ((cti_uint128)unit << scaled->shift) - above_lower;
    const bool goes_up = below_upper < above_lower || (below_upper == above_lower && units % 2);
    *digits = (units + goes_up) * unit;
    if (goes_up) return 2 * below_upper < scaled->spacing;
    return (scaled->is_power_of_two ? 4 : 2) * above_lower < scaled->spacing;
}

static void write_four_digits(uint32_t digits, char *text)
{
    static const char pairs[] = "00010203040506070809101112131415161718192021222324252627282930313233343536373839"
                                "40414243444546474849505152535455565758596061626364656667686970717273747576777879"
                                "8081828384858687888990919293949596979899";
    memcpy(text, &pairs[2 * (size_t)(digits / 100)], 2);
    memcpy(text + 2, &pairs[2 * (size_t)(digits % 100)], 2);
}

static void write_eight_digits(uint64_t digits, char *text)
{
    write_four_digits((uint32_t)digits / 10000, text);
    write_four_digits((uint32_t)digits % 10000, text + 4);
}

/* As %g does. The digits are written one place on, and those before the point then move back. */
static void lay_out(uint64_t digits, int exponent, char *text)
{
    const uint64_t ten_to_the_8 = 100000000;
    const bool is_scientific = exponent < -4;
    const int before_point = is_scientific ? 1 : exponent + 1;
    memcpy(text, "0.000", sizeof "0.000");
    char *first = text + (before_point > 0 ? 1 : 2 - before_point);
    first[0] = (char)('0' + digits / ten_to_the_8 / ten_to_the_8);
    write_eight_digits(digits / ten_to_the_8 % ten_to_the_8, first + 1);
    write_eight_digits(digits % ten_to_the_8, first + 9);
    for (int i = 0; i < before_point; i++) {
        text[i] = text[i + 1];
        text[i + 1] = '.';
    }
    char *end = first + DBL_DECIMAL_DIG;
    while (end[-1] == '0') end--;
    if (end[-1] == '.') end--;
    if (is_scientific)
        end = mempcpy(end, (char[]){'e', '-', (char)('0' - exponent / 10), (char)('0' - exponent % 10)}, 4);
    *end = '\0';
}

static void write_by_trial(double value, char text[DECIMAL_SIZE])
{
    for (int digits = DBL_DIG;; digits++) {
        (void)snprintf(text, DECIMAL_SIZE, "%.*g", digits, value);
        if (digits == DBL_DECIMAL_DIG || strtod(text, NULL) == value) return;
    }
}

void decimal_write(double value, char text[DECIMAL_SIZE])
{
    if (!(fabs(value) >= least && fabs(value) < limit)) {
        write_by_trial(value, text);
        return;
    }
    if (value < 0) *text++ = '-';
    const Scaled scaled = scale(fabs(value));
    uint64_t digits = 0;
    if (!round_to(&scaled, 100, &digits) && !round_to(&scaled, 10, &digits)) (void)round_to(&scaled, 1, &digits);
    const bool carries = digits == ten_to_the_17;
    lay_out(carries ? digits / 10 : digits, scaled.exponent + carries, text);
}
