#include "cti/profile/statistics/region_tally.h"

#include "cti/base/specialised.h"

#include <math.h>

static inline void widen(cti_moments *moments, bool first, cti_fixed min, uint64_t min_location, cti_fixed max,
                         uint64_t max_location)
{
    if (first || min < moments->min || (min == moments->min && min_location < moments->min_location)) {
        moments->min = min;
        moments->min_location = min_location;
    }
    if (first || max > moments->max || (max == moments->max && max_location < moments->max_location)) {
        moments->max = max;
        moments->max_location = max_location;
    }
}

static inline void add_whole_sums(cti_moments *moments, cti_uint128 sum, cti_uint128 squares)
{
    moments->sum += sum;
    moments->squares_carry += !CTI_CHECKED_ADD(moments->squares, squares, &moments->squares);
}

/* (whole + fraction)^2 = whole^2 + fraction * (2 * whole + fraction) */
static void add_fraction(cti_moments *moments, uint64_t whole, uint64_t fraction)
{
    const uint64_t factor[] = {fraction, whole << 1, whole >> 63};
    moments->fractional = true;
    cti_bigint_add(CTI_COUNTED(moments->fractions), &fraction, 1);
    cti_bigint_add_product(CTI_COUNTED(moments->fraction_squares), &fraction, 1, CTI_COUNTED(factor));
}

CTI_SPECIALISED void add_value(cti_moments *moments, bool first, cti_fixed value, uint64_t location)
{
    const CTI_Amount amount = cti_amount_of(value);
    widen(moments, first, value, location, value, location);
    add_whole_sums(moments, amount.whole, (cti_uint128)amount.whole * amount.whole);
    if (CTI_UNLIKELY(amount.fraction)) add_fraction(moments, amount.whole, amount.fraction);
}

void cti_region_tally_add(cti_region_tally *tally, uint64_t location, unsigned kind, const CTI_Region_row *row)
{
    const bool first = tally->locations++ == 0;
    tally->kinds |= 1U << kind;
    add_value(&tally->measures[CTI_CALLS], first, (cti_fixed)row->calls << 64, location);
    add_value(&tally->measures[CTI_CHILD_CALLS], first, (cti_fixed)row->child_calls << 64, location);
    add_value(&tally->measures[CTI_INCLUSIVE], first, cti_fixed_of(row->inclusive), location);
    add_value(&tally->measures[CTI_EXCLUSIVE], first, cti_fixed_of(row->exclusive), location);
}

/* Half of all tallies in a tree hold one location, and its values say everything. */
void cti_region_tally_write(const cti_region_tally *tally, cti_writer *writer)
{
    cti_put(writer, tally->locations);
    if (tally->locations == 0) return;
    cti_put(writer, tally->kinds);
    for (size_t i = 0; i < CTI_MEASURES; i++) {
        const cti_moments *moments = &tally->measures[i];
        cti_put_fixed(writer, moments->min);
        cti_put(writer, moments->min_location);
        if (tally->locations == 1) continue;
        cti_put_fixed(writer, moments->max);
        cti_put(writer, moments->max_location);
        cti_put_fixed(writer, moments->sum);
        cti_put_fixed(writer, moments->squares);
        cti_put(writer, moments->squares_carry);
        cti_put(writer, moments->fractional);
        if (!moments->fractional) continue;
        cti_put_numbers(writer, CTI_COUNTED(moments->fractions));
        cti_put_numbers(writer, CTI_COUNTED(moments->fraction_squares));
    }
}

static void absorb_moments(cti_moments *moments, bool first, bool single, cti_cursor *cursor)
{
    const cti_fixed min = cti_get_fixed(cursor);
    const uint64_t min_location = cti_get(cursor);
    if (single) {
        add_value(moments, first, min, min_location);
        return;
    }
    const cti_fixed max = cti_get_fixed(cursor);
    widen(moments, first, min, min_location, max, cti_get(cursor));
    const cti_uint128 sum = cti_get_fixed(cursor);
    add_whole_sums(moments, sum, cti_get_fixed(cursor));
    moments->squares_carry += cti_get(cursor);
    if (!cti_get(cursor)) return;
    cti_moments other;
    cti_get_numbers(cursor, CTI_COUNTED(other.fractions));
    cti_get_numbers(cursor, CTI_COUNTED(other.fraction_squares));
    moments->fractional = true;
    cti_bigint_add(CTI_COUNTED(moments->fractions), CTI_COUNTED(other.fractions));
    cti_bigint_add(CTI_COUNTED(moments->fraction_squares), CTI_COUNTED(other.fraction_squares));
}

