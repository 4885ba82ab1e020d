#include "cti/profile/statistics/tallies.h"

#include "cti/profile/model/model.h"

#include <stdlib.h>

/* About 5 MB of them. */
enum { MANY_TALLIES = 8192 };

/* The statistics that follow a write are nearly as large as the tallies, whose encoding is far smaller. */
static void pack_regions(cti_tallies *tallies)
{
    cti_writer writer = {0};
    for (size_t i = 0; i < tallies->regions.count; i++) cti_region_tally_write(&tallies->regions.items[i], &writer);
    if (writer.status != CTI_SUCCESS) {
        free(writer.bytes.items);
        return;
    }
    tallies->packed_regions = cti_blob_of(&writer);
    free(tallies->regions.items);
    tallies->regions.items = NULL;
    tallies->regions.capacity = 0;
}

static void unpack_regions(cti_tallies *tallies)
{
    cti_cursor cursor = cti_cursor_of(tallies->packed_regions);
    for (size_t i = 0; cursor.left > 0; i++) cti_region_tally_absorb(&tallies->regions.items[i], &cursor);
    free(tallies->packed_regions.data);
    tallies->packed_regions = (cti_blob){0};
}

int cti_tallies_reserve(cti_tallies *tallies, CTI_Profile profile)
{
    const size_t count = cti_region_count(profile) * cti_counter_count(profile);
    CTI_TRY(CTI_ARRAY_RESERVE(&tallies->regions, count));
    tallies->regions.count = count;
    if (tallies->packed_regions.data) unpack_regions(tallies);
    return CTI_ARRAY_RESERVE(&tallies->user_events, cti_user_event_count(profile));
}

void cti_tallies_add(cti_tallies *tallies, CTI_Profile profile, const CTI_Profile_location *location)
{
    tallies->locations_by_kind[location->kind]++;
    for (size_t i = 0; i < location->region_count; i++) {
        const CTI_Region_row *row = &location->regions[i];
        cti_region_tally_add(&tallies->regions.items[cti_cell_of(profile, row)], location->id, location->kind, row);
    }
    for (size_t i = 0; i < location->user_event_count; i++) {
        const CTI_User_event_values *row = &location->user_events[i];
        cti_user_tally_add(&tallies->user_events.items[row->user_event], location->id, row);
    }
}

void cti_tallies_end(cti_tallies *tallies)
{
    free(tallies->regions.items);
    free(tallies->packed_regions.data);
    free(tallies->user_events.items);
    *tallies = (cti_tallies){0};
}

static void write_regions(const cti_tallies *tallies, CTI_Profile profile, cti_writer *writer)
{
    static const cti_region_tally absent;
    const size_t counters = cti_counter_count(profile);
    cti_put(writer, profile->regions.global.count);
    for (size_t global = 0; global < profile->regions.global.count; global++) {
        const size_t local = profile->regions.global.items[global].local;
        cti_put_class(writer, local == CTI_ABSENT ? CTI_CLASS_BY_NAME : profile->classes.items[local]);
        for (size_t counter = 0; counter < counters; counter++)
            cti_region_tally_write(local == CTI_ABSENT ? &absent : &tallies->regions.items[local * counters + counter],
                                   writer);
    }
}

static void write_user_events(const cti_tallies *tallies, CTI_Profile profile, cti_writer *writer)
{
    static const cti_user_tally absent;
    cti_put(writer, profile->user_events.global.count);
    for (size_t global = 0; global < profile->user_events.global.count; global++) {
        const size_t local = profile->user_events.global.items[global].local;
        cti_user_tally_write(local == CTI_ABSENT ? &absent : &tallies->user_events.items[local], writer);
    }
}

static int tally_location(const CTI_Profile_location *location, void *arg)
{
    CTI_Profile profile = arg;
    cti_tallies_add(&profile->tallies, profile, location);
    return CTI_SUCCESS;
}

int cti_tallies_write(CTI_Profile profile, cti_writer *writer)
{
    cti_tallies *tallies = &profile->tallies;
    int status = cti_tallies_reserve(tallies, profile);
    /* Rows are far smaller than tallies, so a profile that keeps rows has tallies only for this moment. */
    if (status == CTI_SUCCESS && !profile->streaming) status = cti_profile_scan(profile, tally_location, profile);
    if (status == CTI_SUCCESS) {
        cti_put_counters(writer, profile);
        cti_put_numbers(writer, CTI_COUNTED(tallies->locations_by_kind));
        write_regions(tallies, profile, writer);
        write_user_events(tallies, profile, writer);
    }
    if (!profile->streaming) cti_tallies_end(tallies);
    if (status == CTI_SUCCESS && tallies->regions.count >= MANY_TALLIES) pack_regions(tallies);
    return status;
}

/* Passes on a count that is the same on both sides. */
static size_t merge_count(cti_cursor *lower, cti_cursor *upper, cti_writer *merged)
{
    const size_t count = cti_get(lower);
    (void)cti_get(upper);
    cti_put(merged, count);
    return count;
}

static void merge_region(cti_cursor *lower, cti_cursor *upper, size_t counters, cti_writer *merged)
{
    cti_put_class(merged, cti_class_merge(cti_get_class(lower), cti_get_class(upper)));
    for (size_t counter = 0; counter < counters; counter++) {
        cti_region_tally tally = {0};
        cti_region_tally_absorb(&tally, lower);
        cti_region_tally_absorb(&tally, upper);
        cti_region_tally_write(&tally, merged);
    }
}

int cti_tallies_merge(cti_cursor *lower, cti_cursor *upper, void *arg, cti_writer *merged)
{
    (void)arg;
    size_t counters = 0;
    CTI_TRY(cti_merge_counters(lower, upper, merged, &counters));
    for (size_t kind = 0; kind < CTI_MAX_KINDS; kind++) cti_put(merged, cti_get(lower) + cti_get(upper));
    for (size_t left = merge_count(lower, upper, merged); left > 0; left--)
        merge_region(lower, upper, counters, merged);
    for (size_t left = merge_count(lower, upper, merged); left > 0; left--) {
        cti_user_tally tally = {0};
        cti_user_tally_absorb(&tally, lower);
        cti_user_tally_absorb(&tally, upper);
        cti_user_tally_write(&tally, merged);
    }
    return CTI_SUCCESS;
}
