/* Clusters a group's locations, and works out what there is to say of each cluster. clusters.c has the encoding. */
#include "cti/collective.h"
#include "cti/profile/cluster/delegates.h"
#include "cti/profile/cluster/kmeans.h"
#include "cti/profile/cluster/runs.h"
#include "cti/profile/model/model.h"
#include "cti/profile/model/results.h"
#include "cti/reduce.h"

#include <string.h>

/* A region that explains less than this is not worth naming. */
static const double least_share = 0.01;

typedef struct {
    size_t axis;
    double share;
} trait;

/* The exact sum of a region's values. */
typedef struct {
    cti_split_sum whole, fraction;
} trait_sum;

typedef struct {
    trait all[CTI_MAX_TRAITS];
    size_t count;
} trait_list;

typedef struct {
    trait_sum members[CTI_MAX_TRAITS], others[CTI_MAX_TRAITS];
} trait_sums;

typedef struct {
    cti_points points;
    cti_kmeans kmeans;
    CTI_ARRAY(CTI_Uint64_loc) nearest; /* these three by cluster */
    CTI_ARRAY(trait_list) traits;
    CTI_ARRAY(trait_sums) sums;
    CTI_ARRAY(cti_fixed) values; /* of one location, by axis */
    size_t scanned;
} clustering;

static int choose(CTI_Statistics statistics, const CTI_Cluster_options *options, cti_points *points)
{
    static const CTI_Cluster_options defaults;
    if (!options) options = &defaults;
    CTI_TRY(cti_statistics_check(statistics, options->counter));
    const size_t k = cti_size_min(options->k, cti_size_max(1, CTI_Statistics_location_count(statistics)));
    if (k > CTI_MAX_CLUSTERS)
        return CTI_FAIL(CTI_ERR_LIMIT, "there can be at most %d clusters, not %zu", CTI_MAX_CLUSTERS, options->k);
    points->axes.counter = options->counter;
    points->axes.settings[CTI_SETTING_K] = k;
    points->axes.settings[CTI_SETTING_ITERATIONS] =
        options->max_iterations ? options->max_iterations : CTI_DEFAULT_ITERATIONS;
    return cti_points_choose_axes(points, statistics, options->sums_waiting);
}

static int prepare(CTI_Profile profile, size_t most, clustering *work)
{
    CTI_TRY(CTI_ARRAY_RESERVE(&work->nearest, most));
    CTI_TRY(CTI_ARRAY_RESERVE(&work->traits, most));
    CTI_TRY(CTI_ARRAY_RESERVE(&work->sums, most));
    CTI_TRY(CTI_ARRAY_RESERVE(&work->values, work->points.axes.columns.count + 1));
    return cti_points_load(&work->points, profile);
}

static int find_representatives(clustering *work)
{
    CTI_Uint64_loc *nearest = work->nearest.items;
    for (size_t cluster = 0; cluster < work->kmeans.k; cluster++) nearest[cluster].value = UINT64_MAX;
    for (size_t i = 0; i < work->points.all.count; i++) {
        const cti_point *point = &work->points.all.items[i];
        if (point->distance < nearest[point->cluster].value)
            nearest[point->cluster] = (CTI_Uint64_loc){point->distance, cti_loc_of_id(point->id)};
    }
    return CTI_Allreduce(work->kmeans.group, nearest, nearest, work->kmeans.k, CTI_UINT64_LOC, CTI_MINLOC);
}

static void offer(trait_list *traits, trait candidate)
{
    size_t at = traits->count;
    for (; at > 0 && traits->all[at - 1].share < candidate.share; at--)
        if (at < CTI_MAX_TRAITS) traits->all[at] = traits->all[at - 1];
    if (at < CTI_MAX_TRAITS) traits->all[at] = candidate;
    traits->count = cti_size_min(traits->count + 1, CTI_MAX_TRAITS);
}

