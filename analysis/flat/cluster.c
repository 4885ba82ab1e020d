/* "cluster": groups of locations that behave alike. Metric locations are left out. */
#include "cti/cluster.h"
#include "analysis/balance/classify.h"
#include "analysis/flat/flat.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    CTI_Cluster_options options;
    const FlatPart *part; /* that has the locations; NULL if there are none */
    CTI_Clusters clusters;
} Clustering;

static int begin(Run *run, void *state)
{
    Clustering *clustering = state;
    Flat *flat = run_state(run, &flat_module);
    flat->keeps_rows = true;
    for (size_t kind = 0; kind < CTI_LOCATION_KIND_COUNT; kind++)
        if (run->selected[kind] && kind != CTI_LOCATION_METRIC)
            clustering->part = clustering->part ? &flat->mixed : &flat->kinds[kind];
    return clustering->part == &flat->mixed ? CTI_Profile_create(NULL, &flat->mixed.profile) : CTI_SUCCESS;
}

static int merge(Run *run, void *state)
{
    Clustering *clustering = state;
    const FlatPart *part = clustering->part;
    if (!part) return CTI_SUCCESS;
    return CTI_Clusters_reduce(part->profile, part->statistics, &clustering->options, run->group, 0,
                               &clustering->clusters);
}

static void publish_clusters(const Run *run, CTI_Clusters clusters)
{
    CTI_Table table = RUN_TABLE(run, "cluster.clusters", INDEX("cluster"), COUNT("locations"), TEXT("members"),
                                LOCATION("representative"), TEXT("members_label"), TEXT("representative_label"),
                                DISPLAY("share", CTI_COLUMN_SHARE), DISPLAY("trait", CTI_COLUMN_TEXT),
                                DISPLAY("difference", CTI_COLUMN_AMOUNT));
    CTI_Table traits = RUN_TABLE(run, "cluster.traits", INDEX("cluster"), TEXT("region"), AMOUNT("mean"),
                                 AMOUNT("others_mean"), SHARE("share"));
    uint64_t locations = 0;
    for (size_t i = 0; i < CTI_Clusters_count(clusters); i++) locations += CTI_Clusters_get(clusters, i)->locations;
    for (size_t i = 0; i < CTI_Clusters_count(clusters); i++) {
        const CTI_Cluster *cluster = CTI_Clusters_get(clusters, i);
        const CTI_Cluster_trait *first = cluster->trait_count ? cluster->traits : NULL;
        TABLE_ROW(table, cell_integer(i), cell_integer(cluster->locations),
                  cell_members(run, cluster->ranges, cluster->range_count), cell_location(run, cluster->representative),
                  cell_member_labels(run, cluster->ranges, cluster->range_count),
                  cell_label(run, cluster->representative), cell_real((double)cluster->locations / (double)locations),
                  cell_text(first ? first->region : NULL),
                  first ? cell_real(first->mean - first->others_mean) : (Cell){0});
        for (const CTI_Cluster_trait *trait = first; trait && trait < first + cluster->trait_count; trait++)
            if (run_shows(run, trait->region))
                TABLE_ROW(traits, cell_integer(i), cell_text(trait->region), cell_real(trait->mean),
                          cell_real(trait->others_mean), cell_real(trait->share));
    }
}

static int publish_classes(const Run *run, CTI_Clusters clusters, const Classes *classes)
{
    CTI_Table table = RUN_TABLE(run, "cluster.classes", INDEX("cluster"), TEXT("kind"), CLASS("class"),
                                AMOUNT("exclusive"), SHARE("share"));
    const size_t count = CTI_Clusters_count(clusters) * CTI_LOCATION_KIND_COUNT;
    ClassSum *sums = calloc(count + 1, sizeof *sums);
    if (!sums) return CTI_OUT_OF_MEMORY();
    for (size_t i = 0; i < classes->locations.count; i++) {
        const Classified *location = &classes->locations.items[i];
        const size_t cluster = CTI_Clusters_find(clusters, location->location);
        if (cluster != SIZE_MAX) class_sum_add(&sums[cluster * CTI_LOCATION_KIND_COUNT + location->kind], location);
    }
    for (size_t i = 0; i < count; i++)
        for (CTI_Class each = 0; sums[i].locations && CTI_Class_name(each); each = CTI_Class_next(each))
            TABLE_ROW(table, cell_integer(i / CTI_LOCATION_KIND_COUNT),
                      cell_kind((CTI_Location_kind)(i % CTI_LOCATION_KIND_COUNT)), cell_class(each),
                      cell_amount(sums[i].time[each]), cell_real(class_sum_share(&sums[i], each)));
    free(sums);
    return CTI_SUCCESS;
}

static double distance_of(const CTI_Cluster *cluster)
{
    return cluster->trait_count ? fabs(cluster->traits->mean - cluster->traits->others_mean) : 0;
}

/* Tells of the smallest cluster, and among those of the one that differs most. */
static void find_odd_cluster(Run *run, CTI_Clusters clusters)
{
    const size_t count = CTI_Clusters_count(clusters);
    const CTI_Cluster *odd = CTI_Clusters_get(clusters, 0);
    for (size_t i = 1; i < count; i++) {
        const CTI_Cluster *next = CTI_Clusters_get(clusters, i);
        if (next->locations < odd->locations ||
            (next->locations == odd->locations && distance_of(next) > distance_of(odd)))
            odd = next;
    }
    if (count == 1 && odd->locations > 1)
        run_add_finding(run, (Finding){"clusters", .text = run_format(run, "The %s do not fall into distinct groups",
                                                                      counted(odd->locations, "location").text)});
    if (count < 2 || !odd->trait_count) return;
    const char *text =
        run_format(run, "The locations fall into %zu groups; the smallest (%s) stands out by %s %s in %s", count,
                   run_short_name(run, cell_member_labels(run, odd->ranges, odd->range_count).text),
                   odd->traits->mean > odd->traits->others_mean ? "more" : "less",
                   run->scale.ticks_per_second ? "time" : run->metric->name, run_short_name(run, odd->traits->region));
    run_add_finding(run, (Finding){"clusters", text, .region = odd->traits->region});
}

static int publish(Run *run, void *state)
{
    CTI_Clusters clusters = run->round ? run->round->clusters : ((Clustering *)state)->clusters;
    CTI_Table table =
        RUN_TABLE(run, "cluster", LOCATION("location"), INDEX("cluster"), TEXT("location_label"), INDEX("rank"));
    publish_clusters(run, clusters);
    TABLE_ROW(RUN_TABLE(run, "cluster.summary", SHARE("explained"), FLAG("converged")),
              cell_real(CTI_Clusters_explained(clusters)), cell_bool(!clusters || CTI_Clusters_converged(clusters)));
    if (run->round) return CTI_SUCCESS;
    for (size_t location = 0; location < run->input->location_count; location++) {
        const size_t cluster = CTI_Clusters_find(clusters, location);
        if (cluster != SIZE_MAX)
            TABLE_ROW(table, cell_location(run, location), cell_integer(cluster), cell_label(run, location),
                      cell_rank(run, location));
    }
    find_odd_cluster(run, clusters);
    const Classes *classes = run_state(run, &classify_module);
    return classes ? publish_classes(run, clusters, classes) : CTI_SUCCESS;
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
       .begin = begin, .merge = merge, .publish = publish, .free = free_clustering);
