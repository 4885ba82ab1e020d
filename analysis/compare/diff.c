/* "diff": what changed from one run to another, region by region. */
#include "analysis/compare/diff.h"

#include "analysis/compare/pairing.h"
#include "analysis/flat/flat.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const PairedRegion *region;
    Amounts amounts; /* 0 in a run that lacks it */
    bool is_over_threshold;
} Change;

/* Only the first run's is used. */
typedef struct {
    DiffOptions options;
    bool is_time;
    PairedRegions regions;
    CTI_ARRAY(Change) changes; /* the largest first, up or down */
} Diff;

static int begin(Run *run, void *state)
{
    (void)state;
    return run->count == 2 ? measure_check(run)
                           : CTI_FAIL(CTI_ERR_ARGUMENT, "diff takes two runs, not %zu", run->count);
}

static Change change_of(const Run runs[2], const DiffOptions *options, const PairedRegion *region, Amounts shown)
{
    const Amounts amounts = amounts_of(runs, measure_region(region->runs[0], options->measure, options->inclusive),
                                       measure_region(region->runs[1], options->measure, options->inclusive),
                                       region->runs[0] && region->runs[1] ? shown.a : 0);
    return (Change){region, amounts,
                    options->gate == GATE_REGIONS && amounts_growth(amounts) > options->threshold &&
                        amounts.b >= options->min_share * shown.b};
}

static int compare_changes(const void *left, const void *right)
{
    const Change *a = left;
    const Change *b = right;
    int order = ORDER(fabs(b->amounts.b - b->amounts.a), fabs(a->amounts.b - a->amounts.a));
    if (!order) order = strcmp(a->region->name, b->region->name);
    return order ? order : ORDER(a->region->kind, b->region->kind);
}

static const char *status_of(const Change *change, bool is_time)
{
    if (!change->region->runs[0]) return "new";
    if (!change->region->runs[1]) return "gone";
    if (change->amounts.b == change->amounts.a) return "same";
    if (change->amounts.b > change->amounts.a) return is_time ? "slower" : "more";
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
    const PairedRegion *region = change->region;
    const Amounts amounts = change->amounts;
    TABLE_ROW(table, cell_text(region->name), cell_real(amounts.a), cell_real(amounts.b),
              cell_real(amounts.b - amounts.a), cell_real(amounts_growth(amounts)),
              cell_text(status_of(change, diff->is_time)), calls_of(region->runs[0]), calls_of(region->runs[1]),
              cell_bool(change->is_over_threshold), cell_kind(region->kind), cell_file(region->last, region->name),
              cell_line(region->last, region->name));
}

static int compare(Run runs[], size_t count)
{
    Diff *diff = run_state(runs, &diff_module);
    diff->is_time = runs->scale.ticks_per_second != 0;
    CTI_TRY(pair_regions(runs, count, &diff->regions));
    Amounts shown[CTI_LOCATION_KIND_COUNT];
    for (CTI_Location_kind kind = 0; kind <= CTI_LOCATION_OTHER; kind++)
        shown[kind] = diff_shown(runs, diff->options.measure, kind);
    for (size_t i = 0; i < diff->regions.count; i++) {
        const PairedRegion *region = &diff->regions.items[i];
        if (run_shows(runs, region->name))
            CTI_TRY(CTI_ARRAY_PUSH(&diff->changes, change_of(runs, &diff->options, region, shown[region->kind])));
    }
    if (diff->changes.count) qsort(diff->changes.items, diff->changes.count, sizeof(Change), compare_changes);
    Run scaled = runs[0];
    scaled.scale = measure_scale(runs, count);
    table_compute(RUN_TABLE(&scaled, "diff", TEXT("region"), AMOUNT("a"), AMOUNT("b"), AMOUNT("change"),
                            SHARE("relative_change"), TEXT("status"), COUNT("calls_a"), COUNT("calls_b"),
                            FLAG("over_threshold"), TEXT("kind"), TEXT("file"), INDEX("line")),
                  diff->changes.count, make_row, diff);
    return diff_publish_summary(runs, &diff->options);
}

static void free_diff(void *state)
{
    Diff *diff = state;
    paired_regions_free(&diff->regions);
    free(diff->changes.items);
}

static const char *const gate_names[] = {"regions", "total", "wall", NULL};
static const Setting settings[] = {{"by", SETTING_CHOICE, offsetof(Diff, options.measure), .choices = measure_names},
                                   {"inclusive", SETTING_FLAG, .offset = offsetof(Diff, options.inclusive)},
                                   {"threshold", SETTING_NUMBER, offsetof(Diff, options.threshold), .initial = "inf"},
                                   {"min-share", SETTING_NUMBER, offsetof(Diff, options.min_share), .initial = "0.01"},
                                   {"gate", SETTING_CHOICE, offsetof(Diff, options.gate), .choices = gate_names},
                                   {0}};

MODULE(diff_module, "diff", .state_size = sizeof(Diff), .settings = settings, .needs = {&flat_module, &balance_module},
       .begin = begin, .compare = compare, .free = free_diff);
