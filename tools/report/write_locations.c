/* The parts that compare locations: the balance of their computation, and their clusters. */
#include "tools/report/report.h"

#include <math.h>

enum { MOST_BUSIEST = 4, MOST_RANGES = 12, MOST_TRAITS = 3 };

/* A location is overloaded if it computes this many times the mean. */
#define OVERLOAD 1.1

void write_place(Data *data, const char *key, const Report *report, uint64_t location)
{
    const CTI_Location *place = input_location(report->input, location);
    data_array(data, key);
    data_name(data, NULL, place->name);
    data_real(data, NULL, place->rank, DIGITS_FOR_AXIS);
    data_name(data, NULL, place->label);
    data_array_end(data);
}

typedef struct {
    uint64_t location;
    double amount;
} Workload;

typedef struct {
    size_t locations;
    double sum;
    Workload busiest[MOST_BUSIEST + 1]; /* with room for the one that drops out */
} Balance;

static double total_of(const CTI_Classified_location *location)
{
    double total = 0;
    for (int i = 0; i < CTI_CLASS_COUNT; i++) total += CTI_Amount_to_double(location->time[i]);
    return total;
}

/* False for a location of another kind, or one that did nothing. */
static bool load_of(const Report *report, size_t index, CTI_Location_kind kind, Workload *load)
{
    const CTI_Classified_location *location = CTI_Classes_location(report->classes, index);
    *load = (Workload){location->location, CTI_Amount_to_double(location->time[CTI_CLASS_COMPUTATION])};
    return input_location(report->input, location->location)->kind == kind && total_of(location) > 0;
}

static Balance weigh(const Report *report, CTI_Location_kind kind)
{
    Balance balance = {0};
    for (size_t i = 0; i < CTI_Classes_location_count(report->classes); i++) {
        Workload load;
        if (!load_of(report, i, kind, &load)) continue;
        size_t at = cti_size_min(balance.locations++, MOST_BUSIEST);
        for (; at > 0 && balance.busiest[at - 1].amount < load.amount; at--)
            balance.busiest[at] = balance.busiest[at - 1];
        balance.busiest[at] = load;
        balance.sum += load.amount;
    }
    return balance;
}

static void write_kind(Data *data, const Report *report, CTI_Location_kind kind)
{
    const Balance balance = weigh(report, kind);
    if (balance.locations < 2 || balance.sum == 0) return;
    const double mean = balance.sum / (double)balance.locations;
    size_t overloaded = 0;
    for (size_t i = 0; i < CTI_Classes_location_count(report->classes); i++) {
        Workload load;
        overloaded += load_of(report, i, kind, &load) && load.amount > OVERLOAD * mean;
    }

    data_object(data, NULL);
    data_text(data, "kind", CTI_Location_kind_name(kind));
    data_count(data, "locations", balance.locations);
    data_real(data, "mean", mean, DIGITS_FOR_TEXT);
    data_count(data, "overloaded", overloaded);
    data_array(data, "busiest");
    for (size_t i = 0; i < cti_size_min(balance.locations, MOST_BUSIEST); i++) {
        data_object(data, NULL);
        write_place(data, "place", report, balance.busiest[i].location);
        data_real(data, "amount", balance.busiest[i].amount, DIGITS_FOR_TEXT);
        data_object_end(data);
    }
    data_array_end(data);
    data_object_end(data);
}

void write_balance(Data *data, const Report *report)
{
    double longest = 0;
    for (size_t i = 0; i < CTI_Classes_location_count(report->classes); i++)
        longest = fmax(longest, total_of(CTI_Classes_location(report->classes, i)));
    data_real(data, "longest", longest, DIGITS_FOR_TEXT);
    data_array(data, "balance");
    for (unsigned kind = 0; kind < CTI_LOCATION_KIND_COUNT; kind++) write_kind(data, report, (CTI_Location_kind)kind);
    data_array_end(data);
}

static void write_members(Data *data, const Report *report, const CTI_Cluster *cluster)
{
    data_count(data, "locations", cluster->locations);
    data_count(data, "range_count", cluster->range_count);
    data_array(data, "ranges");
    for (size_t i = 0; i < cti_size_min(cluster->range_count, MOST_RANGES); i++) {
        data_array(data, NULL);
        data_name(data, NULL, input_location(report->input, cluster->ranges[i].first)->name);
        data_name(data, NULL, input_location(report->input, cluster->ranges[i].last)->name);
        data_array_end(data);
    }
    data_array_end(data);
    write_place(data, "representative", report, cluster->representative);
}

static void write_traits(Data *data, const CTI_Cluster *cluster)
{
    data_array(data, "traits");
    for (size_t i = 0; i < cti_size_min(cluster->trait_count, MOST_TRAITS); i++) {
        data_object(data, NULL);
        data_name(data, "name", cluster->traits[i].region);
        data_real(data, "mean", cluster->traits[i].mean, DIGITS_FOR_TEXT);
        data_real(data, "others", cluster->traits[i].others_mean, DIGITS_FOR_TEXT);
        data_object_end(data);
    }
    data_array_end(data);
}

static void write_cluster_classes(Data *data, const Report *report, size_t cluster)
{
    CTI_Amount sums[CTI_CLASS_COUNT] = {0};
    for (size_t i = 0; i < CTI_Classes_location_count(report->classes); i++) {
        const CTI_Classified_location *location = CTI_Classes_location(report->classes, i);
        if (CTI_Clusters_find(report->clusters, location->location) != cluster) continue;
        for (int j = 0; j < CTI_CLASS_COUNT; j++) sums[j] = CTI_Amount_add(sums[j], location->time[j]);
    }
    data_array(data, "classes");
    for (int j = 0; j < CTI_CLASS_COUNT; j++) data_amount(data, NULL, sums[j]);
    data_array_end(data);
}

void write_clusters(Data *data, const Report *report)
{
    data_real(data, "explained", CTI_Clusters_explained(report->clusters), DIGITS_FOR_TEXT);
    data_array(data, "clusters");
    for (size_t i = 0; i < CTI_Clusters_count(report->clusters); i++) {
        const CTI_Cluster *cluster = CTI_Clusters_get(report->clusters, i);
        data_object(data, NULL);
        write_members(data, report, cluster);
        write_traits(data, cluster);
        write_cluster_classes(data, report, i);
        data_object_end(data);
    }
    data_array_end(data);
}
