/* The tables of the analysis "timeline". */
#include "analysis/timeline/survey.h"
#include "analysis/timeline/timeline.h"
#include "analysis/waits/tables/notes.h"

#include <stdlib.h>

static size_t interval_count(const Lane *lane)
{
    return lane->intervals.count - lane->first;
}

static Span span_of(const Timeline *timeline, const Lane *lane, size_t interval)
{
    const Axis *axis = &timeline->cutter.axis;
    if (timeline->iterations) return lane->intervals.items[interval].span;
    return (Span){axis_start(axis, interval), axis_start(axis, interval + 1)};
}

/* That of an iteration is its longest call, which does not depend on the clocks' agreeing. */
static uint64_t length_of(const Timeline *timeline, const Lane *lane, size_t interval)
{
    const Span span = span_of(timeline, lane, interval);
    return timeline->iterations ? lane->intervals.items[interval].longest : span.to - span.from;
}

static uint64_t locations_in(const Timeline *timeline, CTI_Location_kind kind, const Interval *interval)
{
    return timeline->iterations ? interval->calls : timeline->run->selected[kind];
}

static Cell cell_mean(const Spread *spread, uint64_t locations)
{
    if (locations && spread->sum % locations == 0) return cell_ticks(spread->sum / locations);
    return cell_real((double)spread->sum / (double)locations);
}

static Cell cell_max_location(const Run *run, const Spread *spread)
{
    return spread->max ? cell_location(run, spread->max_location) : (Cell){0};
}

static Cell cell_max_label(const Run *run, const Spread *spread)
{
    return spread->max ? cell_label(run, spread->max_location) : (Cell){0};
}

/* "timeline" */

static void find_contents(const Timeline *timeline, Lane *lane)
{
    while (timeline->iterations && interval_count(lane) && !lane->intervals.items[lane->first].calls) lane->first++;
    for (CTI_Class each = 0; CTI_Class_name(each); each = CTI_Class_next(each)) {
        bool has_time = false;
        for (size_t i = lane->first; i < lane->intervals.count; i++)
            has_time |= lane->intervals.items[i].classes[each].max > 0;
        if (has_time) lane->classes[lane->class_count++] = each;
    }
}

static size_t row_count(const Lane *lane)
{
    return interval_count(lane) * lane->class_count;
}

static void make_row(CTI_Table table, const void *state, size_t row)
{
    const Timeline *timeline = state;
    const Run *run = timeline->run;
    CTI_Location_kind kind = 0;
    while (row >= row_count(&timeline->lanes[kind])) row -= row_count(&timeline->lanes[kind++]);
    const Lane *lane = &timeline->lanes[kind];
    const size_t index = lane->first + row / lane->class_count;
    const CTI_Class time_class = lane->classes[row % lane->class_count];
    const Interval *interval = &lane->intervals.items[index];
    const Spread *spread = &interval->classes[time_class];
    const Span span = span_of(timeline, lane, index);
    const uint64_t locations = locations_in(timeline, kind, interval);
    TABLE_ROW(table, cell_integer(index), locations ? cell_since_start(run, span.from) : (Cell){0},
              locations ? cell_since_start(run, span.to) : (Cell){0}, cell_class(time_class),
              cell_mean(spread, locations), cell_ticks(spread->max), cell_max_location(run, spread), cell_kind(kind),
              cell_integer(locations), cell_ticks(spread->sum),
              cell_ticks(time_class == CTI_CLASS_COMPUTATION ? interval->outside : 0),
              cell_part_of(spread->sum, span.to - span.from), cell_max_label(run, spread));
}

/* "timeline.worst" */

typedef struct {
    double badness;
    size_t interval;
} Ranked;

static int compare_ranked(const void *left, const void *right)
{
    const Ranked *a = left;
    const Ranked *b = right;
    return a->badness != b->badness ? ORDER(b->badness, a->badness) : ORDER(a->interval, b->interval);
}

static void add_worst_row(CTI_Table table, const Timeline *timeline, CTI_Location_kind kind, size_t index,
                          uint64_t median_length)
{
    const Run *run = timeline->run;
    const Lane *lane = &timeline->lanes[kind];
    const Interval *interval = &lane->intervals.items[index];
    const uint64_t length = length_of(timeline, lane, index);
    const uint64_t locations = locations_in(timeline, kind, interval);
    TABLE_ROW(table, cell_integer(index), cell_since_start(run, span_of(timeline, lane, index).from),
              cell_ticks(length), cell_part_of(length, median_length), cell_mean(&interval->work, locations),
              cell_ticks(interval->work.max), cell_max_location(run, &interval->work),
              cell_part_of((cti_uint128)interval->work.max * locations, interval->work.sum), cell_kind(kind),
              cell_max_label(run, &interval->work));
}

