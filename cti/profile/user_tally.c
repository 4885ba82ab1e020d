#include "cti/profile/user_tally.h"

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
    cti_wide_add(CTI_WIDE(tally->count), CTI_WIDE(other->count));
    cti_wide_add(CTI_WIDE(tally->positive), CTI_WIDE(other->positive));
    cti_wide_add(CTI_WIDE(tally->negative), CTI_WIDE(other->negative));
    cti_wide_add(CTI_WIDE(tally->squares), CTI_WIDE(other->squares));
}

void cti_user_tally_add(cti_user_tally *tally, uint64_t location, const CTI_User_event_values *row)
{
    if (row->count == 0) return;
    uint64_t mean[VALUE_LIMBS];
    uint64_t stddev[VALUE_LIMBS];
    uint64_t mean_square[2 * VALUE_LIMBS + 1] = {0};
    cti_wide_from_real(CTI_WIDE(mean), POINT, fabs(row->mean));
    cti_wide_from_real(CTI_WIDE(stddev), POINT, row->stddev);
    cti_wide_add_product(CTI_WIDE(mean_square), CTI_WIDE(mean), CTI_WIDE(mean));
    cti_wide_add_product(CTI_WIDE(mean_square), CTI_WIDE(stddev), CTI_WIDE(stddev));

    cti_user_tally one = {.locations = tally->locations == 0 || tally->latest_location != location,
                          .min = row->min,
                          .max = row->max,
                          .min_location = location,
                          .max_location = location,
                          .count = {row->count}};
    uint64_t *sum = row->mean < 0 ? one.negative : one.positive;
    cti_wide_add_product(sum, CTI_LENGTH(one.positive), &row->count, 1, CTI_WIDE(mean));
    cti_wide_add_product(CTI_WIDE(one.squares), &row->count, 1, CTI_WIDE(mean_square));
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
    cti_put_wide(writer, CTI_WIDE(tally->count));
    cti_put_wide(writer, CTI_WIDE(tally->positive));
    cti_put_wide(writer, CTI_WIDE(tally->negative));
    cti_put_wide(writer, CTI_WIDE(tally->squares));
}

void cti_user_tally_absorb(cti_user_tally *tally, cti_cursor *cursor)
{
    cti_user_tally other = {.locations = cti_get(cursor)};
    if (other.locations == 0) return;
    other.min = cti_get_real(cursor);
    other.max = cti_get_real(cursor);
    other.min_location = cti_get(cursor);
    other.max_location = cti_get(cursor);
    cti_get_wide(cursor, CTI_WIDE(other.count));
    cti_get_wide(cursor, CTI_WIDE(other.positive));
    cti_get_wide(cursor, CTI_WIDE(other.negative));
    cti_get_wide(cursor, CTI_WIDE(other.squares));
    if (!other.count[0] && !other.count[1]) cti_reject(cursor);
    combine(tally, &other);
}

void cti_user_tally_finish(const cti_user_tally *tally, CTI_User_event_statistics *statistics)
{
    cti_user_tally net = *tally;
    const bool negative = cti_wide_distance(net.positive, CTI_WIDE(net.negative));
    const long double sum = cti_wide_to_real(CTI_WIDE(net.positive), POINT);
    const long double count = cti_wide_to_real(CTI_WIDE(tally->count), 0);

    uint64_t spread[CTI_LENGTH(tally->count) + CTI_LENGTH(tally->squares)] = {0};
    uint64_t sum_squared[CTI_LENGTH(spread)] = {0};
    cti_wide_add_product(CTI_WIDE(spread), CTI_WIDE(tally->count), CTI_WIDE(tally->squares));
    cti_wide_add_product(CTI_WIDE(sum_squared), CTI_WIDE(net.positive), CTI_WIDE(net.positive));
    (void)cti_wide_distance(spread, CTI_WIDE(sum_squared));

    statistics->locations = tally->locations;
    statistics->count = (CTI_Amount){.whole = tally->count[0], .high = tally->count[1]};
    statistics->min = tally->min;
    statistics->max = tally->max;
    statistics->min_location = tally->min_location;
    statistics->max_location = tally->max_location;
    statistics->mean = (double)((negative ? -sum : sum) / count);
    statistics->stddev = (double)(sqrtl(cti_wide_to_real(CTI_WIDE(spread), VALUE_LIMBS)) / count);
}
