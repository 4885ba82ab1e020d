/* Making communicators from others. */
#include "bindings/mpi/comm/group.h"
#include "bindings/mpi/core/info.h"
#include "cti/reduce.h"

#include <stdlib.h>
#include <string.h>

static int duplicate(MPI_Comm comm, MPI_Comm *newcomm)
{
    Comm *parent = NULL;
    Comm *made = NULL;
    CTI_Group group = CTI_GROUP_NULL;
    CTI_TRY(find_comm(comm, &parent));
    CTI_TRY(CTI_Group_dup(parent->group, &group));
    CTI_TRY(comm_create(parent, group, parent->first + parent->first_peer, &made));
    int status = grid_copy(parent, made);
    if (status == MPI_SUCCESS) status = attributes_copy(&parent->attributes, &parent->object, &made->attributes);
    return comm_hand_over(status, made, newcomm);
}

int PMPI_Comm_dup(MPI_Comm comm, MPI_Comm *newcomm)
{
    return OUTCOME(comm, duplicate(comm, newcomm));
}

int PMPI_Comm_dup_with_info(MPI_Comm comm, MPI_Info info, MPI_Comm *newcomm)
{
    STEP(comm, check_hints(info));
    return OUTCOME(comm, duplicate(comm, newcomm));
}

/* Puts the two sides of a part of an inter-communicator one after the other. A part that lacks a side gives NULL. */
static int order_sides(const Comm *parent, CTI_Group part, Comm **made)
{
    const int side = parent->first > 0;
    int sizes[2] = {0};
    sizes[side] = 1;
    CTI_Group ordered = CTI_GROUP_NULL;
    CTI_TRY(CTI_Allreduce(part, sizes, sizes, 2, CTI_INT, CTI_SUM));
    if (sizes[0] && sizes[1]) CTI_TRY(CTI_Group_split(part, 0, side, &ordered));
    return comm_create(parent, ordered, sizes[0], made);
}

/* Splits `group`, which is the parent's or a part of it. */
static int split(const Comm *parent, CTI_Group group, int color, int key, Comm **made)
{
    if (color < 0 && color != MPI_UNDEFINED) return FAIL(MPI_ERR_ARG, "the colour is %d", color);
    CTI_Group part = CTI_GROUP_NULL;
    CTI_TRY(CTI_Group_split(group, color < 0 ? CTI_NO_COLOR : color, key, &part));
    if (!is_inter(parent) || part == CTI_GROUP_NULL) return comm_create(parent, part, 0, made);
    const int status = order_sides(parent, part, made);
    (void)CTI_Group_free(&part);
    return status;
}

int comm_split(const Comm *parent, int color, int key, Comm **made)
{
    return split(parent, parent->group, color, key, made);
}

int PMPI_Comm_split(MPI_Comm comm, int color, int key, MPI_Comm *newcomm)
{
    Comm *parent = NULL;
    Comm *made = NULL;
    STEP(comm, find_comm(comm, &parent));
    STEP(comm, comm_split(parent, color, key, &made));
    return OUTCOME(comm, comm_hand_over(MPI_SUCCESS, made, newcomm));
}

/* A node is the only hardware that CTI knows of, so the other types give MPI_COMM_NULL, as the standard allows. */
int PMPI_Comm_split_type(MPI_Comm comm, int split_type, int key, MPI_Info info, MPI_Comm *newcomm)
{
    Comm *parent = NULL;
    Comm *made = NULL;
    CTI_Group node = CTI_GROUP_NULL;
    STEP(comm, find_comm(comm, &parent));
    STEP(comm, check_hints(info));
    bool shared = split_type == MPI_COMM_TYPE_SHARED;
    if (split_type == MPI_COMM_TYPE_HW_GUIDED || split_type == MPI_COMM_TYPE_RESOURCE_GUIDED)
        shared = has_hint(info, "mpi_hw_resource_type", "mpi_shared_memory");
    else if (!shared && split_type != MPI_COMM_TYPE_HW_UNGUIDED && split_type != MPI_UNDEFINED)
        return OUTCOME(comm, FAIL(MPI_ERR_ARG, "%d is no type of split", split_type));
    STEP(comm, CTI_Group_split_by_node(parent->group, &node));
    const int status = split(parent, node, shared ? 0 : MPI_UNDEFINED, key, &made);
    (void)CTI_Group_free(&node);
    return OUTCOME(comm, comm_hand_over(status, made, newcomm));
}

static int find_subgroup(const Comm *comm, MPI_Group handle, Group **found)
{
    Group *all = NULL;
    int *ranks = NULL;
    CTI_TRY(find_group(handle, found));
    CTI_TRY(group_of_comm(comm, false, &all));
    int status = group_ranks_by_process(all, &ranks);
    for (int i = 0; i < (*found)->size && status == MPI_SUCCESS; i++)
        if (ranks[(*found)->members[i]] == MPI_UNDEFINED)
            status = FAIL(MPI_ERR_GROUP, "rank %d of the group is not in the communicator", i);
    free(ranks);
    object_release(all);
    return status;
}

