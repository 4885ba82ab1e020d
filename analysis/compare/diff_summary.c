/* What "diff" says of the runs as a whole: wall time, totals, classes and imbalance. */
#include "analysis/balance/imbalance.h"
#include "analysis/compare/diff.h"
#include "analysis/flat/flat.h"

#include <math.h>

Amounts amounts_of(const Run runs[2], double a, double b, double whole)
{
    static const double rounding = 1e-12;
    const Scale scale = measure_scale(runs, 2);
    Amounts amounts = {measure_convert(&runs[0], scale, a), measure_convert(&runs[1], scale, b)};
    const bool is_converted = runs[0].scale.ticks_per_second != runs[1].scale.ticks_per_second;
    if (is_converted && fabs(amounts.b - amounts.a) <= rounding * fmax(amounts.a, whole)) amounts.b = amounts.a;
    return amounts;
}

double amounts_growth(Amounts amounts)
{
    if (amounts.a == 0) return amounts.b > 0 ? INFINITY : 0;
    return (amounts.b - amounts.a) / amounts.a;
}

static const Balance *balance_of(const Run *run)
{
    return run_state(run, &balance_module);
}

/* Of sums over each run's locations of a kind. */
static Amounts of_kind(const Run runs[2], Measure measure, CTI_Location_kind kind, Amounts sums, double whole)
{
    if (measure == MEASURE_SUM) return amounts_of(runs, sums.a, sums.b, whole);
    return amounts_of(runs, measure_mean(&runs[0], kind, sums.a), measure_mean(&runs[1], kind, sums.b), whole);
}

static double sum_shown(const Run *run, CTI_Location_kind kind)
{
    CTI_Statistics statistics = flat_statistics(run, kind);
    long double sum = 0;
    for (size_t i = 0; i < CTI_Statistics_region_count(statistics); i++) {
        const CTI_Region_statistics *region = CTI_Statistics_region(statistics, i, 0);
        if (run_shows(run, region->name)) sum += CTI_Amount_to_double(region->exclusive.sum);
    }
    return (double)sum;
}

Amounts diff_shown(const Run runs[2], Measure measure, CTI_Location_kind kind)
{
    return of_kind(runs, measure, kind, (Amounts){sum_shown(&runs[0], kind), sum_shown(&runs[1], kind)}, 0);
}

/* Of one of the two runs. */
static LoadSum load_of(const Run runs[2], size_t run, CTI_Location_kind kind)
{
    LoadSum load = balance_of(&runs[run])->kinds[kind];
    if (measure_counts_outside(runs, 2)) return load;
    load.total -= load.outside;
    load.time[CTI_CLASS_COMPUTATION] -= load.outside;
    load.outside = 0;
    return load;
}

static bool has_time(const Run runs[2], CTI_Location_kind kind)
{
    return balance_of(&runs[0])->kinds[kind].total > 0 || balance_of(&runs[1])->kinds[kind].total > 0;
}

/* The first kind that has any time, whose total stands for the run's. */
static CTI_Location_kind first_kind(const Run runs[2])
{
    for (CTI_Location_kind kind = 0; kind <= CTI_LOCATION_OTHER; kind++)
        if (has_time(runs, kind)) return kind;
    return CTI_LOCATION_CPU;
}

static bool has_row(const Run runs[2], CTI_Location_kind kind)
{
    return kind == first_kind(runs) || has_time(runs, kind);
}

#define CHANGE_COLUMNS AMOUNT("a"), AMOUNT("b"), AMOUNT("change"), SHARE("relative_change")
#define CHANGE_CELLS(of) cell_real((of).a), cell_real((of).b), cell_real((of).b - (of).a), cell_real(amounts_growth(of))

static void publish_wall(const Run *scaled, const Run runs[2], const DiffOptions *options)
{
    const Amounts wall = amounts_of(runs, measure_wall(&runs[0]), measure_wall(&runs[1]), 0);
    TABLE_ROW(RUN_TABLE(scaled, "diff.wall", CHANGE_COLUMNS, FLAG("over_threshold")), CHANGE_CELLS(wall),
              cell_bool(options->gate != GATE_REGIONS && amounts_growth(wall) > options->threshold));
}

