/* "diff": what changed from one run to another. */
#include "analysis/compare/pairing.h"
#include "analysis/flat/flat.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NANOSECONDS = 1000000000 };

/* Across locations. The mean is over all locations of the kinds that ran the region, with absent ones as 0. */
typedef enum { MEASURE_MEAN, MEASURE_MAX, MEASURE_SUM } Measure;

typedef struct {
    const char *name; /* in the second run, if that has it */
    RegionPair regions;
    double values[2]; /* 0 in a run that lacks it */
} Change;

/* Only the first run's is used. */
typedef struct {
    Measure measure;
    bool inclusive;
    double threshold, min_share;
    Scale scale;
    double factors[2];         /* that bring each run's amounts to that scale */
    CTI_ARRAY(Change) changes; /* the largest first, up or down */
    double totals[2];          /* of exclusive amounts: the sum for MEASURE_SUM, and else the mean */
} Diff;

/* Runs on different clocks are compared in nanoseconds. */
static int begin(Run *run, void *state)
{
    (void)state;
    if (run->count != 2) return CTI_FAIL(CTI_ERR_ARGUMENT, "diff takes two runs, not %zu", run->count);
    if (run->index == 0) return CTI_SUCCESS;
    const Run *first = run - 1;
    const uint64_t a = first->scale.ticks_per_second;
    const uint64_t b = run->scale.ticks_per_second;
    if (!a != !b || (!a && strcasecmp(first->metric->name, run->metric->name) != 0))
        return CTI_FAIL(CTI_ERR_UNSUPPORTED, "%s measures %s, but %s measures %s; choose one with --metric",
                        first->input->path, first->metric->name, run->input->path, run->metric->name);
    if (a != b && run->scale.unit == UNIT_TICKS)
        return CTI_FAIL(CTI_ERR_UNSUPPORTED, "--unit ticks is ambiguous: a second has %s in %s, and %s in %s",
                        counted(a, "tick").text, first->input->path, counted(b, "tick").text, run->input->path);
    Diff *diff = run_state(first, &diff_module);
    diff->scale = (Scale){a == b ? a : NANOSECONDS, run->scale.unit};
    diff->factors[0] = a == b ? 1 : NANOSECONDS / (double)a;
    diff->factors[1] = a == b ? 1 : NANOSECONDS / (double)b;
    return CTI_SUCCESS;
}

static double measure_of(const CTI_Distribution *distribution, Measure measure)
{
    switch (measure) {
    case MEASURE_MAX: return CTI_Amount_to_double(distribution->max);
    case MEASURE_SUM: return CTI_Amount_to_double(distribution->sum);
    default: return CTI_Amount_to_double(distribution->mean_all);
    }
}

static int add_change(Diff *diff, RegionPair pair)
{
    const Measure of_total = diff->measure == MEASURE_SUM ? MEASURE_SUM : MEASURE_MEAN;
    Change change = {.regions = pair};
    for (size_t run = 0; run < 2; run++) {
        const CTI_Region_statistics *region = pair.runs[run];
        if (!region) continue;
        const double factor = diff->factors[run];
        change.name = region->name;
        change.values[run] =
            factor * measure_of(diff->inclusive ? &region->inclusive : &region->exclusive, diff->measure);
        diff->totals[run] += factor * measure_of(&region->exclusive, of_total);
    }
    return CTI_ARRAY_PUSH(&diff->changes, change);
}

static int compare_changes(const void *left, const void *right)
{
    const Change *a = left;
    const Change *b = right;
    const int order = ORDER(fabs(b->values[1] - b->values[0]), fabs(a->values[1] - a->values[0]));
    return order ? order : strcmp(a->name, b->name);
}

static int find_changes(Diff *diff, const Run runs[2])
{
    CTI_Statistics statistics[2];
    for (size_t run = 0; run < 2; run++) statistics[run] = ((Flat *)run_state(&runs[run], &flat_module))->statistics;
    RegionPairs pairs = {0};
    int result = pair_regions(statistics, strcmp(runs[0].input->format, runs[1].input->format) != 0, &pairs);
    for (size_t i = 0; i < pairs.count && result == CTI_SUCCESS; i++) result = add_change(diff, pairs.items[i]);
    free(pairs.items);
    if (diff->changes.count) qsort(diff->changes.items, diff->changes.count, sizeof(Change), compare_changes);
    return result;
}

