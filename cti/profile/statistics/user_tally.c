#include "cti/profile/statistics/user_tally.h"

#include <math.h>

enum { POINT = 2, VALUE_LIMBS = 2 * POINT };

bool cti_user_row_fits(const CTI_User_event_values *row)
{
    const double limit = 0x1p128;
    return fabs(row->min) < limit && fabs(row->max) < limit && fabs(row->mean) < limit && row->stddev >= 0 &&
           row->stddev < limit;
}

static void combine(cti_user_tally *tally, const cti_user_tally *other)
{
    const bool first = tally->locations == 0;
    if (first || other->min < tally->min || (other->min == tally->min && other->min_location < tally->min_location)) {
        tally->min = other->min;
        tally->min_location = other->min_location;
    }
    if (first || other->max > tally->max || (other->max == tally->max && other->max_location < tally->max_location)) {
        tally->max = other->max;
        tally->max_location = other->max_location;
    }
    tally->locations += other->locations;
    cti_bigint_add(CTI_COUNTED(tally->count), CTI_COUNTED(other->count));
    cti_bigint_add(CTI_COUNTED(tally->positive), CTI_COUNTED(other->positive));
    cti_bigint_add(CTI_COUNTED(tally->negative), CTI_COUNTED(other->negative));
    cti_bigint_add(CTI_COUNTED(tally->squares), CTI_COUNTED(other->squares));
}

void cti_user_tally_add(cti_user_tally *tally, uint64_t location, const CTI_User_event_values *row)
{
    if (row->count == 0) return;
    uint64_t mean[VALUE_LIMBS];
    uint64_t stddev[VALUE_LIMBS];
    uint64_t mean_square[2 * VALUE_LIMBS + 1] = {0};
    cti_bigint_from_real(CTI_COUNTED(mean), POINT, fabs(row->mean));
    cti_bigint_from_real(CTI_COUNTED(stddev), POINT, row->stddev);
    cti_bigint_add_product(CTI_COUNTED(mean_square), CTI_COUNTED(mean), CTI_COUNTED(mean));
    cti_bigint_add_product(CTI_COUNTED(mean_square), CTI_COUNTED(stddev), CTI_COUNTED(stddev));

    cti_user_tally one = {.locations = tally->locations == 0 || tally->latest_location != location,
                          .min = row->min,
                          .max = row->max,
                          .min_location = location,
                          .max_location = location,
                          .count = {row->count}};
    uint64_t *sum = row->mean < 0 ? one.negative : one.positive;
    cti_bigint_add_product(sum, CTI_LENGTH(one.positive), &row->count, 1, CTI_COUNTED(mean));
    cti_bigint_add_product(CTI_COUNTED(one.squares), &row->count, 1, CTI_COUNTED(mean_square));
    combine(tally, &one);
    tally->latest_location = location;
}

void cti_user_tally_write(const cti_user_tally *tally, cti_writer *writer)
{
    cti_put(writer, tally->locations);
    if (tally->locations == 0) return;
    cti_put_real(writer, tally->min);
    cti_put_real(writer, tally->max);
    cti_put(writer, tally->min_location);
    cti_put(writer, tally->max_location);
    cti_put_numbers(writer, CTI_COUNTED(tally->count));
    cti_put_numbers(writer, CTI_COUNTED(tally->positive));
    cti_put_numbers(writer, CTI_COUNTED(tally->negative));
    cti_put_numbers(writer, CTI_COUNTED(tally->squares));
}

void cti_user_tally_absorb(cti_user_tally *tally, cti_cursor *cursor)
{
    cti_user_tally other = {.locations = cti_get(cursor)};
    if (other.locations == 0) return;
    other.min = cti_get_real(cursor);
    other.max = cti_get_real(cursor);
    other.min_location = cti_get(cursor);
    other.max_location = cti_get(cursor);
    cti_get_numbers(cursor, CTI_COUNTED(other.count));
    cti_get_numbers(cursor, CTI_COUNTED(other.positive));
    cti_get_numbers(cursor, CTI_COUNTED(other.negative));
    cti_get_numbers(cursor, CTI_COUNTED(other.squares));
    if (!other.count[0] && !other.count[1]) cti_reject(cursor);
    combine(tally, &other);
}

void cti_user_tally_finish(const cti_user_tally *tally, CTI_User_event_statistics *statistics)
{
    cti_user_tally net = *tally;
    const bool negative = cti_bigint_distance(net.positive, CTI_COUNTED(net.negative));
    const long double sum = cti_bigint_to_real(CTI_COUNTED(net.positive), POINT);
    const long double count = cti_bigint_to_real(CTI_COUNTED(tally->count), 0);

    uint64_t spread[CTI_LENGTH(tally->count) + CTI_LENGTH(tally->squares)] = {0};
    uint64_t sum_squared[CTI_LENGTH(spread)] = {0};
    cti_bigint_add_product(CTI_COUNTED(spread), CTI_COUNTED(tally->count), CTI_COUNTED(tally->squares));
    cti_bigint_add_product(CTI_COUNTED(sum_squared), CTI_COUNTED(net.positive), CTI_COUNTED(net.positive));
    (void)cti_bigint_distance(spread, CTI_COUNTED(sum_squared));

    statistics->locations = tally->locations;
    statistics->count = (CTI_Amount){.whole = tally->count[0], .high = tally->count[1]};
    statistics->min = tally->min;
    statistics->max = tally->max;
    statistics->min_location = tally->min_location;
    statistics->max_location = tally->max_location;
    statistics->mean = (double)((negative ? -sum : sum) / count);
    statistics->stddev = (double)(sqrtl(cti_bigint_to_real(CTI_COUNTED(spread), VALUE_LIMBS)) / count);
}
