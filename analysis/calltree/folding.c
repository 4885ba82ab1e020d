/* The first pass sums each path's cost into a sketch, by a hash of its names, and the sketch suggests a threshold. The
 * second counts exactly, but only the paths that may reach the threshold. Last, rank 0 folds those that did not. */
#include "analysis/calltree/folding.h"

#include "analysis/calltree/sketch.h"
#include "cti/collective.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    Run *run;
    double scale; /* from amounts to the sketch's whole weights */
    Sketch *sketch;
    uint64_t threshold; /* a weight; 0 in the first pass */
    CallCounter kept;   /* in the second pass */

    CTI_ARRAY(uint64_t) region_hashes;
    CTI_ARRAY(uint64_t) keys;      /* of a trace's open calls that are not folded, or by node of a profile's tree */
    size_t folded_depth;           /* the open calls that are */
    CTI_ARRAY(CTI_Record) records; /* what is left of a batch */
} Folding;

/* Keys */

static uint64_t mix(uint64_t key, uint64_t added)
{
    key = (key ^ key >> 30) * 0xBF58476D1CE4E5B9U + added;
    key = (key ^ key >> 27) * 0x94D049BB133111EBU;
    return key ^ key >> 31;
}

static int hash_new_regions(Folding *folding)
{
    CTI_TRY(run_learn_regions(folding->run));
    while (folding->region_hashes.count < folding->run->regions.count) {
        uint64_t hash = 1;
        for (const char *next = folding->run->regions.items[folding->region_hashes.count].name; *next; next++)
            hash = mix(hash, (unsigned char)*next);
        CTI_TRY(CTI_ARRAY_PUSH(&folding->region_hashes, hash));
    }
    return CTI_SUCCESS;
}

static uint64_t key_of(const Folding *folding, uint64_t caller, uint32_t label)
{
    return mix(caller, label < FIRST_NAMED_LABEL ? folding->region_hashes.items[label] : label);
}

/* Trees */

/* Where a node of one tree goes in another. */
typedef struct {
    size_t node;
    bool is_folded; /* the caller of fold_into sets this for the paths to fold */
} Target;

static int fold_into(PathTree *sum, const PathTree *tree, Target targets[])
{
    for (size_t node = FIRST_KIND_ROOT; node < tree->trie.nodes.count; node++) {
        const TrieNode *path = &tree->trie.nodes.items[node];
        const CallTotals *totals = pathtree_value(tree, node);
        Target *target = &targets[node];
        if (targets[path->parent].is_folded) {
            *target = targets[path->parent];
            CallTotals *folded = pathtree_value(sum, target->node);
            folded->exclusive = CTI_Amount_add(folded->exclusive, totals->exclusive);
            continue;
        }
        target->node = targets[path->parent].node;
        CTI_TRY(pathtree_descend(sum, &target->node, target->is_folded ? LABEL_FOLDED : path->label));
        call_totals_add(pathtree_value(sum, target->node), totals);
    }
    return CTI_SUCCESS;
}

static double weight_of(const Folding *folding, const PathTree *tree, size_t node)
{
    const CallTotals *totals = pathtree_value(tree, node);
    return CTI_Amount_to_double(totals->inclusive) * folding->scale;
}

/* Profiles, whose locations each fit in memory */

static int find_keys(Folding *folding, const PathTree *tree)
{
    CTI_TRY(CTI_ARRAY_RESERVE(&folding->keys, tree->trie.nodes.count));
    uint64_t *keys = folding->keys.items;
    for (size_t node = FIRST_KIND_ROOT; node < tree->trie.nodes.count; node++) {
        const TrieNode *path = &tree->trie.nodes.items[node];
        keys[node] = node < FIRST_PATH ? node : key_of(folding, keys[path->parent], path->label);
    }
    return CTI_SUCCESS;
}

static int weigh_tree(Folding *folding, const PathTree *tree)
{
    for (size_t node = FIRST_PATH; node < tree->trie.nodes.count; node++) {
        const double weight = ceil(weight_of(folding, tree, node));
        sketch_add(folding->sketch, folding->keys.items[node], weight < 0x1p64 ? (uint64_t)weight : UINT64_MAX);
    }
    return CTI_SUCCESS;
}

static int count_tree(Folding *folding, const PathTree *tree)
{
    Target *targets = calloc(tree->trie.nodes.count, sizeof *targets);
    if (!targets) return CTI_OUT_OF_MEMORY();
    for (size_t node = FIRST_PATH; node < tree->trie.nodes.count; node++)
        targets[node].is_folded = !sketch_may_reach(folding->sketch, folding->keys.items[node], folding->threshold);
    const int result = fold_into(&folding->kept.tree, tree, targets);
    free(targets);
    return result;
}

static int read_profile(Folding *folding, size_t location)
{
    const CTI_Location_summary *summary = NULL;
    CTI_TRY(CTI_Reader_read(folding->run->reader, location, CTI_READ_PROFILE, NULL, NULL, &summary));
    if (summary->unreadable) return CTI_SUCCESS;
    CTI_TRY(hash_new_regions(folding));
    CallCounter own;
    int result = callcount_init(&own, folding->run);
    if (result == CTI_SUCCESS) result = callcount_end_location(&own, location, summary);
    if (result == CTI_SUCCESS) result = find_keys(folding, &own.tree);
    if (result == CTI_SUCCESS) result = (folding->threshold ? count_tree : weigh_tree)(folding, &own.tree);
    callcount_free(&own);
    return result;
}

/* Traces */

static uint64_t key_of_call(const Folding *folding, const CTI_Record *enter)
{
    return key_of(folding, folding->keys.items[folding->keys.count - 1], enter->region);
}