/* 0.25 for a quarter more. Infinite for something from nothing. */
static double growth_of(const double values[2])
{
    if (values[0] == 0) return values[1] > 0 ? INFINITY : 0;
    return (values[1] - values[0]) / values[0];
}

static const char *status_of(const Change *change, bool is_time)
{
    if (!change->regions.runs[0]) return "new";
    if (!change->regions.runs[1]) return "gone";
    if (change->values[1] == change->values[0]) return "same";
    if (change->values[1] > change->values[0]) return is_time ? "slower" : "more";
    return is_time ? "faster" : "less";
}

static Cell calls_of(const CTI_Region_statistics *region)
{
    return region ? cell_amount(region->calls.sum) : cell_integer(0);
}

static void make_row(CTI_Table table, const void *state, size_t row)
{
    const Diff *diff = state;
    const Change *change = &diff->changes.items[row];
    const double *values = change->values;
    TABLE_ROW(table, cell_text(change->name), cell_real(values[0]), cell_real(values[1]),
              cell_real(values[1] - values[0]), cell_real(growth_of(values)),
              cell_text(status_of(change, diff->scale.ticks_per_second)), calls_of(change->regions.runs[0]),
              calls_of(change->regions.runs[1]),
              cell_bool(growth_of(values) > diff->threshold && values[1] >= diff->min_share * diff->totals[1]));
}

static int compare(Run runs[], size_t count)
{
    Diff *diff = run_state(runs, &diff_module);
    CTI_TRY(find_changes(diff, runs));
    Run scaled = runs[0];
    scaled.scale = diff->scale;
    table_compute(RUN_TABLE(&scaled, "diff", TEXT("region"), AMOUNT("a"), AMOUNT("b"), AMOUNT("change"),
                            SHARE("relative_change"), TEXT("status"), COUNT("calls_a"), COUNT("calls_b"),
                            FLAG("over_threshold")),
                  diff->changes.count, make_row, diff);
    TABLE_ROW(RUN_TABLE(&scaled, "diff.total", SHARE("relative_change"), FLAG("over_threshold")),
              cell_real(growth_of(diff->totals)), cell_bool(growth_of(diff->totals) > diff->threshold));
    CTI_Table table =
        RUN_TABLE(&scaled, "diff.runs", TEXT("input"), TEXT("input_format"), TEXT("metric"),
                  COUNT("selected_locations"), AMOUNT("total"), COUNT("repairs"), FLAG("partial"), TEXT("run"));
    for (const Run *run = runs; run < runs + count; run++)
        TABLE_ROW(table, cell_text(run->input->path), cell_text(run->input->format), cell_text(run->metric->name),
                  cell_integer(run->selected_count), cell_real(diff->totals[run->index]),
                  cell_integer(run_repair_count(run)), cell_bool(run->faults->damage_count),
                  cell_text(run->index ? "B" : "A"));
    return CTI_SUCCESS;
}

static void free_diff(void *state)
{
    free(((Diff *)state)->changes.items);
}

static const char *const measure_names[] = {"mean", "max", "sum", NULL};
static const Setting settings[] = {{"by", SETTING_CHOICE, offsetof(Diff, measure), .choices = measure_names},
                                   {"inclusive", SETTING_FLAG, .offset = offsetof(Diff, inclusive)},
                                   {"threshold", SETTING_NUMBER, offsetof(Diff, threshold), .initial = "inf"},
                                   {"min-share", SETTING_NUMBER, offsetof(Diff, min_share), .initial = "0.01"},
                                   {0}};

MODULE(diff_module, "diff", .state_size = sizeof(Diff), .settings = settings, .needs = {&flat_module}, .begin = begin,
       .compare = compare, .free = free_diff);
