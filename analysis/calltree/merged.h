/* The call tree of all locations. Regions have other indices on each rank, so it is merged by name. */
#ifndef ANALYSIS_CALLTREE_MERGED_H
#define ANALYSIS_CALLTREE_MERGED_H

#include "analysis/calltree/callcount.h"

/* The state of merged_tree_module, whole on rank 0. From FIRST_PATH on, its labels are indices of names. */
typedef struct {
    Trie trie;
    cti_names names;
    CTI_ARRAY(CallTotals) totals; /* by node */
} MergedTree;

extern const Module merged_tree_module;

static inline const char *merged_name(const MergedTree *tree, size_t node)
{
    return tree->names.texts.items[tree->trie.nodes.items[node].label];
}

#endif
