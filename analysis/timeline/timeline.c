/* "timeline": time by class over the run, in equal intervals or in the calls of one region. */
#include "analysis/timeline/timeline.h"

#include "analysis/balance/balance.h"
#include "analysis/base/require.h"
#include "analysis/timeline/survey.h"
#include "cti/collective.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_MAP_CELLS = 64 << 20 };

static int begin(Run *run, void *state)
{
    Timeline *timeline = state;
    timeline->run = run;
    CTI_TRY(require_trace(run->input, "a timeline"));
    if (!timeline->bins) return CTI_FAIL(CTI_ERR_ARGUMENT, "a timeline needs at least 1 interval");
    timeline->cutter.region = timeline->iterations;
    timeline->map_rows = cti_size_min(timeline->map_rows, run->selected_count);
    if (timeline->map_rows) CTI_TRY(map_rows_init(&timeline->rows, run, timeline->map_rows));
    return survey_want_axis(run, timeline->bins);
}

/* Reading */

static int cut_records(Run *run, void *state, size_t location, const CTI_Record *records, size_t count)
{
    Timeline *timeline = state;
    if (timeline->location != location)
        cutter_start_location(&timeline->cutter,
                              timeline->earlier_calls.items ? timeline->earlier_calls.items[location] : 0);
    timeline->location = location;
    return cutter_add_records(&timeline->cutter, run, location, records, count);
}

/* `later` is of later locations, so it loses a tie. */
static void join_spreads(Spread *spread, Spread later)
{
    spread->sum += later.sum;
    if (later.max <= spread->max) return;
    spread->max = later.max;
    spread->max_location = later.max_location;
}

static void join_intervals(Interval *interval, const Interval *later)
{
    for (size_t i = 0; i < CLASS_SLOTS; i++) join_spreads(&interval->classes[i], later->classes[i]);
    join_spreads(&interval->work, later->work);
    interval->outside += later->outside;
    if (later->calls) interval->span = interval->calls ? span_joined(interval->span, later->span) : later->span;
    interval->calls += later->calls;
    interval->longest = later_of(interval->longest, later->longest);
}

/* A main thread computes outside regions, and holds the others up while it sleeps, as in the findings. */
static Interval interval_of(const Piece *piece, size_t location, bool on_main_thread)
{
    Interval own = {.outside = on_main_thread ? piece->ticks[SLOT_OUTSIDE] : 0,
                    .calls = piece->is_iteration,
                    .longest = piece->span.to - piece->span.from,
                    .span = piece->span};
    uint64_t work = 0;
    for (size_t i = 0; i < CLASS_SLOTS; i++) {
        const uint64_t ticks = piece->ticks[i] + (i == CTI_CLASS_COMPUTATION ? (uint64_t)own.outside : 0);
        own.classes[i] = (Spread){ticks, ticks, location};
        if (ticks && (class_is_work((CTI_Class)i) || (on_main_thread && i == CTI_CLASS_IDLE))) work += ticks;
    }
    own.work = (Spread){work, work, location};
    return own;
}

static bool is_empty(const Piece *piece)
{
    for (size_t slot = 0; slot < SLOT_COUNT; slot++)
        if (piece->ticks[slot]) return false;
    return !piece->is_iteration;
}

static int lengthen(Lane *lane, size_t intervals, size_t rows)
{
    lane->intervals.count = cti_size_max(lane->intervals.count, intervals);
    lane->map.count = lane->intervals.count * rows;
    if (lane->map.count > MOST_MAP_CELLS)
        return CTI_FAIL(CTI_ERR_LIMIT, "a map of %zu rows and %zu intervals is too large; the most is %d cells", rows,
                        lane->intervals.count, MOST_MAP_CELLS);
    CTI_TRY(CTI_ARRAY_RESERVE(&lane->intervals, lane->intervals.count));
    return CTI_ARRAY_RESERVE(&lane->map, lane->map.count);
}

