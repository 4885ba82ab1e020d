/* Adding locations to a profile, and visiting them. */
#include "cti/profile/model/model.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define REFUSE(code, location, format, ...) \
    CTI_FAIL(code, "CTI_Profile_add: location %" PRIu64 " " format, (location)->id, __VA_ARGS__)

void cti_location_write(const CTI_Profile_location *location, CTI_Profile global, cti_writer *writer)
{
    cti_put(writer, location->id);
    cti_put(writer, location->kind);
    cti_put(writer, location->region_count);
    cti_put(writer, location->user_event_count);
    for (size_t i = 0; i < location->region_count; i++) {
        const CTI_Region_row *row = &location->regions[i];
        cti_put(writer, global ? global->regions.global_of_local.items[row->region] : row->region);
        cti_put(writer, row->counter);
        cti_put(writer, row->calls);
        cti_put(writer, row->child_calls);
        cti_put_fixed(writer, cti_fixed_of(row->inclusive));
        cti_put_fixed(writer, cti_fixed_of(row->exclusive));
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
    for (size_t i = 0; i < location->region_count; i++) {
        CTI_Region_row *row = &rows->regions.items[i];
        row->region = cti_get(cursor);
        row->counter = cti_get(cursor);
        row->calls = cti_get(cursor);
        row->child_calls = cti_get(cursor);
        row->inclusive = cti_amount_of(cti_get_fixed(cursor));
        row->exclusive = cti_amount_of(cti_get_fixed(cursor));
    }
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

void cti_rows_end(cti_rows *rows)
{
    free(rows->regions.items);
    free(rows->user_events.items);
}

static int check_rows(CTI_Profile profile, const CTI_Profile_location *location)
{
    if (location->kind >= CTI_MAX_KINDS)
        return REFUSE(CTI_ERR_ARGUMENT, location, "has kind %u, and the last is %d", location->kind, CTI_MAX_KINDS - 1);
    for (size_t i = 0; i < location->region_count; i++) {
        const CTI_Region_row *row = &location->regions[i];
        if (row->region >= cti_region_count(profile) || row->counter >= cti_counter_count(profile))
            return REFUSE(CTI_ERR_ARGUMENT, location, "has a row of region %zu in counter %zu, which is not defined",
                          row->region, row->counter);
        if (row->inclusive.high || row->exclusive.high)
            return REFUSE(CTI_ERR_LIMIT, location, "reaches 2^64 in \"%s\"",
                          CTI_Profile_region_name(profile, row->region));
    }
    for (size_t i = 0; i < location->user_event_count; i++) {
        const CTI_User_event_values *row = &location->user_events[i];
        const char *name = CTI_Profile_user_event_name(profile, row->user_event);
        if (!name)
            return REFUSE(CTI_ERR_ARGUMENT, location, "has user event %zu, which is not defined", row->user_event);
        if (!cti_user_row_fits(row))
            return REFUSE(CTI_ERR_LIMIT, location, "has a value of \"%s\" that is out of range or not a number", name);
    }
    return CTI_SUCCESS;
}

static bool has_repeats(CTI_Profile profile, const CTI_Profile_location *location)
{
    bool repeats = false;
    for (size_t i = 0; i < location->region_count; i++) {
        bool *seen = &profile->seen.items[cti_cell_of(profile, &location->regions[i])];
        repeats |= *seen;
        *seen = true;
    }
    for (size_t i = 0; i < location->region_count; i++)
        profile->seen.items[cti_cell_of(profile, &location->regions[i])] = false;
    return repeats;
}

static int by_region(const void *left, const void *right)
{
    const CTI_Region_row *a = left;
    const CTI_Region_row *b = right;
    return a->region != b->region ? CTI_ORDER(a->region, b->region) : CTI_ORDER(a->counter, b->counter);
}

bool cti_row_add(CTI_Region_row *sum, const CTI_Region_row *row)
{
    sum->inclusive = CTI_Amount_add(sum->inclusive, row->inclusive);
    sum->exclusive = CTI_Amount_add(sum->exclusive, row->exclusive);
    return CTI_CHECKED_ADD(sum->calls, row->calls, &sum->calls) &&
           CTI_CHECKED_ADD(sum->child_calls, row->child_calls, &sum->child_calls) && !sum->inclusive.high &&
           !sum->exclusive.high;
}

/* Points the location at rows in which no region and counter occurs twice. */
static int add_up_repeats(CTI_Profile profile, CTI_Profile_location *location, cti_rows *sums)
{
    CTI_TRY(CTI_ARRAY_RESERVE(&sums->regions, location->region_count));
    CTI_Region_row *rows = sums->regions.items;
    memcpy(rows, location->regions, location->region_count * sizeof *rows);
    qsort(rows, location->region_count, sizeof *rows, by_region);
    size_t last = 0;
    for (size_t i = 1; i < location->region_count; i++) {
        if (by_region(&rows[last], &rows[i]) != 0)
            rows[++last] = rows[i];
        else if (!cti_row_add(&rows[last], &rows[i]))
            return REFUSE(CTI_ERR_LIMIT, location, "reaches 2^64 in \"%s\"",
                          CTI_Profile_region_name(profile, rows[i].region));
    }
    location->regions = rows;
    location->region_count = last + 1;
    return CTI_SUCCESS;
}

static int store(CTI_Profile profile, const CTI_Profile_location *location)
{
    if (cti_map_get(&profile->location_ids, location->id) != CTI_ABSENT)
        return REFUSE(CTI_ERR_ARGUMENT, location, "%s", "occurs twice");
    CTI_TRY(CTI_ARRAY_RESERVE(&profile->locations, profile->locations.count + 1));
    const size_t offset = profile->stored.bytes.count;
    cti_location_write(location, NULL, &profile->stored);
    if (profile->stored.status != CTI_SUCCESS || cti_map_put(&profile->location_ids, location->id, 0) != CTI_SUCCESS) {
        profile->stored.status = CTI_SUCCESS;
        profile->stored.bytes.count = offset;
        return CTI_OUT_OF_MEMORY();
    }
    profile->locations.items[profile->locations.count++] = (cti_stored_location){location->id, offset};
    return CTI_SUCCESS;
}

static int tally(CTI_Profile profile, const CTI_Profile_location *location)
{
    CTI_TRY(cti_tallies_reserve(&profile->tallies, profile));
    cti_tallies_add(&profile->tallies, profile, location);
    return CTI_SUCCESS;
}

int CTI_Profile_add(CTI_Profile profile, const CTI_Profile_location *location)
{
    if (!profile || !location || (location->region_count && !location->regions) ||
        (location->user_event_count && !location->user_events))
        return CTI_FAIL(CTI_ERR_ARGUMENT, "CTI_Profile_add: the profile, the location or its rows are null");
    CTI_TRY(check_rows(profile, location));
    CTI_TRY(CTI_ARRAY_RESERVE(&profile->seen, cti_region_count(profile) * cti_counter_count(profile)));
    CTI_Profile_location distinct = *location;
    cti_rows sums = {0};
    int status = has_repeats(profile, location) ? add_up_repeats(profile, &distinct, &sums) : CTI_SUCCESS;
    if (status == CTI_SUCCESS) status = profile->streaming ? tally(profile, &distinct) : store(profile, &distinct);
    cti_rows_end(&sums);
    return status;
}

static int by_id(const void *a, const void *b)
{
    return CTI_ORDER(((const cti_stored_location *)a)->id, ((const cti_stored_location *)b)->id);
}

static void sort_rows(CTI_Region_row *rows, size_t count)
{
    size_t sorted = 1;
    while (sorted < count && by_region(&rows[sorted - 1], &rows[sorted]) < 0) sorted++;
    if (sorted < count) qsort(rows, count, sizeof *rows, by_region);
}

static int walk(CTI_Profile profile, bool sorted_rows, CTI_Profile_visitor *visit, void *arg)
{
    if (profile->locations.count)
        qsort(profile->locations.items, profile->locations.count, sizeof(cti_stored_location), by_id);
    cti_rows rows = {0};
    int status = CTI_SUCCESS;
    for (size_t i = 0; status == CTI_SUCCESS && i < profile->locations.count; i++) {
        const size_t offset = profile->locations.items[i].offset;
        cti_cursor cursor = {.next = profile->stored.bytes.items + offset,
                             .left = profile->stored.bytes.count - offset};
        CTI_Profile_location location;
        status = cti_location_read(&cursor, &rows, &location);
        if (status != CTI_SUCCESS) break;
        if (sorted_rows) sort_rows(rows.regions.items, location.region_count);
        status = visit(&location, arg);
    }
    cti_rows_end(&rows);
    return status;
}

int cti_profile_scan(CTI_Profile profile, CTI_Profile_visitor *visit, void *arg)
{
    return walk(profile, false, visit, arg);
}

int CTI_Profile_visit(CTI_Profile profile, CTI_Profile_visitor *visit, void *arg)
{
    const int status = cti_profile_check_rows(profile, visit != NULL);
    if (status != CTI_SUCCESS) return CTI_FAIL(status, "CTI_Profile_visit: %s", CTI_Error_message());
    return walk(profile, true, visit, arg);
}
