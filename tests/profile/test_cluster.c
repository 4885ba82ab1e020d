#include "tests/profile/table.h"

#include <math.h>

/* Every value is 1000, give or take `noise` of that. */
static Table noise_table(uint64_t seed, size_t locations, size_t regions, double noise)
{
    rng random = {seed};
    const Table table = table_of(locations, regions);
    for (size_t location = 0; location < locations; location++)
        for (size_t region = 0; region < regions; region++)
            table_set(&table, location, region, 1000 * (1 + noise * (2 * rng_fraction(&random) - 1)));
    return table;
}

static void slow_down(const Table *table, size_t location, size_t region, uint64_t by)
{
    table_entry(table, location, region)->value.whole += by;
}

static size_t clusters_in(const Table *table)
{
    Results results = analyse(table, 1);
    const size_t count = CTI_Clusters_count(results.clusters);
    results_free(&results);
    return count;
}

/* Location i belongs to group i % groups. With more groups than regions, some differ only in how slow they are. */
static void check_planted(uint64_t seed, size_t groups, size_t members, size_t regions)
{
    Table table = noise_table(seed, groups * members, regions, 0.05);
    for (size_t i = 0; i < table.locations; i++)
        slow_down(&table, i, i % groups % regions, 1000 * (1 + i % groups / regions));
    for (int given = 0; given < 2; given++) {
        table.clustering.k = given ? groups : 0;
        Results results = analyse(&table, 1 + given);
        for (size_t i = 0; i < table.locations; i++)
            if (CTI_Clusters_find(results.clusters, i) != i % groups)
                cr_assert_fail("%zu groups of %zu in %zu regions, with k %zu", groups, members, regions,
                               table.clustering.k);
        CHECK(CTI_Clusters_converged(results.clusters));
        results_free(&results);
    }
}

/* 70 ranks make two whole blocks and a part of one, in which the root is not the first. */
Test(cluster, delegates_find_what_one_rank_finds)
{
    Table table = noise_table(1, 150, 12, 0.05);
    for (size_t i = 0; i < table.locations; i++) slow_down(&table, i, i % 3, 1000);
    Results alone = analyse(&table, 1);
    Results spread = analyse(&table, 70);
    CHECK(CTI_Clusters_count(spread.clusters) == 3);
    CHECK(CTI_Clusters_explained(spread.clusters) == CTI_Clusters_explained(alone.clusters));
    for (size_t i = 0; i < table.locations; i++) CHECK(CTI_Clusters_find(spread.clusters, i) == i % 3);
    for (size_t i = 0; i < 3; i++) {
        const CTI_Cluster *wanted = CTI_Clusters_get(alone.clusters, i);
        const CTI_Cluster *found = CTI_Clusters_get(spread.clusters, i);
        CHECK(found->representative == wanted->representative && found->traits->mean == wanted->traits->mean);
        CHECK(same_text(found->traits->region, wanted->traits->region));
    }
    results_free(&alone);
    results_free(&spread);
}

Test(cluster, planted_clusters_are_recovered)
{
    uint64_t seed = 0;
    for (size_t groups = 2; groups <= 12; groups += groups / 2)
        for (size_t members = 4; members <= 36; members *= 3)
            for (size_t regions = 1; regions <= 64; regions *= 4) check_planted(seed++, groups, members, regions);
}

/* Among fewer locations, chance can leave a gap that is really there. */
Test(cluster, uniform_noise_is_one_cluster)
{
    uint64_t seed = 0;
    for (size_t locations = 16; locations <= 256; locations *= 4)
        for (size_t regions = 1; regions <= 100; regions += regions + regions / 2)
            for (int percent = 1; percent <= 100; percent *= 10) {
                const Table table = noise_table(seed++, locations, regions, percent / 100.0);
                if (clusters_in(&table) != 1) cr_assert_fail("%zu by %zu at %d%%", locations, regions, percent);
            }
}

Test(cluster, one_straggler_stands_alone)
{
    const Table table = noise_table(1, 200, 20, 0.05);
    slow_down(&table, 137, 4, 2000);
    Results results = analyse(&table, 4);
    const CTI_Cluster *straggler = CTI_Clusters_get(results.clusters, 1);
    CHECK(CTI_Clusters_count(results.clusters) == 2 && straggler->locations == 1 && straggler->representative == 137);
    CHECK(same_text(straggler->traits[0].region, "r004"));
    results_free(&results);
}

Test(cluster, a_difference_is_found_under_the_noise_of_many_regions)
{
    const Table table = noise_table(2, 64, 500, 0.05);
    for (size_t i = 48; i < 64; i++) slow_down(&table, i, 250, 600);
    Results results = analyse(&table, 1);
    CHECK(CTI_Clusters_count(results.clusters) == 2 && CTI_Clusters_get(results.clusters, 1)->locations == 16);
    CHECK(CTI_Clusters_get(results.clusters, 1)->ranges[0].first == 48);
    results_free(&results);
}

