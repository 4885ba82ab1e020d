/* Statistics are encoded as the names of regions, those of user events, and then the merged tallies. */
#include "cti/profile/model/model.h"
#include "cti/profile/model/results.h"

#include <stdlib.h>

/* A region in a counter can be one byte of input, so only a limit keeps a monitor's memory in proportion. */
enum { MAX_CELLS = 1 << 22 };

struct CTI_Statistics_s {
    cti_blob encoded;
    CTI_ARRAY(const char *) counters;
    uint64_t locations_by_kind[CTI_MAX_KINDS];
    CTI_ARRAY(CTI_Region_statistics) regions; /* by region and then counter */
    CTI_ARRAY(CTI_User_event_statistics) user_events;
};

static int read_region(CTI_Statistics statistics, const char *name, cti_cursor *cursor)
{
    const size_t counters = statistics->counters.count;
    if (statistics->regions.count + counters > MAX_CELLS)
        return CTI_FAIL(CTI_ERR_LIMIT, "statistics hold at most %d regions times counters", MAX_CELLS);
    CTI_TRY(CTI_ARRAY_RESERVE(&statistics->regions, statistics->regions.count + counters));
    const CTI_Class given = cti_get_class(cursor);
    const CTI_Class time_class = given == CTI_CLASS_BY_NAME ? CTI_Class_guess(name) : given;
    bool occurred = false;
    for (size_t counter = 0; counter < counters; counter++) {
        CTI_Region_statistics *region = &statistics->regions.items[statistics->regions.count + counter];
        cti_region_tally tally = {0};
        cti_region_tally_absorb(&tally, cursor);
        *region = (CTI_Region_statistics){.name = name, .time_class = time_class};
        cti_region_tally_finish(&tally, statistics->locations_by_kind, region);
        occurred |= tally.locations > 0;
    }
    if (occurred) statistics->regions.count += counters;
    return CTI_SUCCESS;
}

static int read_user_event(CTI_Statistics statistics, const char *name, cti_cursor *cursor)
{
    cti_user_tally tally = {0};
    CTI_User_event_statistics user_event = {.name = name};
    cti_user_tally_absorb(&tally, cursor);
    if (tally.locations == 0) return CTI_SUCCESS;
    cti_user_tally_finish(&tally, &user_event);
    return CTI_ARRAY_PUSH(&statistics->user_events, user_event);
}

static int read_tallies(CTI_Statistics statistics, cti_cursor *cursor)
{
    cti_cursor region_names = cti_get_part(cursor);
    cti_cursor user_event_names = cti_get_part(cursor);
    for (size_t left = cti_get_count(cursor); left > 0; left--)
        CTI_TRY(CTI_ARRAY_PUSH(&statistics->counters, cti_read_string(cursor)));
    if (statistics->counters.count == 0) cti_reject(cursor);
    cti_get_numbers(cursor, CTI_COUNTED(statistics->locations_by_kind));
    const size_t regions = cti_get_count(cursor);
    CTI_TRY(CTI_ARRAY_RESERVE(&statistics->regions, cti_size_min(regions, MAX_CELLS))); /* growing would take more */
    for (size_t left = regions; left > 0 && !cursor->overrun; left--)
        CTI_TRY(read_region(statistics, cti_read_string(&region_names), cursor));
    for (size_t left = cti_get_count(cursor); left > 0; left--)
        CTI_TRY(read_user_event(statistics, cti_read_string(&user_event_names), cursor));
    CTI_TRY(cti_get_end(&region_names));
    CTI_TRY(cti_get_end(&user_event_names));
    return cti_get_end(cursor);
}

int cti_statistics_decode(cti_blob encoded, void *result)
{
    CTI_Statistics statistics = cti_result_create(sizeof *statistics, encoded);
    if (!statistics) return CTI_OUT_OF_MEMORY();
    *(CTI_Statistics *)result = statistics;
    cti_cursor cursor = cti_cursor_of(encoded);
    return read_tallies(statistics, &cursor);
}

int CTI_Statistics_reduce(CTI_Profile profile, CTI_Group group, int root, CTI_Statistics *statistics)
{
    cti_exchange exchange;
    const int checked =
        profile && statistics ? CTI_SUCCESS : CTI_FAIL(CTI_ERR_ARGUMENT, "the profile or the output is null");
    CTI_TRY(cti_exchange_begin(__func__, group, root, checked, &exchange));
    CTI_TRY(cti_profile_unify(profile, &exchange));

    cti_writer writer = {0};
    cti_blob tallies = {0};
    int status = cti_exchange_collect(&exchange, cti_tallies_write(profile, &writer), &writer, cti_tallies_merge, NULL,
                                      &tallies);
    if (status == CTI_SUCCESS && exchange.leads) {
        cti_put_part(&writer, profile->regions.sorted);
        cti_put_part(&writer, profile->user_events.sorted);
        cti_write(&writer, tallies.data, tallies.size);
    }
    free(tallies.data);

    CTI_Statistics made = NULL;
    status = cti_exchange_deliver(&exchange, status, &writer, cti_statistics_decode, &made);
    if (status == CTI_SUCCESS)
        *statistics = made;
    else
        (void)CTI_Statistics_free(&made);
    return status;
}

int CTI_Statistics_free(CTI_Statistics *statistics)
{
    if (!statistics) return CTI_FAIL(CTI_ERR_ARGUMENT, "CTI_Statistics_free: the handle's address is null");
    CTI_Statistics ended = *statistics;
    if (!ended) return CTI_SUCCESS;
    free(ended->encoded.data);
    free((void *)ended->counters.items);
    free(ended->regions.items);
    free(ended->user_events.items);
    free(ended);
    *statistics = NULL;
    return CTI_SUCCESS;
}

int cti_statistics_check(CTI_Statistics statistics, size_t counter)
{
    if (!statistics) return CTI_FAIL(CTI_ERR_ARGUMENT, "the root has no statistics");
    if (counter >= statistics->counters.count)
        return CTI_FAIL(CTI_ERR_ARGUMENT, "there is no counter %zu: the last is %zu", counter,
                        statistics->counters.count - 1);
    return CTI_SUCCESS;
}

uint64_t CTI_Statistics_location_count(CTI_Statistics statistics)
{
    uint64_t count = 0;
    for (size_t kind = 0; statistics && kind < CTI_MAX_KINDS; kind++) count += statistics->locations_by_kind[kind];
    return count;
}

const char *CTI_Statistics_counter_name(CTI_Statistics statistics, size_t counter)
{
    return statistics && counter < statistics->counters.count ? statistics->counters.items[counter] : NULL;
}

size_t CTI_Statistics_region_count(CTI_Statistics statistics)
{
    return statistics ? statistics->regions.count / statistics->counters.count : 0;
}

const CTI_Region_statistics *CTI_Statistics_region(CTI_Statistics statistics, size_t index, size_t counter)
{
    if (index >= CTI_Statistics_region_count(statistics) || counter >= statistics->counters.count) return NULL;
    return &statistics->regions.items[index * statistics->counters.count + counter];
}

size_t CTI_Statistics_user_event_count(CTI_Statistics statistics)
{
    return statistics ? statistics->user_events.count : 0;
}

const CTI_User_event_statistics *CTI_Statistics_user_event(CTI_Statistics statistics, size_t index)
{
    return index < CTI_Statistics_user_event_count(statistics) ? &statistics->user_events.items[index] : NULL;
}
