#include "tools/analysis/changes.h"

#include "tools/analysis/order.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static double measure_of(const CTI_Distribution *distribution, Measure measure)
{
    switch (measure) {
    case MEASURE_MAX: return CTI_Amount_to_double(distribution->max);
    case MEASURE_SUM: return CTI_Amount_to_double(distribution->sum);
    default: return CTI_Amount_to_double(distribution->mean_all);
    }
}

static int add_change(const Comparison *comparison, RegionPair pair, Changes *changes)
{
    const Measure of_total = comparison->measure == MEASURE_SUM ? MEASURE_SUM : MEASURE_MEAN;
    Change change = {.regions = pair};
    for (size_t run = 0; run < 2; run++) {
        const CTI_Region_statistics *region = pair.runs[run];
        if (!region) continue;
        const double factor = comparison->factors[run];
        change.name = region->name;
        change.values[run] =
            factor * measure_of(comparison->inclusive ? &region->inclusive : &region->exclusive, comparison->measure);
        changes->totals[run] += factor * measure_of(&region->exclusive, of_total);
    }
    return CTI_ARRAY_PUSH(&changes->regions, change);
}

static int compare_changes(const void *left, const void *right)
{
    const Change *a = left;
    const Change *b = right;
    const int order = ORDER(fabs(b->values[1] - b->values[0]), fabs(a->values[1] - a->values[0]));
    return order ? order : strcmp(a->name, b->name);
}

int changes_find(const Comparison *comparison, Changes *changes)
{
    RegionPairs pairs = {0};
    int result = pair_regions(comparison->runs, comparison->across_formats, &pairs);
    for (size_t i = 0; i < pairs.count && result == CTI_SUCCESS; i++)
        result = add_change(comparison, pairs.items[i], changes);
    free(pairs.items);
    if (changes->regions.count) qsort(changes->regions.items, changes->regions.count, sizeof(Change), compare_changes);
    return result;
}

double growth_of(const double values[2])
{
    if (values[0] == 0) return values[1] > 0 ? INFINITY : 0;
    return (values[1] - values[0]) / values[0];
}
