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

/* Gives how many there are before the trailing zeros. */
static int write_digits(uint64_t digits, char text[DBL_DECIMAL_DIG])
{
    /* Two halves, whose divisions do not wait for each other. */
    enum { HALF = 8, TEN_TO_THE_HALF = 100000000 };
    uint32_t high = (uint32_t)(digits / TEN_TO_THE_HALF);
    uint32_t low = (uint32_t)(digits % TEN_TO_THE_HALF);
    for (int i = HALF; i > 0; i--, high /= 10, low /= 10) {
        text[i] = (char)('0' + high % 10);
        text[i + HALF] = (char)('0' + low % 10);
    }
    text[0] = (char)('0' + high);
    int count = DBL_DECIMAL_DIG;
    while (text[count - 1] == '0') count--;
    return count;
}

/* As %g lays them out. */
static void lay_out(uint64_t digits, int exponent, char *text)
{
    char all[DBL_DECIMAL_DIG];
    const int count = write_digits(digits, all);
    const bool is_scientific = exponent < -4;
    const int before_point = is_scientific ? 1 : exponent + 1;
    if (before_point <= 0) {
        text = mempcpy(text, "0.000", (size_t)(2 - before_point));
        text = mempcpy(text, all, (size_t)count);
    } else {
        text = mempcpy(text, all, (size_t)before_point);
        if (count > before_point) {
            *text++ = '.';
            text = mempcpy(text, all + before_point, (size_t)(count - before_point));
        }
    }
    if (is_scientific)
        text = mempcpy(text, (char[]){'e', '-', (char)('0' - exponent / 10), (char)('0' - exponent % 10)}, 4);
    *text = '\0';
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
