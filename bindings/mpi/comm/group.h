/* MPI's groups, which are only lists of the world's ranks. */
#ifndef BINDINGS_MPI_COMM_GROUP_H
#define BINDINGS_MPI_COMM_GROUP_H

#include "bindings/mpi/comm/comm.h"

typedef struct {
    Object object;
    int size;
    int members[];
} Group;

DEFINE_FIND(find_group, MPI_Group, Group, KIND_GROUP)

int groups_predefine(void);

/* An empty group with room for that many members. The caller releases it. */
int group_create(int room, Group **made);

/* A side of a communicator: its own, or else its peers. The caller releases it. */
int group_of_comm(const Comm *comm, bool peers, Group **made);

/* This process's rank in the group, or MPI_UNDEFINED. */
int group_own_rank(const Group *group);

/* Gives, by rank in the world, each process's rank in the group or MPI_UNDEFINED. The caller frees it. */
int group_ranks_by_process(const Group *group, int **ranks);

#endif