/* The longest iterations, or the intervals in which the most work on one location is farthest above the mean. */
static int add_worst(CTI_Table table, const Timeline *timeline, CTI_Location_kind kind)
{
    const Lane *lane = &timeline->lanes[kind];
    Ranked *ranked = calloc(interval_count(lane), sizeof *ranked);
    if (!ranked) return CTI_OUT_OF_MEMORY();
    size_t count = 0;
    for (size_t i = lane->first; i < lane->intervals.count; i++) {
        const Interval *interval = &lane->intervals.items[i];
        const uint64_t locations = locations_in(timeline, kind, interval);
        const cti_uint128 excess = (cti_uint128)interval->work.max * locations - interval->work.sum;
        if (timeline->iterations ? locations > 0 : excess > 0)
            ranked[count++] = (Ranked){timeline->iterations ? (double)interval->longest : (double)excess, i};
    }
    qsort(ranked, count, sizeof *ranked, compare_ranked);
    for (size_t i = 0; i < count && (!timeline->top || i < timeline->top); i++)
        add_worst_row(table, timeline, kind, ranked[i].interval, length_of(timeline, lane, ranked[count / 2].interval));
    free(ranked);
    return CTI_SUCCESS;
}

/* "timeline.rows", "timeline.columns" and "timeline.map". Where they stand for several locations or intervals they
 * have the largest value, since a mean would hide one hot spot among thousands of ranks. */

typedef struct {
    size_t first, end;
} Range;

static size_t intervals_per_column(const Timeline *timeline, const Lane *lane)
{
    return timeline->map_columns ? (interval_count(lane) - 1) / timeline->map_columns + 1 : 1;
}

static size_t column_count(const Timeline *timeline, const Lane *lane)
{
    return (interval_count(lane) - 1) / intervals_per_column(timeline, lane) + 1;
}

static Range intervals_of(const Timeline *timeline, const Lane *lane, size_t column)
{
    const size_t first = lane->first + column * intervals_per_column(timeline, lane);
    return (Range){first, cti_size_min(first + intervals_per_column(timeline, lane), lane->intervals.count)};
}

static uint64_t longest_in(const Timeline *timeline, const Lane *lane, Range range)
{
    uint64_t longest = 0;
    for (size_t i = range.first; i < range.end; i++) longest = later_of(longest, length_of(timeline, lane, i));
    return longest;
}

static Cell cell_main_class(const Lane *lane, Range range)
{
    Cell main_class = {0};
    cti_uint128 most = 0;
    for (const CTI_Class *each = lane->classes; each < lane->classes + lane->class_count; each++) {
        cti_uint128 sum = 0;
        for (size_t i = range.first; i < range.end; i++) sum += lane->intervals.items[i].classes[*each].sum;
        if (sum <= most) continue;
        most = sum;
        main_class = cell_class(*each);
    }
    return main_class;
}

static void add_columns(CTI_Table table, const Timeline *timeline, CTI_Location_kind kind)
{
    const Lane *lane = &timeline->lanes[kind];
    const uint64_t longest = longest_in(timeline, lane, (Range){lane->first, lane->intervals.count});
    for (size_t column = 0; column < column_count(timeline, lane); column++) {
        const Range range = intervals_of(timeline, lane, column);
        const uint64_t length = longest_in(timeline, lane, range);
        TABLE_ROW(table, cell_kind(kind), cell_integer(column), cell_integer(range.first),
                  cell_integer(range.end - range.first),
                  cell_since_start(timeline->run, span_of(timeline, lane, range.first).from), cell_ticks(length),
                  cell_part_of(length, longest), cell_main_class(lane, range));
    }
}

