/* A set of paths of labels, each numbered after its parent. */
#ifndef ANALYSIS_CALLTREE_TRIE_H
#define ANALYSIS_CALLTREE_TRIE_H

#include "cti/base/array.h"
#include "cti/base/map.h"

/* The empty path. */
enum { TRIE_ROOT = 0, TRIE_MOST_NODES = 1 << 25 };

typedef struct {
    uint32_t parent, label;
} TrieNode;

/* A zeroed one has no nodes, and gets its root with its first path. */
typedef struct {
    CTI_ARRAY(TrieNode) nodes;
    cti_map children;
} Trie;

static inline uint64_t trie_key(size_t parent, uint32_t label)
{
    return (uint64_t)parent << 32 | label;
}

/* The child, or CTI_ABSENT. */
static inline size_t trie_find(const Trie *trie, size_t parent, uint32_t label)
{
    return cti_map_get(&trie->children, trie_key(parent, label));
}

/* Moves *node to its child of that label, which is added if it is new. */
int trie_descend(Trie *trie, size_t *node, uint32_t label);

void trie_free(Trie *trie);

#endif
