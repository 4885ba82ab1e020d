/* From timers to a profile. */
#include "cti/profile/model/model.h"
#include "cti/profile/timers/timers.h"
#include "cti/runtime.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    CTI_Profile profile;
    CTI_ARRAY(size_t) regions, user_events; /* the profile's ids, by the set's */
    cti_measurements copy;
    cti_rows rows;
} snapshot;

static int define_names(CTI_Profile names, snapshot *work)
{
    CTI_TRY(CTI_ARRAY_RESERVE(&work->regions, cti_region_count(names)));
    CTI_TRY(CTI_ARRAY_RESERVE(&work->user_events, cti_user_event_count(names)));
    for (size_t i = 0; i < cti_region_count(names); i++)
        CTI_TRY(CTI_Profile_define_region(work->profile, CTI_Profile_region_name(names, i), names->classes.items[i],
                                          &work->regions.items[i]));
    for (size_t i = 0; i < cti_user_event_count(names); i++)
        CTI_TRY(CTI_Profile_define_user_event(work->profile, CTI_Profile_user_event_name(names, i),
                                              &work->user_events.items[i]));
    return CTI_SUCCESS;
}

/* The thread is held up only for the copying. Its arrays cannot grow meanwhile, since that takes the set's mutex. */
static int copy_and_stop(cti_timer_thread *thread, cti_measurements *copy)
{
    const cti_measurements *live = &thread->measured;
    CTI_TRY(CTI_ARRAY_RESERVE(&copy->timers, live->timers.capacity));
    CTI_TRY(CTI_ARRAY_RESERVE(&copy->stack, live->stack.capacity));
    CTI_TRY(CTI_ARRAY_RESERVE(&copy->user_events, live->user_events.capacity));
    copy->timers.count = live->timers.count;
    copy->user_events.count = live->user_events.count;

    cti_timer_thread_lock(thread);
    const uint64_t now = CTI_Time();
    copy->stack.count = live->stack.count;
    for (size_t i = 0; i < copy->timers.count; i++) copy->timers.items[i] = live->timers.items[i];
    for (size_t i = 0; i < copy->stack.count; i++) copy->stack.items[i] = live->stack.items[i];
    for (size_t i = 0; i < copy->user_events.count; i++) copy->user_events.items[i] = live->user_events.items[i];
    cti_timer_thread_unlock(thread);

    while (copy->stack.count) cti_stop_innermost(copy, now);
    return CTI_SUCCESS;
}

static int add_copy(snapshot *work, uint64_t id)
{
    cti_rows *rows = &work->rows;
    rows->regions.count = rows->user_events.count = 0;
    for (size_t i = 0; i < work->copy.timers.count; i++) {
        const cti_timer_totals *totals = &work->copy.timers.items[i];
        const CTI_Region_row row = {.region = work->regions.items[i],
                                    .calls = totals->calls,
                                    .child_calls = totals->child_calls,
                                    .inclusive.whole = totals->inclusive,
                                    .exclusive.whole = totals->exclusive};
        if (row.calls) CTI_TRY(CTI_ARRAY_PUSH(&rows->regions, row));
    }
    for (size_t i = 0; i < work->copy.user_events.count; i++) {
        const cti_user_totals *totals = &work->copy.user_events.items[i];
        if (totals->count == 0) continue;
        const CTI_User_event_values values = {
            .user_event = work->user_events.items[i],
            .count = totals->count,
            .min = totals->min,
            .max = totals->max,
            .mean = (double)totals->mean,
            .stddev = (double)sqrtl(totals->squared_deviations / (long double)totals->count)};
        CTI_TRY(CTI_ARRAY_PUSH(&rows->user_events, values));
    }
    return CTI_Profile_add(work->profile, &(CTI_Profile_location){.id = id,
                                                                  .regions = rows->regions.items,
                                                                  .region_count = rows->regions.count,
                                                                  .user_events = rows->user_events.items,
                                                                  .user_event_count = rows->user_events.count});
}

static int take(CTI_Timers timers, snapshot *work)
{
    CTI_TRY(define_names(timers->names, work));
    CTI_TRY(CTI_Profile_clear(work->profile));
    for (size_t i = 0; i < timers->threads.count; i++) {
        CTI_TRY(copy_and_stop(timers->threads.items[i], &work->copy));
        CTI_TRY(add_copy(work, CTI_LOCATION_ID(timers->rank, i)));
    }
    return CTI_SUCCESS;
}

int CTI_Timers_snapshot(CTI_Timers timers, CTI_Profile profile)
{
    if (!timers || !profile) return CTI_FAIL(CTI_ERR_ARGUMENT, "CTI_Timers_snapshot: an argument is null");
    snapshot work = {.profile = profile};
    pthread_mutex_lock(&timers->mutex);
    const int status = take(timers, &work);
    pthread_mutex_unlock(&timers->mutex);
    free(work.regions.items);
    free(work.user_events.items);
    cti_measurements_end(&work.copy);
    cti_rows_end(&work.rows);
    return status;
}
