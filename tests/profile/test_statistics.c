#include "cti/profile/model/results.h"
#include "tests/profile/table.h"

#include <math.h>
#include <string.h>

/* Values are whole numbers of 1/1024, so that the oracle can work in plain integers. */
enum { POINT = 10 };

static Table random_table(uint64_t seed)
{
    rng random = {seed};
    const Table table = table_of(1 + rng_below(&random, 40), 1 + rng_below(&random, 12));
    const uint64_t base = rng_below(&random, 2) ? 0 : 1ULL << 48;
    const uint64_t range = 1ULL << rng_between(&random, 1, 48);
    for (size_t location = 0; location < table.locations; location++) {
        table.kinds[location] = location % 3 == 2;
        for (size_t region = 0; region < table.regions; region++)
            if (location == 0 || (rng_below(&random, 3) && (region % 2 || !table.kinds[location])))
                table_set(&table, location, region, ldexp((double)(base + rng_below(&random, range)), -POINT));
    }
    return table;
}

static uint64_t scaled(CTI_Amount amount)
{
    return amount.whole << POINT | amount.fraction >> (64 - POINT);
}

static double exact_deviation(uint64_t count, cti_uint128 sum, cti_uint128 squares)
{
    return (double)ldexpl(sqrtl((long double)(count * squares - sum * sum)) / count, -POINT);
}

static void check_region(const Table *table, size_t region, const CTI_Region_statistics *found)
{
    uint64_t count = 0, all = 0, calls = 0, kinds = 0;
    cti_uint128 sum = 0, squares = 0;
    size_t least = 0, most = 0;
    for (size_t location = 0; location < table->locations; location++) {
        if (!table_entry(table, location, region)->present) continue;
        const cti_uint128 value = scaled(table_entry(table, location, region)->value);
        count++, calls += location + 1, sum += value, squares += value * value, kinds |= 1U << table->kinds[location];
        if (value < scaled(table_entry(table, least, region)->value)) least = location;
        if (value > scaled(table_entry(table, most, region)->value)) most = location;
    }
    for (size_t location = 0; location < table->locations; location++) all += kinds >> table->kinds[location] & 1;

    const CTI_Distribution *exclusive = &found->exclusive;
    CHECK(same_text(found->name, table->names[region]));
    CHECK(found->locations == count && found->all_locations == all && found->kinds == kinds);
    CHECK(is_whole(found->calls.sum, calls) && is_whole(found->child_calls.sum, 2 * count));
    CHECK(scaled(exclusive->sum) == sum && scaled(found->inclusive.sum) == sum);
    CHECK(exclusive->min_location == least && exclusive->max_location == most);
    CHECK(CTI_Amount_compare(exclusive->min, table_entry(table, least, region)->value) == 0);
    CHECK(CTI_Amount_compare(exclusive->max, table_entry(table, most, region)->value) == 0);
    CHECK(cti_fixed_of(exclusive->mean) == (sum << (64 - POINT)) / count);
    CHECK(cti_fixed_of(exclusive->mean_all) == (sum << (64 - POINT)) / all);
    NEAR(exclusive->stddev, exact_deviation(count, sum, squares), 3e-16);
    NEAR(exclusive->stddev_all, exact_deviation(all, sum, squares), 3e-16);
    NEAR(found->imbalance, sum ? (double)scaled(exclusive->max) * (double)count / (double)sum : 1, 1e-15);
}

Test(statistics, agree_with_exact_arithmetic_on_random_profiles)
{
    for (uint64_t seed = 0; seed < 60; seed++) {
        const Table table = random_table(seed);
        Results results = analyse(&table, 1 + (int)seed % 4);
        CHECK(CTI_Statistics_region_count(results.statistics) == table.regions);
        CHECK(CTI_Statistics_location_count(results.statistics) == table.locations);
        for (size_t region = 0; region < table.regions; region++)
            check_region(&table, region, region_of(&results, region));
        results_free(&results);
    }
}

static bool same_bytes(const void *a, const void *b)
{
    const cti_blob first = cti_result_encoding(a);
    const cti_blob second = cti_result_encoding(b);
    return first.size == second.size && memcmp(first.data, second.data, first.size) == 0;
}

