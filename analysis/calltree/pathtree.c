#include "analysis/calltree/pathtree.h"

#include "cti/collective.h"

#include <stdlib.h>

int pathtree_init(PathTree *tree, const PathValueType *type)
{
    *tree = (PathTree){.type = type};
    CTI_TRY(pathtree_label(tree, UNKNOWN_CALLERS, &(uint32_t){0}));
    CTI_TRY(pathtree_label(tree, FOLDED_PATHS, &(uint32_t){0}));
    for (uint32_t kind = 0; kind < CTI_LOCATION_KIND_COUNT; kind++)
        CTI_TRY(pathtree_descend(tree, &(size_t){TRIE_ROOT}, kind));
    return CTI_SUCCESS;
}

void pathtree_free(PathTree *tree)
{
    trie_free(&tree->trie);
    cti_names_free(&tree->names);
    free(tree->values.items);
    *tree = (PathTree){0};
}

int pathtree_label(PathTree *tree, const char *name, uint32_t *label)
{
    size_t index = 0;
    CTI_TRY(cti_names_intern(&tree->names, name, &index));
    *label = (uint32_t)(FIRST_NAMED_LABEL + index);
    return CTI_SUCCESS;
}

int pathtree_descend(PathTree *tree, size_t *node, uint32_t label)
{
    CTI_TRY(trie_descend(&tree->trie, node, label));
    return CTI_ARRAY_RESERVE(&tree->values, (*node + 1) * tree->type->size);
}

size_t pathtree_find(const PathTree *tree, size_t node, const char *name)
{
    const size_t index = cti_names_find(&tree->names, name);
    return index == CTI_ABSENT ? CTI_ABSENT : trie_find(&tree->trie, node, (uint32_t)(FIRST_NAMED_LABEL + index));
}

const char *pathtree_name(const PathTree *tree, const Run *run, size_t node)
{
    const uint32_t label = tree->trie.nodes.items[node].label;
    return label < FIRST_NAMED_LABEL ? run->regions.items[label].name
                                     : tree->names.texts.items[label - FIRST_NAMED_LABEL];
}

/* A blob lists all nodes but TRIE_ROOT, in order. It numbers labels as they first come, and gives their names then. */

/* `numbers` has the blob's number for each label so far. */
static int write_node(const PathTree *tree, const Run *run, size_t node, cti_map *numbers, cti_writer *out)
{
    const TrieNode *path = &tree->trie.nodes.items[node];
    cti_write(out, pathtree_value(tree, node), tree->type->size);
    if (node < FIRST_PATH) return out->status;
    const size_t known = cti_map_get(numbers, path->label);
    cti_write(out, &(TrieNode){path->parent, (uint32_t)(known == CTI_ABSENT ? numbers->count : known)}, sizeof *path);
    if (known != CTI_ABSENT) return out->status;
    cti_write_string(out, pathtree_name(tree, run, node));
    CTI_TRY(out->status);
    return cti_map_put(numbers, path->label, numbers->count);
}

/* Frees the tree. */
static cti_writer blob_of(PathTree *tree, const Run *run)
{
    cti_writer out = {0};
    cti_map numbers = {0};
    cti_map_free(&tree->trie.children);
    for (size_t node = FIRST_KIND_ROOT; node < tree->trie.nodes.count && out.status == CTI_SUCCESS; node++)
        out.status = write_node(tree, run, node, &numbers, &out);
    cti_map_free(&numbers);
    pathtree_free(tree);
    return out;
}

typedef struct {
    cti_cursor in;
    size_t most_paths;
    CTI_ARRAY(uint32_t) nodes, labels; /* the tree's, for the blob's */
    void *value;                       /* aligned, unlike those in the blob */
} BlobReader;

static int read_path(PathTree *tree, BlobReader *reader, size_t *node)
{
    TrieNode path;
    cti_read(&reader->in, &path, sizeof path);
    if (path.label >= reader->labels.count) {
        CTI_TRY(CTI_ARRAY_PUSH(&reader->labels, 0));
        CTI_TRY(pathtree_label(tree, cti_read_string(&reader->in), &reader->labels.items[path.label]));
    }
    *node = reader->nodes.items[path.parent];
    CTI_TRY(pathtree_descend(tree, node, reader->labels.items[path.label]));
    if (pathtree_count(tree) <= reader->most_paths) return CTI_SUCCESS;
    return CTI_FAIL(CTI_ERR_LIMIT, "there are more than %zu call paths; select fewer locations or less time",
                    reader->most_paths);
}

static int read_nodes(PathTree *tree, BlobReader *reader)
{
    CTI_TRY(CTI_ARRAY_PUSH(&reader->nodes, TRIE_ROOT));
    while (reader->in.left) {
        size_t node = reader->nodes.count;
        cti_read(&reader->in, reader->value, tree->type->size);
        if (node >= FIRST_PATH) CTI_TRY(read_path(tree, reader, &node));
        tree->type->add(pathtree_value(tree, node), reader->value);
        CTI_TRY(CTI_ARRAY_PUSH(&reader->nodes, (uint32_t)node));
    }
    return CTI_SUCCESS;
}

static int add_blob(PathTree *tree, const void *blob, size_t size, size_t most_paths)
{
    BlobReader reader = {{blob, size, false}, most_paths, .value = malloc(tree->type->size)};
    const int result = reader.value ? read_nodes(tree, &reader) : CTI_OUT_OF_MEMORY();
    free(reader.nodes.items);
    free(reader.labels.items);
    free(reader.value);
    return result;
}

typedef struct {
    const PathValueType *type;
    const Run *run;
    size_t most_paths;
} Merging;

static int merge_blobs(const void *lower, size_t lower_size, const void *upper, size_t upper_size, void *arg,
                       void **merged, size_t *merged_size)
{
    const Merging *merging = arg;
    PathTree tree;
    cti_writer sum = {.status = pathtree_init(&tree, merging->type)};
    if (sum.status == CTI_SUCCESS) sum.status = add_blob(&tree, lower, lower_size, merging->most_paths);
    if (sum.status == CTI_SUCCESS) sum.status = add_blob(&tree, upper, upper_size, merging->most_paths);
    if (sum.status == CTI_SUCCESS) sum = blob_of(&tree, merging->run);
    pathtree_free(&tree);
    if (sum.status != CTI_SUCCESS) {
        free(sum.bytes.items);
        return sum.status;
    }
    *merged = sum.bytes.items;
    *merged_size = sum.bytes.count;
    return CTI_SUCCESS;
}

int pathtree_merge(PathTree *tree, const Run *run, size_t most_paths)
{
    Merging merging = {tree->type, run, most_paths};
    const cti_writer own = blob_of(tree, run);
    void *whole = NULL;
    size_t size = 0;
    int result = CTI_Agree(run->group, own.status);
    if (result == CTI_SUCCESS)
        result =
            CTI_Reduce_blobs(run->group, own.bytes.items, own.bytes.count, merge_blobs, &merging, 0, &whole, &size);
    free(own.bytes.items);
    if (whole) result = pathtree_init(tree, merging.type);
    if (whole && result == CTI_SUCCESS) result = add_blob(tree, whole, size, most_paths);
    free(whole);
    return CTI_Agree(run->group, result);
}