void cti_region_tally_absorb(cti_region_tally *tally, cti_cursor *cursor)
{
    const uint64_t locations = cti_get(cursor);
    if (locations == 0) return;
    tally->kinds |= (uint32_t)cti_get(cursor);
    for (size_t i = 0; i < CTI_MEASURES; i++)
        absorb_moments(&tally->measures[i], tally->locations == 0, locations == 1, cursor);
    tally->locations += locations;
}

typedef struct {
    uint64_t sum[3];     /* with one limb of fraction */
    uint64_t squares[5]; /* with two */
} totals;

static totals totals_of(const cti_moments *moments)
{
    totals all = {{0, (uint64_t)moments->sum, (uint64_t)(moments->sum >> 64)},
                  {0, 0, (uint64_t)moments->squares, (uint64_t)(moments->squares >> 64), moments->squares_carry}};
    cti_bigint_add(CTI_COUNTED(all.sum), CTI_COUNTED(moments->fractions));
    cti_bigint_add(CTI_COUNTED(all.squares), CTI_COUNTED(moments->fraction_squares));
    return all;
}

static CTI_Amount mean(totals all, uint64_t count)
{
    cti_bigint_divide(CTI_COUNTED(all.sum), count);
    return cti_amount_of_limbs(all.sum);
}

/* sqrt(count * squares - sum^2) / count. The subtraction is exact, so it cancels no digits. */
static double deviation(const totals *all, uint64_t count)
{
    uint64_t spread[6] = {0};
    uint64_t sum_squared[6] = {0};
    cti_bigint_add_product(CTI_COUNTED(spread), &count, 1, CTI_COUNTED(all->squares));
    cti_bigint_add_product(CTI_COUNTED(sum_squared), CTI_COUNTED(all->sum), CTI_COUNTED(all->sum));
    (void)cti_bigint_distance(spread, CTI_COUNTED(sum_squared));
    return (double)(sqrtl(cti_bigint_to_real(CTI_COUNTED(spread), 2)) / (long double)count);
}

static CTI_Distribution distribution(const cti_moments *moments, const CTI_Region_statistics *region)
{
    const totals all = totals_of(moments);
    CTI_Distribution found = {
        .sum = cti_amount_of_limbs(all.sum),
        .min = cti_amount_of(moments->min),
        .max = cti_amount_of(moments->max),
        .mean = mean(all, region->locations),
        .stddev = deviation(&all, region->locations),
        .min_location = moments->min_location,
        .max_location = moments->max_location,
    };
    const bool everywhere = region->all_locations == region->locations;
    found.mean_all = everywhere ? found.mean : mean(all, region->all_locations);
    found.stddev_all = everywhere ? found.stddev : deviation(&all, region->all_locations);
    return found;
}

void cti_region_tally_finish(const cti_region_tally *tally, const uint64_t locations_by_kind[CTI_MAX_KINDS],
                             CTI_Region_statistics *statistics)
{
    if (tally->locations == 0) return;
    uint64_t of_these_kinds = 0;
    for (unsigned kind = 0; kind < CTI_MAX_KINDS; kind++)
        if (tally->kinds >> kind & 1) of_these_kinds += locations_by_kind[kind];
    statistics->kinds = tally->kinds;
    statistics->locations = tally->locations;
    statistics->all_locations = cti_size_max(of_these_kinds, tally->locations);
    statistics->calls = distribution(&tally->measures[CTI_CALLS], statistics);
    statistics->child_calls = distribution(&tally->measures[CTI_CHILD_CALLS], statistics);
    statistics->inclusive = distribution(&tally->measures[CTI_INCLUSIVE], statistics);
    statistics->exclusive = distribution(&tally->measures[CTI_EXCLUSIVE], statistics);
    const long double sum = cti_amount_to_real(statistics->exclusive.sum);
    const long double max = cti_amount_to_real(statistics->exclusive.max);
    statistics->imbalance = sum > 0 ? (double)(max * (long double)tally->locations / sum) : 1;
}
