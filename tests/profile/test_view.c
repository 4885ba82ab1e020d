#include "tests/profile/table.h"

enum { RANKS = 4 };

/* Members {2, 0, 1}; rank 3 is left out. */
typedef struct {
    CTI_Profile profile;
    CTI_View view;
    CTI_Group members;
    const CTI_View_record *records;
    size_t count;
} Fixture;

/* Each rank has two threads, which together hold `scale` times 100 plus the rank. */
static void load(const Fixture *f, uint64_t scale)
{
    OK(CTI_Profile_clear(f->profile));
    add_value(f->profile, CTI_LOCATION_ID(world_rank(), 0), "work", scale * 100);
    add_value(f->profile, CTI_LOCATION_ID(world_rank(), 1), "work", scale * (uint64_t)world_rank());
    add_value(f->profile, CTI_LOCATION_ID(world_rank(), 2), "rest", 5);
}

static int fetch(Fixture *f, CTI_View_pattern pattern, int sink, CTI_View_span span)
{
    return CTI_View_fetch(f->view, f->members, pattern, sink, span, &f->records, &f->count);
}

static void check_record(const CTI_View_record *record, int rank)
{
    CHECK(record->rank == rank && record->calls == 2 && record->child_calls == 6);
    CHECK(record->exclusive == 100 + rank && record->inclusive == 2 * record->exclusive);
}

static void check_all(const Fixture *f, bool expected)
{
    CHECK(f->count == (expected ? 3 : 0) && !f->records == !expected);
    for (size_t i = 0; i < f->count; i++) check_record(&f->records[i], ((int)i + 2) % 3);
}

static int run_with_view(void *arg)
{
    void (*const *body)(Fixture *) = arg;
    Fixture f = {0};
    OK(CTI_Profile_create(NULL, &f.profile));
    OK(CTI_View_create(f.profile, "work", 0, &f.view));
    OK(CTI_Group_include(CTI_GROUP_WORLD, 3, (int[]){2, 0, 1}, &f.members));
    load(&f, 1);
    (*body)(&f);
    if (f.members) OK(CTI_Group_free(&f.members));
    OK(CTI_View_free(&f.view));
    return CTI_Profile_free(&f.profile);
}

static void with_view(void (*body)(Fixture *))
{
    OK(CTI_Run(RANKS, run_with_view, (void *)&body));
}

static void use_each_pattern(Fixture *f)
{
    OK(fetch(f, CTI_VIEW_ALL_TO_ALL, -1, CTI_VIEW_CUMULATIVE));
    check_all(f, f->members);
    for (int sink = 0; sink < 3; sink++) {
        OK(fetch(f, CTI_VIEW_ALL_TO_ONE, sink, CTI_VIEW_CUMULATIVE));
        check_all(f, world_rank() == sink);
        OK(fetch(f, CTI_VIEW_ONE_TO_ALL, sink, CTI_VIEW_CUMULATIVE));
        CHECK(f->count == (f->members ? 1 : 0));
        if (f->members) check_record(f->records, sink);
    }
}

Test(view, every_pattern_gives_whole_records_and_the_sink_is_a_world_rank)
{
    with_view(use_each_pattern);
}

/* The members cannot start until the outsider has finished. */
static void outsider_first(Fixture *f)
{
    if (!f->members) OK(fetch(f, CTI_VIEW_ALL_TO_ALL, 0, CTI_VIEW_CUMULATIVE));
    OK(CTI_Barrier(CTI_GROUP_WORLD));
    if (f->members) OK(fetch(f, CTI_VIEW_ALL_TO_ALL, 0, CTI_VIEW_CUMULATIVE));
    check_all(f, f->members);
}

Test(view, a_rank_that_is_no_member_does_not_wait)
{
    with_view(outsider_first);
}

static void follow_changes(Fixture *f)
{
    if (!f->members) return;
    OK(fetch(f, CTI_VIEW_ALL_TO_ALL, 0, CTI_VIEW_CHANGE));
    check_all(f, true);
    load(f, 4);
    OK(fetch(f, CTI_VIEW_ONE_TO_ALL, 2, CTI_VIEW_CHANGE));
    CHECK(f->records[0].exclusive == 306 && f->records[0].inclusive == 612 && f->records[0].calls == 0);
    OK(fetch(f, CTI_VIEW_ALL_TO_ALL, 0, CTI_VIEW_CHANGE));
    CHECK(f->records[0].exclusive == 0 && f->records[1].exclusive == 300);
    OK(fetch(f, CTI_VIEW_ALL_TO_ALL, 0, CTI_VIEW_CUMULATIVE));
    CHECK(f->records[1].exclusive == 400);
    load(f, 1);
    OK(fetch(f, CTI_VIEW_ALL_TO_ALL, 0, CTI_VIEW_CHANGE));
    check_all(f, true);
}

Test(view, gives_the_change_since_the_last_fetch)
{
    with_view(follow_changes);
}

static void use_many(Fixture *f)
{
    enum { MANY = 40 };
    Fixture many[MANY];
    for (int i = 0; i < MANY; i++) {
        OK(CTI_View_create(f->profile, "work", 0, &many[i].view));
        OK(CTI_Group_include(CTI_GROUP_WORLD, 3, (int[]){2, 0, 1}, &many[i].members));
        OK(fetch(&many[i], CTI_VIEW_ALL_TO_ALL, 0, CTI_VIEW_CHANGE));
    }
    for (int i = 0; i < MANY; i++) {
        check_all(&many[i], f->members);
        OK(CTI_View_free(&many[i].view));
        if (f->members) OK(CTI_Group_free(&many[i].members));
    }
}

Test(view, views_and_groups_have_no_fixed_limit)
{
    with_view(use_many);
}

static void misuse(Fixture *f)
{
    Fixture bad = *f;
    FAILS(CTI_Group_include(CTI_GROUP_WORLD, 2, (int[]){1, 1}, &bad.members), CTI_ERR_ARGUMENT, "");
    if (!f->members) return;
    FAILS(fetch(f, CTI_VIEW_ALL_TO_ONE, 3, CTI_VIEW_CUMULATIVE), CTI_ERR_ARGUMENT, "world rank 3, is not a member");
    if (world_rank() == 1) bad.view = NULL;
    FAILS(fetch(&bad, CTI_VIEW_ALL_TO_ALL, 0, CTI_VIEW_CUMULATIVE), CTI_ERR_ARGUMENT, "null");
    FAILS(CTI_View_create(f->profile, "work", 1, &bad.view), CTI_ERR_ARGUMENT, "no counter 1");

    OK(CTI_View_create(f->profile, "rare", 0, &bad.view));
    FAILS(fetch(&bad, CTI_VIEW_ALL_TO_ALL, 0, CTI_VIEW_CUMULATIVE), CTI_ERR_NOT_FOUND, "\"rare\"");
    if (world_rank() == 0) add_value(f->profile, 99, "rare", 8);
    OK(fetch(&bad, CTI_VIEW_ALL_TO_ALL, 0, CTI_VIEW_CUMULATIVE));
    CHECK(bad.records[0].calls == 0 && bad.records[0].exclusive == 0 && bad.records[1].exclusive == 8);
    OK(CTI_View_free(&bad.view));
}

Test(view, unknown_views_and_regions_outside_sinks_and_repeated_members_are_errors)
{
    with_view(misuse);
}
