/* The analyses "waits" and "causes". */
#include "analysis/waits/tables/findings.h"
#include "analysis/waits/tables/notes.h"

typedef struct {
    bool per_location, call_paths;
    size_t top, intervals;
    Tally groups, late, most_awaited;
} Waits;

/* Unless it was asked for, it is empty and stays out of CSV and JSON. */
static CTI_Column call_path_column(const Waits *waits)
{
    return waits->call_paths ? (CTI_Column)TEXT("call_path") : (CTI_Column)DISPLAY("call_path", CTI_COLUMN_TEXT);
}

static Cell cell_call_path(const Run *run, const Waits *waits, uint64_t key)
{
    return waits->call_paths ? cell_text(paths_whole(&source_of(run)->trace.paths, key)) : (Cell){0};
}

static void publish_by_location(const Run *run, const Waits *waits)
{
    const WaitSource *source = source_of(run);
    CTI_Table table = RUN_TABLE(run, "waits", TEXT("pattern"), LOCATION("location"), TEXT("region"), TIME("time"),
                                SHARE("share"), COUNT("calls"), TEXT("location_label"), call_path_column(waits),
                                INDEX("rank"), TEXT("file"), INDEX("line"));
    TALLY_EACH(row, &waits->groups)
    {
        const char *region = paths_region(&source->trace.paths, row->key.first);
        if (!source_shows(run, table, region, waits->top)) continue;
        const TallyRow thread = tally_get(&source->results.tallies[TALLY_THREADS], (Key){row->key.second, 0});
        TABLE_ROW(table, cell_text(pattern_name(pattern_in(row->key.first))), cell_location(run, row->key.second),
                  cell_text(region), cell_ticks(row->time), cell_part_of(row->time, thread.time),
                  cell_ticks(row->extra), cell_label(run, row->key.second), cell_call_path(run, waits, row->key.first),
                  cell_rank(run, row->key.second), cell_file(run, region), cell_line(run, region));
    }
}

static void publish_by_region(const Run *run, const Waits *waits)
{
    const WaitSource *source = source_of(run);
    const cti_uint128 total = source_total_time(source);
    CTI_Table table = RUN_TABLE(run, "waits", TEXT("pattern"), TEXT("region"), TIME("time"), SHARE("share"),
                                COUNT("calls"), LOCATION("late"), TEXT("late_label"), SHARE("late_share"),
                                call_path_column(waits), TEXT("file"), INDEX("line"));
    TALLY_EACH(row, &waits->groups)
    {
        const char *region = paths_region(&source->trace.paths, row->key.first);
        if (!source_shows(run, table, region, waits->top)) continue;
        const TallyRow late = tally_get(&waits->most_awaited, row->key);
        TABLE_ROW(table, cell_text(pattern_name(pattern_in(row->key.first))), cell_text(region), cell_ticks(row->time),
                  cell_part_of(row->time, total), cell_ticks(row->extra), cell_location(run, (uint64_t)late.extra),
                  cell_label(run, (uint64_t)late.extra), cell_part_of(late.time, row->time),
                  cell_call_path(run, waits, row->key.first), cell_file(run, region), cell_line(run, region));
    }
}

static void publish_totals(const Run *run)
{
    const WaitSource *source = source_of(run);
    const Counts *counts = &source->results.counts;
    const cti_uint128 total = source_total_time(source);
    CTI_Table patterns =
        RUN_TABLE(run, "waits.patterns", TEXT("pattern"), TIME("time"), SHARE("share"), TEXT("coverage"));
    for (Pattern pattern = 0; pattern < PATTERN_COUNT; pattern++) {
        const cti_uint128 time = pattern_time(source, pattern);
        const bool has_gap = pattern_gap(source, pattern);
        if (has_gap && !time)
            TABLE_ROW(patterns, cell_text(pattern_name(pattern)), (Cell){0}, (Cell){0}, cell_text("none"));
        else
            TABLE_ROW(patterns, cell_text(pattern_name(pattern)), cell_ticks(time), cell_part_of(time, total),
                      cell_text(has_gap ? "partial" : "full"));
    }
    const cti_uint128 waiting = tally_sum(&source->results.tallies[TALLY_WAITS]);
    TABLE_ROW(RUN_TABLE(run, "waits.summary", TIME("time"), TIME("total"), SHARE("share"), COUNT("messages"),
                        COUNT("unmatched_sends"), COUNT("unmatched_receives"), COUNT("incomplete_collectives"),
                        COUNT("unmatched_collectives"), COUNT("violations")),
              cell_ticks(waiting), cell_ticks(total), cell_part_of(waiting, total), cell_integer(counts->messages),
              cell_integer(counts->unmatched_sends), cell_integer(counts->unmatched_receives),
              cell_integer(counts->incomplete_collectives),
              cell_integer(counts->mismatched_collectives + counts->skipped_collectives),
              cell_integer(counts->violations));
}

