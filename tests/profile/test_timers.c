#include "tests/profile/table.h"

#include <math.h>
#include <pthread.h>

typedef struct {
    CTI_Timers timers;
    size_t outer, inner, sizes;
    CTI_Profile profile;
    Results results; /* "inner" is region 0, and "outer" 1 */
} Fixture;

static void look(Fixture *f)
{
    results_free(&f->results);
    OK(CTI_Timers_snapshot(f->timers, f->profile));
    OK(CTI_Statistics_reduce(f->profile, CTI_GROUP_WORLD, 0, &f->results.statistics));
}

static void with_timers(void (*body)(Fixture *))
{
    Fixture f = {0};
    OK(CTI_Init(NULL, NULL));
    OK(CTI_Timers_create(CTI_GROUP_WORLD, &f.timers));
    OK(CTI_Timers_define(f.timers, "outer", CTI_CLASS_IO, &f.outer));
    OK(CTI_Timers_define(f.timers, "inner", CTI_CLASS_BY_NAME, &f.inner));
    OK(CTI_Timers_define_user_event(f.timers, "sizes", &f.sizes));
    OK(CTI_Profile_create(NULL, &f.profile));
    body(&f);
    results_free(&f.results);
    OK(CTI_Profile_free(&f.profile));
    OK(CTI_Timers_free(&f.timers));
    OK(CTI_Finalize());
}

static void let_time_pass(uint64_t nanoseconds)
{
    for (const uint64_t start = CTI_Time(); CTI_Time() - start < nanoseconds;) continue;
}

static void nest(Fixture *f)
{
    const uint64_t start = CTI_Time();
    OK(CTI_Timers_start(f->timers, f->outer));
    for (int depth = 0; depth < 100; depth++) OK(CTI_Timers_start(f->timers, f->inner));
    let_time_pass(100000);
    for (int running = 1; running >= 0; running--) {
        look(f);
        const CTI_Region_statistics *inner = region_of(&f->results, 0);
        const CTI_Region_statistics *outer = region_of(&f->results, 1);
        CHECK(is_whole(inner->calls.sum, 100) && is_whole(inner->child_calls.sum, 99));
        CHECK(is_whole(outer->calls.sum, 1) && is_whole(outer->child_calls.sum, 1) &&
              outer->time_class == CTI_CLASS_IO);
        CHECK(inner->exclusive.sum.whole >= 100000 && inner->inclusive.sum.whole == inner->exclusive.sum.whole);
        CHECK(outer->inclusive.sum.whole == outer->exclusive.sum.whole + inner->inclusive.sum.whole);
        CHECK(outer->inclusive.sum.whole <= CTI_Time() - start);
        for (int depth = 0; running && depth < 100; depth++) OK(CTI_Timers_stop(f->timers, f->inner));
        if (running) OK(CTI_Timers_stop(f->timers, f->outer));
    }
}

Test(timers, a_snapshot_includes_running_timers_and_counts_recursion_once)
{
    with_timers(nest);
}

static void misuse(Fixture *f)
{
    FAILS(CTI_Timers_stop(f->timers, f->inner), CTI_ERR_STATE, "\"inner\" is not running");
    FAILS(CTI_Timers_start(f->timers, 2), CTI_ERR_NOT_FOUND, "no timer 2");
    FAILS(CTI_Timers_stop(f->timers, SIZE_MAX), CTI_ERR_NOT_FOUND, "no timer");
    FAILS(CTI_Timers_start(NULL, 0), CTI_ERR_ARGUMENT, "null");
    FAILS(CTI_Timers_record(f->timers, 1, 0), CTI_ERR_NOT_FOUND, "no user event 1");
    FAILS(CTI_Timers_record(f->timers, f->sizes, NAN), CTI_ERR_LIMIT, "range");
    OK(CTI_Timers_start(f->timers, f->outer));
    OK(CTI_Timers_start(f->timers, f->inner));
    FAILS(CTI_Timers_stop(f->timers, f->outer), CTI_ERR_STATE, "\"outer\" cannot stop while \"inner\" runs");
    OK(CTI_Timers_stop(f->timers, f->inner));
    OK(CTI_Timers_stop(f->timers, f->outer));
}