Test(cluster, explains_itself)
{
    const Table table = table_of(7, 3);
    const double work[] = {99, 100, 101, 499, 501, 500, 100};
    for (size_t i = 0; i < 7; i++) {
        table_set(&table, i, 0, 1e6);
        table_set(&table, i, 2, work[i]);
        if (work[i] < 200) table_set(&table, i, 1, 300); /* and 0 where it is absent */
    }
    Results results = analyse(&table, 3);
    const CTI_Cluster *fast = CTI_Clusters_get(results.clusters, 0);
    const CTI_Cluster *slow = CTI_Clusters_get(results.clusters, 1);
    CHECK(CTI_Clusters_count(results.clusters) == 2 && fast->representative == 1 && slow->representative == 5);
    CHECK(fast->range_count == 2 && fast->ranges[0].last == 2 && fast->ranges[1].first == 6);
    CHECK(slow->range_count == 1 && slow->ranges[0].first == 3 && slow->ranges[0].last == 5);
    CHECK(slow->trait_count == 2 && same_text(slow->traits[0].region, "r002"));
    CHECK(slow->traits[0].mean == 500 && slow->traits[0].others_mean == 100 && slow->traits[1].mean == 0);
    NEAR(slow->traits[0].share, 0.64, 1e-6);
    NEAR(1 - CTI_Clusters_explained(results.clusters), 4 / (4 + 500.0 * 500 * 12 / 7), 1e-4);
    CHECK(CTI_Clusters_find(results.clusters, 7) == SIZE_MAX);
    results_free(&results);
}

static size_t clusters_of(size_t k, size_t count, const double values[])
{
    Table table = table_of_values(count, values);
    table.clustering.k = k;
    return clusters_in(&table);
}

Test(cluster, there_are_never_more_clusters_than_distinct_points)
{
    CHECK(clusters_of(0, 1, (double[]){5}) == 1 && clusters_of(3, 1, (double[]){5}) == 1);
    CHECK(clusters_of(0, 3, (double[]){0, 0, 0}) == 1 && clusters_of(2, 3, (double[]){0, 0, 0}) == 1);
    CHECK(clusters_of(0, 3, (double[]){7, 7, 7}) == 1 && clusters_of(3, 4, (double[]){7, 9, 7, 9}) == 2);
    CHECK(clusters_of(1000, 3, (double[]){1e9 + 0.1, 1e9 + 0.2, 1e9 + 0.3}) == 3);
}

Test(cluster, a_few_locations_split_only_if_they_differ_widely)
{
    CHECK(clusters_of(0, 2, (double[]){100, 104}) == 1 && clusters_of(0, 2, (double[]){100, 300}) == 2);
    CHECK(clusters_of(0, 4, (double[]){1e6, 1e6, 1e6 + 1, 1e6 + 1}) == 1);
    CHECK(clusters_of(0, 4, (double[]){100, 101, 150, 99}) == 2);
}

/* Whether every location is nearest to the mean of its own cluster. */
static bool is_settled(const Table *table, CTI_Clusters clusters)
{
    double means[CTI_MAX_CLUSTERS] = {0};
    for (size_t i = 0; i < table->locations; i++) {
        const size_t own = CTI_Clusters_find(clusters, i);
        means[own] +=
            CTI_Amount_to_double(table->entries[i].value) / (double)CTI_Clusters_get(clusters, own)->locations;
    }
    for (size_t i = 0; i < table->locations; i++) {
        const double value = CTI_Amount_to_double(table->entries[i].value);
        for (size_t other = 0; other < CTI_Clusters_count(clusters); other++)
            if (fabs(value - means[other]) < fabs(value - means[CTI_Clusters_find(clusters, i)]) - 1e-3) return false;
    }
    return true;
}

Test(cluster, runs_until_it_settles_or_reaches_its_cap)
{
    Table table = noise_table(3, 1000, 1, 1);
    for (int capped = 0; capped < 2; capped++) {
        table.clustering = (CTI_Cluster_options){.k = 6, .max_iterations = (size_t)capped};
        Results results = analyse(&table, 2);
        CHECK(CTI_Clusters_count(results.clusters) == 6);
        CHECK(CTI_Clusters_converged(results.clusters) == !capped && is_settled(&table, results.clusters) == !capped);
        results_free(&results);
    }
}

Test(cluster, the_largest_k_is_met)
{
    Table table = noise_table(4, 300, 2, 1);
    table.clustering.k = CTI_MAX_CLUSTERS;
    CHECK(clusters_in(&table) == CTI_MAX_CLUSTERS);
}

/* Location 0 waits for longer in all than one amount can hold. */
Test(cluster, summed_waiting_does_not_wrap_around)
{
    Table table = table_of(3, 2);
    table.names[0] = "MPI_Recv";
    table.names[1] = "MPI_Barrier";
    table.clustering = (CTI_Cluster_options){.k = 2, .sums_waiting = true};
    table_set(&table, 0, 0, 0x1p63);
    table_set(&table, 0, 1, 0x1p63);
    table_set(&table, 1, 0, 0x1p40);
    table_set(&table, 2, 1, 0x1p41);
    Results results = analyse(&table, 2);
    CHECK(CTI_Clusters_find(results.clusters, 1) == 1 && CTI_Clusters_find(results.clusters, 2) == 1);
    CHECK(same_text(CTI_Clusters_get(results.clusters, 1)->traits->region, CTI_WAITING));
    results_free(&results);
}
