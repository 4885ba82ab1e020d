/* "counters": what a trace samples over time, such as power or memory in use, and the user events of a TAU profile. */
#include "analysis/base/relay.h"
#include "analysis/timeline/survey.h"
#include "analysis/waits/tables/notes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_RANGES = 16 << 20 };

/* Of some values. A zeroed one is empty. */
typedef struct {
    uint64_t count;
    double min, max;
} Range;

/* One counter on one location. */
typedef struct {
    size_t counter; /* among the names */
    size_t location;
    Range range;
    double last;
    long double sum;
} Series;

/* Of this rank's locations, and after the merge on rank 0 of all. */
typedef struct {
    size_t bins;
    size_t drawn; /* how many counters get rows in "counters.timeline", or 0 for all */
    const Run *run;
    Axis axis;

    cti_names names;
    CTI_ARRAY(const char *) units; /* beside the names */
    CTI_ARRAY(Range) ranges;       /* by counter and then by interval */
    CTI_ARRAY(Series) series;      /* in the order of their locations */
    CTI_ARRAY(size_t) latest;      /* by counter: 1 more than the index of its latest series */
    CTI_ARRAY(size_t) by_index;    /* the counter that each of the reader's belongs to, once it has had a value */
} Counters;

static void join_ranges(Range *range, Range other)
{
    if (!other.count) return;
    if (!range->count || other.min < range->min) range->min = other.min;
    if (!range->count || other.max > range->max) range->max = other.max;
    range->count += other.count;
}

static Range *range_at(const Counters *counters, size_t counter, size_t interval)
{
    return &counters->ranges.items[counter * counters->axis.count + interval];
}

static int find_counter(Counters *counters, const char *name, const char *unit, size_t *counter)
{
    CTI_TRY(cti_names_intern(&counters->names, name, counter));
    if (*counter < counters->units.count) return CTI_SUCCESS;
    CTI_TRY(CTI_ARRAY_PUSH(&counters->units, run_keep(counters->run, unit)));
    if (counters->units.count * counters->axis.count > MOST_RANGES)
        return CTI_FAIL(CTI_ERR_LIMIT, "%zu intervals are too many for over %zu counters", counters->axis.count,
                        *counter);
    return CTI_ARRAY_RESERVE(&counters->ranges, counters->units.count * counters->axis.count);
}

/* Reading */

static int begin(Run *run, void *state)
{
    Counters *counters = state;
    counters->run = run;
    if (run->input->has_records) return counters->bins ? survey_want_axis(run, counters->bins) : CTI_SUCCESS;
    counters->bins = 0;
    run->reads |= CTI_READ_PROFILE;
    return CTI_SUCCESS;
}

static int prepare(Run *run, void *state)
{
    Counters *counters = state;
    if (!counters->bins) return CTI_SUCCESS;
    Span span;
    CTI_TRY(survey_span(run, &span));
    counters->axis = axis_of(span, counters->bins);
    return CTI_SUCCESS;
}

static int learn_counters(Counters *counters)
{
    size_t count = 0;
    CTI_TRY(CTI_Reader_counter_count(counters->run->reader, &count));
    while (counters->by_index.count < count) CTI_TRY(CTI_ARRAY_PUSH(&counters->by_index, CTI_ABSENT));
    return CTI_SUCCESS;
}

static int find_series(Counters *counters, size_t location, size_t index, Series **series)
{
    size_t *counter = &counters->by_index.items[index];
    if (*counter == CTI_ABSENT) {
        const CTI_Counter *defined = NULL;
        CTI_TRY(CTI_Reader_counter(counters->run->reader, index, &defined));
        CTI_TRY(find_counter(counters, defined->name, defined->unit, counter));
        CTI_TRY(CTI_ARRAY_RESERVE(&counters->latest, *counter + 1));
    }
    size_t *latest = &counters->latest.items[*counter];
    if (!*latest || counters->series.items[*latest - 1].location != location) {
        CTI_TRY(CTI_ARRAY_PUSH(&counters->series, (Series){.counter = *counter, .location = location}));
        *latest = counters->series.count;
    }
    *series = &counters->series.items[*latest - 1];
    return CTI_SUCCESS;
}

