#include "tests/profile/table.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

Test(amount, holds_doubles_exactly_and_refuses_what_is_out_of_range)
{
    const double good[] = {0, 1, 27.33333333333333, 1.2e16, 0x1p-64, 0x1.fffffffffffffp63};
    const double bad[] = {-1, NAN, INFINITY, 0x1p64};
    CTI_Amount amount = {0};
    for (size_t i = 0; i < sizeof good / sizeof *good; i++) {
        OK(CTI_Amount_from_double(good[i], &amount));
        CHECK(CTI_Amount_to_double(amount) == good[i]);
    }
    CHECK(CTI_Amount_to_double(CTI_Amount_add(amount, amount)) == 0x1.fffffffffffffp64);
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        FAILS(CTI_Amount_from_double(bad[i], &amount), CTI_ERR_LIMIT, "range");
}

static int keep_rows(const CTI_Profile_location *location, void *arg)
{
    char *text = arg;
    text += strlen(text);
    text += sprintf(text, "%d:", (int)location->id);
    for (size_t i = 0; i < location->region_count; i++) {
        const CTI_Region_row *row = &location->regions[i];
        text += sprintf(text, "%zu.%zu=%d ", row->region, row->counter, (int)row->exclusive.whole);
    }
    return CTI_SUCCESS;
}

static bool holds(CTI_Profile profile, const char *expected)
{
    char text[256] = "";
    OK(CTI_Profile_visit(profile, keep_rows, text));
    return same_text(text, expected);
}

static CTI_Profile two_counters(const char *second)
{
    CTI_Profile profile = NULL;
    size_t region = 0;
    OK(CTI_Profile_create(&(CTI_Profile_options){(const char *[]){"time", second}, .counter_count = 2}, &profile));
    OK(CTI_Profile_define_region(profile, "b", CTI_CLASS_BY_NAME, &region));
    OK(CTI_Profile_define_region(profile, "a", CTI_CLASS_BY_NAME, &region));
    return profile;
}

static int add_rows(CTI_Profile profile, uint64_t id, size_t count, const CTI_Region_row rows[])
{
    return CTI_Profile_add(profile, &(CTI_Profile_location){.id = id, .regions = rows, .region_count = count});
}

static const CTI_Region_row mixed[] = {
    {1, 0, .exclusive.whole = 5}, {0, 1, .exclusive.whole = 7}, {1, 0, .exclusive.whole = 6}};

Test(profile, rows_add_up_and_come_back_in_order)
{
    CTI_Profile profile = two_counters("cycles");
    OK(add_rows(profile, 9, 3, mixed));
    OK(add_rows(profile, 4, 2, mixed));
    OK(add_rows(profile, 6, 0, NULL));
    CHECK(holds(profile, "4:0.1=7 1.0=5 6:9:0.1=7 1.0=11 "));
    OK(CTI_Profile_clear(profile));
    CHECK(holds(profile, "") && same_text(CTI_Profile_region_name(profile, 1), "a"));
    OK(CTI_Profile_free(&profile));
}

Test(profile, a_bad_location_changes_nothing)
{
    CTI_Profile profile = two_counters("cycles");
    const CTI_Region_row huge[] = {{.exclusive.whole = UINT64_MAX}, {.exclusive.whole = 1}};
    CTI_User_event_values values = {.count = 1, .mean = NAN};
    const CTI_Profile_location with_values = {.user_events = &values, .user_event_count = 1};
    OK(add_rows(profile, 1, 1, mixed));
    FAILS(add_rows(profile, 1, 1, mixed), CTI_ERR_ARGUMENT, "location 1 occurs twice");
    FAILS(add_rows(profile, 2, 1, &(CTI_Region_row){.region = 2}), CTI_ERR_ARGUMENT, "not defined");
    FAILS(add_rows(profile, 2, 1, &(CTI_Region_row){.counter = 2}), CTI_ERR_ARGUMENT, "not defined");
    FAILS(add_rows(profile, 2, 2, huge), CTI_ERR_LIMIT, "2^64 in \"b\"");
    FAILS(add_rows(profile, 2, 1, NULL), CTI_ERR_ARGUMENT, "null");
    FAILS(CTI_Profile_add(profile, &(CTI_Profile_location){.kind = CTI_MAX_KINDS}), CTI_ERR_ARGUMENT, "kind");
    FAILS(CTI_Profile_add(profile, &with_values), CTI_ERR_ARGUMENT, "not defined");
    OK(CTI_Profile_define_user_event(profile, "size", &values.user_event));
    FAILS(CTI_Profile_add(profile, &with_values), CTI_ERR_LIMIT, "\"size\"");
    CHECK(holds(profile, "1:1.0=5 "));
    OK(CTI_Profile_free(&profile));
}

