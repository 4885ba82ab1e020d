/* What a CTI_Timers holds. The set's mutex is taken before a thread's lock, never after. */
#ifndef CTI_PROFILE_TIMERS_TIMERS_H
#define CTI_PROFILE_TIMERS_TIMERS_H

#include "cti/base/array.h"
#include "cti/base/map.h"
#include "cti/timers.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

typedef struct {
    uint64_t calls, child_calls, inclusive, exclusive;
    uint64_t depth; /* its activations that are running */
} cti_timer_totals;

typedef struct {
    size_t timer;
    uint64_t start;
    uint64_t in_children;
} cti_activation;

typedef struct {
    uint64_t count;
    double min, max;
    long double mean, squared_deviations; /* by Welford's method */
} cti_user_totals;

typedef struct {
    CTI_ARRAY(cti_timer_totals) timers;
    CTI_ARRAY(cti_activation) stack;
    CTI_ARRAY(cti_user_totals) user_events;
} cti_measurements;

/* Only its own thread changes it, under the lock, which only a snapshot contends for. */
typedef struct {
    _Alignas(64) atomic_bool locked;
    cti_measurements measured;
} cti_timer_thread;

struct CTI_Timers_s {
    uint64_t serial;
    pthread_mutex_t mutex; /* for all that follows */
    int rank;
    CTI_Profile names; /* holds no locations */
    CTI_ARRAY(cti_timer_thread *) threads;
    cti_map thread_of_serial;
};

static inline void cti_timer_thread_lock(cti_timer_thread *thread)
{
    while (CTI_UNLIKELY(atomic_exchange_explicit(&thread->locked, true, memory_order_acquire))) sched_yield();
}

static inline void cti_timer_thread_unlock(cti_timer_thread *thread)
{
    atomic_store_explicit(&thread->locked, false, memory_order_release);
}

static inline void cti_stop_innermost(cti_measurements *measured, uint64_t now)
{
    const cti_activation *ended = &measured->stack.items[--measured->stack.count];
    cti_timer_totals *totals = &measured->timers.items[ended->timer];
    const uint64_t duration = now - ended->start;
    totals->exclusive += duration - ended->in_children;
    if (--totals->depth == 0) totals->inclusive += duration;
    if (measured->stack.count) measured->stack.items[measured->stack.count - 1].in_children += duration;
}

void cti_measurements_end(cti_measurements *measured);

#endif