static trait_list choose_traits(const cti_kmeans *kmeans, size_t cluster)
{
    const cti_members *members = cti_members_of(kmeans, cluster);
    trait_list traits = {0};
    double distance = 0;
    for (size_t axis = 0; axis < kmeans->axes; axis++) {
        uint64_t others = 0;
        for (size_t other = 0; other < kmeans->k; other++)
            if (other != cluster) others += cti_members_of(kmeans, other)->sums[axis];
        const double step = (double)members->sums[axis] / (double)members->size -
                            (double)others / (double)(kmeans->point_count - members->size);
        distance += step * step;
        if (step != 0) offer(&traits, (trait){axis, step * step});
    }
    for (size_t i = 0; i < traits.count; i++) traits.all[i].share /= distance;
    while (traits.count > 1 && traits.all[traits.count - 1].share < least_share) traits.count--;
    return traits;
}

/* The grid is good enough to choose traits, but their means are reported, so they come from the rows. */
static int sum_traits(const CTI_Profile_location *location, void *arg)
{
    clustering *work = arg;
    const size_t own = work->points.all.items[work->scanned++].cluster;
    memset(work->values.items, 0, work->kmeans.axes * sizeof *work->values.items);
    for (size_t i = 0; i < location->region_count; i++) {
        const size_t axis = cti_column_of(&work->points.axes, &location->regions[i]);
        if (axis == CTI_ABSENT) continue;
        work->values.items[axis] =
            cti_fixed_add(work->values.items[axis], cti_fixed_of(location->regions[i].exclusive));
    }
    for (size_t cluster = 0; cluster < work->kmeans.k; cluster++) {
        trait_sum *sums = cluster == own ? work->sums.items[cluster].members : work->sums.items[cluster].others;
        for (size_t i = 0; i < work->traits.items[cluster].count; i++) {
            const CTI_Amount value = cti_amount_of(work->values.items[work->traits.items[cluster].all[i].axis]);
            cti_split_add(&sums[i].whole, value.whole);
            cti_split_add(&sums[i].fraction, value.fraction);
        }
    }
    return CTI_SUCCESS;
}

static int find_traits(CTI_Profile profile, clustering *work)
{
    if (work->kmeans.k < 2) return CTI_SUCCESS; /* there is nothing to differ from */
    for (size_t cluster = 0; cluster < work->kmeans.k; cluster++)
        work->traits.items[cluster] = choose_traits(&work->kmeans, cluster);
    CTI_TRY(CTI_Agree(work->kmeans.group, cti_profile_scan(profile, sum_traits, work)));
    return cti_kmeans_sum(&work->kmeans, work->sums.items, work->kmeans.k * sizeof(trait_sums));
}

static double mean(trait_sum sum, uint64_t count)
{
    const long double fraction = (long double)cti_split_total(sum.fraction) * 0x1p-64L;
    return (double)(((long double)cti_split_total(sum.whole) + fraction) / (long double)count);
}

static void encode(const clustering *work, cti_blob runs, cti_writer *writer)
{
    const cti_kmeans *kmeans = &work->kmeans;
    const bool split = kmeans->k > 1 && kmeans->total_error > 0;
    cti_put_real(writer, split ? 1 - cti_kmeans_error(kmeans) / kmeans->total_error : 0);
    cti_put(writer, kmeans->converged);
    cti_put(writer, kmeans->k);
    for (size_t cluster = 0; cluster < kmeans->k; cluster++) {
        const trait_list *traits = &work->traits.items[cluster];
        const uint64_t size = cti_members_of(kmeans, cluster)->size;
        cti_put(writer, cti_id_of_loc(work->nearest.items[cluster].location));
        cti_put(writer, traits->count);
        for (size_t i = 0; i < traits->count; i++) {
            cti_write_string(writer, work->points.axes.columns.items[traits->all[i].axis].name);
            cti_put_real(writer, mean(work->sums.items[cluster].members[i], size));
            cti_put_real(writer, mean(work->sums.items[cluster].others[i], kmeans->point_count - size));
            cti_put_real(writer, traits->all[i].share);
        }
    }
    cti_write(writer, runs.data, runs.size);
}

