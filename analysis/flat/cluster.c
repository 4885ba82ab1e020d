/* "cluster": groups of locations that behave alike. Each kind is clustered by itself, and metric locations are left
 * out. */
#include "cti/cluster.h"
#include "analysis/balance/classify.h"
#include "analysis/flat/flat.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* One cluster of one kind. */
typedef struct {
    const CTI_Cluster *cluster;
    CTI_Location_kind kind;
    size_t index; /* among its kind's */
} Entry;

typedef struct {
    CTI_Cluster_options options;
    CTI_Clusters kinds[CTI_LOCATION_KIND_COUNT]; /* on rank 0, once merged */

    /* Clusters are numbered through all kinds, in the order of their lowest members. */
    const Run *run;
    CTI_ARRAY(Entry) entries;
    size_t numbers[CTI_LOCATION_KIND_COUNT][CTI_MAX_CLUSTERS];
    CTI_ARRAY(size_t) members; /* the locations that are in any */
} Clustering;

static int merge(Run *run, void *state)
{
    Clustering *clustering = state;
    const Flat *flat = run_state(run, &flat_module);
    clustering->options.sums_waiting = true;
    for (size_t kind = 0; kind < CTI_LOCATION_KIND_COUNT; kind++)
        if (run->selected[kind] && kind != CTI_LOCATION_METRIC)
            CTI_TRY(CTI_Clusters_reduce(flat->kinds[kind].exclusive, flat->kinds[kind].statistics, &clustering->options,
                                        run->group, 0, &clustering->kinds[kind]));
    return CTI_SUCCESS;
}

/* All of a live job's locations count as CPU threads. */
static CTI_Clusters clusters_of(const Clustering *clustering, CTI_Location_kind kind)
{
    const CTI_News *round = clustering->run->round;
    return round && kind == CTI_LOCATION_CPU ? round->clusters : clustering->kinds[kind];
}

static int compare_entries(const void *left, const void *right)
{
    return ORDER(((const Entry *)left)->cluster->ranges->first, ((const Entry *)right)->cluster->ranges->first);
}

static int number_clusters(Clustering *clustering)
{
    for (CTI_Location_kind kind = 0; kind <= CTI_LOCATION_OTHER; kind++) {
        CTI_Clusters clusters = clusters_of(clustering, kind);
        for (size_t i = 0; i < CTI_Clusters_count(clusters); i++)
            CTI_TRY(CTI_ARRAY_PUSH(&clustering->entries, (Entry){CTI_Clusters_get(clusters, i), kind, i}));
    }
    const Entry *entries = clustering->entries.items;
    if (entries) qsort(clustering->entries.items, clustering->entries.count, sizeof(Entry), compare_entries);
    for (size_t i = 0; i < clustering->entries.count; i++) clustering->numbers[entries[i].kind][entries[i].index] = i;
    return CTI_SUCCESS;
}

/* SIZE_MAX for a location that is in no cluster. */
static size_t number_of(const Clustering *clustering, size_t location)
{
    const CTI_Location_kind kind = run_location(clustering->run, location)->kind;
    const size_t index = CTI_Clusters_find(clustering->kinds[kind], location);
    return index == SIZE_MAX ? index : clustering->numbers[kind][index];
}

static uint64_t count_members(CTI_Clusters clusters)
{
    uint64_t locations = 0;
    for (size_t i = 0; i < CTI_Clusters_count(clusters); i++) locations += CTI_Clusters_get(clusters, i)->locations;
    return locations;
}