/* Ranks may pass groups that are disjoint, which their first members tell apart. */
int PMPI_Comm_create(MPI_Comm comm, MPI_Group group, MPI_Comm *newcomm)
{
    Comm *parent = NULL;
    Comm *made = NULL;
    Group *members = NULL;
    STEP(comm, find_comm(comm, &parent));
    STEP(comm, find_subgroup(parent, group, &members));
    const int rank = group_own_rank(members);
    int color = MPI_UNDEFINED;
    if (rank != MPI_UNDEFINED) color = is_inter(parent) ? 0 : members->members[0];
    STEP(comm, comm_split(parent, color, rank, &made));
    return OUTCOME(comm, comm_hand_over(MPI_SUCCESS, made, newcomm));
}

/* Only the members call this. They are ranks of the world. */
static int create_among(const Comm *parent, const Group *members, int boundary, Comm **made)
{
    Comm *world = NULL;
    CTI_Group group = CTI_GROUP_NULL;
    CTI_TRY(find_comm(MPI_COMM_WORLD, &world));
    CTI_TRY(CTI_Group_create(world->group, (size_t)members->size, members->members, &group));
    return comm_create(parent, group, boundary, made);
}

/* The tag tells the calls of concurrent threads apart, and there are none. */
int PMPI_Comm_create_group(MPI_Comm comm, MPI_Group group, int tag, MPI_Comm *newcomm)
{
    Comm *parent = NULL;
    Comm *made = NULL;
    Group *members = NULL;
    STEP(comm, find_intracomm(comm, &parent));
    STEP(comm, find_subgroup(parent, group, &members));
    STEP(comm, check_tag(tag));
    if (group_own_rank(members) != MPI_UNDEFINED) STEP(comm, create_among(parent, members, 0, &made));
    return OUTCOME(comm, comm_hand_over(MPI_SUCCESS, made, newcomm));
}

/* On a leader: exchanges members with the other leader, and lists both sides, that with the lower first member first.
 */
static int meet_other_leader(const Group *own, MPI_Comm peer_comm, int leader, int tag, Group *both, int *boundary)
{
    Comm *peers = NULL;
    int processes = 0;
    CTI_Status received;
    CTI_TRY(find_comm(peer_comm, &peers));
    CTI_TRY(check_peer(peers, leader));
    CTI_TRY(check_tag(tag));
    CTI_TRY(CTI_Group_size(CTI_GROUP_WORLD, &processes));
    leader += peers->first_peer;
    CTI_TRY(CTI_Sendrecv(peers->group, own->members, (size_t)own->size, CTI_INT, leader, tag, both->members,
                         (size_t)(processes - own->size), CTI_INT, leader, tag, &received));
    const int others = (int)(received.size / sizeof(int));
    const bool own_first = own->members[0] < both->members[0];
    if (own_first) memmove(both->members + own->size, both->members, received.size);
    memcpy(both->members + (own_first ? 0 : others), own->members, (size_t)own->size * sizeof(int));
    both->size = own->size + others;
    *boundary = own_first ? own->size : others;
    return MPI_SUCCESS;
}

static int join_sides(const Comm *local, int local_leader, MPI_Comm peer_comm, int remote_leader, int tag, Group *both,
                      Comm **made)
{
    int boundary = 0;
    int status = MPI_SUCCESS;
    if (local->rank == local_leader) {
        Group *own = NULL;
        status = group_of_comm(local, false, &own);
        if (status == MPI_SUCCESS) status = meet_other_leader(own, peer_comm, remote_leader, tag, both, &boundary);
        object_release(own);
    }
    int outcome[] = {status, boundary, both->size};
    CTI_TRY(CTI_Bcast(local->group, outcome, sizeof outcome, local_leader));
    if (outcome[0] != MPI_SUCCESS) return status != MPI_SUCCESS ? status : CTI_FAIL(outcome[0], "the leader failed");
    both->size = outcome[2];
    CTI_TRY(CTI_Bcast(local->group, both->members, (size_t)both->size * sizeof(int), local_leader));
    return create_among(local, both, outcome[1], made);
}

int PMPI_Intercomm_create(MPI_Comm local_comm, int local_leader, MPI_Comm peer_comm, int remote_leader, int tag,
                          MPI_Comm *newintercomm)
{
    Comm *local = NULL;
    Comm *made = NULL;
    Group *both = NULL;
    int processes = 0;
    STEP(local_comm, find_intracomm(local_comm, &local));
    STEP(local_comm, check_peer(local, local_leader));
    STEP(local_comm, CTI_Group_size(CTI_GROUP_WORLD, &processes));
    STEP(local_comm, group_create(processes, &both));
    const int status = join_sides(local, local_leader, peer_comm, remote_leader, tag, both, &made);
    object_release(both);
    return OUTCOME(local_comm, comm_hand_over(status, made, newintercomm));
}

int PMPI_Intercomm_merge(MPI_Comm intercomm, int high, MPI_Comm *newintracomm)
{
    Comm *parent = NULL;
    Comm *made = NULL;
    CTI_Group merged = CTI_GROUP_NULL;
    STEP(intercomm, find_intercomm(intercomm, &parent));
    STEP(intercomm, CTI_Group_split(parent->group, 0, high != 0, &merged));
    STEP(intercomm, comm_create(parent, merged, 0, &made));
    return OUTCOME(intercomm, comm_hand_over(MPI_SUCCESS, made, newintracomm));
}
