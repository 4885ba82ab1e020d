/* What the collectives share. The blocking and the non-blocking form of each are one function. */
#ifndef BINDINGS_MPI_COLLECTIVE_CALL_H
#define BINDINGS_MPI_COLLECTIVE_CALL_H

#include "bindings/mpi/message/request.h"
#include "cti/collective.h"

typedef struct {
    Comm *comm;
    Request *request; /* NULL for a blocking call */
} Call;

/* Runs the blocking or the non-blocking function of CTI, on the call's group and these arguments. */
#define RUN(call, blocking, nonblocking, ...)                                                   \
    ((call)->request ? nonblocking((call)->comm->group, __VA_ARGS__, &(call)->request->pending) \
                     : blocking((call)->comm->group, __VA_ARGS__))

/* Gives the call its request. */
int call_make_request(Call *call, const MPI_Request *request);

/* Defines both forms of a collective. `body` starts it, and can use `call` and the parameters, which end with `comm`.
 */
#define DEFINE_COLLECTIVE(blocking, nonblocking, body, ...)                   \
    int PMPI_##blocking(__VA_ARGS__)                                          \
    {                                                                         \
        Call call = {0};                                                      \
        STEP(comm, find_comm(comm, &call.comm));                              \
        return OUTCOME(comm, body);                                           \
    }                                                                         \
    int PMPI_##nonblocking(__VA_ARGS__, MPI_Request *request)                 \
    {                                                                         \
        Call call = {0};                                                      \
        STEP(comm, find_comm(comm, &call.comm));                              \
        STEP(comm, call_make_request(&call, request));                        \
        return OUTCOME(comm, request_hand_over(body, call.request, request)); \
    }

static inline int check_root(const Comm *comm, int root)
{
    if (root >= 0 && root < comm->peers) return MPI_SUCCESS;
    if (is_inter(comm) && (root == MPI_ROOT || root == MPI_PROC_NULL)) return MPI_SUCCESS;
    return FAIL(MPI_ERR_ROOT, "there is no rank %d in a communicator of %d", root, comm->peers);
}

static inline bool is_root(const Comm *comm, int root)
{
    return root == (is_inter(comm) ? MPI_ROOT : comm->rank);
}

/* How a buffer is divided among the peers. */
typedef enum {
    WHOLE,       /* each has all of it */
    EQUAL_PARTS, /* of `count` items, one after the other */
    VARYING,     /* `counts` and `displacements` */
    TYPED,       /* those in bytes, and `datatypes` */
} Division;

/* A collective's buffer, as the program describes it. */
typedef struct {
    Division division;
    const void *data;
    int count;
    MPI_Datatype datatype;
    const int *counts, *displacements;
    const MPI_Datatype *datatypes;
} Operand;

/* The peers that an operand is for: one rank, or these. */
enum { ALL_PEERS = -1, NO_PEER = -2 };

/* On an inter-communicator: whom a rank deals with if it is the root, and if it is on the other side. */
static inline int as_root(int root)
{
    return root == MPI_ROOT ? ALL_PEERS : NO_PEER;
}

static inline int as_other(int root)
{
    return root >= 0 ? root : NO_PEER;
}

typedef struct {
    union {
        const void *in;
        void *out;
    };
    CTI_Part *parts; /* by rank in the communicator's CTI group. The caller frees it, after a failure too */
} Parts;

/* Fills zeroed parts. */
int parts_of(const Comm *comm, const Operand *operand, int peers, Parts *parts);

/* Sends `in` to some peers and receives `out` from some. Every collective of an inter-communicator is such an exchange.
 */
int exchange(const Call *call, const Operand *in, int to, const Operand *out, int from);

#endif
