/* "scaling": how the time of a run and of its regions changes with the run's size. */
#include "analysis/compare/factors.h"
#include "analysis/compare/measure.h"
#include "analysis/compare/pairing.h"
#include "analysis/compare/sizes.h"
#include "analysis/flat/flat.h"
#include "analysis/waits/base/patterns.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* POP takes an efficiency below this for a sign of trouble. */
static const double least_efficiency = 0.8;

static const char *const size_names[] = {[SIZE_IN_RANKS] = "ranks", [SIZE_IN_THREADS] = "threads", NULL};

enum { MOST_FINDINGS_ON_REGIONS = 3 };

/* The whole run, a region, or the time outside regions. */
typedef struct {
    const char *name;
    Cell kind;           /* none for the whole run */
    const Run *named_by; /* NULL unless it is a region */
    double *amounts;     /* for each run, on their common scale */
    size_t stop;         /* the index of the size from which it no longer scales, or the number of sizes */
    double lost;         /* at the largest size */
} Curve;

/* A curve at one size. */
typedef struct {
    Repeats time;
    double efficiency; /* NaN if there is no time here, or none at the smallest size */
    double lost;       /* against perfect scaling */
} Point;

/* Only the first run's is used. */
typedef struct {
    Measure measure;
    bool inclusive;
    size_t top;
    Sizes sizes;
    Scale scale;
    CTI_ARRAY(Curve) curves; /* the whole run's, and then those that stop first */
} Scaling;

static int begin(Run *run, void *state)
{
    (void)state;
    return measure_check(run);
}

static Point point_of(const Sizes *sizes, const Curve *curve, size_t size)
{
    const Repeats time = sizes_repeats(sizes, size, curve->amounts);
    const double ideal = sizes_ideal(sizes, size, sizes_repeats(sizes, 0, curve->amounts).mean);
    return (Point){time, ideal > 0 && time.mean > 0 ? ideal / time.mean : NAN, time.mean - ideal};
}

static double speedup_of(const Sizes *sizes, Point point, size_t size)
{
    return point.efficiency * sizes_ratio(sizes, size);
}

/* Its amounts are 0. NULL if memory runs out. */
static Curve *add_curve(Scaling *scaling, const char *name, Cell kind)
{
    const Curve curve = {name, kind, .amounts = calloc(scaling->sizes.runs.count, sizeof(double))};
    if (curve.amounts && CTI_ARRAY_PUSH(&scaling->curves, curve) == CTI_SUCCESS)
        return &scaling->curves.items[scaling->curves.count - 1];
    free(curve.amounts);
    return NULL;
}

static int add_whole_run(Scaling *scaling, const Run runs[], size_t count)
{
    Curve *curve = add_curve(scaling, "", (Cell){0});
    if (!curve) return CTI_OUT_OF_MEMORY();
    for (size_t i = 0; i < count; i++)
        curve->amounts[i] = measure_convert(&runs[i], scaling->scale, measure_wall(&runs[i]));
    return CTI_SUCCESS;
}

static int add_region(Scaling *scaling, const Run runs[], size_t count, const PairedRegion *region)
{
    if (!run_shows(runs, region->name)) return CTI_SUCCESS;
    Curve *curve = add_curve(scaling, region->name, cell_kind(region->kind));
    if (!curve) return CTI_OUT_OF_MEMORY();
    curve->named_by = region->last;
    for (size_t i = 0; i < count; i++)
        curve->amounts[i] = measure_convert(&runs[i], scaling->scale,
                                            measure_region(region->runs[i], scaling->measure, scaling->inclusive));
    return CTI_SUCCESS;
}

static double outside_of(const Run *run, Measure measure)
{
    const Balance *balance = run_state(run, &balance_module);
    if (measure == MEASURE_MEAN) return measure_mean(run, CTI_LOCATION_CPU, balance->kinds[CTI_LOCATION_CPU].outside);
    double most = 0;
    for (size_t i = 0; i < balance->loads.count; i++) most = fmax(most, balance->loads.items[i].outside);
    return most;
}

