#include "cti/profile/timers/timers.h"

#include "cti/profile/model/model.h"
#include "cti/runtime.h"

#include <math.h>
#include <stdlib.h>

/* Sets and threads are told apart by serial numbers, since addresses and thread ids are used again. */
static atomic_uint_least64_t latest_serial;

static _Thread_local struct {
    uint64_t serial;
    uint64_t set; /* the serial of the one that it used last */
    cti_timer_thread *in_set;
} this_thread;

int CTI_Timers_create(CTI_Group group, CTI_Timers *made)
{
    int rank = 0;
    CTI_TRY(CTI_Group_rank(group, &rank));
    return CTI_Timers_create_for_rank(rank, made);
}

int CTI_Timers_create_for_rank(int rank, CTI_Timers *made)
{
    if (!made) return CTI_FAIL(CTI_ERR_ARGUMENT, "CTI_Timers_create: the output is null");
    if (rank < 0) return CTI_FAIL(CTI_ERR_ARGUMENT, "CTI_Timers_create: rank %d is negative", rank);
    CTI_Profile names = NULL;
    CTI_TRY(CTI_Profile_create(NULL, &names));
    CTI_Timers timers = malloc(sizeof *timers);
    if (!timers) {
        (void)CTI_Profile_free(&names);
        return CTI_OUT_OF_MEMORY();
    }
    *timers = (struct CTI_Timers_s){.serial = ++latest_serial, .rank = rank, .names = names};
    pthread_mutex_init(&timers->mutex, NULL);
    *made = timers;
    return CTI_SUCCESS;
}

int CTI_Timers_set_rank(CTI_Timers timers, int rank)
{
    if (!timers) return CTI_FAIL(CTI_ERR_ARGUMENT, "CTI_Timers_set_rank: the set of timers is null");
    if (rank < 0) return CTI_FAIL(CTI_ERR_ARGUMENT, "CTI_Timers_set_rank: rank %d is negative", rank);
    pthread_mutex_lock(&timers->mutex);
    timers->rank = rank;
    pthread_mutex_unlock(&timers->mutex);
    return CTI_SUCCESS;
}

void cti_measurements_end(cti_measurements *measured)
{
    free(measured->timers.items);
    free(measured->stack.items);
    free(measured->user_events.items);
}

int CTI_Timers_free(CTI_Timers *timers)
{
    if (!timers) return CTI_FAIL(CTI_ERR_ARGUMENT, "CTI_Timers_free: the handle's address is null");
    CTI_Timers ended = *timers;
    if (!ended) return CTI_SUCCESS;
    for (size_t i = 0; i < ended->threads.count; i++) {
        cti_measurements_end(&ended->threads.items[i]->measured);
        free(ended->threads.items[i]);
    }
    free((void *)ended->threads.items);
    cti_map_free(&ended->thread_of_serial);
    (void)CTI_Profile_free(&ended->names);
    pthread_mutex_destroy(&ended->mutex);
    free(ended);
    *timers = NULL;
    return CTI_SUCCESS;
}

int CTI_Timers_define(CTI_Timers timers, const char *name, CTI_Class time_class, size_t *timer)
{
    if (!timers || !name || !timer) return CTI_FAIL(CTI_ERR_ARGUMENT, "CTI_Timers_define: an argument is null");
    pthread_mutex_lock(&timers->mutex);
    const int status = CTI_Profile_define_region(timers->names, name, time_class, timer);
    pthread_mutex_unlock(&timers->mutex);
    return status;
}

int CTI_Timers_define_user_event(CTI_Timers timers, const char *name, size_t *user_event)
{
    if (!timers || !name || !user_event)
        return CTI_FAIL(CTI_ERR_ARGUMENT, "CTI_Timers_define_user_event: an argument is null");
    pthread_mutex_lock(&timers->mutex);
    const int status = CTI_Profile_define_user_event(timers->names, name, user_event);
    pthread_mutex_unlock(&timers->mutex);
    return status;
}

static int add_thread(CTI_Timers timers)
{
    CTI_TRY(CTI_ARRAY_RESERVE(&timers->threads, timers->threads.count + 1));
    cti_timer_thread *thread = aligned_alloc(_Alignof(cti_timer_thread), sizeof *thread);
    if (!thread || cti_map_put(&timers->thread_of_serial, this_thread.serial, timers->threads.count) != CTI_SUCCESS) {
        free(thread);
        return CTI_OUT_OF_MEMORY();
    }
    *thread = (cti_timer_thread){0};
    timers->threads.items[timers->threads.count++] = thread;
    return CTI_SUCCESS;
}

