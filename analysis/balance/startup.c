/* Findings about the start of a run. Some look at the first records of a location or two. */
#include "analysis/balance/findings.h"

#include "analysis/waits/base/patterns.h"

#include <math.h>
#include <stdlib.h>

/* Launchers start ranks a little apart, so a late start counts from this share of the run on. */
static const double late_share = 0.05;

static const double dominant_share = 0.5;

/* How far to look for a call. */
enum { MOST_BATCHES = 64 };

typedef struct {
    const char *region; /* NULL if there is none */
    uint64_t length;
} Call;

/* The first collective to end. */
static int find_first_collective(Run *run, size_t location, Call *call)
{
    CTI_Location_reader source = NULL;
    CTI_TRY(CTI_Location_reader_open(run->reader, location, CTI_READ_CALLS, &source));
    int result = CTI_SUCCESS;
    for (size_t i = 0; i < MOST_BATCHES && !call->region; i++) {
        const CTI_Batch *batch = NULL;
        result = CTI_Location_reader_next(source, &batch);
        if (result == CTI_SUCCESS) result = run_learn_regions(run);
        if (result != CTI_SUCCESS || !batch->count) break;
        for (const CTI_Record *record = batch->records; record < batch->records + batch->count && !call->region;
             record++) {
            if (record->kind != CTI_RECORD_LEAVE) continue;
            const RunRegion *region = &run->regions.items[record->region];
            if (region->time_class == CTI_CLASS_COLLECTIVE) *call = (Call){region->name, record->inclusive};
        }
    }
    (void)CTI_Location_reader_close(&source);
    return result;
}

static bool has_the_start(const Run *run)
{
    return run->measures_clock && run->input->from == 0 && !run_has_phase(run);
}

/* A main thread, and one measure of it. */
typedef struct {
    size_t location;
    double value;
} Ranked;

static int compare_descending(const void *left, const void *right)
{
    const Ranked *a = left;
    const Ranked *b = right;
    return a->value != b->value ? ORDER(b->value, a->value) : ORDER(a->location, b->location);
}

/* Measures their start, or else how short their total is. Returns how many tie for the highest value. */
static size_t measure_main_threads(const Evidence *evidence, bool by_start, Ranked ranked[])
{
    const Run *run = evidence->run;
    size_t count = 0;
    double highest = -INFINITY;
    for (size_t i = 0; i < evidence->balance->loads.count; i++) {
        const Load *load = &evidence->balance->loads.items[i];
        if (!is_main_thread(run_location(run, load->location))) continue;
        const double value = by_start ? (double)(load->first_time - run->first_time) : -load_total(load->time);
        ranked[count++] = (Ranked){load->location, value};
        if (value > highest) highest = value;
    }
    size_t tied = 0;
    for (size_t i = 0; i < count; i++) tied += highest - ranked[i].value <= NOTICEABLE * evidence->balance->run_length;
    return tied;
}

static void say_late(const Evidence *evidence, const char *deed, double delay, Cell location)
{
    Run *run = evidence->run;
    const double share = delay / evidence->balance->run_length;
    run_add_finding(run,
                    (Finding){"late", run_format(run, "%s, which is %s of the run", deed, percent_text(share).text),
                              cell_real(delay * (double)(evidence->balance->main_threads.locations - 1)),
                              cell_real(share), "the run", "cpu", .location = location});
}

static bool find_late_start(const Evidence *evidence, Ranked ranked[], size_t count)
{
    Run *run = evidence->run;
    const size_t latest = measure_main_threads(evidence, true, ranked);
    if (latest > count / 2) return false;
    qsort(ranked, count, sizeof *ranked, compare_descending);
    const double delay = ranked[0].value - ranked[count / 2].value;
    if (delay < late_share * evidence->balance->run_length) return false;
    const bool tied = latest > 1;
    const char *who = tied ? "several ranks start up to"
                           : run_format(run, "rank %d starts", run_location(run, ranked[0].location)->rank);
    say_late(evidence, run_format(run, "Late start: %s %s after the median rank", who, amount_text(run, delay).text),
             delay, tied ? (Cell){0} : cell_location(run, ranked[0].location));
    return true;
}

/* Where each rank's clock starts at its own zero, a late start shows only as a shorter life. The first collective tells
 * that from an early end: the others wait in it. */
static int find_late_arrival(const Evidence *evidence, Ranked ranked[], size_t count)
{
    Run *run = evidence->run;
    const double noticeable = NOTICEABLE * evidence->balance->run_length;
    if (evidence->balance->main_threads.cut_short || measure_main_threads(evidence, false, ranked) > 1)
        return CTI_SUCCESS;
    qsort(ranked, count, sizeof *ranked, compare_descending);
    Call own = {0};
    Call other = {0};
    CTI_TRY(find_first_collective(run, ranked[0].location, &own));
    CTI_TRY(find_first_collective(run, ranked[count / 2].location, &other));
    const double shorter_by = ranked[0].value - ranked[count / 2].value;
    const double delay = fmin((double)other.length - (double)own.length, shorter_by);
    if (!own.region || own.region != other.region || delay <= noticeable || delay < shorter_by / 2) return CTI_SUCCESS;
    say_late(evidence,
             run_format(run, "Late once, at start-up: rank %d delays the first %s by about %s",
                        run_location(run, ranked[0].location)->rank, run_short_name(run, own.region),
                        amount_text(run, delay).text),
             delay, cell_location(run, ranked[0].location));
    return CTI_SUCCESS;
}

int find_late_rank(const Evidence *evidence)
{
    const size_t count = evidence->balance->main_threads.locations;
    if (count < 2 || !has_the_start(evidence->run)) return CTI_SUCCESS;
    Ranked *ranked = calloc(count, sizeof *ranked);
    if (!ranked) return CTI_OUT_OF_MEMORY();
    const int result =
        find_late_start(evidence, ranked, count) ? CTI_SUCCESS : find_late_arrival(evidence, ranked, count);
    free(ranked);
    return result;
}

/* A wrapper's may hold the library's. */
static const CTI_Region_statistics *outermost_init(const Evidence *evidence)
{
    const CTI_Region_statistics *found = NULL;
    for (size_t i = 0; i < evidence->regions.count; i++) {
        const CTI_Region_statistics *region = evidence->regions.items[i];
        if (call_kind_of(&(CTI_Region){.name = region->name, .paradigm = ""}) != CALL_INIT) continue;
        if (!found || CTI_Amount_compare(region->inclusive.sum, found->inclusive.sum) > 0) found = region;
    }
    return found;
}

int find_long_startup(const Evidence *evidence)
{
    Run *run = evidence->run;
    const CTI_Region_statistics *region = outermost_init(evidence);
    if (!region) return CTI_SUCCESS;
    const double share = CTI_Amount_to_double(region->inclusive.sum) / evidence->balance->kinds[CTI_LOCATION_CPU].total;
    if (!(share >= dominant_share)) return CTI_SUCCESS;
    const bool can_leave_out = run->input->has_records || run->has_call_paths;
    const char *text = run_format(run, "Start-up: %s takes %s of CPU time%s", run_short_name(run, region->name),
                                  percent_text(share).text, can_leave_out ? "; --no-startup leaves it out" : "");
    run_add_finding(run, (Finding){"startup", text, .share = cell_real(share), "CPU time", "cpu", region->name});
    return CTI_SUCCESS;
}