/* A share is of the interval, or for iterations of the most work in any. */
static void add_cells(CTI_Table table, const Timeline *timeline, CTI_Location_kind kind)
{
    const Lane *lane = &timeline->lanes[kind];
    const size_t rows = timeline->rows.rows[kind].count;
    uint64_t most_work = 1;
    for (size_t i = lane->first; i < lane->intervals.count; i++)
        most_work = later_of(most_work, lane->intervals.items[i].work.max);
    for (size_t row = 0; row < rows; row++) {
        for (size_t column = 0; column < column_count(timeline, lane); column++) {
            const Range range = intervals_of(timeline, lane, column);
            uint64_t cell = 0;
            for (size_t i = range.first; i < range.end; i++) cell = later_of(cell, lane->map.items[i * rows + row]);
            const uint64_t whole = timeline->iterations ? most_work : longest_in(timeline, lane, range);
            if (cell)
                TABLE_ROW(table, cell_kind(kind), cell_integer(row), cell_integer(column), cell_ticks(cell - 1),
                          cell_part_of(cell - 1, whole));
        }
    }
}

static void publish_map(const Run *run, const Timeline *timeline)
{
    CTI_Table rows = RUN_TABLE(run, "timeline.rows", TEXT("kind"), INDEX("row"), COUNT("locations"), TEXT("label"));
    CTI_Table columns = RUN_TABLE(run, "timeline.columns", TEXT("kind"), INDEX("column"), INDEX("interval"),
                                  COUNT("intervals"), TIME("start"), TIME("length"), SHARE("share"), CLASS("class"));
    CTI_Table cells =
        RUN_TABLE(run, "timeline.map", TEXT("kind"), INDEX("row"), INDEX("column"), TIME("work"), SHARE("share"));
    for (CTI_Location_kind kind = 0; kind <= CTI_LOCATION_OTHER; kind++) {
        if (!row_count(&timeline->lanes[kind])) continue;
        for (size_t i = 0; i < timeline->rows.rows[kind].count; i++) {
            const MapRow *row = &timeline->rows.rows[kind].items[i];
            TABLE_ROW(rows, cell_kind(kind), cell_integer(i), cell_integer(row->count), cell_row_label(run, row));
        }
        add_columns(columns, timeline, kind);
        add_cells(cells, timeline, kind);
    }
}

static int check_iterations(const Run *run, const Timeline *timeline)
{
    bool is_called = false;
    for (CTI_Location_kind kind = 0; kind <= CTI_LOCATION_OTHER; kind++) {
        const Lane *lane = &timeline->lanes[kind];
        if (!interval_count(lane)) continue;
        is_called = true;
        uint64_t most = 0;
        for (size_t i = lane->first; i < lane->intervals.count; i++)
            most = later_of(most, lane->intervals.items[i].calls);
        if (!run->has_window && lane->intervals.items[lane->intervals.count - 1].calls < most)
            run_note(run, "selection",
                     run_format(run, "locations call %s unequally often, so their Nth calls may not belong together",
                                run_short_name(run, timeline->iterations)));
    }
    if (is_called) return CTI_SUCCESS;
    return CTI_FAIL(CTI_ERR_NOT_FOUND, "no selected location calls %s", timeline->iterations);
}

int timeline_publish(Run *run, void *state)
{
    Timeline *timeline = state;
    add_wait_notes(run);
    size_t rows = 0;
    for (size_t kind = 0; kind < CTI_LOCATION_KIND_COUNT; kind++) {
        find_contents(timeline, &timeline->lanes[kind]);
        rows += row_count(&timeline->lanes[kind]);
    }
    if (timeline->iterations) CTI_TRY(check_iterations(run, timeline));
    table_compute(RUN_TABLE(run, "timeline", INDEX("interval"), TIME("start"), TIME("end"), CLASS("class"),
                            TIME("mean"), TIME("max"), LOCATION("max_location"), TEXT("kind"), COUNT("locations"),
                            TIME("time"), TIME("outside"), DISPLAY("occupancy", CTI_COLUMN_NUMBER),
                            TEXT("max_location_label")),
                  rows, make_row, timeline);

    CTI_Table worst = RUN_TABLE(run, "timeline.worst", INDEX("interval"), TIME("start"), TIME("length"),
                                NUMBER("over_median"), TIME("mean"), TIME("max"), LOCATION("max_location"),
                                NUMBER("imbalance"), TEXT("kind"), TEXT("max_location_label"));
    for (CTI_Location_kind kind = 0; kind <= CTI_LOCATION_OTHER; kind++)
        if (row_count(&timeline->lanes[kind])) CTI_TRY(add_worst(worst, timeline, kind));
    if (timeline->map_rows) publish_map(run, timeline);
    return CTI_SUCCESS;
}
