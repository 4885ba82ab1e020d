#include "analysis/calltree/merged.h"

#include <stdlib.h>

/* A blob lists all nodes but TRIE_ROOT, in order. A name is written only with the first node that has its label. */
typedef struct {
    cti_writer out;
    cti_map written; /* for each label, how many others came before it */
} Blob;

static void write_node(Blob *blob, const TrieNode *node, const char *name, const CallTotals *totals)
{
    cti_write(&blob->out, totals, sizeof *totals);
    if (!name) return;
    const size_t known = cti_map_get(&blob->written, node->label);
    cti_write(&blob->out, &(TrieNode){node->parent, (uint32_t)(known == CTI_ABSENT ? blob->written.count : known)},
              sizeof *node);
    if (known != CTI_ABSENT) return;
    cti_write_string(&blob->out, name);
    if (blob->out.status == CTI_SUCCESS)
        blob->out.status = cti_map_put(&blob->written, node->label, blob->written.count);
}

typedef CTI_ARRAY(size_t) Indices;

/* nodes and labels give the tree's for the blob's. */
static int add_node(MergedTree *tree, cti_cursor *cursor, Indices *nodes, Indices *labels)
{
    CallTotals totals;
    cti_read(cursor, &totals, sizeof totals);
    size_t node = nodes->count;
    if (node >= FIRST_PATH) {
        TrieNode path;
        cti_read(cursor, &path, sizeof path);
        if (path.label == labels->count) {
            size_t label = 0;
            CTI_TRY(cti_names_intern(&tree->names, cti_read_string(cursor), &label));
            CTI_TRY(CTI_ARRAY_PUSH(labels, label));
        }
        node = nodes->items[path.parent];
        CTI_TRY(trie_descend(&tree->trie, &node, (uint32_t)labels->items[path.label]));
    }
    CTI_TRY(CTI_ARRAY_RESERVE(&tree->totals, node + 1));
    if (totals.locations) call_totals_add(&tree->totals.items[node], &totals);
    return CTI_ARRAY_PUSH(nodes, node);
}

static int add_blob(MergedTree *tree, const void *blob, size_t size)
{
    Indices nodes = {0};
    Indices labels = {0};
    int result = callcount_add_roots(&tree->trie);
    if (result == CTI_SUCCESS) result = CTI_ARRAY_PUSH(&nodes, TRIE_ROOT);
    if (result == CTI_SUCCESS) result = CTI_ARRAY_RESERVE(&labels, 1);
    for (cti_cursor cursor = {blob, size, false}; cursor.left && result == CTI_SUCCESS;)
        result = add_node(tree, &cursor, &nodes, &labels);
    free(nodes.items);
    free(labels.items);
    return result;
}

static void free_tree(void *state)
{
    MergedTree *tree = state;
    trie_free(&tree->trie);
    cti_names_free(&tree->names);
    free(tree->totals.items);
}

static int merge_blobs(const void *lower, size_t lower_size, const void *upper, size_t upper_size, void *arg,
                       void **merged, size_t *merged_size)
{
    (void)arg;
    MergedTree tree = {0};
    Blob blob = {.out.status = add_blob(&tree, lower, lower_size)};
    if (blob.out.status == CTI_SUCCESS) blob.out.status = add_blob(&tree, upper, upper_size);
    for (size_t node = FIRST_KIND_ROOT; node < tree.trie.nodes.count && blob.out.status == CTI_SUCCESS; node++)
        write_node(&blob, &tree.trie.nodes.items[node], node < FIRST_PATH ? NULL : merged_name(&tree, node),
                   &tree.totals.items[node]);
    free_tree(&tree);
    cti_map_free(&blob.written);
    if (blob.out.status != CTI_SUCCESS) {
        free(blob.out.bytes.items);
        return blob.out.status;
    }
    *merged = blob.out.bytes.items;
    *merged_size = blob.out.bytes.count;
    return CTI_SUCCESS;
}

static int merge(Run *run, void *state)
{
    CallCounter *counter = run_state(run, &callcount_module);
    Blob own = {0};
    for (size_t node = FIRST_KIND_ROOT; node < counter->sums.count; node++) {
        const TrieNode *path = &counter->trie.nodes.items[node];
        write_node(&own, path, node < FIRST_PATH ? NULL : callcount_name(counter, path->label),
                   &counter->sums.items[node].totals);
    }
    cti_map_free(&own.written);
    callcount_module.free(counter);

    void *whole = NULL;
    size_t size = 0;
    int result = run_reduce(run, own.out, merge_blobs, &whole, &size);
    if (whole) result = add_blob(state, whole, size);
    free(whole);
    return result;
}

MODULE(merged_tree_module, "merged-tree", .state_size = sizeof(MergedTree), .needs = {&callcount_module},
       .merge = merge, .free = free_tree);
