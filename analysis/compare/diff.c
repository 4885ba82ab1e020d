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
    CTI_Location_kind kind;
    double values[2]; /* 0 in a run that lacks it */
} Change;

/* Only the first run's is used. */
typedef struct {
    Measure measure;
    bool inclusive;
    double threshold, min_share;
    Scale scale;
    double factors[2];                         /* that bring each run's amounts to that scale */
    CTI_ARRAY(Change) changes;                 /* the largest first, up or down */
    double totals[CTI_LOCATION_KIND_COUNT][2]; /* of exclusive amounts: the sum for MEASURE_SUM, and else the mean */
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

static int add_change(const Run *first, Diff *diff, CTI_Location_kind kind, RegionPair pair)
{
    const Measure of_total = diff->measure == MEASURE_SUM ? MEASURE_SUM : MEASURE_MEAN;
    Change change = {.regions = pair, .kind = kind};
    for (size_t run = 0; run < 2; run++) {
        const CTI_Region_statistics *region = pair.runs[run];
        if (!region) continue;
        const double factor = diff->factors[run];
        change.name = region->name;
        change.values[run] =
            factor * measure_of(diff->inclusive ? &region->inclusive : &region->exclusive, diff->measure);
        diff->totals[kind][run] += factor * measure_of(&region->exclusive, of_total);
    }
    return run_shows(first, change.name) ? CTI_ARRAY_PUSH(&diff->changes, change) : CTI_SUCCESS;
}

static int compare_changes(const void *left, const void *right)
{
    const Change *a = left;
    const Change *b = right;
    int order = ORDER(fabs(b->values[1] - b->values[0]), fabs(a->values[1] - a->values[0]));
    if (!order) order = strcmp(a->name, b->name);
    return order ? order : ORDER(a->kind, b->kind);
}

static int find_changes(Diff *diff, const Run runs[2], CTI_Location_kind kind)
{
    const CTI_Statistics statistics[] = {flat_statistics(&runs[0], kind), flat_statistics(&runs[1], kind)};
    RegionPairs pairs = {0};
    int result = pair_regions(statistics, strcmp(runs[0].input->format, runs[1].input->format) != 0, &pairs);
    for (size_t i = 0; i < pairs.count && result == CTI_SUCCESS; i++)
        result = add_change(runs, diff, kind, pairs.items[i]);
    free(pairs.items);
    return result;
}

/* Runs that went through different conversions differ by rounding, which is no change. */
static void drop_rounding(Diff *diff)
{
    static const double rounding = 1e-12;
    for (size_t i = 0; i < diff->changes.count; i++) {
        Change *change = &diff->changes.items[i];
        const double size = fmax(change->values[0], diff->totals[change->kind][0]);
        if (change->regions.runs[0] && change->regions.runs[1] &&
            fabs(change->values[1] - change->values[0]) <= rounding * size)
            change->values[1] = change->values[0];
    }
    for (size_t kind = 0; kind < CTI_LOCATION_KIND_COUNT; kind++) {
        double *totals = diff->totals[kind];
        if (fabs(totals[1] - totals[0]) <= rounding * totals[0]) totals[1] = totals[0];
    }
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
    TABLE_ROW(
        table, cell_text(change->name), cell_real(values[0]), cell_real(values[1]), cell_real(values[1] - values[0]),
        cell_real(growth_of(values)), cell_text(status_of(change, diff->scale.ticks_per_second)),
        calls_of(change->regions.runs[0]), calls_of(change->regions.runs[1]),
        cell_bool(growth_of(values) > diff->threshold && values[1] >= diff->min_share * diff->totals[change->kind][1]),
        cell_kind(change->kind));
}

/* Returns the first kind that has any time, whose total stands for the run's. */
static CTI_Location_kind publish_totals(const Run *scaled, const Diff *diff)
{
    CTI_Table table = RUN_TABLE(scaled, "diff.totals", TEXT("kind"), AMOUNT("a"), AMOUNT("b"), SHARE("relative_change"),
                                FLAG("over_threshold"));
    CTI_Location_kind first = CTI_LOCATION_CPU;
    for (CTI_Location_kind kind = CTI_LOCATION_OTHER + 1; kind-- > 0;)
        if (diff->totals[kind][0] > 0 || diff->totals[kind][1] > 0) first = kind;
    for (CTI_Location_kind kind = first; kind <= CTI_LOCATION_OTHER; kind++) {
        const double *totals = diff->totals[kind];
        if (kind == first || totals[0] > 0 || totals[1] > 0)
            TABLE_ROW(table, cell_kind(kind), cell_real(totals[0]), cell_real(totals[1]), cell_real(growth_of(totals)),
                      cell_bool(growth_of(totals) > diff->threshold));
    }
    return first;
}

static int compare(Run runs[], size_t count)
{
    Diff *diff = run_state(runs, &diff_module);
    for (CTI_Location_kind kind = 0; kind <= CTI_LOCATION_OTHER; kind++) CTI_TRY(find_changes(diff, runs, kind));
    if (runs[0].scale.ticks_per_second != runs[1].scale.ticks_per_second) drop_rounding(diff);
    if (diff->changes.count) qsort(diff->changes.items, diff->changes.count, sizeof(Change), compare_changes);
    Run scaled = runs[0];
    scaled.scale = diff->scale;
    table_compute(RUN_TABLE(&scaled, "diff", TEXT("region"), AMOUNT("a"), AMOUNT("b"), AMOUNT("change"),
                            SHARE("relative_change"), TEXT("status"), COUNT("calls_a"), COUNT("calls_b"),
                            FLAG("over_threshold"), TEXT("kind")),
                  diff->changes.count, make_row, diff);
    const CTI_Location_kind kind = publish_totals(&scaled, diff);
    CTI_Table table = RUN_TABLE(&scaled, "diff.runs", TEXT("input"), TEXT("input_format"), TEXT("metric"),
                                COUNT("selected_locations"), AMOUNT("total"), COUNT("repairs"), FLAG("partial"),
                                DISPLAY("run", CTI_COLUMN_TEXT));
    for (const Run *run = runs; run < runs + count; run++)
        TABLE_ROW(table, cell_text(run->input->path), cell_text(run->input->format), cell_text(run->metric->name),
                  cell_integer(run->selected_count), cell_real(diff->totals[kind][run->index]),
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
