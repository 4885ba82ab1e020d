/* A group as message handling sees it: its members, its queues and whether it has failed. */
#ifndef CTI_P2P_GROUP_H
#define CTI_P2P_GROUP_H

#include "cti/event/hub.h"
#include "cti/p2p/endpoint.h"
#include "cti/p2p/signature.h"

/* At most one of the two has entries that would match each other. */
typedef struct {
    cti_list posted;     /* receives */
    cti_list unexpected; /* messages */
} cti_queues;

/* All that concerns one source, so that matching never walks past another's backlog. */
typedef struct {
    cti_queues user, collective;
    cti_entry waiting; /* the latest collective that it said it was waiting in */
} cti_lane;

enum { CTI_REMEMBERED_ENTRIES = 4 };

struct CTI_Group_s {
    cti_endpoint *endpoint;
    uint32_t context;
    int rank;
    int size;     /* 0 if frames have come before this rank has finished making the group */
    int *members; /* their ranks on the endpoint; NULL if those are the same */
    size_t holds; /* the caller's handle and requests */

    int failure;
    char *failure_text;
    bool failure_settled, must_tell;
    int next_to_check;   /* for liveness */
    uint32_t last_check; /* by a call that does not wait */

    CTI_ARRAY(cti_lane *) lanes; /* by source, made on first use */
    cti_list any_source_receives;
    cti_list arrivals; /* the users' unexpected messages, oldest first */

    cti_entry entry; /* the latest collective */
    cti_entry earlier[CTI_REMEMBERED_ENTRIES];
    struct cti_topology *topology; /* the collectives'; one block from malloc */

    uint64_t bytes_sent, bytes_received;
    cti_hub events;
};

static inline int cti_group_member(CTI_Group group, int rank)
{
    return group->members ? group->members[rank] : rank;
}

/* Making a group can fail on one rank and succeed on another. The first may then give the same context to another
 * group, which the second is not in, and must not take its frames for that group's. */
static inline bool cti_group_is_stranger(CTI_Group group, int source, int member)
{
    return group->size && (source >= group->size || cti_group_member(group, source) != member);
}

/* Gives a context, which all members have agreed on, its members, and takes that array over even on failure. */
int cti_group_establish(cti_endpoint *endpoint, uint32_t context, int rank, int size, int *members, CTI_Group *made);

/* The group that a frame is for, or NULL if it has been freed. */
CTI_Group cti_group_find(cti_endpoint *endpoint, uint32_t context);

void cti_group_destroy(CTI_Group group);

/* Drops one hold. The last one ends the group, and the endpoint's last group ends the endpoint. */
int cti_group_release(CTI_Group group);

/* NULL, with the group failed, if memory runs out. */
cti_lane *cti_group_add_lane(CTI_Group group, int source);

static inline cti_lane *cti_group_lane(CTI_Group group, int source)
{
    cti_lane *lane = (size_t)source < group->lanes.capacity ? group->lanes.items[source] : NULL;
    return CTI_LIKELY(lane) ? lane : cti_group_add_lane(group, source);
}

#endif
