/* The one tree that all collectives use, as pure functions.
 *
 * A range of ranks splits at its middle, again and again. So every branch is a run of adjoining ranks whatever the
 * root, and the order in which values combine depends on the number of ranks alone. */
#ifndef CTI_COLL_TREE_H
#define CTI_COLL_TREE_H

#include "cti/base/assert.h"

#include <stdbool.h>

enum { CTI_TREE_DEPTH = 31, CTI_NO_PARENT = -1 };

typedef struct {
    int first, end;
} cti_range;

static inline int cti_range_size(cti_range range)
{
    return range.end - range.first;
}

static inline bool cti_range_holds(cti_range range, int rank)
{
    return rank >= range.first && rank < range.end;
}

static inline cti_range cti_range_half(cti_range range, bool upper)
{
    const int middle = range.end - cti_range_size(range) / 2;
    return upper ? (cti_range){middle, range.end} : (cti_range){range.first, middle};
}

static inline cti_range cti_range_half_holding(cti_range range, int rank)
{
    return cti_range_half(range, rank >= cti_range_half(range, true).first);
}

/* One rank's place. A branch is led by the root if it holds the root, and else by its first rank. */
typedef struct {
    int parent;
    cti_range own; /* the largest branch that it leads */
    int child_count;
    cti_range children[CTI_TREE_DEPTH]; /* largest first */
} cti_tree;

void cti_tree_make(cti_range ranks, int root, int rank, cti_tree *tree);

/* The tree's deepest full level has a power of two of branches, each of one rank or two. These slots let exchanges
 * between pairs follow the tree for any number of ranks. */
int cti_slot_count(int size);
int cti_slot_of(int size, int rank);
cti_range cti_slot_ranks(int size, int slot);

#endif
