/* Merging the ranks' trees by name, and putting the result in order. */
#include "cti/collective.h"
#include "tools/analysis/callcount.h"
#include "tools/analysis/merge.h"
#include "tools/analysis/order.h"

#include <stdlib.h>
#include <string.h>

/* A tree whose labels are indices of names. */
typedef struct {
    Trie trie;
    cti_names names;
    CTI_ARRAY(CallTotals) totals; /* by node */
} NamedTree;

/* A blob lists all nodes but the root, in order. */
static void write_node(cti_writer *blob, size_t parent, const char *name, const CallTotals *totals)
{
    cti_write_u64(blob, parent);
    cti_write_string(blob, name);
    cti_write(blob, totals, sizeof *totals);
}

static int add_node(NamedTree *tree, size_t *node, const char *name, const CallTotals *totals)
{
    size_t label = 0;
    CTI_TRY(cti_names_intern(&tree->names, name, &label));
    CTI_TRY(trie_descend(&tree->trie, node, (uint32_t)label));
    CTI_TRY(CTI_ARRAY_RESERVE(&tree->totals, *node + 1));
    call_totals_add(&tree->totals.items[*node], totals);
    return CTI_SUCCESS;
}

/* Nodes that the filter left with no location are dropped here. */
static int add_blob(NamedTree *tree, const void *blob, size_t size)
{
    CTI_ARRAY(size_t) nodes = {0}; /* the tree's, by the blob's */
    int result = CTI_ARRAY_PUSH(&nodes, TRIE_ROOT);
    for (cti_cursor cursor = {blob, size, false}; cursor.left && result == CTI_SUCCESS;) {
        size_t node = nodes.items[cti_read_u64(&cursor)];
        const char *name = cti_read_string(&cursor);
        CallTotals totals;
        cti_read(&cursor, &totals, sizeof totals);
        if (totals.locations) result = add_node(tree, &node, name, &totals);
        if (result == CTI_SUCCESS) result = CTI_ARRAY_PUSH(&nodes, node);
    }
    free(nodes.items);
    return result;
}

static const char *name_of(const NamedTree *tree, size_t node)
{
    return tree->names.texts.items[tree->trie.nodes.items[node].label];
}

static void free_named(NamedTree *tree)
{
    trie_free(&tree->trie);
    cti_names_free(&tree->names);
    free(tree->totals.items);
}

static int merge_blobs(const void *lower, size_t lower_size, const void *upper, size_t upper_size, void *arg,
                       void **merged, size_t *merged_size)
{
    (void)arg;
    NamedTree tree = {0};
    cti_writer blob = {.status = add_blob(&tree, lower, lower_size)};
    if (blob.status == CTI_SUCCESS) blob.status = add_blob(&tree, upper, upper_size);
    for (size_t node = 1; node < tree.trie.nodes.count && blob.status == CTI_SUCCESS; node++)
        write_node(&blob, tree.trie.nodes.items[node].parent, name_of(&tree, node), &tree.totals.items[node]);
    free_named(&tree);
    if (blob.status != CTI_SUCCESS) {
        free(blob.bytes.items);
        return blob.status;
    }
    *merged = blob.bytes.items;
    *merged_size = blob.bytes.count;
    return CTI_SUCCESS;
}

static int compare_by_parent_then_cost(const void *left, const void *right, void *arg)
{
    const NamedTree *tree = arg;
    const size_t a = *(const size_t *)left;
    const size_t b = *(const size_t *)right;
    int order = ORDER(tree->trie.nodes.items[a].parent, tree->trie.nodes.items[b].parent);
    if (!order) order = CTI_Amount_compare(tree->totals.items[b].inclusive, tree->totals.items[a].inclusive);
    return order ? order : strcmp(name_of(tree, a), name_of(tree, b));
}

typedef struct {
    size_t descendants, position, next_child_position;
} Place;

/* `sorted` has each node after its parent, and siblings in their order. */
static void place_depth_first(const NamedTree *named, const size_t sorted[], Place places[], CallTree *tree)
{
    const TrieNode *paths = named->trie.nodes.items;
    for (size_t node = tree->node_count; node > 0; node--)
        places[paths[node].parent].descendants += places[node].descendants + 1;
    places[TRIE_ROOT].position = CTI_ABSENT;
    for (size_t i = 0; i < tree->node_count; i++) {
        const size_t node = sorted[i];
        Place *place = &places[node];
        Place *parent = &places[paths[node].parent];
        place->position = parent->next_child_position;
        place->next_child_position = place->position + 1;
        parent->next_child_position += place->descendants + 1;
        const size_t depth = parent->position == CTI_ABSENT ? 0 : tree->nodes[parent->position].depth + 1;
        tree->nodes[place->position] =
            (CallNode){name_of(named, node), parent->position, depth, place->descendants, named->totals.items[node]};
        if (!depth) tree->total = CTI_Amount_add(tree->total, named->totals.items[node].inclusive);
    }
}

static int put_in_order(NamedTree *named, CallTree *tree)
{
    if (named->trie.nodes.count <= 1) return CTI_SUCCESS;
    const size_t count = named->trie.nodes.count - 1;
    size_t *sorted = calloc(count, sizeof *sorted);
    Place *places = calloc(count + 1, sizeof *places);
    tree->nodes = calloc(count, sizeof *tree->nodes);
    const bool allocated = sorted && places && tree->nodes;
    if (allocated) {
        for (size_t i = 0; i < count; i++) sorted[i] = i + 1;
        qsort_r(sorted, count, sizeof *sorted, compare_by_parent_then_cost, named);
        tree->node_count = count;
        place_depth_first(named, sorted, places, tree);
        tree->names = named->names;
        named->names = (cti_names){0};
    }
    free(sorted);
    free(places);
    return allocated ? CTI_SUCCESS : CTI_OUT_OF_MEMORY();
}

static int adopt(CallTree *tree, const void *blob, size_t size)
{
    NamedTree named = {0};
    int result = add_blob(&named, blob, size);
    if (result == CTI_SUCCESS) result = put_in_order(&named, tree);
    free_named(&named);
    return result;
}

int calltree_merge(CallTree *tree)
{
    cti_writer own = {0};
    const CallCounter *counter = tree->counter;
    for (size_t node = 1; counter && node < counter->sums.count; node++) {
        const TrieNode *path = &counter->trie.nodes.items[node];
        write_node(&own, path->parent, callcount_name(counter, path->label), &counter->sums.items[node].totals);
    }
    calltree_free(tree);

    void *whole = NULL;
    size_t size = 0;
    int result = merge_to_root(&own, merge_blobs, &whole, &size);
    if (whole && result == CTI_SUCCESS) result = adopt(tree, whole, size);
    free(whole);
    return CTI_Agree(CTI_GROUP_WORLD, result);
}

void calltree_free(CallTree *tree)
{
    callcount_free(tree->counter);
    free(tree->nodes);
    cti_names_free(&tree->names);
    *tree = (CallTree){.input = tree->input};
}

double call_imbalance(const CallTotals *totals)
{
    const double sum = CTI_Amount_to_double(totals->inclusive);
    return sum > 0 ? CTI_Amount_to_double(totals->max) * (double)totals->locations / sum : 1;
}