static int add_pieces(Run *run, void *state, size_t index, const CTI_Location_summary *summary)
{
    Timeline *timeline = state;
    timeline->events = span_joined(timeline->events, span_of_events(summary));
    if (timeline->location != index) return CTI_SUCCESS;
    timeline->location = SIZE_MAX;
    CTI_TRY(cutter_end_location(&timeline->cutter, summary));

    const CTI_Location *location = run_location(run, index);
    Lane *lane = &timeline->lanes[location->kind];
    const size_t rows = timeline->rows.rows[location->kind].count;
    CTI_TRY(lengthen(lane, timeline->cutter.pieces.count, rows));
    for (size_t i = 0; i < timeline->cutter.pieces.count; i++) {
        Piece *piece = &timeline->cutter.pieces.items[i];
        if (run->input->within) piece->ticks[SLOT_OUTSIDE] = 0; /* it lies between the selected calls */
        if (is_empty(piece)) continue;
        const Interval own = interval_of(piece, index, is_main_thread(location));
        join_intervals(&lane->intervals.items[i], &own);
        uint64_t *cell = rows ? &lane->map.items[i * rows + timeline->rows.by_location.items[index]] : NULL;
        if (cell) *cell = later_of(*cell, own.work.max + 1);
    }
    return CTI_SUCCESS;
}

/* Reads beside the pass */

typedef int LocationEnd(Run *run, void *state, size_t location, const CTI_Location_summary *summary);

static int take_records(size_t location, const CTI_Record *records, size_t count, void *arg)
{
    Run *run = arg;
    CTI_TRY(run_learn_regions(run));
    return cut_records(run, run_state(run, &timeline_module), location, records, count);
}

static int read_share(Run *run, Timeline *timeline, LocationEnd *end_location)
{
    for (size_t i = 0; i < run->share_count; i++) {
        const CTI_Location_summary *summary = NULL;
        CTI_TRY(CTI_Reader_read(run->reader, run->share[i], CTI_READ_CALLS | CTI_READ_NO_FAULTS, take_records, run,
                                &summary));
        CTI_TRY(end_location(run, timeline, run->share[i], summary));
    }
    return CTI_SUCCESS;
}

static int note_earlier_calls(Run *run, void *state, size_t location, const CTI_Location_summary *summary)
{
    (void)run, (void)summary;
    Timeline *timeline = state;
    if (timeline->location == location) timeline->earlier_calls.items[location] = timeline->cutter.at.calls;
    timeline->location = SIZE_MAX;
    return CTI_SUCCESS;
}

/* Iterations are numbered from the start of the trace, or ranks would disagree about the first one in a window. */
static int count_earlier_calls(Run *run, Timeline *timeline)
{
    const Span window = {run->input->from, run->input->to};
    CTI_TRY(CTI_ARRAY_RESERVE(&timeline->earlier_calls, run->input->location_count));
    CTI_TRY(CTI_Reader_select_window(run->reader, 0, window.from));
    const int result = read_share(run, timeline, note_earlier_calls);
    CTI_TRY(CTI_Reader_select_window(run->reader, window.from, window.to));
    return result;
}

static int prepare(Run *run, void *state)
{
    Timeline *timeline = state;
    timeline->location = SIZE_MAX;
    timeline->events = (Span){UINT64_MAX, 0};
    if (timeline->iterations) {
        CTI_TRY(CTI_Reader_find_region(run->reader, timeline->iterations, &timeline->cutter.match));
        return run->input->from ? count_earlier_calls(run, timeline) : CTI_SUCCESS;
    }
    Span span;
    CTI_TRY(survey_span(run, &span));
    timeline->cutter.axis = axis_of(span, timeline->bins);
    return CTI_SUCCESS;
}

/* Merging */

static void empty_lanes(Timeline *timeline)
{
    for (Lane *lane = timeline->lanes; lane < timeline->lanes + CTI_LOCATION_KIND_COUNT; lane++) {
        free(lane->intervals.items);
        free(lane->map.items);
        *lane = (Lane){0};
    }
}

/* Collective. The survey sees neither damage in the middle of a file nor the calls of CTI_Input.within, so the pass may
 * have to be repeated. */
