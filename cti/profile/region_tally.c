#include "cti/profile/region_tally.h"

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

static inline void add_value(cti_moments *moments, bool first, cti_fixed value, uint64_t location)
{
    const uint64_t limbs[] = {(uint64_t)value, (uint64_t)(value >> 64)};
    widen(moments, first, value, location, value, location);
    cti_wide_add(CTI_WIDE(moments->sum), CTI_WIDE(limbs));
    if (CTI_UNLIKELY(limbs[0] != 0)) {
        cti_wide_add_product(CTI_WIDE(moments->squares), CTI_WIDE(limbs), CTI_WIDE(limbs));
        return;
    }
    const cti_uint128 product = (cti_uint128)limbs[1] * limbs[1];
    const uint64_t square[] = {(uint64_t)product, (uint64_t)(product >> 64)};
    cti_wide_add(moments->squares + 2, CTI_LENGTH(moments->squares) - 2, CTI_WIDE(square));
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
        cti_put_wide(writer, CTI_WIDE(moments->sum));
        cti_put_wide(writer, CTI_WIDE(moments->squares));
    }
}

void cti_region_tally_absorb(cti_region_tally *tally, cti_cursor *cursor)
{
    const uint64_t locations = cti_get(cursor);
    if (locations == 0) return;
    const bool first = tally->locations == 0;
    tally->locations += locations;
    tally->kinds |= (uint32_t)cti_get(cursor);
    for (size_t i = 0; i < CTI_MEASURES; i++) {
        cti_moments *moments = &tally->measures[i];
        cti_moments other;
        other.min = cti_get_fixed(cursor);
        other.min_location = cti_get(cursor);
        if (locations == 1) {
            add_value(moments, first, other.min, other.min_location);
            continue;
        }
        other.max = cti_get_fixed(cursor);
        other.max_location = cti_get(cursor);
        cti_get_wide(cursor, CTI_WIDE(other.sum));
        cti_get_wide(cursor, CTI_WIDE(other.squares));
        widen(moments, first, other.min, other.min_location, other.max, other.max_location);
        cti_wide_add(CTI_WIDE(moments->sum), CTI_WIDE(other.sum));
        cti_wide_add(CTI_WIDE(moments->squares), CTI_WIDE(other.squares));
    }
}

static CTI_Amount mean(const cti_moments *moments, uint64_t count)
{
    uint64_t quotient[] = {moments->sum[0], moments->sum[1], moments->sum[2]};
    cti_wide_divide(CTI_WIDE(quotient), count);
    return cti_amount_of_limbs(quotient);
}

/* sqrt(count * squares - sum^2) / count. The subtraction is exact, so it cancels no digits. */
static double deviation(const cti_moments *moments, uint64_t count)
{
    uint64_t spread[6] = {0};
    uint64_t sum_squared[6] = {0};
    cti_wide_add_product(CTI_WIDE(spread), &count, 1, CTI_WIDE(moments->squares));
    cti_wide_add_product(CTI_WIDE(sum_squared), CTI_WIDE(moments->sum), CTI_WIDE(moments->sum));
    (void)cti_wide_distance(spread, CTI_WIDE(sum_squared));
    return (double)(sqrtl(cti_wide_to_real(CTI_WIDE(spread), 2)) / (long double)count);
}

static CTI_Distribution distribution(const cti_moments *moments, const CTI_Region_statistics *region)
{
    return (CTI_Distribution){
        .sum = cti_amount_of_limbs(moments->sum),
        .min = cti_amount_of(moments->min),
        .max = cti_amount_of(moments->max),
        .mean = mean(moments, region->locations),
        .mean_all = mean(moments, region->all_locations),
        .stddev = deviation(moments, region->locations),
        .stddev_all = deviation(moments, region->all_locations),
        .min_location = moments->min_location,
        .max_location = moments->max_location,
    };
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
