/* Call paths with a value each, and their merging across ranks. A name is stored and sent once, however many paths
 * have it. */
#ifndef ANALYSIS_CALLTREE_PATHTREE_H
#define ANALYSIS_CALLTREE_PATHTREE_H

#include "analysis/calltree/trie.h"
#include "analysis/pass/module.h"

/* Each kind of location has its own tree. Their roots are the first nodes. */
enum { FIRST_KIND_ROOT = 1, FIRST_PATH = FIRST_KIND_ROOT + CTI_LOCATION_KIND_COUNT };

/* Lower labels are the reader's regions, and these are the tree's own names. Every tree has the first two. */
enum { FIRST_NAMED_LABEL = 1 << 30, LABEL_UNKNOWN_CALLERS = FIRST_NAMED_LABEL, LABEL_FOLDED };
#define UNKNOWN_CALLERS "..."
#define FOLDED_PATHS "(folded paths)"

typedef struct {
    size_t size;
    void (*add)(void *sum, const void *added); /* `added` is of later locations */
} PathValueType;

typedef struct {
    const PathValueType *type;
    Trie trie;
    cti_names names;
    CTI_ARRAY(char) values; /* by node, and zeroed at first */
} PathTree;

/* pathtree_free ends it, whatever the result. A zeroed one may be freed too. */
int pathtree_init(PathTree *tree, const PathValueType *type);
void pathtree_free(PathTree *tree);

/* Gives a name's label. */
int pathtree_label(PathTree *tree, const char *name, uint32_t *label);

/* Moves *node to its child of that label, which is added if it is new. */
int pathtree_descend(PathTree *tree, size_t *node, uint32_t label);

/* The child with one of the tree's own names, or CTI_ABSENT. */
size_t pathtree_find(const PathTree *tree, size_t node, const char *name);

/* Of the path's last region. */
const char *pathtree_name(const PathTree *tree, const Run *run, size_t node);

/* It moves when a node is added. */
static inline void *pathtree_value(const PathTree *tree, size_t node)
{
    return tree->values.items + node * tree->type->size;
}

static inline size_t pathtree_count(const PathTree *tree)
{
    return tree->trie.nodes.count - FIRST_PATH;
}

/* Collective, with the same result on every rank. Rank 0's tree becomes the sum of all, in which every label is a
 * name, since regions have other indices on each rank. The others' are freed. Fails with CTI_ERR_LIMIT as soon as a
 * sum has more than `most_paths`. */
int pathtree_merge(PathTree *tree, const Run *run, size_t most_paths);

#endif