/* A trace of MPI calls alone has all its computation there. */
static int add_outside(Scaling *scaling, const Run runs[], size_t count)
{
    bool has_any = false;
    for (size_t i = 0; i < count; i++) has_any |= outside_of(&runs[i], scaling->measure) > 0;
    if (!has_any || !measure_counts_outside(runs, count) || !run_shows(runs, RUN_OUTSIDE)) return CTI_SUCCESS;
    Curve *curve = add_curve(scaling, RUN_OUTSIDE, cell_kind(CTI_LOCATION_CPU));
    if (!curve) return CTI_OUT_OF_MEMORY();
    for (size_t i = 0; i < count; i++)
        curve->amounts[i] = measure_convert(&runs[i], scaling->scale, outside_of(&runs[i], scaling->measure));
    return CTI_SUCCESS;
}

static int add_curves(Scaling *scaling, const Run runs[], size_t count)
{
    PairedRegions regions = {0};
    int result = pair_regions(runs, count, &regions);
    if (result == CTI_SUCCESS) result = add_whole_run(scaling, runs, count);
    for (size_t i = 0; i < regions.count && result == CTI_SUCCESS; i++)
        result = add_region(scaling, runs, count, &regions.items[i]);
    paired_regions_free(&regions);
    return result == CTI_SUCCESS ? add_outside(scaling, runs, count) : result;
}

/* The share of the whole run's time at a size that a curve loses. */
static double lost_share(const Scaling *scaling, Point point, size_t size)
{
    return point.lost / sizes_repeats(&scaling->sizes, size, scaling->curves.items[0].amounts).mean;
}

/* A region that is new since the smallest size has no efficiency, and all its time is lost. */
static bool scales_at(const Scaling *scaling, const Curve *curve, size_t size)
{
    const Point point = point_of(&scaling->sizes, curve, size);
    return point.efficiency >= least_efficiency || !(lost_share(scaling, point, size) > NOTICEABLE);
}

/* A dip from which it recovers is no stop. */
static void find_stop(const Scaling *scaling, Curve *curve)
{
    const size_t count = scaling->sizes.all.count;
    curve->lost = point_of(&scaling->sizes, curve, count - 1).lost;
    curve->stop = count;
    while (curve->stop > 1 && !scales_at(scaling, curve, curve->stop - 1)) curve->stop--;
}

static int compare_curves(const void *left, const void *right, void *arg)
{
    const Sizes *sizes = arg;
    const Curve *a = left;
    const Curve *b = right;
    int order = ORDER(a->stop, b->stop);
    if (!order) order = ORDER(b->lost, a->lost);
    if (!order) order = ORDER(sizes_repeats(sizes, 0, b->amounts).mean, sizes_repeats(sizes, 0, a->amounts).mean);
    if (!order) order = strcmp(a->name, b->name);
    return order ? order : strcmp(a->kind.text, b->kind.text);
}

static void make_row(CTI_Table table, const void *state, size_t row)
{
    const Scaling *scaling = state;
    const Sizes *sizes = &scaling->sizes;
    const Curve *curve = &scaling->curves.items[row / sizes->all.count];
    const size_t index = row % sizes->all.count;
    const Size *size = &sizes->all.items[index];
    const Point point = point_of(sizes, curve, index);
    const Repeats time = point.time;
    TABLE_ROW(table, cell_text(curve->name), cell_integer(size->first.ranks), cell_integer(size->repeats),
              cell_real(time.mean), cell_real(speedup_of(sizes, point, index)), cell_real(point.efficiency),
              cell_real(time.min), cell_real(time.max), cell_real(time.stddev),
              size->repeats > 1 ? cell_real((time.max - time.min) / time.mean) : (Cell){0}, cell_real(point.lost),
              curve->stop < sizes->all.count ? cell_integer(sizes->all.items[curve->stop].size) : (Cell){0},
              curve->kind, cell_integer(size->first.threads),
              curve->named_by ? cell_file(curve->named_by, curve->name) : (Cell){0},
              curve->named_by ? cell_line(curve->named_by, curve->name) : (Cell){0});
}

