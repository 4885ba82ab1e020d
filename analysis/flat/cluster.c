/* "cluster": groups of locations that behave alike. */
#include "cti/cluster.h"
#include "analysis/balance/classify.h"
#include "analysis/flat/flat.h"

typedef struct {
    CTI_Cluster_options options;
    CTI_Clusters clusters;
} Clustering;

static int merge(Run *run, void *state)
{
    Clustering *clustering = state;
    const Flat *flat = run_state(run, &flat_module);
    return CTI_Clusters_reduce(flat->profile, flat->statistics, &clustering->options, run->group, 0,
                               &clustering->clusters);
}

static void publish_clusters(const Run *run, CTI_Clusters clusters)
{
    CTI_Table table = RUN_TABLE(run, "cluster.clusters", INDEX("cluster"), COUNT("locations"), TEXT("members"),
                                LOCATION("representative"), SHARE("share"), TEXT("trait"), AMOUNT("difference"));
    CTI_Table traits = RUN_TABLE(run, "cluster.traits", INDEX("cluster"), TEXT("region"), AMOUNT("mean"),
                                 AMOUNT("others_mean"), SHARE("share"));
    uint64_t locations = 0;
    for (size_t i = 0; i < CTI_Clusters_count(clusters); i++) locations += CTI_Clusters_get(clusters, i)->locations;
    for (size_t i = 0; i < CTI_Clusters_count(clusters); i++) {
        const CTI_Cluster *cluster = CTI_Clusters_get(clusters, i);
        const CTI_Cluster_trait *trait = cluster->trait_count ? cluster->traits : NULL;
        TABLE_ROW(table, cell_integer(i), cell_integer(cluster->locations),
                  cell_members(run, cluster->ranges, cluster->range_count), cell_location(run, cluster->representative),
                  cell_real((double)cluster->locations / (double)locations), cell_text(trait ? trait->region : NULL),
                  trait ? cell_real(trait->mean - trait->others_mean) : (Cell){0});
        for (; trait && trait < cluster->traits + cluster->trait_count; trait++)
            TABLE_ROW(traits, cell_integer(i), cell_text(trait->region), cell_real(trait->mean),
                      cell_real(trait->others_mean), cell_real(trait->share));
    }
}

static void publish_classes(const Run *run, CTI_Clusters clusters, const Classes *classes)
{
    CTI_Table table = RUN_TABLE(run, "cluster.classes", INDEX("cluster"), CLASS("class"), AMOUNT("exclusive"));
    for (size_t cluster = 0; cluster < CTI_Clusters_count(clusters); cluster++) {
        CTI_Amount sums[CTI_CLASS_COUNT] = {0};
        for (size_t i = 0; i < classes->locations.count; i++) {
            const CTI_Classified_location *location = &classes->locations.items[i];
            if (CTI_Clusters_find(clusters, location->location) != cluster) continue;
            for (int each = 0; each < CTI_CLASS_COUNT; each++)
                sums[each] = CTI_Amount_add(sums[each], location->time[each]);
        }
        for (CTI_Class each = 0; each < CTI_CLASS_COUNT; each++)
            TABLE_ROW(table, cell_integer(cluster), cell_class(each), cell_amount(sums[each]));
    }
}

static int publish(Run *run, void *state)
{
    CTI_Clusters clusters = run->round ? run->round->clusters : ((Clustering *)state)->clusters;
    publish_clusters(run, clusters);
    TABLE_ROW(RUN_TABLE(run, "cluster.summary", SHARE("explained"), FLAG("converged")),
              cell_real(CTI_Clusters_explained(clusters)), cell_bool(CTI_Clusters_converged(clusters)));
    if (run->round) return CTI_SUCCESS;
    CTI_Table table = RUN_TABLE(run, "cluster", LOCATION("location"), INDEX("cluster"));
    for (size_t location = 0; location < run->input->location_count; location++) {
        const size_t cluster = CTI_Clusters_find(clusters, location);
        if (cluster != SIZE_MAX) TABLE_ROW(table, cell_location(run, location), cell_integer(cluster));
    }
    if (run_state(run, &classify_module)) publish_classes(run, clusters, run_state(run, &classify_module));
    return CTI_SUCCESS;
}

static void free_clustering(void *state)
{
    (void)CTI_Clusters_free(&((Clustering *)state)->clusters);
}

static const Setting settings[] = {
    {"clusters", SETTING_COUNT, .offset = offsetof(Clustering, options.k)},
    {"iterations", SETTING_COUNT, .offset = offsetof(Clustering, options.max_iterations)},
    {0}};

MODULE(cluster_module, "cluster", .state_size = sizeof(Clustering), .settings = settings, .needs = {&flat_module},
       .begin = flat_keep_rows, .merge = merge, .publish = publish, .free = free_clustering);