static void publish_timeline(const Run *run)
{
    const WaitSource *source = source_of(run);
    const Bins *bins = &source->results.bins;
    CTI_Table table = RUN_TABLE(run, "waits.timeline", INDEX("interval"), TIME("start"), TIME("end"), TEXT("pattern"),
                                TIME("time"), SHARE("share"));
    for (size_t bin = 0; bin < bins->count; bin++) {
        const Span span = bins_span(bins, bin, span_within(source->results.events, source->trace.window));
        for (Pattern pattern = 0; pattern < PATTERN_COUNT; pattern++) {
            const cti_uint128 time = bins->bins[bin].by_pattern[pattern];
            if (!time) continue;
            TABLE_ROW(table, cell_integer(bin), cell_ticks(span.from), cell_ticks(span.to),
                      cell_text(pattern_name(pattern)), cell_ticks(time),
                      cell_part_of(time, (cti_uint128)(span.to - span.from) * run->selected[CTI_LOCATION_CPU]));
        }
    }
}

static int begin_waits(Run *run, void *state)
{
    Wanted *wanted = &source_of(run)->wanted;
    wanted->waits = true;
    if (wanted->causes == CAUSES_NONE) wanted->causes = CAUSES_SAMPLED;
    CTI_TRY(source_want_bins(run, ((const Waits *)state)->intervals));
    return source_require_trace(run, "finding waits");
}

static int publish_waits(Run *run, void *state)
{
    Waits *waits = state;
    const WaitSource *source = source_of(run);
    const unsigned by = BY_PATTERN | (waits->call_paths ? BY_PATH : 0);
    CTI_TRY(source_group(source, TALLY_WAITS, by | (waits->per_location ? BY_LOCATION : 0), &waits->groups));
    CTI_TRY(source_group(source, TALLY_LATE, by | BY_LOCATION, &waits->late));
    CTI_TRY(source_find_largest(&waits->late, &waits->most_awaited));
    (waits->per_location ? publish_by_location : publish_by_region)(run, waits);
    publish_totals(run);
    add_wait_notes(run);
    if (waits->intervals) publish_timeline(run);
    return publish_wait_findings(source);
}

static int begin_causes(Run *run, void *state)
{
    (void)state;
    source_of(run)->wanted.waits = true;
    source_of(run)->wanted.causes = CAUSES_ALL;
    return source_require_trace(run, "finding the causes of waits");
}

static int publish_causes(Run *run, void *state)
{
    Waits *causes = state;
    const WaitSource *source = source_of(run);
    CTI_TRY(source_group(source, TALLY_COSTS, BY_LOCATION | (causes->call_paths ? BY_PATH : 0), &causes->groups));
    add_wait_notes(run);
    const cti_uint128 waiting = tally_sum(&causes->groups);
    CTI_Table table =
        RUN_TABLE(run, "causes", LOCATION("location"), TEXT("region"), TIME("time"), TIME("direct"), SHARE("share"),
                  TEXT("location_label"), call_path_column(causes), INDEX("rank"), TEXT("file"), INDEX("line"));
    TALLY_EACH(row, &causes->groups)
    {
        const char *region = paths_region(&source->trace.paths, row->key.first);
        if (!source_shows(run, table, region, causes->top)) continue;
        TABLE_ROW(table, cell_location(run, row->key.second), cell_text(region), cell_ticks(row->time),
                  cell_ticks(row->extra), cell_part_of(row->time, waiting), cell_label(run, row->key.second),
                  cell_call_path(run, causes, row->key.first), cell_rank(run, row->key.second), cell_file(run, region),
                  cell_line(run, region));
    }
    return CTI_SUCCESS;
}

static void free_waits(void *state)
{
    Waits *waits = state;
    tally_free(&waits->groups);
    tally_free(&waits->late);
    tally_free(&waits->most_awaited);
}

static const Setting waits_settings[] = {
    {"per-location", SETTING_FLAG, .offset = offsetof(Waits, per_location)},
    {"call-paths", SETTING_FLAG, .offset = offsetof(Waits, call_paths)},
    {"top", SETTING_COUNT, .offset = offsetof(Waits, top)},
    {"intervals", SETTING_COUNT, .offset = offsetof(Waits, intervals)},
    {0},
};

MODULE(waits_module, "waits", .state_size = sizeof(Waits), .settings = waits_settings, .needs = {&clocks_module},
       .begin = begin_waits, .publish = publish_waits, .free = free_waits);

static const Setting causes_settings[] = {
    {"call-paths", SETTING_FLAG, .offset = offsetof(Waits, call_paths)},
    {"top", SETTING_COUNT, .offset = offsetof(Waits, top)},
    {0},
};

MODULE(causes_module, "causes", .state_size = sizeof(Waits), .settings = causes_settings, .needs = {&clocks_module},
       .begin = begin_causes, .publish = publish_causes, .free = free_waits);