Test(statistics, every_result_has_the_same_bytes_however_locations_are_spread)
{
    for (uint64_t seed = 100; seed < 108; seed++) {
        Table table = random_table(seed);
        table.clustering.k = seed % 4;
        Results alone = analyse(&table, 1);
        for (int ranks = 2; ranks < 20; ranks = 2 * ranks - 1) {
            Results spread = analyse(&table, ranks);
            CHECK(same_bytes(alone.statistics, spread.statistics));
            CHECK(same_bytes(alone.histograms, spread.histograms));
            CHECK(same_bytes(alone.clusters, spread.clusters));
            results_free(&spread);
        }
        results_free(&alone);
    }
}

static int compare_with_streaming(void *table)
{
    CTI_Statistics statistics[2] = {0};
    for (int streaming = 0; streaming < 2; streaming++) {
        CTI_Profile profile = table_share(table, streaming);
        OK(CTI_Statistics_reduce(profile, CTI_GROUP_WORLD, CTI_ALL_RANKS, &statistics[streaming]));
        OK(CTI_Profile_free(&profile));
    }
    CHECK(same_bytes(statistics[0], statistics[1]));
    OK(CTI_Statistics_free(&statistics[0]));
    return CTI_Statistics_free(&statistics[1]);
}

Test(statistics, streaming_gives_the_same)
{
    Table table = random_table(7);
    OK(CTI_Run(3, compare_with_streaming, &table));
}

static int reduce_twice(void *table)
{
    CTI_Statistics statistics[2] = {0};
    for (int streaming = 0; streaming < 2; streaming++) {
        CTI_Profile profile = table_share(table, streaming);
        OK(CTI_Statistics_reduce(profile, CTI_GROUP_WORLD, 0, &statistics[streaming]));
        OK(CTI_Statistics_free(&statistics[streaming]));
        add_value(profile, 100, "r001", 7);
        add_value(profile, 101, "new", 8);
        OK(CTI_Statistics_reduce(profile, CTI_GROUP_WORLD, 0, &statistics[streaming]));
        OK(CTI_Profile_free(&profile));
    }
    CHECK(same_bytes(statistics[0], statistics[1]));
    OK(CTI_Statistics_free(&statistics[0]));
    return CTI_Statistics_free(&statistics[1]);
}

/* So many tallies are packed away between the two. */
Test(statistics, streaming_many_regions_goes_on_after_a_reduction)
{
    Table table = table_of(2, 10000);
    for (size_t region = 0; region < table.regions; region++) {
        table_set(&table, 0, region, (double)region + 0.25);
        if (region % 2) table_set(&table, 1, region, 3);
    }
    OK(CTI_Run(1, reduce_twice, &table));
}

Test(statistics, an_absent_region_is_not_a_minimum_of_zero)
{
    const Table table = table_of(4, 1);
    table_set(&table, 1, 0, 30);
    table_set(&table, 3, 0, 10);
    Results results = analyse(&table, 3);
    const CTI_Distribution *found = &region_of(&results, 0)->exclusive;
    CHECK(is_whole(found->min, 10) && found->min_location == 3 && is_whole(found->mean, 20) && found->stddev == 10);
    CHECK(is_whole(found->mean_all, 10));
    NEAR(found->stddev_all, sqrt(150), 1e-15);
    results_free(&results);
}

Test(statistics, small_differences_between_large_values_survive)
{
    const double values[] = {1e9 + 0.1, 1e9 + 0.2, 1e9 + 0.3};
    const Table table = table_of_values(3, values);
    Results results = analyse(&table, 3);
    const double steps[] = {values[1] - values[0], values[2] - values[1], values[2] - values[0]}; /* all exact */
    NEAR(region_of(&results, 0)->exclusive.stddev,
         sqrt(steps[0] * steps[0] + steps[1] * steps[1] + steps[2] * steps[2]) / 3, 1e-15);
    results_free(&results);
}

Test(statistics, sums_pass_64_bits_to_the_tick)
{
    const Table table = table_of(3, 1);
    for (size_t i = 0; i < 3; i++) *table_entry(&table, i, 0) = (Entry){true, {.whole = UINT64_MAX - i}};
    Results results = analyse(&table, 2);
    const CTI_Distribution *found = &region_of(&results, 0)->exclusive;
    CHECK(found->sum.high == 2 && found->sum.whole == UINT64_MAX - 5 && is_whole(found->mean, UINT64_MAX - 1));
    NEAR(found->stddev, sqrt(2.0 / 3), 2e-16);
    results_free(&results);
}