static void publish_totals(const Run *scaled, const Run runs[2], const DiffOptions *options)
{
    CTI_Table totals = RUN_TABLE(scaled, "diff.totals", TEXT("kind"), CHANGE_COLUMNS, FLAG("over_threshold"),
                                 AMOUNT("outside_a"), AMOUNT("outside_b"));
    CTI_Table classes = RUN_TABLE(scaled, "diff.classes", TEXT("kind"), CLASS("class"), CHANGE_COLUMNS,
                                  DISPLAY("title", CTI_COLUMN_TEXT));
    for (CTI_Location_kind kind = 0; kind <= CTI_LOCATION_OTHER; kind++) {
        if (!has_row(runs, kind)) continue;
        const LoadSum a = load_of(runs, 0, kind);
        const LoadSum b = load_of(runs, 1, kind);
        const Amounts total = of_kind(runs, options->measure, kind, (Amounts){a.total, b.total}, 0);
        const Amounts outside = of_kind(runs, options->measure, kind, (Amounts){a.outside, b.outside}, total.a);
        TABLE_ROW(totals, cell_kind(kind), CHANGE_CELLS(total),
                  cell_bool(options->gate == GATE_TOTAL && amounts_growth(total) > options->threshold),
                  cell_real(outside.a), cell_real(outside.b));
        for (CTI_Class each = 0; CTI_Class_name(each); each = CTI_Class_next(each)) {
            const Amounts time = of_kind(runs, options->measure, kind, (Amounts){a.time[each], b.time[each]}, total.a);
            if (time.a > 0 || time.b > 0)
                TABLE_ROW(classes, cell_kind(kind), cell_class(each), CHANGE_CELLS(time), cell_text(class_title(each)));
        }
    }
}

static void publish_shown(const Run *scaled, const Run runs[2], const DiffOptions *options)
{
    CTI_Table table = RUN_TABLE(scaled, "diff.shown", TEXT("kind"), CHANGE_COLUMNS, FLAG("over_threshold"));
    for (CTI_Location_kind kind = 0; kind <= CTI_LOCATION_OTHER; kind++) {
        if (!has_row(runs, kind)) continue;
        const Amounts shown = diff_shown(runs, options->measure, kind);
        TABLE_ROW(table, cell_kind(kind), CHANGE_CELLS(shown),
                  cell_bool(options->gate == GATE_REGIONS && amounts_growth(shown) > options->threshold));
    }
}

/* Adding up the mean can leave it a rounding error above equal members. */
static double excess_of(Imbalance imbalance)
{
    static const double rounding = 1e-12;
    return imbalance.most - imbalance.mean > rounding * imbalance.most ? imbalance.most - imbalance.mean : 0;
}

static Cell ratio_of(Imbalance imbalance)
{
    if (!imbalance.members) return (Cell){0};
    return cell_real(excess_of(imbalance) > 0 ? imbalance.most / imbalance.mean : 1);
}

/* As in the findings, only time can be uneven. */
static int publish_imbalance(const Run *scaled, Run runs[2])
{
    static const char *const names[GROUP_COUNT] = {"ranks", "threads", "gpus"};
    static const char *const titles[GROUP_COUNT] = {"ranks", "threads", "GPUs"};
    CTI_Table table = RUN_TABLE(scaled, "diff.imbalance", TEXT("group"), NUMBER("a"), NUMBER("b"), AMOUNT("excess_a"),
                                AMOUNT("excess_b"), DISPLAY("title", CTI_COLUMN_TEXT));
    for (Group group = 0; group < GROUP_COUNT && scaled->scale.ticks_per_second; group++) {
        Imbalance a;
        Imbalance b;
        CTI_TRY(imbalance_of_group(&runs[0], group, &a));
        CTI_TRY(imbalance_of_group(&runs[1], group, &b));
        if (a.members < 2 && b.members < 2) continue;
        const Amounts excess = amounts_of(runs, excess_of(a), excess_of(b), 0);
        TABLE_ROW(table, cell_text(names[group]), ratio_of(a), ratio_of(b), cell_real(excess.a), cell_real(excess.b),
                  cell_text(titles[group]));
    }
    return CTI_SUCCESS;
}

static void publish_runs(const Run *scaled, const Run runs[2], Measure measure)
{
    const Amounts total = diff_shown(runs, measure, first_kind(runs));
    CTI_Table table =
        RUN_TABLE(scaled, "diff.runs", TEXT("input"), TEXT("input_format"), TEXT("metric"), COUNT("selected_locations"),
                  AMOUNT("total"), COUNT("repairs"), FLAG("partial"), DISPLAY("run", CTI_COLUMN_TEXT));
    for (const Run *run = runs; run < runs + 2; run++)
        TABLE_ROW(table, cell_text(run->input->path), cell_text(run->input->format), cell_text(run->metric->name),
                  cell_integer(run->selected_count), cell_real(run->index ? total.b : total.a),
                  cell_integer(run_repair_count(run)), cell_bool(run->faults->damage_count),
                  cell_text(run->index ? "B" : "A"));
}

int diff_publish_summary(Run runs[2], const DiffOptions *options)
{
    Run scaled = runs[0];
    scaled.scale = measure_scale(runs, 2);
    measure_note_outside(runs, 2);
    publish_wall(&scaled, runs, options);
    publish_totals(&scaled, runs, options);
    publish_shown(&scaled, runs, options);
    publish_runs(&scaled, runs, options->measure);
    return publish_imbalance(&scaled, runs);
}
