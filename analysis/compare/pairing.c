#include "analysis/compare/pairing.h"

#include "cti/base/names.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *start;
    size_t length;
} Span;

/* The unpaired regions of one key. */
typedef struct {
    size_t count[2];
    size_t pair[2]; /* the last one's index */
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

static int find_candidates(const RegionPairs *pairs, Span (*key_of)(const char *), cti_names *keys, Candidates found[])
{
    for (size_t i = 0; i < pairs->count; i++) {
        const RegionPair *pair = &pairs->items[i];
        if (!pair->runs[0] == !pair->runs[1]) continue;
        const size_t run = pair->runs[1] != NULL;
        size_t key = 0;
        CTI_TRY(intern_span(keys, key_of(pair->runs[run]->name), &key));
        found[key].count[run]++;
        found[key].pair[run] = i;
    }
    return CTI_SUCCESS;
}

/* A region of the second run moves to its partner's pair, and leaves an empty one. */
static int join_by(RegionPairs *pairs, Span (*key_of)(const char *))
{
    cti_names keys = {0};
    Candidates *found = calloc(pairs->count + 1, sizeof *found);
    const int result = found ? find_candidates(pairs, key_of, &keys, found) : CTI_OUT_OF_MEMORY();
    for (size_t key = 0; result == CTI_SUCCESS && key < keys.texts.count; key++) {
        if (found[key].count[0] != 1 || found[key].count[1] != 1) continue;
        RegionPair *second = &pairs->items[found[key].pair[1]];
        pairs->items[found[key].pair[0]].runs[1] = second->runs[1];
        second->runs[1] = NULL;
    }
    free(found);
    cti_names_free(&keys);
    return result;
}

int pair_regions(const CTI_Statistics runs[2], bool across_formats, RegionPairs *pairs)
{
    for (size_t run = 0; run < 2; run++) {
        for (size_t i = 0; i < CTI_Statistics_region_count(runs[run]); i++) {
            RegionPair pair = {0};
            pair.runs[run] = CTI_Statistics_region(runs[run], i, 0);
            CTI_TRY(CTI_ARRAY_PUSH(pairs, pair));
        }
    }
    CTI_TRY(join_by(pairs, whole_name));
    CTI_TRY(join_by(pairs, without_position));
    if (across_formats) CTI_TRY(join_by(pairs, function_name));

    size_t kept = 0;
    for (size_t i = 0; i < pairs->count; i++)
        if (pairs->items[i].runs[0] || pairs->items[i].runs[1]) pairs->items[kept++] = pairs->items[i];
    pairs->count = kept;
    return CTI_SUCCESS;
}
