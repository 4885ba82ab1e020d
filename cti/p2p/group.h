/* Finding a group and its members, and noting that it has failed. */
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

static inline bool cti_has_failed(CTI_Group group, int rank)
{
    return group->endpoint->has_failed[cti_group_member(group, rank)];
}

static inline void cti_mark_failed(CTI_Group group, int rank)
{
    group->endpoint->has_failed[cti_group_member(group, rank)] = true;
}

/* Asks the backend, and marks the rank as failed if it has died. */
static inline void cti_check_for_death(CTI_Group group, int rank)
{
    if (!cti_has_failed(group, rank) && cti_member_state(group, rank) == CTI_PEER_DEAD) cti_mark_failed(group, rank);
}

/* Gives the group's next collective its number, as group->entry. */
static inline void cti_group_enter_collective(CTI_Group group, cti_signature signature)
{
    const uint32_t number = group->entry.number + 1;
    cti_entry_set(&group->entry, signature, number);
    cti_entry_set(&group->earlier[number % CTI_REMEMBERED_ENTRIES], signature, number);
}

/* True for a frame from a rank that is not in the group. That happens if making a group failed here but succeeded on
 * the sender, and this rank then gave the same context to another group. */
static inline bool cti_group_is_outsider(CTI_Group group, int rank, int member)
{
    return group->size && (rank >= group->size || cti_group_member(group, rank) != member);
}

static inline cti_header cti_header_make(CTI_Group group, cti_frame_kind kind, int tag)
{
    return (cti_header){.kind = (uint16_t)kind, .context = group->context, .source = group->rank, .tag = tag};
}

/* The group that a frame is for, or NULL if it has been freed. A context that is still to come gets an empty one. */
CTI_Group cti_group_find(cti_endpoint *endpoint, uint32_t context);

void cti_group_destroy(CTI_Group group);

/* The memory that a message takes while it waits, as counted against the endpoint's limit. */
static inline size_t cti_message_cost(const cti_endpoint *endpoint, const cti_message *message)
{
    if (message->member == endpoint->job.rank) return 0;
    return sizeof *message + (message->size <= CTI_EAGER_LIMIT ? message->size : 0);
}

/* Fails the group of the sender whose waiting messages take the most memory. */
void cti_endpoint_overflow(cti_endpoint *endpoint);

/* "rank 2", or "rank 2 (world rank 5)" where those differ. */
typedef struct {
    char text[48];
} cti_rank_name;
cti_rank_name cti_group_name_rank(CTI_Group group, int rank);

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

/* Marks a rank that has died or finalised as failed, and fails the group with an error that says which. */
void cti_group_lose_rank(CTI_Group group, int rank);

/* As cti_group_fail, for every group that holds the member, and for every group. */
void cti_member_fail(cti_endpoint *endpoint, int member, int code);
void cti_endpoint_fail(cti_endpoint *endpoint, int code);

/* Makes a failed group's cause this thread's error text, and gives its code. */
static inline int cti_group_failure(CTI_Group group)
{
    return CTI_FAIL(group->failure, "%s", group->failure_text ? group->failure_text : "the group has failed");
}

#endif
