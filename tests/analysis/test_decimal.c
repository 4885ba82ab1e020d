#include "analysis/base/decimal.h"
#include "tests/support/support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void assert_as_printf(double value)
{
    char wanted[DECIMAL_SIZE];
    char found[DECIMAL_SIZE];
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(wanted, sizeof wanted, "%.*g", digits, value);
        if (strtod(wanted, NULL) == value) break;
    }
    decimal_write(value, found);
    if (strcmp(found, wanted) != 0) cr_assert_fail("%a gives %s, not %s", value, found, wanted);
}

static void assert_around(double value)
{
    assert_as_printf(value);
    assert_as_printf(-nextafter(value, 0));
    assert_as_printf(nextafter(value, INFINITY));
}

Test(decimal, powers_and_their_neighbours_are_written_as_by_printf)
{
    assert_around(0);
    for (int exponent = -60; exponent <= 70; exponent++) assert_around(ldexp(1, exponent));
    for (int exponent = -20; exponent <= 20; exponent++) assert_around(strtod(text_format("1e%d", exponent), NULL));
}

Test(decimal, random_values_are_written_as_by_printf)
{
    rng random = {1};
    for (int i = 0; i < 40000; i++) {
        const double whole = (double)(rng_below(&random, 1ULL << 53) >> rng_below(&random, 53));
        assert_as_printf(ldexp(whole, -(int)rng_below(&random, 90))); /* short ones end in a tie */
        assert_around(whole / 1e9);
    }
}