static void publish_clusters(const Run *run, const Clustering *clustering)
{
    CTI_Table table = RUN_TABLE(run, "cluster.clusters", INDEX("cluster"), COUNT("locations"), TEXT("members"),
                                LOCATION("representative"), TEXT("members_label"), TEXT("representative_label"),
                                TEXT("kind"), DISPLAY("share", CTI_COLUMN_SHARE), DISPLAY("trait", CTI_COLUMN_TEXT),
                                DISPLAY("difference", CTI_COLUMN_AMOUNT));
    CTI_Table traits = RUN_TABLE(run, "cluster.traits", INDEX("cluster"), TEXT("region"), AMOUNT("mean"),
                                 AMOUNT("others_mean"), SHARE("share"));
    for (size_t i = 0; i < clustering->entries.count; i++) {
        const CTI_Location_kind kind = clustering->entries.items[i].kind;
        const CTI_Cluster *cluster = clustering->entries.items[i].cluster;
        const CTI_Cluster_trait *first = cluster->trait_count ? cluster->traits : NULL;
        TABLE_ROW(table, cell_integer(i), cell_integer(cluster->locations),
                  cell_members(run, cluster->ranges, cluster->range_count), cell_location(run, cluster->representative),
                  cell_member_labels(run, cluster->ranges, cluster->range_count),
                  cell_label(run, cluster->representative), cell_kind(kind),
                  cell_real((double)cluster->locations / (double)count_members(clusters_of(clustering, kind))),
                  cell_text(first ? first->region : NULL),
                  first ? cell_real(first->mean - first->others_mean) : (Cell){0});
        for (const CTI_Cluster_trait *trait = first; trait && trait < first + cluster->trait_count; trait++)
            if (run_shows(run, trait->region))
                TABLE_ROW(traits, cell_integer(i), cell_text(trait->region), cell_real(trait->mean),
                          cell_real(trait->others_mean), cell_real(trait->share));
    }
}

/* The summary has the share that the first kind's clusters explain, and whether all kinds converged. */
static void publish_kinds(const Run *run, const Clustering *clustering)
{
    CTI_Table table =
        RUN_TABLE(run, "cluster.kinds", TEXT("kind"), COUNT("locations"), COUNT("clusters"), SHARE("explained"));
    CTI_Clusters first = NULL;
    bool converged = true;
    for (CTI_Location_kind kind = 0; kind <= CTI_LOCATION_OTHER; kind++) {
        CTI_Clusters clusters = clusters_of(clustering, kind);
        if (!CTI_Clusters_count(clusters)) continue;
        if (!first) first = clusters;
        converged &= CTI_Clusters_converged(clusters);
        TABLE_ROW(table, cell_kind(kind), cell_integer(count_members(clusters)),
                  cell_integer(CTI_Clusters_count(clusters)), cell_real(CTI_Clusters_explained(clusters)));
    }
    TABLE_ROW(RUN_TABLE(run, "cluster.summary", SHARE("explained"), FLAG("converged")),
              cell_real(CTI_Clusters_explained(first)), cell_bool(converged));
}

static int publish_classes(const Run *run, const Clustering *clustering, const Classes *classes)
{
    CTI_Table table = RUN_TABLE(run, "cluster.classes", INDEX("cluster"), TEXT("kind"), CLASS("class"),
                                AMOUNT("exclusive"), SHARE("share"));
    ClassSum *sums = calloc(clustering->entries.count + 1, sizeof *sums);
    if (!sums) return CTI_OUT_OF_MEMORY();
    for (size_t i = 0; i < classes->locations.count; i++) {
        const Classified *location = &classes->locations.items[i];
        const size_t cluster = number_of(clustering, location->location);
        if (cluster != SIZE_MAX) class_sum_add(&sums[cluster], location);
    }
    for (size_t i = 0; i < clustering->entries.count; i++)
        for (CTI_Class each = 0; CTI_Class_name(each); each = CTI_Class_next(each))
            TABLE_ROW(table, cell_integer(i), cell_kind(clustering->entries.items[i].kind), cell_class(each),
                      cell_amount(sums[i].time[each]), cell_real(class_sum_share(&sums[i], each)));
    free(sums);
    return CTI_SUCCESS;
}

static double distance_of(const CTI_Cluster *cluster)
{
    return cluster->trait_count ? fabs(cluster->traits->mean - cluster->traits->others_mean) : 0;
}