static int add_records(Run *run, void *state, size_t location, const CTI_Record *records, size_t count)
{
    (void)run;
    Counters *counters = state;
    CTI_TRY(learn_counters(counters));
    for (const CTI_Record *record = records; counters->by_index.count && record < records + count; record++) {
        if (record->kind != CTI_RECORD_COUNTER) continue;
        Series *series = NULL;
        CTI_TRY(find_series(counters, location, record->counter, &series));
        const Range value = {1, record->value, record->value};
        join_ranges(&series->range, value);
        series->last = record->value;
        series->sum += record->value;
        if (counters->bins)
            join_ranges(range_at(counters, series->counter, axis_find(&counters->axis, record->time)), value);
    }
    return CTI_SUCCESS;
}

static int add_user_events(Run *run, void *state, size_t location, const CTI_Location_summary *summary)
{
    (void)run;
    Counters *counters = state;
    for (size_t i = 0; i < summary->user_event_count; i++) {
        const CTI_User_event_row *row = &summary->user_events[i];
        if (row->count < 1) continue;
        Series series = {
            0, location, {(uint64_t)row->count, row->min, row->max}, NAN, (long double)row->mean * row->count};
        CTI_TRY(find_counter(counters, row->name, "", &series.counter));
        CTI_TRY(CTI_ARRAY_PUSH(&counters->series, series));
    }
    return CTI_SUCCESS;
}

/* Merging. Ranks number counters differently, so each entry starts with its counter's name and unit. */

typedef enum { ENTRY_SERIES, ENTRY_RANGES } EntryKind;

static int send_entry(const Counters *counters, Relay *relay, EntryKind kind, size_t counter, const void *data,
                      size_t size)
{
    cti_write_string(&relay->held, counters->names.texts.items[counter]);
    cti_write_string(&relay->held, counters->units.items[counter]);
    cti_write_u64(&relay->held, kind);
    cti_write(&relay->held, data, size);
    return relay_offer(relay);
}

static int send_all(const Counters *counters, Relay *relay)
{
    for (size_t i = 0; i < counters->series.count; i++) {
        const Series *series = &counters->series.items[i];
        CTI_TRY(send_entry(counters, relay, ENTRY_SERIES, series->counter, series, sizeof *series));
    }
    for (size_t i = 0; counters->bins && i < counters->units.count; i++)
        CTI_TRY(send_entry(counters, relay, ENTRY_RANGES, i, range_at(counters, i, 0),
                           counters->axis.count * sizeof(Range)));
    return CTI_SUCCESS;
}

static int take_entry(Counters *counters, cti_cursor *piece)
{
    const char *name = cti_read_string(piece);
    size_t counter = 0;
    CTI_TRY(find_counter(counters, name, cti_read_string(piece), &counter));
    if (cti_read_u64(piece) == ENTRY_SERIES) {
        Series series;
        cti_read(piece, &series, sizeof series);
        series.counter = counter;
        return CTI_ARRAY_PUSH(&counters->series, series);
    }
    for (size_t i = 0; i < counters->axis.count; i++) {
        Range range;
        cti_read(piece, &range, sizeof range);
        join_ranges(range_at(counters, counter, i), range);
    }
    return CTI_SUCCESS;
}

static int take_piece(cti_cursor piece, void *arg)
{
    while (piece.left) CTI_TRY(take_entry(arg, &piece));
    return CTI_SUCCESS;
}

static int merge(Run *run, void *state)
{
    Relay relay = {run->group, run->rank, run->ranks, take_piece, .arg = state};
    return relay_finish(&relay, run->rank == 0 ? CTI_SUCCESS : send_all(state, &relay));
}

/* Tables */

static int compare_series(const void *left, const void *right, void *arg)
{
    const cti_names *names = arg;
    const Series *a = left;
    const Series *b = right;
    if (a->counter == b->counter) return ORDER(a->location, b->location);
    return strverscmp(names->texts.items[a->counter], names->texts.items[b->counter]);
}

static void sort_shown_series(Counters *counters)
{
    Series *series = counters->series.items;
    size_t kept = 0;
    for (size_t i = 0; i < counters->series.count; i++)
        if (run_shows(counters->run, counters->names.texts.items[series[i].counter])) series[kept++] = series[i];
    counters->series.count = kept;
    if (kept) qsort_r(series, kept, sizeof *series, compare_series, &counters->names);
}