static int gather_and_reduce(void *unused)
{
    (void)unused;
    CTI_Profile profile = two_counters("cycles");
    CTI_Profile whole = NULL;
    CTI_Statistics statistics = NULL;
    OK(add_rows(profile, 9 - (uint64_t)world_rank(), (size_t)world_rank() + 1, mixed));
    OK(CTI_Profile_gather(profile, CTI_GROUP_WORLD, 1, &whole));
    CHECK(world_rank() == 1 ? holds(whole, "7:0.0=11 1.1=7 8:0.0=5 1.1=7 9:0.0=5 ") : !whole);
    OK(CTI_Profile_free(&whole));
    OK(CTI_Profile_gather(profile, CTI_GROUP_WORLD, CTI_ALL_RANKS, &whole));
    CHECK(same_text(CTI_Profile_region_name(whole, 0), "a") && same_text(CTI_Profile_counter_name(whole, 1), "cycles"));

    OK(CTI_Statistics_reduce(profile, CTI_GROUP_WORLD, CTI_ALL_RANKS, &statistics));
    CHECK(is_whole(CTI_Statistics_region(statistics, 0, 0)->exclusive.sum, 21));
    CHECK(CTI_Statistics_region(statistics, 0, 1)->locations == 0 && !CTI_Statistics_region(statistics, 0, 2));
    CHECK(is_whole(CTI_Statistics_region(statistics, 1, 1)->exclusive.sum, 14));
    OK(CTI_Statistics_free(&statistics));
    OK(CTI_Profile_free(&whole));
    return CTI_Profile_free(&profile);
}

Test(profile, counters_stay_apart_when_gathered_or_reduced)
{
    OK(CTI_Run(3, gather_and_reduce, NULL));
}

static int misuse(void *unused)
{
    (void)unused;
    const bool odd_one = world_rank() == 2;
    CTI_Profile profile = two_counters("cycles");
    CTI_Profile other = two_counters(odd_one ? "misses" : "cycles");
    CTI_Profile streaming = NULL;
    CTI_Statistics statistics = NULL;
    CTI_Histograms histograms = NULL;
    CTI_Clusters clusters = NULL;
    CTI_Classes classes = NULL;
    CTI_Group world = CTI_GROUP_WORLD;
    OK(CTI_Profile_create(&(CTI_Profile_options){.streaming = odd_one}, &streaming));
    OK(add_rows(profile, 5, 1, mixed));
    FAILS(CTI_Statistics_reduce(odd_one ? NULL : profile, world, 0, &statistics), CTI_ERR_ARGUMENT, "rank 2");
    FAILS(CTI_Statistics_reduce(profile, world, 4, &statistics), CTI_ERR_ARGUMENT, "root 4");
    FAILS(CTI_Statistics_reduce(other, world, 0, &statistics), CTI_ERR_MISMATCH, "different counters");
    FAILS(CTI_Histograms_reduce(profile, NULL, NULL, world, 0, &histograms), CTI_ERR_ARGUMENT, "no statistics");
    OK(CTI_Statistics_reduce(profile, world, 0, &statistics));
    FAILS(CTI_Histograms_reduce(streaming, statistics, NULL, world, 0, &histograms), CTI_ERR_STATE, "streaming");
    FAILS(CTI_Histograms_reduce(profile, statistics, &(CTI_Histogram_options){.bins = SIZE_MAX}, world, 0, &histograms),
          CTI_ERR_LIMIT, "bins");
    FAILS(CTI_Classes_reduce(profile, statistics, 2, world, 0, &classes), CTI_ERR_ARGUMENT, "no counter 2");
    FAILS(CTI_Classes_reduce(profile, statistics, 0, world, 0, &classes), CTI_ERR_ARGUMENT, "location 5");
    FAILS(CTI_Clusters_reduce(profile, statistics, NULL, world, 0, &clusters), CTI_ERR_ARGUMENT, "location 5");
    CHECK(!histograms && !classes && !clusters);
    OK(CTI_Statistics_free(&statistics));
    OK(CTI_Profile_free(&streaming));
    OK(CTI_Profile_free(&other));
    return CTI_Profile_free(&profile);
}

