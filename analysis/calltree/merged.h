/* The call tree of all locations. */
#ifndef ANALYSIS_CALLTREE_MERGED_H
#define ANALYSIS_CALLTREE_MERGED_H

#include "analysis/calltree/callcount.h"

enum { USUAL_MOST_PATHS = 1 << 22, GREATEST_MOST_PATHS = TRIE_MOST_NODES / 2 };

/* The state of merged_tree_module. */
typedef struct {
    size_t most_paths;   /* a tree with more is folded. Another module may set it in its `begin` */
    CallCounter counter; /* during the pass */
    bool is_too_large;   /* and so the counter was freed */

    /* On rank 0, after the merge. */
    PathTree paths;           /* of CallTotals */
    long double folded_below; /* the cost that a path needed to keep its own node, or 0 if all did */
} MergedTree;

extern const Module merged_tree_module;

#endif
