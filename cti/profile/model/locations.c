/* Adding locations to a profile, and visiting them. */
#include "cti/base/assert.h"
#include "cti/profile/model/model.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define REFUSE(code, location, format, ...) \
    CTI_FAIL(code, "CTI_Profile_add: location %" PRIu64 " " format, (location)->id, __VA_ARGS__)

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
    CTI_ASSERT(rows); /* since a repeat takes two rows */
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

/* Ids that come in ascending order cannot repeat, so the map starts with the first that does not. */
static int note_id(CTI_Profile profile, const CTI_Profile_location *location)
{
    const cti_stored_location *stored = profile->locations.items;
    const size_t count = profile->locations.count;
    cti_map *ids = &profile->location_ids;
    if (ids->count == 0 && (count == 0 || stored[count - 1].id < location->id)) return CTI_SUCCESS;
    for (size_t i = ids->count; i < count; i++) CTI_TRY(cti_map_put(ids, stored[i].id, 0));
    if (cti_map_get(ids, location->id) != CTI_ABSENT) return REFUSE(CTI_ERR_ARGUMENT, location, "%s", "occurs twice");
    return cti_map_put(ids, location->id, 0);
}

static int store(CTI_Profile profile, const CTI_Profile_location *location)
{
    CTI_TRY(CTI_ARRAY_RESERVE(&profile->locations, profile->locations.count + 1));
    cti_writer *writer = &profile->encoding;
    writer->status = CTI_SUCCESS;
    writer->bytes.count = 0;
    cti_location_write(location, NULL, writer);
    void *copy = writer->status == CTI_SUCCESS ? malloc(writer->bytes.count) : NULL;
    const int status = copy ? note_id(profile, location) : CTI_OUT_OF_MEMORY();
    if (!copy || status != CTI_SUCCESS) {
        free(copy);
        return status;
    }
    memcpy(copy, writer->bytes.items, writer->bytes.count);
    profile->locations.items[profile->locations.count++] =
        (cti_stored_location){location->id, {copy, writer->bytes.count}};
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
    if (profile->location_ids.count)
        qsort(profile->locations.items, profile->locations.count, sizeof(cti_stored_location), by_id);
    cti_rows rows = {0};
    int status = CTI_SUCCESS;
    for (size_t i = 0; status == CTI_SUCCESS && i < profile->locations.count; i++) {
        cti_cursor cursor = cti_cursor_of(profile->locations.items[i].rows);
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
