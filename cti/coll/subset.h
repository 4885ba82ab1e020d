/* The ranks that one step of a collective runs on: a whole group, those on one node, or one from each node. */
#ifndef CTI_COLL_SUBSET_H
#define CTI_COLL_SUBSET_H

#include "cti/coll/tree.h"
#include "cti/p2p/group.h"

enum { CTI_FLAT_RANKS_LIMIT = 64, CTI_ALL_PAIRS_LIMIT = 12 };

typedef struct {
    int rank, size;
    const int *members; /* their ranks in the group; NULL if those are the same */

    /* The ranks outnumber their node's cores, so each level of a tree would wait for all of them to be scheduled. One
     * rank then exchanges messages with every other directly. */
    bool flat;

    /* This rank's slot, worked out once, since it is on the path of every allreduce. */
    int slot, slot_levels;
    cti_range slot_ranks;
    int partners[CTI_TREE_DEPTH]; /* at each level, the first rank of the slot that pairs with it */
} cti_subset;

typedef struct cti_topology {
    cti_subset everyone;
    size_t since_checkpoint; /* see flow.h */

    /* The rest is set only if there are several nodes, and some have several ranks. */
    bool hierarchical;
    cti_subset node;
    cti_subset leaders;      /* the first rank of each node. Its `rank` is this rank's node, leader or not */
    const int *node_of;      /* by rank in the group: its leader's rank in `leaders` */
    const int *node_rank_of; /* and its own rank on its node */
    int storage[];
} cti_topology;

/* Sets group->topology. */
int cti_topology_make(CTI_Group group);

static inline const cti_subset *cti_everyone(CTI_Group group)
{
    return &group->topology->everyone;
}

/* In a flat subset this small, every rank sends to every other, so none waits for a root to be scheduled. */
static inline bool cti_subset_is_all_pairs(const cti_subset *subset)
{
    return subset->flat && subset->size <= CTI_ALL_PAIRS_LIMIT;
}

/* Another rank of the subset, as the group numbers it. */
static inline int cti_subset_peer(const cti_subset *subset, int peer)
{
    CTI_ASSERT(peer >= 0 && peer < subset->size && peer != subset->rank);
    return subset->members ? subset->members[peer] : peer;
}

static inline cti_range cti_subset_range(const cti_subset *subset)
{
    return (cti_range){0, subset->size};
}

/* The rank `places` after this one, modulo the size. Places may be negative, and are fewer than the size. */
static inline int cti_subset_ahead(const cti_subset *subset, int64_t places)
{
    CTI_ASSERT(places > -subset->size && places < subset->size);
    const int64_t rank = subset->rank + places;
    return (int)(rank < 0 ? rank + subset->size : rank >= subset->size ? rank - subset->size : rank);
}

#endif
