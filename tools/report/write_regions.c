/* The parts that go by region: the profile, the histograms and the call tree. */
#include "tools/report/report.h"

#include <string.h>

enum { MOST_REGIONS = 5000, MOST_HISTOGRAMS = 6, MOST_CALLS = 5000 };

/* A histogram whose ends are closer than this ratio would magnify noise. */
#define LEAST_SPREAD 1.02

CTI_Class report_class_of(const Report *report, const char *region)
{
    for (size_t low = 0, high = CTI_Statistics_region_count(report->statistics); low < high;) {
        const size_t middle = low + (high - low) / 2;
        const CTI_Region_statistics *found = CTI_Statistics_region(report->statistics, middle, 0);
        const int order = strcmp(region, found->name);
        if (order == 0) return found->time_class;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return CTI_Class_guess(region);
}

static void write_region(Data *data, const Report *report, const CTI_Region_statistics *region)
{
    data_object(data, NULL);
    data_name(data, "name", region->name);
    data_count(data, "class", (uint64_t)region->time_class);
    data_count(data, "locations", region->locations);
    data_real(data, "calls", CTI_Amount_to_double(region->calls.sum), DIGITS_FOR_AXIS);
    data_amount(data, "inclusive", region->inclusive.sum);
    data_amount(data, "exclusive", region->exclusive.sum);
    data_amount(data, "min", region->exclusive.min);
    data_amount(data, "mean", region->exclusive.mean);
    data_amount(data, "max", region->exclusive.max);
    write_place(data, "slowest", report, region->exclusive.max_location);
    data_object_end(data);
}

void write_regions(Data *data, const Report *report)
{
    CTI_Amount calls = {0};
    data_array(data, "regions");
    for (size_t i = 0; i < report->costliest.count; i++) {
        calls = CTI_Amount_add(calls, report->costliest.items[i]->calls.sum);
        if (i < MOST_REGIONS) write_region(data, report, report->costliest.items[i]);
    }
    data_array_end(data);
    data_count(data, "region_count", report->costliest.count);
    data_real(data, "calls", CTI_Amount_to_double(calls), DIGITS_FOR_AXIS);

    data_array(data, "classes");
    for (CTI_Class time_class = 0; time_class < CTI_CLASS_COUNT; time_class++)
        data_amount(data, NULL, CTI_Classes_total(report->classes, time_class)->time);
    data_array_end(data);
}

void write_histograms(Data *data, const Report *report)
{
    data_array(data, "histograms");
    for (size_t i = 0, written = 0; i < CTI_Histograms_count(report->histograms) && written < MOST_HISTOGRAMS; i++) {
        const CTI_Histogram *histogram = CTI_Histograms_get(report->histograms, i);
        const double low = CTI_Amount_to_double(histogram->edges[0]);
        const double high = CTI_Amount_to_double(histogram->edges[histogram->bins]);
        if (high <= LEAST_SPREAD * low) continue;
        written++;
        data_object(data, NULL);
        data_name(data, "name", histogram->region);
        data_count(data, "class", (uint64_t)report_class_of(report, histogram->region));
        data_real(data, "low", low, DIGITS_FOR_TEXT);
        data_real(data, "high", high, DIGITS_FOR_TEXT);
        data_array(data, "counts");
        for (size_t bin = 0; bin < histogram->bins; bin++) data_count(data, NULL, histogram->counts[bin]);
        data_array_end(data);
        data_object_end(data);
    }
    data_array_end(data);
}

static bool costs_more_than(const CallNode *node, double least)
{
    return CTI_Amount_to_double(node->totals.inclusive) > least;
}

/* No call costs more than its caller, so those above any value form a tree. A chain of equal ones can still be too
 * long, and is cut when it is written. */
static double least_shown(const CallTree *tree)
{
    const double total = CTI_Amount_to_double(tree->total);
    double least = 0;
    for (;;) {
        size_t count = 0;
        for (size_t i = 0; i < tree->node_count; i++) count += costs_more_than(&tree->nodes[i], least);
        if (count <= MOST_CALLS || least > total / 100) return least;
        least = least == 0 ? total * 1e-6 : 2 * least;
    }
}

void write_tree(Data *data, const Report *report)
{
    const CallTree *tree = &report->tree;
    const double least = least_shown(tree);
    data_amount(data, "tree_total", tree->total);
    data_array(data, "tree");
    for (size_t i = 0, written = 0; i < tree->node_count && written < MOST_CALLS; i++) {
        const CallNode *node = &tree->nodes[i];
        if (!costs_more_than(node, least)) continue;
        written++;
        data_array(data, NULL);
        data_count(data, NULL, node->depth);
        data_name(data, NULL, node->name);
        data_count(data, NULL, (uint64_t)report_class_of(report, node->name));
        data_count(data, NULL, node->totals.calls);
        data_amount(data, NULL, node->totals.inclusive);
        data_amount(data, NULL, node->totals.exclusive);
        data_array_end(data);
    }
    data_array_end(data);
}