static int weigh_records(size_t location, const CTI_Record *records, size_t count, void *arg)
{
    (void)location;
    Folding *folding = arg;
    CTI_TRY(hash_new_regions(folding));
    for (const CTI_Record *record = records; record < records + count; record++) {
        if (record->kind == CTI_RECORD_LEAVE) {
            sketch_add(folding->sketch, folding->keys.items[--folding->keys.count], record->inclusive);
        } else {
            const uint64_t key = key_of_call(folding, record);
            CTI_TRY(CTI_ARRAY_PUSH(&folding->keys, key));
        }
    }
    return CTI_SUCCESS;
}

/* A folded call becomes one of LABEL_FOLDED, and those within it are dropped. */
static int filter_record(Folding *folding, CTI_Record record)
{
    if (folding->folded_depth) {
        if (record.kind == CTI_RECORD_ENTER)
            folding->folded_depth++;
        else
            folding->folded_depth--;
        if (folding->folded_depth) return CTI_SUCCESS;
    } else if (record.kind == CTI_RECORD_LEAVE) {
        folding->keys.count--;
    } else {
        const uint64_t key = key_of_call(folding, &record);
        if (sketch_may_reach(folding->sketch, key, folding->threshold)) {
            CTI_TRY(CTI_ARRAY_PUSH(&folding->keys, key));
        } else {
            record.region = LABEL_FOLDED;
            folding->folded_depth = 1;
        }
    }
    return CTI_ARRAY_PUSH(&folding->records, record);
}

static int count_records(size_t location, const CTI_Record *records, size_t count, void *arg)
{
    Folding *folding = arg;
    CTI_TRY(hash_new_regions(folding));
    folding->records.count = 0;
    for (size_t i = 0; i < count; i++) CTI_TRY(filter_record(folding, records[i]));
    return callcount_add_records(&folding->kept, location, folding->records.items, folding->records.count);
}

static int read_trace(Folding *folding, size_t location)
{
    const CTI_Location_summary *summary = NULL;
    folding->keys.count = 0;
    CTI_TRY(CTI_ARRAY_PUSH(&folding->keys, FIRST_KIND_ROOT + run_location(folding->run, location)->kind));
    CTI_TRY(CTI_Reader_read(folding->run->reader, location, CTI_READ_CALLS | CTI_READ_NO_FAULTS,
                            folding->threshold ? count_records : weigh_records, folding, &summary));
    if (summary->unreadable || !folding->threshold) return CTI_SUCCESS;
    return callcount_end_location(&folding->kept, location, summary);
}

/* Passes */

/* Collective. */
static int read_share(Folding *folding)
{
    const Run *run = folding->run;
    int result = CTI_SUCCESS;
    for (size_t i = 0; i < run->share_count && result == CTI_SUCCESS; i++)
        result = (run->input->has_records ? read_trace : read_profile)(folding, run->share[i]);
    return CTI_Agree(run->group, result);
}

/* Which locations ran one of several paths, and what they cost there, cannot be told from their totals. */
static void clear_folded_maxima(PathTree *tree)
{
    for (size_t node = FIRST_PATH; node < tree->trie.nodes.count; node++) {
        CallTotals *totals = pathtree_value(tree, node);
        if (tree->trie.nodes.items[node].label == LABEL_FOLDED)
            *totals = (CallTotals){
                .calls = totals->calls, totals->inclusive, totals->exclusive, .time_class = CTI_CLASS_OTHER};
    }
}

static int fold_cheap_paths(const Folding *folding, const PathTree *kept, PathTree *tree)
{
    CTI_TRY(pathtree_init(tree, &call_totals_type));
    for (size_t i = 0; i < kept->names.texts.count; i++) /* so that labels mean the same in both */
        CTI_TRY(pathtree_label(tree, kept->names.texts.items[i], &(uint32_t){0}));
    Target *targets = calloc(kept->trie.nodes.count, sizeof *targets);
    if (!targets) return CTI_OUT_OF_MEMORY();
    for (size_t node = FIRST_PATH; node < kept->trie.nodes.count; node++)
        targets[node].is_folded = weight_of(folding, kept, node) < (double)folding->threshold;
    const int result = fold_into(tree, kept, targets);
    free(targets);
    clear_folded_maxima(tree);
    return result;
}

static int make_tree(Folding *folding, size_t most_paths, PathTree *tree)
{
    const Run *run = folding->run;
    CTI_TRY(CTI_Agree(run->group, sketch_create(&folding->sketch)));
    CTI_TRY(read_share(folding));
    CTI_TRY(sketch_merge(folding->sketch, run->group));
    folding->threshold = sketch_threshold(folding->sketch, most_paths / 2); /* each may call folded ones */

    CTI_TRY(CTI_Agree(run->group, callcount_init(&folding->kept, run)));
    CTI_TRY(read_share(folding));
    CTI_TRY(pathtree_merge(&folding->kept.tree, run, TRIE_MOST_NODES));
    return run->rank == 0 ? fold_cheap_paths(folding, &folding->kept.tree, tree) : CTI_SUCCESS;
}

int folding_make_tree(Run *run, size_t most_paths, PathTree *tree, long double *threshold)
{
    /* A profile's times have fractions, and are weighed in nanoseconds. */
    const uint64_t per_second = run->input->has_records ? 0 : run->metric->ticks_per_second;
    Folding folding = {run, .scale = per_second ? 1e9 / (double)per_second : 1};
    const int result = make_tree(&folding, most_paths, tree);
    *threshold = (long double)folding.threshold / folding.scale;
    free(folding.sketch);
    callcount_free(&folding.kept);
    free(folding.region_hashes.items);
    free(folding.keys.items);
    free(folding.records.items);
    return result;
}
