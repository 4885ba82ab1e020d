/* Finding a group and its members, and noting that it has failed. All of this is safe while the backend delivers. */
#ifndef CTI_P2P_GROUP_H
#define CTI_P2P_GROUP_H

#include "cti/p2p/state.h"

static inline bool cti_is_flushed(const cti_endpoint *endpoint)
{
    return !endpoint->backend.flushed || endpoint->backend.flushed(endpoint->state);
}

static inline int cti_endpoint_node(const cti_endpoint *endpoint, int peer)
{
    return endpoint->job.nodes ? endpoint->job.nodes[peer] : 0;
}

static inline int cti_group_member(CTI_Group group, int rank)
{
    return group->members ? group->members[rank] : rank;
}

static inline CTI_Peer_state cti_member_state(CTI_Group group, int rank)
{
    const cti_endpoint *endpoint = group->endpoint;
    if (rank == group->rank || !endpoint->backend.peer_state) return CTI_PEER_ALIVE;
    return endpoint->backend.peer_state(endpoint->state, cti_group_member(group, rank));
}

/* True for a frame from a rank that is not in the group. That happens if making a group failed here but succeeded on
 * the sender, and this rank then gave the same context to another group. */
static inline bool cti_group_is_outsider(CTI_Group group, int rank, int member)
{
    return group->size && (rank >= group->size || cti_group_member(group, rank) != member);
}

/* The header of a message, or of a frame about the collective in progress. */
static inline cti_header cti_header_make(CTI_Group group, cti_frame_kind kind, int tag, bool collective)
{
    return (cti_header){.kind = kind,
                        .context = group->context,
                        .source = group->rank,
                        .tag = tag,
                        .signature = collective ? group->entry.signature : (cti_signature){0}};
}

/* The group that a frame is for, or NULL if it has been freed. A context that is still to come gets an empty one. */
CTI_Group cti_group_find(cti_endpoint *endpoint, uint32_t context);

void cti_group_destroy(CTI_Group group);

/* NULL, with the group failed, if memory runs out. */
cti_source *cti_group_add_source(CTI_Group group, int rank);

static inline cti_source *cti_group_source(CTI_Group group, int rank)
{
    cti_source *source = (size_t)rank < group->sources.capacity ? group->sources.items[rank] : NULL;
    return CTI_LIKELY(source) ? source : cti_group_add_source(group, rank);
}

typedef enum { CTI_TELL_NOBODY, CTI_TELL_MEMBERS } cti_telling;

/* Notes a failure, with this thread's error text as its cause. Only the first counts. See cti_failures_settle. */
void cti_group_fail(CTI_Group group, int code, cti_telling telling);

/* The same, for every group that holds the member, and for every group. */
void cti_member_fail(cti_endpoint *endpoint, int member, int code);
void cti_endpoint_fail(cti_endpoint *endpoint, int code);

/* Makes a failed group's cause this thread's error text, and gives its code. */
static inline int cti_group_failure(CTI_Group group)
{
    return CTI_FAIL(group->failure, "%s", group->failure_text ? group->failure_text : "the group has failed");
}

#endif
