#include "tools/profile_tables/tables.h"

#include "tools/analysis/flat.h"
#include "tools/profile_tables/members.h"

#include <stdlib.h>

enum { RANGES_FOR_PEOPLE = 6 };

static size_t most_ranges(const Document *document)
{
    return document->format == FORMAT_TABLE ? RANGES_FOR_PEOPLE : SIZE_MAX;
}

void table_of_bins(Document *document, CTI_Histograms histograms, size_t most)
{
    static const Column columns[] = {{"region", .meaning = AS_NAME}, {"bin", .meaning = AS_ID},
                                     {"low", .meaning = AS_AMOUNT},  {"high", .meaning = AS_AMOUNT},
                                     {"count", .meaning = AS_COUNT}, {0}};
    document_table(document, "bins", columns);
    for (size_t i = 0; i < CTI_Histograms_count(histograms) && i < most; i++) {
        const CTI_Histogram *histogram = CTI_Histograms_get(histograms, i);
        for (size_t bin = 0; bin < histogram->bins; bin++)
            document_row(document,
                         (Cell[]){cell_text(histogram->region), cell_integer(bin), cell_amount(histogram->edges[bin]),
                                  cell_amount(histogram->edges[bin + 1]), cell_integer(histogram->counts[bin])});
    }
}

int table_of_clusters(Document *document, const Input *input, CTI_Clusters clusters, size_t most)
{
    static const Column columns[] = {{"cluster", "Cluster", .meaning = AS_ID},
                                     {"locations", "Size", .meaning = AS_COUNT},
                                     {NULL, "", .meaning = AS_BAR, .spare = 3},
                                     {"members", "Members", .meaning = AS_NAME},
                                     {"representative", "Typical", .meaning = AS_LABEL, .spare = 1},
                                     {NULL, "Set apart by", .meaning = AS_NAME},
                                     {NULL, "Difference", .meaning = AS_CHANGE, .spare = 2},
                                     {0}};
    uint64_t locations = 0;
    for (size_t i = 0; i < CTI_Clusters_count(clusters); i++) locations += CTI_Clusters_get(clusters, i)->locations;
    document_table(document, "clusters", columns);
    for (size_t i = 0; i < CTI_Clusters_count(clusters) && i < most; i++) {
        const CTI_Cluster *cluster = CTI_Clusters_get(clusters, i);
        const CTI_Cluster_trait *trait = cluster->trait_count ? cluster->traits : NULL;
        char *members = members_text(input, cluster->ranges, cluster->range_count, most_ranges(document));
        if (!members) return CTI_OUT_OF_MEMORY();
        const Number representative = member_name(input, cluster->representative);
        document_row(document, (Cell[]){cell_integer(i), cell_integer(cluster->locations),
                                        cell_real((double)cluster->locations / (double)locations), cell_text(members),
                                        cell_text(representative.text), cell_text(trait ? trait->region : NULL),
                                        trait ? cell_real(trait->mean - trait->others_mean) : (Cell){0}});
        free(members);
    }
    return CTI_SUCCESS;
}

/* Of two clusters, the larger has the traits of the smaller, reversed. */
static size_t mirrored_cluster(CTI_Clusters clusters)
{
    if (CTI_Clusters_count(clusters) != 2) return SIZE_MAX;
    return CTI_Clusters_get(clusters, 1)->locations > CTI_Clusters_get(clusters, 0)->locations;
}

void table_of_traits(Document *document, CTI_Clusters clusters)
{
    static const Column columns[] = {{"cluster", "Cluster", .meaning = AS_ID},
                                     {"region", "Region", .meaning = AS_NAME},
                                     {"mean", "Mean here", .meaning = AS_AMOUNT},
                                     {"others_mean", "Elsewhere", .meaning = AS_AMOUNT},
                                     {"share", "Weight", .meaning = AS_SHARE, .spare = 1},
                                     {NULL, "", .meaning = AS_BAR, .spare = 2},
                                     {0}};
    document_table(document, "traits", columns);
    for (size_t i = 0; i < CTI_Clusters_count(clusters); i++) {
        const CTI_Cluster *cluster = CTI_Clusters_get(clusters, i);
        if (document->format == FORMAT_TABLE && i == mirrored_cluster(clusters)) continue;
        for (size_t t = 0; t < cluster->trait_count; t++) {
            const CTI_Cluster_trait *trait = &cluster->traits[t];
            const bool repeats = t > 0 && document->format == FORMAT_TABLE;
            document_row(document, (Cell[]){repeats ? cell_text("") : cell_integer(i), cell_text(trait->region),
                                            cell_real(trait->mean), cell_real(trait->others_mean),
                                            cell_real(trait->share), cell_real(trait->share)});
        }
    }
}

double class_share(CTI_Classes classes, CTI_Class time_class)
{
    CTI_Amount total = {0};
    for (CTI_Class each = 0; each < CTI_CLASS_COUNT; each++)
        total = CTI_Amount_add(total, CTI_Classes_total(classes, each)->time);
    const double time = CTI_Amount_to_double(CTI_Classes_total(classes, time_class)->time);
    return time > 0 ? time / CTI_Amount_to_double(total) : 0;
}

static char *labelled_text(const Document *document, const Input *input, CTI_Classes classes, CTI_Class label)
{
    CTI_Id_range *ranges = calloc(CTI_Classes_total(classes, label)->locations + 1, sizeof *ranges);
    if (!ranges) return NULL;
    size_t count = 0;
    for (size_t i = 0; i < CTI_Classes_location_count(classes); i++) {
        const CTI_Classified_location *location = CTI_Classes_location(classes, i);
        if (location->label != label) continue;
        if (count == 0 || ranges[count - 1].last + 1 != location->location) ranges[count++].first = location->location;
        ranges[count - 1].last = location->location;
    }
    char *text = members_text(input, ranges, count, most_ranges(document));
    free(ranges);
    return text;
}

int table_of_classes(Document *document, const Input *input, CTI_Classes classes)
{
    static const Column columns[] = {{"class", "Class", .meaning = AS_LABEL},
                                     {"exclusive", "Total", .meaning = AS_AMOUNT},
                                     {"share", "Share", .meaning = AS_SHARE},
                                     {NULL, "", .meaning = AS_BAR, .spare = 1},
                                     {"locations", "Largest on", .meaning = AS_COUNT},
                                     {"members", "Locations", .meaning = AS_NAME, .spare = 2},
                                     {0}};
    document_table(document, "classes", columns);
    for (CTI_Class each = 0; each < CTI_CLASS_COUNT; each++) {
        const CTI_Class_total *total = CTI_Classes_total(classes, each);
        const Cell share = cell_real(class_share(classes, each));
        char *members = labelled_text(document, input, classes, each);
        if (!members) return CTI_OUT_OF_MEMORY();
        document_row(document, (Cell[]){cell_text(CTI_Class_name(each)), cell_amount(total->time), share, share,
                                        cell_integer(total->locations), cell_text(members)});
        free(members);
    }
    return CTI_SUCCESS;
}
