/* The call tree of an input with too many call paths to hold. */
#ifndef ANALYSIS_CALLTREE_FOLDING_H
#define ANALYSIS_CALLTREE_FOLDING_H

#include "analysis/calltree/callcount.h"

/* Collective, and reads the input twice. Gives rank 0 a merged tree of CallTotals with exactly the paths whose
 * inclusive amount reaches *threshold, which leaves at most about half of `most_paths`. Under each caller, one node
 * FOLDED_PATHS has the rest, with 0 locations and no maximum. */
int folding_make_tree(Run *run, size_t most_paths, PathTree *tree, long double *threshold);

#endif
