/* The analysis "path". */
#include "analysis/waits/tables/notes.h"

#include <stdlib.h>

typedef struct {
    size_t top, intervals;
    size_t ranks; /* the selected main threads */
    Tally by_location, by_region, largest, totals, waits;
} CriticalPath;

static Span span_of(const WaitSource *source)
{
    const Span span = span_within(source->results.path, source->trace.window);
    return (Span){span.from, later_of(span.from, span.to)};
}

/* In a phase, the path has gaps. */
static cti_uint128 length_of(const Run *run)
{
    const Span span = span_of(source_of(run));
    return run_has_phase(run) ? tally_sum(&source_of(run)->results.tallies[TALLY_PATH]) : span.to - span.from;
}

/* The region's time less its waits, to the nearest tick. As in a profile's findings, the mean is over all ranks if no
 * worker runs the region, and otherwise over the threads that do. */
static cti_uint128 mean_of(const CriticalPath *path, uint64_t region)
{
    const TallyRow mains = tally_get(&path->totals, (Key){region, ON_MAIN_THREADS});
    const TallyRow workers = tally_get(&path->totals, (Key){region, ON_WORKERS});
    const cti_uint128 total = mains.time + workers.time;
    const cti_uint128 waiting = tally_get(&path->waits, (Key){region, 0}).time;
    const cti_uint128 count = workers.extra ? mains.extra + workers.extra : path->ranks;
    return count && total > waiting ? (total - waiting + count / 2) / count : 0;
}

static cti_uint128 imbalance_of(const CriticalPath *path, uint64_t region)
{
    const cti_uint128 time = tally_get(&path->by_region, (Key){region, 0}).time;
    const cti_uint128 mean = mean_of(path, region);
    return time > mean ? time - mean : 0;
}

static void publish_locations(const Run *run, const CriticalPath *path)
{
    const WaitSource *source = source_of(run);
    const Span span = span_of(source);
    const cti_uint128 length = length_of(run);
    CTI_Table table =
        RUN_TABLE(run, "path", LOCATION("location"), TEXT("region"), TIME("time"), SHARE("share"),
                  TEXT("location_label"), TIME("region_imbalance"), INDEX("rank"), TEXT("file"), INDEX("line"));
    TALLY_EACH(row, &path->by_location)
    {
        const char *region = paths_region(&source->trace.paths, row->key.first);
        if (!source_shows(run, table, region, path->top)) continue;
        TABLE_ROW(table, cell_location(run, row->key.second), cell_text(region), cell_ticks(row->time),
                  cell_part_of(row->time, length), cell_label(run, row->key.second),
                  cell_ticks(imbalance_of(path, row->key.first)), cell_rank(run, row->key.second),
                  cell_file(run, region), cell_line(run, region));
    }
    TABLE_ROW(RUN_TABLE(run, "path.summary", TIME("start"), TIME("end"), TIME("span")), cell_ticks(span.from),
              cell_ticks(span.to), cell_ticks(length));
}

static void publish_regions(const Run *run, const CriticalPath *path)
{
    const WaitSource *source = source_of(run);
    const cti_uint128 length = length_of(run);
    CTI_Table table =
        RUN_TABLE(run, "path.regions", TEXT("region"), TIME("time"), SHARE("share"), TIME("mean"), TIME("imbalance"),
                  LOCATION("location"), TEXT("location_label"), SHARE("location_share"), TEXT("file"), INDEX("line"));
    TALLY_EACH(row, &path->by_region)
    {
        const char *region = paths_region(&source->trace.paths, row->key.first);
        if (!source_shows(run, table, region, path->top)) continue;
        const TallyRow largest = tally_get(&path->largest, row->key);
        TABLE_ROW(table, cell_text(region), cell_ticks(row->time), cell_part_of(row->time, length),
                  cell_ticks(mean_of(path, row->key.first)), cell_ticks(imbalance_of(path, row->key.first)),
                  cell_location(run, (uint64_t)largest.extra), cell_label(run, (uint64_t)largest.extra),
                  cell_part_of(largest.time, row->time), cell_file(run, region), cell_line(run, region));
    }
}

static int publish_timeline(const Run *run)
{
    const WaitSource *source = source_of(run);
    const Bins *bins = &source->results.bins;
    const TallyRow **largest = calloc(bins->count, sizeof(TallyRow *));
    if (!largest) return CTI_OUT_OF_MEMORY();
    TALLY_EACH(row, &source->results.tallies[TALLY_PATH_BINS])
    {
        const TallyRow *best = largest[row->key.first];
        if (!best || row->time > best->time || (row->time == best->time && row->key.second < best->key.second))
            largest[row->key.first] = row;
    }
    CTI_Table table = RUN_TABLE(run, "path.timeline", INDEX("interval"), TIME("start"), TIME("end"),
                                LOCATION("location"), SHARE("share"), TEXT("location_label"));
    for (size_t bin = 0; bin < bins->count; bin++) {
        if (!largest[bin]) continue;
        const Span span = bins_span(bins, bin, span_of(source));
        const uint64_t location = largest[bin]->key.second;
        TABLE_ROW(table, cell_integer(bin), cell_ticks(span.from), cell_ticks(span.to), cell_location(run, location),
                  cell_part_of(largest[bin]->time, span.to - span.from), cell_label(run, location));
    }
    free(largest);
    return CTI_SUCCESS;
}

static int begin(Run *run, void *state)
{
    source_of(run)->wanted.waits = source_of(run)->wanted.path = true;
    CTI_TRY(source_want_bins(run, ((const CriticalPath *)state)->intervals));
    return source_require_trace(run, "finding the critical path");
}

static int publish(Run *run, void *state)
{
    CriticalPath *path = state;
    const WaitSource *source = source_of(run);
    CTI_TRY(source_group(source, TALLY_PATH, BY_LOCATION, &path->by_location));
    CTI_TRY(source_group(source, TALLY_PATH, 0, &path->by_region));
    CTI_TRY(source_find_largest(&path->by_location, &path->largest));
    CTI_TRY(source_group(source, TALLY_REGIONS, BY_LOCATION, &path->totals));
    CTI_TRY(source_group(source, TALLY_WAITS, 0, &path->waits));
    for (size_t i = 0; i < run->input->location_count; i++)
        path->ranks += run_location(run, i)->selected && is_main_thread(run_location(run, i));
    publish_locations(run, path);
    publish_regions(run, path);
    add_wait_notes(run);
    return path->intervals ? publish_timeline(run) : CTI_SUCCESS;
}

static void free_path(void *state)
{
    CriticalPath *path = state;
    Tally *const tallies[] = {&path->by_location, &path->by_region, &path->largest, &path->totals, &path->waits};
    for (size_t i = 0; i < CTI_LENGTH(tallies); i++) tally_free(tallies[i]);
}

static const Setting settings[] = {
    {"top", SETTING_COUNT, .offset = offsetof(CriticalPath, top)},
    {"intervals", SETTING_COUNT, .offset = offsetof(CriticalPath, intervals)},
    {0},
};

MODULE(path_module, "path", .state_size = sizeof(CriticalPath), .settings = settings, .needs = {&clocks_module},
       .begin = begin, .publish = publish, .free = free_path);
