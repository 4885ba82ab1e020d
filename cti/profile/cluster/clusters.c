/* The result of clustering. It is encoded as the variance explained, whether k-means converged, the number of clusters,
 * each one's representative and traits, and then the runs of all locations. */
#include "cti/profile/cluster/runs.h"
#include "cti/profile/model/results.h"

typedef struct {
    CTI_Cluster described;
    CTI_Cluster_trait traits[CTI_MAX_TRAITS];
    CTI_ARRAY(CTI_Id_range) ranges;
    size_t index; /* in the order of lowest members */
} cluster;

struct CTI_Clusters_s {
    cti_blob encoded;
    double explained;
    bool converged;
    CTI_ARRAY(cluster) clusters; /* as k-means numbered them */
    CTI_ARRAY(size_t) order;     /* those numbers, by lowest member */
    CTI_ARRAY(cti_run) runs;
};

static void read_cluster(cti_cursor *cursor, cluster *read)
{
    read->described.representative = cti_get(cursor);
    read->described.trait_count = cti_get_at_most(cursor, CTI_MAX_TRAITS);
    read->described.traits = read->traits;
    for (size_t i = 0; i < read->described.trait_count; i++) {
        read->traits[i].region = cti_read_string(cursor);
        read->traits[i].mean = cti_get_real(cursor);
        read->traits[i].others_mean = cti_get_real(cursor);
        read->traits[i].share = cti_get_real(cursor);
    }
}

static int add_run(CTI_Clusters all, cti_run run)
{
    cluster *its = &all->clusters.items[run.cluster];
    if (its->ranges.count == 0) {
        its->index = all->order.count;
        CTI_TRY(CTI_ARRAY_PUSH(&all->order, run.cluster));
    }
    CTI_TRY(CTI_ARRAY_PUSH(&its->ranges, run.ids));
    its->described.ranges = its->ranges.items;
    its->described.range_count = its->ranges.count;
    its->described.locations += run.ids.last - run.ids.first + 1;
    return CTI_ARRAY_PUSH(&all->runs, run);
}

int cti_clusters_decode(cti_blob encoded, void *result)
{
    CTI_Clusters all = cti_result_create(sizeof *all, encoded);
    if (!all) return CTI_OUT_OF_MEMORY();
    *(CTI_Clusters *)result = all;
    cti_cursor cursor = cti_cursor_of(encoded);
    all->explained = cti_get_real(&cursor);
    all->converged = cti_get(&cursor) != 0;
    const size_t k = cti_get_at_most(&cursor, CTI_MAX_CLUSTERS);
    CTI_TRY(CTI_ARRAY_RESERVE(&all->clusters, k));
    while (all->clusters.count < k) read_cluster(&cursor, &all->clusters.items[all->clusters.count++]);
    while (cursor.left) {
        const cti_run run = cti_run_read(&cursor);
        if (run.cluster < k)
            CTI_TRY(add_run(all, run));
        else
            cti_reject(&cursor);
    }
    return cti_get_end(&cursor);
}

int CTI_Clusters_free(CTI_Clusters *clusters)
{
    if (!clusters) return CTI_FAIL(CTI_ERR_ARGUMENT, "CTI_Clusters_free: the handle's address is null");
    CTI_Clusters ended = *clusters;
    if (!ended) return CTI_SUCCESS;
    for (size_t i = 0; i < ended->clusters.count; i++) free(ended->clusters.items[i].ranges.items);
    free(ended->encoded.data);
    free(ended->clusters.items);
    free(ended->order.items);
    free(ended->runs.items);
    free(ended);
    *clusters = NULL;
    return CTI_SUCCESS;
}

size_t CTI_Clusters_count(CTI_Clusters clusters)
{
    return clusters ? clusters->order.count : 0;
}

const CTI_Cluster *CTI_Clusters_get(CTI_Clusters clusters, size_t index)
{
    if (index >= CTI_Clusters_count(clusters)) return NULL;
    return &clusters->clusters.items[clusters->order.items[index]].described;
}

static int id_against_run(const void *key, const void *item)
{
    const uint64_t id = *(const uint64_t *)key;
    const CTI_Id_range ids = ((const cti_run *)item)->ids;
    return (id > ids.last) - (id < ids.first);
}

size_t CTI_Clusters_find(CTI_Clusters clusters, uint64_t location)
{
    if (CTI_Clusters_count(clusters) == 0) return SIZE_MAX;
    const cti_run *run = bsearch(&location, clusters->runs.items, clusters->runs.count, sizeof *run, id_against_run);
    return run ? clusters->clusters.items[run->cluster].index : SIZE_MAX;
}

double CTI_Clusters_explained(CTI_Clusters clusters)
{
    return clusters ? clusters->explained : 0;
}

bool CTI_Clusters_converged(CTI_Clusters clusters)
{
    return clusters && clusters->converged;
}