static void make_row(CTI_Table table, const void *state, size_t row)
{
    const Counters *counters = state;
    const Series *series = &counters->series.items[row];
    TABLE_ROW(table, cell_text(counters->names.texts.items[series->counter]),
              cell_location(counters->run, series->location), cell_integer(series->range.count),
              cell_real(series->range.min), cell_real((double)(series->sum / series->range.count)),
              cell_real(series->range.max), cell_real(series->last), cell_text(counters->units.items[series->counter]),
              cell_label(counters->run, series->location),
              cell_integer(run_location(counters->run, series->location)->rank));
}

static void add_intervals(CTI_Table table, const Counters *counters, size_t counter)
{
    for (size_t i = 0; i < counters->axis.count; i++) {
        const Range *range = range_at(counters, counter, i);
        if (range->count)
            TABLE_ROW(table, cell_text(counters->names.texts.items[counter]), cell_integer(i),
                      cell_since_start(counters->run, axis_start(&counters->axis, i)),
                      cell_since_start(counters->run, axis_start(&counters->axis, i + 1)), cell_integer(range->count),
                      cell_real(range->min), cell_real(range->max));
    }
}

/* A counter's series follow each other. Returns the index after them. */
static size_t add_total(CTI_Table table, const Counters *counters, size_t first)
{
    const Series *series = counters->series.items;
    const size_t counter = series[first].counter;
    Range all = {0};
    long double sum = 0;
    size_t highest = first;
    size_t end = first;
    for (; end < counters->series.count && series[end].counter == counter; end++) {
        join_ranges(&all, series[end].range);
        sum += series[end].sum;
        if (series[end].range.max > series[highest].range.max) highest = end;
    }
    TABLE_ROW(table, cell_text(counters->names.texts.items[counter]), cell_integer(end - first),
              cell_integer(all.count), cell_real(all.min), cell_real((double)(sum / all.count)), cell_real(all.max),
              cell_location(counters->run, series[highest].location), cell_text(counters->units.items[counter]),
              cell_label(counters->run, series[highest].location));
    return end;
}

static int publish(Run *run, void *state)
{
    Counters *counters = state;
    add_wait_notes(run);
    sort_shown_series(counters);
    table_compute(RUN_TABLE(run, "counters", TEXT("counter"), LOCATION("location"), COUNT("samples"), NUMBER("min"),
                            NUMBER("mean"), NUMBER("max"), NUMBER("last"), TEXT("unit"), TEXT("location_label"),
                            INDEX("rank")),
                  counters->series.count, make_row, counters);
    CTI_Table totals =
        RUN_TABLE(run, "counters.totals", TEXT("counter"), COUNT("locations"), COUNT("samples"), NUMBER("min"),
                  NUMBER("mean"), NUMBER("max"), LOCATION("max_location"), TEXT("unit"), TEXT("max_location_label"));
    CTI_Table intervals = RUN_TABLE(run, "counters.timeline", TEXT("counter"), INDEX("interval"), TIME("start"),
                                    TIME("end"), COUNT("samples"), NUMBER("min"), NUMBER("max"));
    for (size_t first = 0, done = 0; first < counters->series.count; done++) {
        if (!counters->drawn || done < counters->drawn)
            add_intervals(intervals, counters, counters->series.items[first].counter);
        first = add_total(totals, counters, first);
    }
    return CTI_SUCCESS;
}

static void free_counters(void *state)
{
    Counters *counters = state;
    cti_names_free(&counters->names);
    free((void *)counters->units.items);
    free(counters->ranges.items);
    free(counters->series.items);
    free(counters->latest.items);
    free(counters->by_index.items);
}

static const Setting settings[] = {
    {"bins", SETTING_COUNT, offsetof(Counters, bins), .initial = NULL},
    {"drawn", SETTING_COUNT, offsetof(Counters, drawn), .initial = NULL},
    {0},
};

MODULE(counters_module, "counters", .state_size = sizeof(Counters), .settings = settings,
       .needs = {&survey_module, &clocks_module}, .reads = CTI_READ_COUNTERS, .takes_any_metric = true, .begin = begin,
       .prepare = prepare, .add_records = add_records, .end_location = add_user_events, .merge = merge,
       .publish = publish, .free = free_counters);
