/* Communicators. Each is one CTI group. That of an inter-communicator holds both sides, one after the other. */
#ifndef BINDINGS_MPI_COMM_COMM_H
#define BINDINGS_MPI_COMM_COMM_H

#include "bindings/mpi/core/attribute.h"
#include "cti/group.h"

typedef struct {
    int size;
    bool periodic;
} Dimension;

typedef struct {
    int count;
    Dimension dimensions[]; /* the last varies fastest */
} Grid;

typedef struct {
    Object object;
    CTI_Group group;
    int rank, size;         /* on this side */
    int first;              /* this side's first rank in the group */
    int first_peer, peers;  /* the side that ranks in calls refer to: this one, unless it is an inter-communicator */
    Errhandler *errhandler; /* NULL if the program has set none */
    Attributes attributes;
    Grid *grid; /* NULL without a Cartesian topology */
    char name[MPI_MAX_OBJECT_NAME];
} Comm;

DEFINE_FIND(find_comm, MPI_Comm, Comm, KIND_COMM)

static inline bool is_inter(const Comm *comm)
{
    return comm->first != comm->first_peer;
}

static inline int check_peer(const Comm *comm, int rank)
{
    if (rank >= 0 && rank < comm->peers) return MPI_SUCCESS;
    return FAIL(MPI_ERR_RANK, "there is no rank %d in a communicator of %d", rank, comm->peers);
}

static inline int check_tag(int tag)
{
    return tag >= 0 ? MPI_SUCCESS : FAIL(MPI_ERR_TAG, "the tag is %d", tag);
}

/* These fail for a communicator of the other sort. */
int find_intracomm(MPI_Comm handle, Comm **found);
int find_intercomm(MPI_Comm handle, Comm **found);

int comms_predefine(void);

/* Makes a communicator that takes the group over, also if it fails. A null group gives NULL. `boundary` is the size of
 * an inter-communicator's first side, or else 0. */
int comm_create(const Comm *parent, CTI_Group group, int boundary, Comm **made);

/* As MPI_Comm_split. A colour of MPI_UNDEFINED gives NULL. */
int comm_split(const Comm *parent, int color, int key, Comm **made);

/* Ends a call that makes a communicator: the program gets it, or after a failure it is released. */
int comm_hand_over(int status, Comm *made, MPI_Comm *newcomm);

int grid_copy(const Comm *from, Comm *to);

#endif