Test(profile, one_ranks_mistake_reaches_all_and_leaves_the_group_usable)
{
    OK(CTI_Run(4, misuse, NULL));
}

static uint64_t bytes_to_unify(CTI_Dictionary dictionary)
{
    uint64_t before = 0, after = 0, received = 0;
    OK(CTI_Group_traffic(CTI_GROUP_WORLD, &before, &received));
    OK(CTI_Dictionary_unify(dictionary, CTI_GROUP_WORLD));
    OK(CTI_Group_traffic(CTI_GROUP_WORLD, &after, &received));
    return after - before;
}

static void check_names(CTI_Dictionary dictionary, size_t size, size_t local, const char *name)
{
    CHECK(CTI_Dictionary_size(dictionary) == size && !CTI_Dictionary_name(dictionary, size));
    CHECK(same_text(CTI_Dictionary_name(dictionary, CTI_Dictionary_global(dictionary, local)), name));
    for (size_t i = 1; i < size; i++)
        CHECK(strcmp(CTI_Dictionary_name(dictionary, i - 1), CTI_Dictionary_name(dictionary, i)) < 0);
}

static int unify_in_rounds(void *unused)
{
    (void)unused;
    CTI_Dictionary dictionary = NULL;
    size_t local = 0, fresh = 0;
    char name[64];
    OK(CTI_Dictionary_create(&dictionary));
    for (int i = 200; i-- > 0;) {
        (void)snprintf(name, sizeof name, "a name that takes some room, number %d", 10 * world_rank() + i);
        OK(CTI_Dictionary_add(dictionary, name, &local));
    }
    const uint64_t first = bytes_to_unify(dictionary);
    check_names(dictionary, 240, local, name);

    OK(CTI_Dictionary_add(dictionary, world_rank() == 3 ? "" : name, &fresh));
    CHECK(world_rank() != 3 || CTI_Dictionary_global(dictionary, fresh) == SIZE_MAX);
    CHECK(bytes_to_unify(dictionary) < first / 5);
    check_names(dictionary, 241, local, name);
    CHECK(same_text(CTI_Dictionary_name(dictionary, 0), ""));

    if (world_rank() == 3) { /* starts afresh, and its own names go with its dictionary */
        OK(CTI_Dictionary_free(&dictionary));
        OK(CTI_Dictionary_create(&dictionary));
        OK(CTI_Dictionary_add(dictionary, name, &local));
    }
    OK(CTI_Dictionary_unify(dictionary, CTI_GROUP_WORLD));
    check_names(dictionary, 240, local, name);
    return CTI_Dictionary_free(&dictionary);
}

Test(dictionary, numbers_the_sorted_union_and_sends_only_new_names_again)
{
    OK(CTI_Run(5, unify_in_rounds, NULL));
}
