#include "analysis/waits/tables/source.h"

#include "analysis/base/require.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_BINS = 1 << 16 };

int source_require_trace(const Run *run, const char *purpose)
{
    source_of(run)->wanted.matching = true;
    CTI_TRY(require_trace(run->input, purpose));
    if (run->selected[CTI_LOCATION_CPU] || !source_of(run)->wanted.waits) return CTI_SUCCESS;
    return CTI_FAIL(CTI_ERR_UNSUPPORTED,
                    "%s needs CPU threads, and the selection has none: only they wait for each other", purpose);
}

int source_want_bins(const Run *run, size_t count)
{
    Wanted *wanted = &source_of(run)->wanted;
    wanted->bins = cti_size_max(wanted->bins, count);
    if (count <= MOST_BINS) return CTI_SUCCESS;
    return CTI_FAIL(CTI_ERR_LIMIT, "%zu intervals are too many; the most is %d", count, MOST_BINS);
}

cti_uint128 tally_sum(const Tally *tally)
{
    cti_uint128 sum = 0;
    TALLY_EACH(row, tally) sum += row->time;
    return sum;
}

cti_uint128 source_total_time(const WaitSource *source)
{
    return tally_sum(&source->results.tallies[TALLY_THREADS]);
}

Key source_group_key(const WaitSource *source, Key key, unsigned by)
{
    const uint64_t path =
        by & BY_PATH ? key.first & ~(uint64_t)KEY_SPARE_BITS : paths_region_key(&source->trace.paths, key.first);
    return (Key){path | (by & BY_PATTERN ? pattern_in(key.first) : 0), by & BY_LOCATION ? key.second : 0};
}

static int compare_groups(const void *left, const void *right, void *arg)
{
    const Paths *paths = *(const Paths **)arg;
    const TallyRow *a = left;
    const TallyRow *b = right;
    if (a->time != b->time) return ORDER(b->time, a->time);
    if (a->key.second != b->key.second) return ORDER(a->key.second, b->key.second);
    const int order = strcmp(paths_region(paths, a->key.first), paths_region(paths, b->key.first));
    return order ? order : ORDER(a->key.first, b->key.first);
}

void source_sort(const WaitSource *source, Tally *groups)
{
    if (!groups->rows.count) return;
    qsort_r(groups->rows.items, groups->rows.count, sizeof(TallyRow), compare_groups,
            &(const Paths *){&source->trace.paths});
    for (size_t i = 0; i < groups->rows.count; i++)
        keymap_probe(&groups->positions, groups->rows.items[i].key)->value = i + 1;
}

int source_group(const WaitSource *source, TallyKind kind, unsigned by, Tally *groups)
{
    TALLY_EACH(row, &source->results.tallies[kind])
    {
        if (row->time || row->extra)
            CTI_TRY(tally_add(groups, source_group_key(source, row->key, by), row->time, row->extra));
    }
    source_sort(source, groups);
    return CTI_SUCCESS;
}

int source_find_largest(const Tally *by_location, Tally *largest)
{
    TALLY_EACH(row, by_location)
    {
        const Key group = {row->key.first, 0};
        if (!tally_get(largest, group).time) CTI_TRY(tally_add(largest, group, row->time, row->key.second));
    }
    return CTI_SUCCESS;
}

bool source_shows(const Run *run, CTI_Table table, const char *region, size_t top)
{
    if (!table || !run_shows(run, region)) return false;
    const bool fits = !top || table->row_count < top;
    table->omitted_count += !fits;
    return fits;
}