static void publish_curves(const Run *scaled, const Scaling *scaling)
{
    CTI_Table table =
        RUN_TABLE(scaled, "scaling", TEXT("region"), COUNT("ranks"), COUNT("runs"), AMOUNT("time"), NUMBER("speedup"),
                  SHARE("efficiency"), AMOUNT("min"), AMOUNT("max"), AMOUNT("stddev"), SHARE("spread"), AMOUNT("lost"),
                  COUNT("stops_at"), TEXT("kind"), COUNT("threads"), TEXT("file"), INDEX("line"));
    const size_t sizes = scaling->sizes.all.count;
    table_compute(table, scaling->curves.count * sizes, make_row, scaling);
    if (scaling->top && scaling->top < scaling->curves.count) table_keep_top(table, (1 + scaling->top) * sizes);
}

static void publish_runs(const Run *scaled, const Scaling *scaling, const Run runs[], size_t count)
{
    const Sizes *sizes = &scaling->sizes;
    CTI_Table table = RUN_TABLE(scaled, "scaling.runs", TEXT("input"), TEXT("input_format"), COUNT("ranks"),
                                COUNT("threads"), AMOUNT("time"), COUNT("repairs"), FLAG("partial"));
    for (size_t i = 0; i < count; i++)
        TABLE_ROW(table, cell_text(runs[i].input->path), cell_text(runs[i].input->format),
                  cell_integer(sizes->runs.items[i].ranks), cell_integer(sizes->runs.items[i].threads),
                  cell_real(scaling->curves.items[0].amounts[i]), cell_integer(run_repair_count(&runs[i])),
                  cell_bool(runs[i].faults->damage_count));
}

static void publish_sizes(const Run *scaled, const Scaling *scaling)
{
    const Sizes *sizes = &scaling->sizes;
    const double base = sizes_repeats(sizes, 0, scaling->curves.items[0].amounts).mean;
    CTI_Table table = RUN_TABLE(scaled, "scaling.sizes", COUNT("size"), AMOUNT("ideal_time"), NUMBER("ideal_speedup"));
    for (size_t i = 0; i < sizes->all.count; i++)
        TABLE_ROW(table, cell_integer(sizes->all.items[i].size), cell_real(sizes_ideal(sizes, i, base)),
                  cell_real(sizes_ratio(sizes, i)));
    TABLE_ROW(RUN_TABLE(scaled, "scaling.summary", FLAG("weak"), TEXT("size"), SHARE("least_efficiency")),
              cell_bool(sizes->weak), cell_text(size_names[sizes->unit]), cell_real(least_efficiency));
}

static Number text_of(double value, Meaning meaning, Scale scale)
{
    return number_readable(cell_real(value), meaning, scale);
}

static void say_whole_run(Run *run, const Scaling *scaling)
{
    const Sizes *sizes = &scaling->sizes;
    const Curve *whole = scaling->curves.items;
    const size_t last = sizes->all.count - 1;
    if (!last) {
        const char *text = run_format(run, "Scaling needs a run of another size than %s%s", sizes_text(sizes, 0).text,
                                      run->count == 2 ? "; cti diff compares these two" : "");
        run_add_finding(run, (Finding){"scaling", .text = text});
        return;
    }
    const Point point = point_of(sizes, whole, last);
    if (isnan(point.efficiency)) return;
    const char *text =
        run_format(run, "%s scaling from %s to %s: a speed-up of %s, at an efficiency of %s",
                   sizes->weak ? "Weak" : "Strong", sizes_text(sizes, 0).text, sizes_text(sizes, last).text,
                   text_of(speedup_of(sizes, point, last), AS_NUMBER, scaling->scale).text,
                   text_of(point.efficiency, AS_SHARE, scaling->scale).text);
    if (whole->stop < last)
        text = run_format(run, "%s. It is under %.0f%% from %s on", text, 100 * least_efficiency,
                          sizes_text(sizes, whole->stop).text);
    run_add_finding(run, (Finding){"scaling", text, .share = cell_real(point.efficiency), "perfect scaling"});
}

