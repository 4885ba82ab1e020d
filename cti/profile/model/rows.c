/* The encoding of one location. Analyses read every row several times, so it is made to be quick as well as short: a
 * row starts with a byte that says which fields follow, and leaves out those that are 0. */
#include "cti/profile/model/model.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

enum {
    HAS_REGION = 1 << 0, /* otherwise it is the one after that of the row before */
    HAS_COUNTER = 1 << 1,
    HAS_CALLS = 1 << 2, /* and child calls */
    HAS_INCLUSIVE = 1 << 3,
    HAS_INCLUSIVE_FRACTION = 1 << 4,
    HAS_EXCLUSIVE = 1 << 5,
    HAS_EXCLUSIVE_FRACTION = 1 << 6,
};

/* A fraction fills all of its bits, so seven bits a byte would only make it longer. */
static void put_fraction(cti_writer *writer, uint64_t fraction)
{
    cti_write_u64(writer, htole64(fraction));
}

static inline uint64_t get_fraction(cti_cursor *cursor)
{
    uint64_t fraction = 0;
    if (CTI_UNLIKELY(cursor->left < sizeof fraction)) {
        cti_reject(cursor);
        return 0;
    }
    memcpy(&fraction, cursor->next, sizeof fraction);
    cursor->next += sizeof fraction;
    cursor->left -= sizeof fraction;
    return le64toh(fraction);
}

static void write_row(cti_writer *writer, const CTI_Region_row *row, size_t region, size_t expected_region)
{
    const unsigned has =
        (region != expected_region ? HAS_REGION : 0U) | (row->counter ? HAS_COUNTER : 0U) |
        (row->calls || row->child_calls ? HAS_CALLS : 0U) | (row->inclusive.whole ? HAS_INCLUSIVE : 0U) |
        (row->inclusive.fraction ? HAS_INCLUSIVE_FRACTION : 0U) | (row->exclusive.whole ? HAS_EXCLUSIVE : 0U) |
        (row->exclusive.fraction ? HAS_EXCLUSIVE_FRACTION : 0U);
    cti_put(writer, has);
    if (has & HAS_REGION) cti_put(writer, region);
    if (has & HAS_COUNTER) cti_put(writer, row->counter);
    if (has & HAS_CALLS) cti_put(writer, row->calls);
    if (has & HAS_CALLS) cti_put(writer, row->child_calls);
    if (has & HAS_INCLUSIVE) cti_put(writer, row->inclusive.whole);
    if (has & HAS_INCLUSIVE_FRACTION) put_fraction(writer, row->inclusive.fraction);
    if (has & HAS_EXCLUSIVE) cti_put(writer, row->exclusive.whole);
    if (has & HAS_EXCLUSIVE_FRACTION) put_fraction(writer, row->exclusive.fraction);
}

void cti_location_write(const CTI_Profile_location *location, CTI_Profile global, cti_writer *writer)
{
    cti_put(writer, location->id);
    cti_put(writer, location->kind);
    cti_put(writer, location->region_count);
    cti_put(writer, location->user_event_count);
    for (size_t i = 0, expected = 0; i < location->region_count; i++) {
        const CTI_Region_row *row = &location->regions[i];
        const size_t region = global ? global->regions.global_of_local.items[row->region] : row->region;
        write_row(writer, row, region, expected);
        expected = region + 1;
    }
    for (size_t i = 0; i < location->user_event_count; i++) {
        const CTI_User_event_values *row = &location->user_events[i];
        cti_put(writer, global ? global->user_events.global_of_local.items[row->user_event] : row->user_event);
        cti_put(writer, row->count);
        cti_put_real(writer, row->min);
        cti_put_real(writer, row->max);
        cti_put_real(writer, row->mean);
        cti_put_real(writer, row->stddev);
    }
}

/* The cursor is a copy, which stays in registers. */
static cti_cursor read_rows(cti_cursor cursor, CTI_Region_row rows[], size_t count)
{
    size_t expected = 0;
    for (CTI_Region_row *row = rows; row < rows + count; row++) {
        const uint64_t has = cti_get(&cursor);
        row->region = has & HAS_REGION ? cti_get(&cursor) : expected;
        expected = row->region + 1;
        row->counter = has & HAS_COUNTER ? cti_get(&cursor) : 0;
        row->calls = has & HAS_CALLS ? cti_get(&cursor) : 0;
        row->child_calls = has & HAS_CALLS ? cti_get(&cursor) : 0;
        row->inclusive.whole = has & HAS_INCLUSIVE ? cti_get(&cursor) : 0;
        row->inclusive.fraction = has & HAS_INCLUSIVE_FRACTION ? get_fraction(&cursor) : 0;
        row->exclusive.whole = has & HAS_EXCLUSIVE ? cti_get(&cursor) : 0;
        row->exclusive.fraction = has & HAS_EXCLUSIVE_FRACTION ? get_fraction(&cursor) : 0;
    }
    return cursor;
}

int cti_location_read(cti_cursor *cursor, cti_rows *rows, CTI_Profile_location *location)
{
    *location = (CTI_Profile_location){.id = cti_get(cursor)};
    location->kind = (unsigned)cti_get(cursor);
    location->region_count = cti_get(cursor);
    location->user_event_count = cti_get(cursor);
    CTI_TRY(CTI_ARRAY_RESERVE(&rows->regions, location->region_count));
    CTI_TRY(CTI_ARRAY_RESERVE(&rows->user_events, location->user_event_count));
    location->regions = rows->regions.items;
    location->user_events = rows->user_events.items;
    if (location->region_count) *cursor = read_rows(*cursor, rows->regions.items, location->region_count);
    for (size_t i = 0; i < location->user_event_count; i++) {
        CTI_User_event_values *row = &rows->user_events.items[i];
        row->user_event = cti_get(cursor);
        row->count = cti_get(cursor);
        row->min = cti_get_real(cursor);
        row->max = cti_get_real(cursor);
        row->mean = cti_get_real(cursor);
        row->stddev = cti_get_real(cursor);
    }
    return CTI_SUCCESS;
}

size_t cti_stored_row_count(const cti_stored_location *location)
{
    cti_cursor cursor = cti_cursor_of(location->rows);
    uint64_t id_kind_and_count[3];
    cti_get_numbers(&cursor, CTI_COUNTED(id_kind_and_count));
    return id_kind_and_count[2];
}

void cti_rows_end(cti_rows *rows)
{
    free(rows->regions.items);
    free(rows->user_events.items);
}
