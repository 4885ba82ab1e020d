#include "analysis/compare/pairing.h"

#include "analysis/flat/flat.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *start;
    size_t length;
} Span;

/* Adding one run's regions of one kind to those of the earlier runs. */
typedef struct {
    PairedRegions *regions;
    size_t run;
    size_t first, first_added; /* where the kind's regions begin, and where this run's do */
} Addition;

enum { EARLIER, ADDED };

/* The unpaired regions of one key, on each side. */
typedef struct {
    size_t count[2];
    size_t last[2];
} Candidates;

static Span whole_name(const char *name)
{
    return (Span){name, strlen(name)};
}

static Span without_position(const char *name)
{
    const char *end = strstr(name, " [{");
    if (!end) end = strstr(name, " [THROTTLED]");
    return end ? (Span){name, (size_t)(end - name)} : whole_name(name);
}

/* The word before the parameters, in which template arguments may hold spaces. */
static Span function_name(const char *name)
{
    const Span signature = without_position(name);
    const char *end = memchr(name, '(', signature.length);
    if (!end || end == name) return signature;
    const char *start = end;
    for (int nesting = 0; start > name && (nesting > 0 || !strchr(" *&", start[-1])); start--)
        nesting += (start[-1] == '>') - (start[-1] == '<');
    return start < end ? (Span){start, (size_t)(end - start)} : signature;
}

static int intern_span(cti_names *keys, Span span, size_t *index)
{
    char *key = strndup(span.start, span.length);
    const int result = key ? cti_names_intern(keys, key, index) : CTI_OUT_OF_MEMORY();
    free(key);
    return result;
}

static int find_candidates(Addition addition, Span (*key_of)(const char *), cti_names *keys, Candidates found[])
{
    for (size_t i = addition.first; i < addition.regions->count; i++) {
        const PairedRegion *region = &addition.regions->items[i];
        const size_t side = i < addition.first_added ? EARLIER : ADDED;
        const bool is_in_run = region->runs[addition.run] != NULL;
        if (is_in_run != (side == ADDED)) continue;
        size_t key = 0;
        CTI_TRY(intern_span(keys, key_of(region->name), &key));
        found[key].count[side]++;
        found[key].last[side] = i;
    }
    return CTI_SUCCESS;
}

/* An added region moves to its partner's entry, and leaves an empty one. */
static int join_by(Addition addition, Span (*key_of)(const char *))
{
    cti_names keys = {0};
    Candidates *found = calloc(addition.regions->count - addition.first + 1, sizeof *found);
    const int result = found ? find_candidates(addition, key_of, &keys, found) : CTI_OUT_OF_MEMORY();
    for (size_t key = 0; result == CTI_SUCCESS && key < keys.texts.count; key++) {
        if (found[key].count[EARLIER] != 1 || found[key].count[ADDED] != 1) continue;
        PairedRegion *earlier = &addition.regions->items[found[key].last[EARLIER]];
        PairedRegion *added = &addition.regions->items[found[key].last[ADDED]];
        earlier->last = added->last;
        earlier->name = added->name;
        earlier->runs[addition.run] = added->runs[addition.run];
        added->runs[addition.run] = NULL;
    }
    free(found);
    cti_names_free(&keys);
    return result;
}

static void drop_empty_entries(Addition addition)
{
    PairedRegions *regions = addition.regions;
    size_t kept = addition.first_added;
    for (size_t i = kept; i < regions->count; i++) {
        if (regions->items[i].runs[addition.run])
            regions->items[kept++] = regions->items[i];
        else
            free((void *)regions->items[i].runs);
    }
    regions->count = kept;
}

static bool follows_other_format(const Run *run)
{
    for (const Run *earlier = run - run->index; earlier < run; earlier++)
        if (strcmp(earlier->input->format, run->input->format) != 0) return true;
    return false;
}

static int add_run(const Run *run, CTI_Location_kind kind, size_t first, PairedRegions *regions)
{
    const Addition addition = {regions, run->index, first, regions->count};
    CTI_Statistics statistics = flat_statistics(run, kind);
    CTI_TRY(CTI_ARRAY_RESERVE(regions, regions->count + CTI_Statistics_region_count(statistics)));
    for (size_t i = 0; i < CTI_Statistics_region_count(statistics); i++) {
        const CTI_Region_statistics **runs = (const CTI_Region_statistics **)calloc(run->count, sizeof *runs);
        if (!runs) return CTI_OUT_OF_MEMORY();
        runs[run->index] = CTI_Statistics_region(statistics, i, 0);
        regions->items[regions->count++] = (PairedRegion){run, runs[run->index]->name, kind, runs};
    }
    if (addition.first == addition.first_added) return CTI_SUCCESS;
    CTI_TRY(join_by(addition, whole_name));
    CTI_TRY(join_by(addition, without_position));
    if (follows_other_format(run)) CTI_TRY(join_by(addition, function_name));
    drop_empty_entries(addition);
    return CTI_SUCCESS;
}

static bool shares_with_first(const PairedRegions *regions, size_t run)
{
    for (size_t i = 0; i < regions->count; i++)
        if (regions->items[i].runs[0] && regions->items[i].runs[run]) return true;
    return false;
}

int pair_regions(const Run runs[], size_t count, PairedRegions *regions)
{
    for (CTI_Location_kind kind = 0; kind <= CTI_LOCATION_OTHER; kind++) {
        const size_t first = regions->count;
        for (size_t run = 0; run < count; run++) CTI_TRY(add_run(&runs[run], kind, first, regions));
    }
    for (size_t run = 1; run < count && regions->count; run++)
        if (!shares_with_first(regions, run))
            return CTI_FAIL(CTI_ERR_MISMATCH, "%s and %s share no region, so they cannot be compared",
                            runs->input->path, runs[run].input->path);
    return CTI_SUCCESS;
}

void paired_regions_free(PairedRegions *regions)
{
    for (size_t i = 0; i < regions->count; i++) free((void *)regions->items[i].runs);
    free(regions->items);
}