/* Tells of the smallest cluster, and among those of the one that differs most. */
static void find_odd_cluster(Run *run, CTI_Clusters clusters, CTI_Location_kind kind)
{
    const size_t count = CTI_Clusters_count(clusters);
    const CTI_Cluster *odd = CTI_Clusters_get(clusters, 0);
    for (size_t i = 1; i < count; i++) {
        const CTI_Cluster *next = CTI_Clusters_get(clusters, i);
        if (next->locations < odd->locations ||
            (next->locations == odd->locations && distance_of(next) > distance_of(odd)))
            odd = next;
    }
    const char *kind_name = CTI_Location_kind_name(kind);
    const bool is_only_kind = run->selected[kind] + run->selected[CTI_LOCATION_METRIC] == run->selected_count;
    const char *noun = is_only_kind ? "location" : run_format(run, "%s location", kind_name);
    if (count == 1 && odd->locations > 1) {
        const char *text =
            run_format(run, "The %s do not fall into distinct groups", counted(odd->locations, noun).text);
        run_add_finding(run, (Finding){"clusters", text, .kind = kind_name});
    }
    if (count < 2 || !odd->trait_count) return;
    const char *region = strcmp(odd->traits->region, CTI_WAITING) == 0 ? NULL : odd->traits->region;
    const char *text =
        run_format(run, "The %ss fall into %zu groups; the smallest (%s) stands out by %s %s in %s", noun, count,
                   run_short_name(run, cell_member_labels(run, odd->ranges, odd->range_count).text),
                   odd->traits->mean > odd->traits->others_mean ? "more" : "less",
                   run->scale.ticks_per_second ? "time" : run->metric->name,
                   region ? run_short_name(run, region) : "calls that wait");
    run_add_finding(run, (Finding){"clusters", text, .kind = kind_name, .region = region});
}

static void make_row(CTI_Table table, const void *state, size_t row)
{
    const Clustering *clustering = state;
    const Run *run = clustering->run;
    const size_t location = clustering->members.items[row];
    TABLE_ROW(table, cell_location(run, location), cell_integer(number_of(clustering, location)),
              cell_label(run, location), cell_rank(run, location), cell_kind(run_location(run, location)->kind));
}

static int publish(Run *run, void *state)
{
    Clustering *clustering = state;
    clustering->run = run;
    CTI_TRY(number_clusters(clustering));
    CTI_Table table = RUN_TABLE(run, "cluster", LOCATION("location"), INDEX("cluster"), TEXT("location_label"),
                                INDEX("rank"), TEXT("kind"));
    publish_clusters(run, clustering);
    publish_kinds(run, clustering);
    if (run->round) return CTI_SUCCESS;
    for (size_t location = 0; location < run->input->location_count; location++)
        if (number_of(clustering, location) != SIZE_MAX) CTI_TRY(CTI_ARRAY_PUSH(&clustering->members, location));
    table_compute(table, clustering->members.count, make_row, clustering);
    for (CTI_Location_kind kind = 0; kind <= CTI_LOCATION_OTHER; kind++)
        find_odd_cluster(run, clustering->kinds[kind], kind);
    const Classes *classes = run_state(run, &classify_module);
    return classes ? publish_classes(run, clustering, classes) : CTI_SUCCESS;
}

static void free_clustering(void *state)
{
    Clustering *clustering = state;
    for (size_t kind = 0; kind < CTI_LOCATION_KIND_COUNT; kind++) (void)CTI_Clusters_free(&clustering->kinds[kind]);
    free(clustering->entries.items);
    free(clustering->members.items);
}

static const Setting settings[] = {
    {"clusters", SETTING_COUNT, .offset = offsetof(Clustering, options.k)},
    {"iterations", SETTING_COUNT, .offset = offsetof(Clustering, options.max_iterations)},
    {0}};

MODULE(cluster_module, "cluster", .state_size = sizeof(Clustering), .settings = settings, .needs = {&flat_module},
       .begin = flat_keep_rows, .merge = merge, .publish = publish, .free = free_clustering);
