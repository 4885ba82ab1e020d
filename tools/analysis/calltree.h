/* The call tree, merged across locations. A node's inclusive value is its exclusive one plus its children's inclusive.
 * Regions that --include and --exclude leave out cost nothing, and appear only as callers of those that are kept. */
#ifndef TOOLS_ANALYSIS_CALLTREE_H
#define TOOLS_ANALYSIS_CALLTREE_H

#include "cti/base/names.h"
#include "cti/profile.h"
#include "tools/cli/input.h"

/* Over the locations that ran a call path. */
typedef struct {
    uint64_t locations, calls;
    CTI_Amount inclusive, exclusive;
    CTI_Amount max; /* of inclusive */
    size_t max_location;
} CallTotals;

typedef struct {
    const char *name;   /* "..." stands for callers that a profile does not tell apart */
    size_t parent;      /* CTI_ABSENT at the top */
    size_t depth;       /* 0 at the top */
    size_t descendants; /* which follow it */
    CallTotals totals;
} CallNode;

typedef struct CallCounter CallCounter;

/* Set the input, and zero the rest. */
typedef struct {
    const Input *input;
    CallCounter *counter;
    /* Once merged, on rank 0: depth first, with the costliest siblings first. */
    CallNode *nodes;
    size_t node_count;
    CTI_Amount total;
    cti_names names;
} CallTree;

Accumulator calltree_accumulator(CallTree *tree);

/* Collective, once the input is settled. */
int calltree_merge(CallTree *tree);

void calltree_free(CallTree *tree);

/* max / mean of inclusive, or 1 if both are 0. */
double call_imbalance(const CallTotals *totals);

#endif
