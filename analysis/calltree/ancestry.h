/* Common ancestors in a trie, in a time that is logarithmic in their depth. */
#ifndef ANALYSIS_CALLTREE_ANCESTRY_H
#define ANALYSIS_CALLTREE_ANCESTRY_H

#include "analysis/calltree/trie.h"

typedef struct {
    uint32_t depth;
    uint32_t jump; /* an ancestor, whose depth depends on this node's depth alone */
} Ancestors;

/* By node of one trie, which may grow. A zeroed one is empty, and free(items) ends it. */
typedef CTI_ARRAY(Ancestors) Ancestry;

/* Moves *node to the longest path that both it and `other` start with. */
int ancestry_find_common(Ancestry *ancestry, const Trie *trie, size_t *node, size_t other);

#endif
