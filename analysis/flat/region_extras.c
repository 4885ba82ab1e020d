/* Between ranks a region is its name, its kind and its extras. They are sorted by the first two, and merge up a tree.
 */
#include "analysis/flat/region_extras.h"

#include "analysis/flat/flat.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    /* Of this rank's locations, by the reader's region. */
    CTI_ARRAY(LongestCall) longest[CTI_LOCATION_KIND_COUNT];
    CTI_ARRAY(Combined) metrics[CTI_LOCATION_KIND_COUNT]; /* each region has one for each selected metric */

    /* On rank 0, once merged. */
    void *merged;
    CTI_ARRAY(cti_cursor) entries; /* each is at the start of a region in `merged` */
} State;

typedef struct {
    const char *name;
    uint64_t kind;
} Key;

static size_t metric_count(const Run *run)
{
    return run_has_measures(run) ? run->input->selected_metric_count : 0;
}

/* `next` is of a later location. */
static void keep_longer(LongestCall *longest, LongestCall next)
{
    if (next.is_known && (!longest->is_known || next.value > longest->value)) *longest = next;
}

static int add_location(Run *run, void *arg, size_t location, const CTI_Location_summary *summary)
{
    State *state = arg;
    const CTI_Location_kind kind = run_location(run, location)->kind;
    const size_t metrics = metric_count(run);
    if (!summary->longest && !metrics) return CTI_SUCCESS;
    CTI_TRY(CTI_ARRAY_RESERVE(&state->longest[kind], run->regions.count));
    CTI_TRY(CTI_ARRAY_RESERVE(&state->metrics[kind], run->regions.count * metrics));
    state->longest[kind].count = run->regions.count;
    for (size_t i = 0; i < summary->row_count; i++) {
        const size_t region = summary->rows[i].region;
        /* A Cube file may have time in a region and no longest visit. */
        if (summary->longest && (summary->longest[i] > 0 || summary->rows[i].inclusive == 0))
            keep_longer(&state->longest[kind].items[region], (LongestCall){summary->longest[i], location, true});
        if (metrics)
            measures_add(run, &state->metrics[kind].items[region * metrics],
                         measures_of_row(run, summary, i, &(CTI_Values){0}));
    }
    return CTI_SUCCESS;
}

static void write_entry(cti_writer *out, Key key, const LongestCall *longest, const Combined metrics[], size_t count)
{
    cti_write_string(out, key.name);
    cti_write_u64(out, key.kind);
    cti_write(out, longest, sizeof *longest);
    if (count) cti_write(out, metrics, count * sizeof *metrics);
}

static Key read_key(cti_cursor *entry)
{
    const char *name = cti_read_string(entry);
    return (Key){name, cti_read_u64(entry)};
}

static Key read_entry(const Run *run, cti_cursor *entry, RegionExtras *extras)
{
    const Key key = read_key(entry);
    cti_read(entry, &extras->longest, sizeof extras->longest);
    cti_read(entry, extras->metrics, metric_count(run) * sizeof *extras->metrics);
    return key;
}

static int compare_key_with_entry(const void *left, const void *right)
{
    const Key *a = left;
    cti_cursor entry = *(const cti_cursor *)right;
    const Key b = read_key(&entry);
    const int order = strcmp(a->name, b.name);
    return order ? order : ORDER(a->kind, b.kind);
}

static int compare_entries(cti_cursor a, cti_cursor b)
{
    if (!a.left || !b.left) return a.left ? -1 : 1;
    const Key key = read_key(&a);
    return compare_key_with_entry(&key, &b);
}

static int merge_entries(const void *lower, size_t lower_size, const void *upper, size_t upper_size, void *arg,
                         void **merged, size_t *merged_size)
{
    const Run *run = arg;
    cti_cursor left = {lower, lower_size, false};
    cti_cursor right = {upper, upper_size, false};
    cti_writer out = {0};
    while (left.left || right.left) {
        const int order = compare_entries(left, right);
        RegionExtras extras;
        const Key key = read_entry(run, order <= 0 ? &left : &right, &extras);
        if (order == 0) {
            RegionExtras more;
            (void)read_entry(run, &right, &more);
            keep_longer(&extras.longest, more.longest);
            if (metric_count(run)) measures_combine(run, extras.metrics, more.metrics);
        }
        write_entry(&out, key, &extras.longest, extras.metrics, metric_count(run));
    }
    if (out.status != CTI_SUCCESS) {
        free(out.bytes.items);
        return out.status;
    }
    *merged = out.bytes.items;
    *merged_size = out.bytes.count;
    return CTI_SUCCESS;
}

static int compare_names(const void *a, const void *b, void *arg)
{
    const RunRegion *regions = arg;
    return strcmp(regions[*(const size_t *)a].name, regions[*(const size_t *)b].name);
}

static cti_writer write_own(const Run *run, const State *state)
{
    const size_t count = metric_count(run);
    size_t *order = calloc(run->regions.count + 1, sizeof *order);
    if (!order) return (cti_writer){.status = CTI_OUT_OF_MEMORY()};
    for (size_t i = 0; i < run->regions.count; i++) order[i] = i;
    qsort_r(order, run->regions.count, sizeof *order, compare_names, run->regions.items);
    cti_writer out = {0};
    for (const size_t *region = order; region < order + run->regions.count; region++) {
        for (size_t kind = 0; kind < CTI_LOCATION_KIND_COUNT; kind++) {
            if (*region >= state->longest[kind].count) continue;
            const LongestCall *longest = &state->longest[kind].items[*region];
            const Combined *metrics = count ? &state->metrics[kind].items[*region * count] : NULL;
            if (longest->is_known || (metrics && metrics->has_value))
                write_entry(&out, (Key){run->regions.items[*region].name, kind}, longest, metrics, count);
        }
    }
    free(order);
    return out;
}

static void free_state(void *arg)
{
    State *state = arg;
    for (size_t kind = 0; kind < CTI_LOCATION_KIND_COUNT; kind++) {
        free(state->longest[kind].items);
        free(state->metrics[kind].items);
    }
    free(state->merged);
    free(state->entries.items);
    *state = (State){0};
}

static int merge(Run *run, void *arg)
{
    State *state = arg;
    const cti_writer own = write_own(run, state);
    free_state(state);
    size_t size = 0;
    CTI_TRY(run_reduce(run, own, merge_entries, &state->merged, &size));
    for (cti_cursor rest = {state->merged, state->merged ? size : 0, false}; rest.left;) {
        CTI_TRY(CTI_ARRAY_PUSH(&state->entries, rest));
        RegionExtras skipped;
        (void)read_entry(run, &rest, &skipped);
    }
    return CTI_SUCCESS;
}

MODULE(region_extras_module, "region-extras", .state_size = sizeof(State), .reads = CTI_READ_PROFILE | CTI_READ_LONGEST,
       .end_location = add_location, .merge = merge, .free = free_state);

void region_extras_get(const Run *run, const CTI_Region_statistics *region, RegionExtras *extras)
{
    const State *state = run_state(run, &region_extras_module);
    const Key key = {region->name, flat_kind(run, region)};
    *extras = (RegionExtras){0};
    if (!state->entries.count) return;
    const cti_cursor *found =
        bsearch(&key, state->entries.items, state->entries.count, sizeof *found, compare_key_with_entry);
    if (found) (void)read_entry(run, &(cti_cursor){found->next, found->left, false}, extras);
}