static int correct_axis(Run *run, Timeline *timeline)
{
    CTI_TRY(spans_join(run->group, &timeline->events));
    const Axis axis = axis_of(timeline->events, timeline->bins);
    const Span used = timeline->cutter.axis.span;
    const bool is_same = axis.span.from == used.from && axis.span.to == used.to;
    const bool covers = used.from <= timeline->events.from && timeline->events.to <= used.to;
    if (is_same || (covers && !run->input->within && !run->faults->damage_count)) return CTI_SUCCESS;
    timeline->cutter.axis = axis;
    empty_lanes(timeline);
    return CTI_Agree(run->group, read_share(run, timeline, add_pieces));
}

static int merge_intervals(const void *lower, size_t size, const void *upper, size_t upper_size, void *arg,
                           void **merged, size_t *merged_size)
{
    (void)upper_size, (void)arg;
    Interval *intervals = malloc(size);
    if (!intervals) return CTI_OUT_OF_MEMORY();
    memcpy(intervals, lower, size);
    for (size_t i = 0; i < size / sizeof(Interval); i++) join_intervals(&intervals[i], (const Interval *)upper + i);
    *merged = intervals;
    *merged_size = size;
    return CTI_SUCCESS;
}

/* Collective. */
static int merge_lane(const Run *run, const Timeline *timeline, Lane *lane, size_t rows)
{
    uint64_t count = lane->intervals.count;
    CTI_TRY(CTI_Allreduce(run->group, &count, &count, 1, CTI_UINT64, CTI_MAX));
    if (!count) return CTI_SUCCESS;
    CTI_TRY(CTI_Agree(run->group, lengthen(lane, timeline->iterations ? count : timeline->cutter.axis.count, rows)));
    if (rows)
        CTI_TRY(CTI_Reduce(run->group, lane->map.items, lane->map.items, lane->map.count, CTI_UINT64, CTI_MAX, 0));
    void *whole = NULL;
    size_t size = 0;
    CTI_TRY(CTI_Reduce_blobs(run->group, lane->intervals.items, lane->intervals.count * sizeof(Interval),
                             merge_intervals, NULL, 0, &whole, &size));
    if (whole) memcpy(lane->intervals.items, whole, size);
    free(whole);
    return CTI_SUCCESS;
}

static int merge(Run *run, void *state)
{
    Timeline *timeline = state;
    if (!timeline->iterations) CTI_TRY(correct_axis(run, timeline));
    for (size_t kind = 0; kind < CTI_LOCATION_KIND_COUNT; kind++)
        CTI_TRY(merge_lane(run, timeline, &timeline->lanes[kind], timeline->rows.rows[kind].count));
    return CTI_SUCCESS;
}

static void free_timeline(void *state)
{
    Timeline *timeline = state;
    empty_lanes(timeline);
    cutter_free(&timeline->cutter);
    map_rows_free(&timeline->rows);
    free(timeline->earlier_calls.items);
}

static const Setting settings[] = {
    {"bins", SETTING_COUNT, offsetof(Timeline, bins), .initial = "60"},
    {"iterations", SETTING_TEXT, offsetof(Timeline, iterations), .initial = NULL},
    {"gaps", SETTING_FLAG, offsetof(Timeline, cutter.with_gaps), .initial = NULL},
    {"rows", SETTING_COUNT, offsetof(Timeline, map_rows), .initial = NULL},
    {"columns", SETTING_COUNT, offsetof(Timeline, map_columns), .initial = NULL},
    {"top", SETTING_COUNT, offsetof(Timeline, top), .initial = NULL},
    {0},
};

MODULE(timeline_module, "timeline", .state_size = sizeof(Timeline), .settings = settings,
       .needs = {&survey_module, &clocks_module}, .reads = CTI_READ_CALLS, .takes_any_metric = true, .begin = begin,
       .prepare = prepare, .add_records = cut_records, .end_location = add_pieces, .merge = merge,
       .publish = timeline_publish, .free = free_timeline);