static int describe(const cti_exchange *exchange, CTI_Profile profile, clustering *work, cti_writer *result)
{
    CTI_TRY(find_representatives(work));
    CTI_TRY(find_traits(profile, work));
    cti_run_writer mine = {0};
    int status = CTI_SUCCESS;
    for (size_t i = 0; status == CTI_SUCCESS && i < work->points.all.count; i++) {
        const cti_point *point = &work->points.all.items[i];
        status = cti_runs_add(&mine, (cti_run){{point->id, point->id}, point->cluster});
    }
    cti_writer writer = cti_runs_finish(&mine);
    cti_blob runs = {0};
    CTI_TRY(cti_exchange_collect(exchange, status, &writer, cti_runs_merge, NULL, &runs));
    if (exchange->leads) encode(work, runs, result);
    free(runs.data);
    return CTI_SUCCESS;
}

static int reduce(const cti_exchange *exchange, int status, CTI_Profile profile, clustering *work, cti_writer *result)
{
    const size_t k = work->points.axes.settings[CTI_SETTING_K];
    const size_t iterations = work->points.axes.settings[CTI_SETTING_ITERATIONS];
    const size_t most = k ? k : CTI_MAX_CHOSEN_CLUSTERS;
    CTI_TRY(CTI_Agree(exchange->group, status == CTI_SUCCESS ? prepare(profile, most, work) : status));
    CTI_TRY(cti_kmeans_start(&work->kmeans, exchange->group, &work->points, most));
    if (work->kmeans.point_count > 1)
        CTI_TRY(k ? cti_kmeans_fit(&work->kmeans, k, iterations) : cti_kmeans_choose(&work->kmeans, iterations));
    return describe(exchange, profile, work, result);
}

/* Only the leader is sure to learn of a failure, and only it gets the encoded result. */
static int find_clusters(const cti_exchange *exchange, CTI_Profile profile, CTI_Statistics statistics,
                         const CTI_Cluster_options *options, cti_writer *result)
{
    clustering work = {0};
    int mapped = CTI_SUCCESS;
    int status = exchange->leads ? choose(statistics, options, &work.points) : CTI_SUCCESS;
    status = cti_selection_share(exchange, status, profile, &work.points.axes, &mapped);
    if (status == CTI_SUCCESS) status = reduce(exchange, mapped, profile, &work, result);
    cti_kmeans_end(&work.kmeans);
    cti_points_end(&work.points);
    free(work.nearest.items);
    free(work.traits.items);
    free(work.sums.items);
    free(work.values.items);
    return status;
}

static int find_by_delegates(const cti_exchange *exchange, CTI_Profile profile, CTI_Statistics statistics,
                             const CTI_Cluster_options *options, cti_writer *result)
{
    cti_delegates delegates = {0};
    int status = cti_delegates_begin(exchange, profile, &delegates);
    if (status == CTI_SUCCESS && delegates.profile)
        status = find_clusters(&delegates.exchange, delegates.profile, statistics, options, result);
    cti_delegates_end(&delegates);
    return status;
}

int CTI_Clusters_reduce(CTI_Profile profile, CTI_Statistics statistics, const CTI_Cluster_options *options,
                        CTI_Group group, int root, CTI_Clusters *clusters)
{
    cti_exchange exchange;
    bool by_delegates = false;
    CTI_TRY(cti_exchange_begin(__func__, group, root, cti_profile_check_rows(profile, clusters != NULL), &exchange));
    CTI_TRY(cti_delegates_are_worthwhile(&exchange, profile, &by_delegates));
    cti_writer result = {0};
    CTI_Clusters made = NULL;
    int status = (by_delegates ? find_by_delegates : find_clusters)(&exchange, profile, statistics, options, &result);
    status = cti_exchange_deliver(&exchange, status, &result, cti_clusters_decode, &made);
    if (status == CTI_SUCCESS)
        *clusters = made;
    else
        (void)CTI_Clusters_free(&made);
    return status;
}