Test(statistics, ties_name_the_lowest_location)
{
    const Table table = table_of_values(7, (double[]){5, 1, 9, 1, 9, 1, 9});
    Results results = analyse(&table, 5);
    CHECK(region_of(&results, 0)->exclusive.min_location == 1 && region_of(&results, 0)->exclusive.max_location == 2);
    results_free(&results);
}

Test(statistics, no_locations_give_empty_results)
{
    const Table table = table_of(0, 0);
    Results results = analyse(&table, 2);
    CHECK(CTI_Statistics_region_count(results.statistics) == 0 && !region_of(&results, 0));
    CHECK(CTI_Histograms_count(results.histograms) == 0 && CTI_Clusters_count(results.clusters) == 0);
    CHECK(CTI_Classes_location_count(results.classes) == 0);
    results_free(&results);
}

/* Rank 0 saw -1e9 + {-1, 1}, in two rows, rank 1 saw -1e9 + {2, 4, 2, 4}, and rank 2 nothing. */
static int reduce_user_events(void *unused)
{
    (void)unused;
    CTI_User_event_values rows[3][2] = {
        {{0, 1, -1e9 - 1, -1e9 - 1, -1e9 - 1, 0}, {0, 1, -1e9 + 1, -1e9 + 1, -1e9 + 1, 0}},
        {{0, 4, -1e9 + 2, -1e9 + 4, -1e9 + 3, 1}}};
    CTI_Profile profile = NULL;
    CTI_Statistics statistics = NULL;
    size_t id = 0;
    OK(CTI_Profile_create(NULL, &profile));
    OK(CTI_Profile_define_user_event(profile, "energy", &id));
    OK(CTI_Profile_define_user_event(profile, "never", &id));
    OK(CTI_Profile_add(profile, &(CTI_Profile_location){.id = (uint64_t)world_rank(),
                                                        .user_events = rows[world_rank()],
                                                        .user_event_count = 2}));
    OK(CTI_Statistics_reduce(profile, CTI_GROUP_WORLD, CTI_ALL_RANKS, &statistics));
    const CTI_User_event_statistics *found = CTI_Statistics_user_event(statistics, 0);
    CHECK(CTI_Statistics_user_event_count(statistics) == 1 && same_text(found->name, "energy"));
    CHECK(found->locations == 2 && is_whole(found->count, 6) && found->mean == -1e9 + 2);
    CHECK(found->min == -1e9 - 1 && found->min_location == 0 && found->max == -1e9 + 4 && found->max_location == 1);
    NEAR(found->stddev, sqrt(3), 2e-16);
    OK(CTI_Statistics_free(&statistics));
    return CTI_Profile_free(&profile);
}

Test(statistics, user_events_pool_their_values)
{
    OK(CTI_Run(3, reduce_user_events, NULL));
}

static int count_root_bytes(void *bytes)
{
    CTI_Profile profile = NULL;
    CTI_Statistics statistics = NULL;
    OK(CTI_Profile_create(NULL, &profile));
    for (uint64_t i = 0; i < 50; i++)
        add_value(profile, CTI_LOCATION_ID(world_rank(), i), (char[]){(char)('A' + i), 0},
                  1000 + (uint64_t)world_rank());
    OK(CTI_Statistics_reduce(profile, CTI_GROUP_WORLD, 0, &statistics));
    uint64_t sent = 0;
    if (statistics) OK(CTI_Group_traffic(CTI_GROUP_WORLD, &sent, bytes));
    OK(CTI_Statistics_free(&statistics));
    return CTI_Profile_free(&profile);
}

Test(statistics, the_roots_bytes_grow_with_the_logarithm_of_the_ranks)
{
    uint64_t of_8 = 0, of_64 = 0;
    OK(CTI_Run(8, count_root_bytes, &of_8));
    OK(CTI_Run(64, count_root_bytes, &of_64));
    CHECK(of_8 > 0 && of_64 < 3 * of_8);
}