Test(timers, unknown_or_badly_nested_timers_are_errors_that_change_nothing)
{
    with_timers(misuse);
}

enum { THREADS = 4, CALLS = 5000 };

static void *work(void *arg)
{
    const Fixture *f = arg;
    size_t late = 0;
    for (int i = 0; i < CALLS; i++) {
        if (i % 500 == 0)
            OK(CTI_Timers_define(f->timers, (char[]){'z', (char)('a' + i / 500), 0}, CTI_CLASS_BY_NAME, &late));
        OK(CTI_Timers_start(f->timers, f->inner));
        OK(CTI_Timers_start(f->timers, late));
        OK(CTI_Timers_record(f->timers, f->sizes, 1e9 + i % 2));
        OK(CTI_Timers_stop(f->timers, late));
        OK(CTI_Timers_stop(f->timers, f->inner));
    }
    return NULL;
}

static void watch_threads(Fixture *f)
{
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) CHECK(pthread_create(&threads[i], NULL, work, f) == 0);
    for (int i = 0; i < 50; i++) {
        look(f);
        const CTI_Region_statistics *inner = region_of(&f->results, 0);
        CHECK(!inner || inner->exclusive.sum.whole <= inner->inclusive.sum.whole);
    }
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    look(f);
    const CTI_Distribution *calls = &region_of(&f->results, 0)->calls;
    CHECK(region_of(&f->results, 0)->locations == THREADS && is_whole(calls->min, CALLS) &&
          is_whole(calls->max, CALLS));
    const CTI_User_event_statistics *sizes = CTI_Statistics_user_event(f->results.statistics, 0);
    CHECK(is_whole(sizes->count, (uint64_t)THREADS * CALLS) && sizes->min == 1e9 && sizes->max == 1e9 + 1);
    NEAR(sizes->mean, 1e9 + 0.5, 1e-14);
    NEAR(sizes->stddev, 0.5, 1e-6);
}

Test(timers, each_thread_is_a_location_and_snapshots_may_come_at_any_time)
{
    with_timers(watch_threads);
}

static void alternate(Fixture *f)
{
    CTI_Timers other = NULL;
    size_t timer = 0;
    OK(CTI_Timers_create(CTI_GROUP_WORLD, &other));
    OK(CTI_Timers_define(other, "elsewhere", CTI_CLASS_BY_NAME, &timer));
    OK(CTI_Timers_start(f->timers, f->outer));
    OK(CTI_Timers_start(other, timer));
    OK(CTI_Timers_stop(f->timers, f->outer));
    OK(CTI_Timers_stop(other, timer));
    OK(CTI_Timers_free(&other));
    look(f);
    CHECK(CTI_Statistics_location_count(f->results.statistics) == 1 &&
          is_whole(region_of(&f->results, 0)->calls.sum, 1));
}

Test(timers, two_sets_on_one_thread_stay_apart)
{
    with_timers(alternate);
}

static int note_id(const CTI_Profile_location *location, void *id)
{
    *(uint64_t *)id = location->id;
    return CTI_SUCCESS;
}

Test(timers_without_a_group, need_no_init_and_can_learn_their_rank_later)
{
    CTI_Timers early = NULL;
    CTI_Profile taken = NULL;
    size_t timer = 0;
    uint64_t id = 0;
    FAILS(CTI_Timers_create_for_rank(-1, &early), CTI_ERR_ARGUMENT, "negative");
    OK(CTI_Timers_create_for_rank(3, &early));
    OK(CTI_Profile_create(NULL, &taken));
    OK(CTI_Timers_define(early, "start-up", CTI_CLASS_OTHER, &timer));
    OK(CTI_Timers_start(early, timer));
    for (int rank = 3; rank <= 4; rank++) {
        OK(CTI_Timers_snapshot(early, taken));
        OK(CTI_Profile_visit(taken, note_id, &id));
        CHECK(id == CTI_LOCATION_ID(rank, 0));
        OK(CTI_Timers_set_rank(early, rank + 1));
    }
    OK(CTI_Profile_free(&taken));
    OK(CTI_Timers_free(&early));
}
