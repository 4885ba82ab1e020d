/* The ranks that one step of a collective runs on: a whole group, those on one node, or one from each node. */
#ifndef CTI_COLL_TEAM_H
#define CTI_COLL_TEAM_H

#include "cti/coll/tree.h"
#include "cti/p2p/group.h"

enum { CTI_FLAT_TEAM_LIMIT = 64, CTI_MESH_TEAM_LIMIT = 12 };

typedef struct {
    CTI_Group group;
    int rank, size;
    const int *members; /* their ranks in the group; NULL if those are the same */

    /* The ranks take turns on too few cores. Each step of a tree then costs a turn of all of them, and it is faster
     * for one rank to deal with every other. */
    bool flat;

    /* This rank's slot, worked out once, since it is on the path of every allreduce. */
    int slot, slot_levels;
    cti_range slot_ranks;
    int partners[CTI_TREE_DEPTH]; /* at each level, the first rank of the slot that pairs with it */
} cti_team;

typedef struct cti_topology {
    cti_team everyone;

    /* The rest is set only if there are several nodes, and some have several ranks. */
    bool tiered;
    cti_team node;
    cti_team leaders;   /* the first rank of each node. Its `rank` is this rank's node, leader or not */
    const int *node_of; /* by rank in the group: its leader's rank in `leaders` */
    const int *seat_of; /* and its own rank on its node */
    int storage[];
} cti_topology;

/* Sets group->topology. */
int cti_topology_make(CTI_Group group);

static inline const cti_team *cti_everyone(CTI_Group group)
{
    return &group->topology->everyone;
}

/* In a flat team this small, every rank can afford to tell every other, and then nobody waits for a leader's turn. */
static inline bool cti_team_is_mesh(const cti_team *team)
{
    return team->flat && team->size <= CTI_MESH_TEAM_LIMIT;
}

static inline cti_range cti_team_range(const cti_team *team)
{
    return (cti_range){0, team->size};
}

/* The rank so many places round the ring, in either direction and less than once round. */
static inline int cti_team_ahead(const cti_team *team, int64_t places)
{
    const int64_t rank = team->rank + places;
    return (int)(rank < 0 ? rank + team->size : rank >= team->size ? rank - team->size : rank);
}

#endif