/* Makes room for every name and for one more activation. The set's mutex keeps snapshots away. */
static int catch_up(CTI_Timers timers, cti_timer_thread **found)
{
    if (!this_thread.serial) this_thread.serial = ++latest_serial;
    if (cti_map_get(&timers->thread_of_serial, this_thread.serial) == CTI_ABSENT) CTI_TRY(add_thread(timers));
    *found = timers->threads.items[cti_map_get(&timers->thread_of_serial, this_thread.serial)];
    this_thread.set = timers->serial;
    this_thread.in_set = *found;

    cti_measurements *measured = &(*found)->measured;
    CTI_TRY(CTI_ARRAY_RESERVE(&measured->timers, cti_region_count(timers->names)));
    measured->timers.count = cti_region_count(timers->names);
    CTI_TRY(CTI_ARRAY_RESERVE(&measured->user_events, cti_user_event_count(timers->names)));
    measured->user_events.count = cti_user_event_count(timers->names);
    return CTI_ARRAY_RESERVE(&measured->stack, measured->stack.count + 1);
}

/* The slow way to this thread's part of the set. */
static int find_thread(const char *call, CTI_Timers timers, cti_timer_thread **found)
{
    if (!timers) return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: the set of timers is null", call);
    pthread_mutex_lock(&timers->mutex);
    const int status = catch_up(timers, found);
    pthread_mutex_unlock(&timers->mutex);
    return status;
}

static inline cti_timer_thread *cached_thread(CTI_Timers timers)
{
    return timers && this_thread.set == timers->serial ? this_thread.in_set : NULL;
}

int CTI_Timers_start(CTI_Timers timers, size_t timer)
{
    cti_timer_thread *thread = cached_thread(timers);
    if (CTI_UNLIKELY(!thread || timer >= thread->measured.timers.count ||
                     thread->measured.stack.count == thread->measured.stack.capacity)) {
        CTI_TRY(find_thread(__func__, timers, &thread));
        if (timer >= thread->measured.timers.count)
            return CTI_FAIL(CTI_ERR_NOT_FOUND, "CTI_Timers_start: there is no timer %zu", timer);
    }
    cti_measurements *measured = &thread->measured;
    cti_timer_thread_lock(thread);
    if (measured->stack.count)
        measured->timers.items[measured->stack.items[measured->stack.count - 1].timer].child_calls++;
    measured->timers.items[timer].calls++;
    measured->timers.items[timer].depth++;
    measured->stack.items[measured->stack.count++] = (cti_activation){.timer = timer, .start = CTI_Time()};
    cti_timer_thread_unlock(thread);
    return CTI_SUCCESS;
}

static int refuse_to_stop(CTI_Timers timers, const cti_measurements *measured, size_t timer)
{
    pthread_mutex_lock(&timers->mutex);
    const char *name = CTI_Profile_region_name(timers->names, timer);
    const size_t depth = measured->stack.count;
    const char *innermost = depth ? CTI_Profile_region_name(timers->names, measured->stack.items[depth - 1].timer) : "";
    pthread_mutex_unlock(&timers->mutex);
    if (!name) return CTI_FAIL(CTI_ERR_NOT_FOUND, "CTI_Timers_stop: there is no timer %zu", timer);
    if (timer >= measured->timers.count || measured->timers.items[timer].depth == 0)
        return CTI_FAIL(CTI_ERR_STATE, "CTI_Timers_stop: \"%s\" is not running on this thread", name);
    return CTI_FAIL(CTI_ERR_STATE, "CTI_Timers_stop: \"%s\" cannot stop while \"%s\" runs inside it", name, innermost);
}

int CTI_Timers_stop(CTI_Timers timers, size_t timer)
{
    cti_timer_thread *thread = cached_thread(timers);
    if (CTI_UNLIKELY(!thread)) CTI_TRY(find_thread(__func__, timers, &thread));
    cti_measurements *measured = &thread->measured;
    if (CTI_UNLIKELY(measured->stack.count == 0 || measured->stack.items[measured->stack.count - 1].timer != timer))
        return refuse_to_stop(timers, measured, timer);
    cti_timer_thread_lock(thread);
    cti_stop_innermost(measured, CTI_Time());
    cti_timer_thread_unlock(thread);
    return CTI_SUCCESS;
}

int CTI_Timers_record(CTI_Timers timers, size_t user_event, double value)
{
    cti_timer_thread *thread = cached_thread(timers);
    if (!thread || user_event >= thread->measured.user_events.count) CTI_TRY(find_thread(__func__, timers, &thread));
    if (user_event >= thread->measured.user_events.count)
        return CTI_FAIL(CTI_ERR_NOT_FOUND, "CTI_Timers_record: there is no user event %zu", user_event);
    if (!(fabs(value) < 0x1p127)) return CTI_FAIL(CTI_ERR_LIMIT, "CTI_Timers_record: %g is out of range", value);

    cti_user_totals *totals = &thread->measured.user_events.items[user_event];
    cti_timer_thread_lock(thread);
    if (totals->count == 0 || value < totals->min) totals->min = value;
    if (totals->count == 0 || value > totals->max) totals->max = value;
    const long double step = value - totals->mean;
    totals->mean += step / (long double)++totals->count;
    totals->squared_deviations += step * (value - totals->mean);
    cti_timer_thread_unlock(thread);
    return CTI_SUCCESS;
}