static bool is_startup_to_leave_out(const Run runs[], const char *region)
{
    for (size_t i = 0; i < runs->count; i++)
        if (!runs[i].input->has_records && !runs[i].has_call_paths) return false;
    return call_is_startup(call_kind_of(&(CTI_Region){.name = region, .paradigm = ""}));
}

static void say_stop(Run *run, const Scaling *scaling, const Curve *curve)
{
    const Sizes *sizes = &scaling->sizes;
    const size_t last = sizes->all.count - 1;
    const double share = lost_share(scaling, point_of(sizes, curve, last), last);
    const char *largest = curve->stop < last ? run_format(run, "at %s", sizes_text(sizes, last).text) : "there";
    const char *text =
        run_format(run, "%s stops scaling at %s, and %s takes %s more than it should (%s of the run)",
                   run_short_name(run, curve->name), sizes_text(sizes, curve->stop).text, largest,
                   text_of(curve->lost, AS_AMOUNT, scaling->scale).text, text_of(share, AS_SHARE, scaling->scale).text);
    if (is_startup_to_leave_out(run, curve->name)) text = run_format(run, "%s; --no-startup leaves it out", text);
    run_add_finding(run, (Finding){"stop", text, .share = cell_real(share), "the run", curve->kind.text, curve->name});
}

/* If the whole run loses nothing, what a region loses has only moved there from others, as waiting does. */
static void say_stops(Run *run, const Scaling *scaling)
{
    const Curve *curves = scaling->curves.items;
    const size_t last = scaling->sizes.all.count - 1;
    if (!(lost_share(scaling, point_of(&scaling->sizes, curves, last), last) > NOTICEABLE)) return;
    for (size_t i = 1; i < scaling->curves.count && i <= MOST_FINDINGS_ON_REGIONS; i++)
        if (curves[i].stop <= last) say_stop(run, scaling, &curves[i]);
}

static int compare(Run runs[], size_t count)
{
    Scaling *scaling = run_state(runs, &scaling_module);
    scaling->scale = measure_scale(runs, count);
    CTI_TRY(sizes_find(&scaling->sizes, runs, count));
    CTI_TRY(add_curves(scaling, runs, count));
    measure_note_outside(runs, count);
    Curve *curves = scaling->curves.items;
    for (size_t i = 0; i < scaling->curves.count; i++) find_stop(scaling, &curves[i]);
    qsort_r(curves + 1, scaling->curves.count - 1, sizeof(Curve), compare_curves, &scaling->sizes);

    say_whole_run(runs, scaling);
    say_stops(runs, scaling);
    Run scaled = runs[0];
    scaled.scale = scaling->scale;
    publish_curves(&scaled, scaling);
    publish_sizes(&scaled, scaling);
    publish_runs(&scaled, scaling, runs, count);
    return run_state(runs, &efficiency_module) ? factors_publish(&scaling->sizes, runs, count) : CTI_SUCCESS;
}

static void free_scaling(void *state)
{
    Scaling *scaling = state;
    for (size_t i = 0; i < scaling->curves.count; i++) free(scaling->curves.items[i].amounts);
    free(scaling->curves.items);
    sizes_free(&scaling->sizes);
}

/* A sum over locations has no speed-up. */
static const char *const by_names[] = {[MEASURE_MEAN] = "mean", [MEASURE_MAX] = "max", NULL};
static const Setting settings[] = {{"weak", SETTING_FLAG, .offset = offsetof(Scaling, sizes.weak)},
                                   {"size", SETTING_CHOICE, offsetof(Scaling, sizes.unit), .choices = size_names},
                                   {"by", SETTING_CHOICE, offsetof(Scaling, measure), .choices = by_names},
                                   {"inclusive", SETTING_FLAG, .offset = offsetof(Scaling, inclusive)},
                                   {"top", SETTING_COUNT, .offset = offsetof(Scaling, top)},
                                   {0}};

MODULE(scaling_module, "scaling", .state_size = sizeof(Scaling), .settings = settings,
       .needs = {&flat_module, &balance_module}, .begin = begin, .compare = compare, .free = free_scaling);
