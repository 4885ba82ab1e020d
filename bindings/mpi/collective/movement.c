/* The collectives that move data. */
#include "bindings/mpi/collective/call.h"

#include <stdlib.h>

/* The operands, from the names that the standard gives to the arguments: sendbuf, recvcount and so on. */
#define ONE(side) (&(Operand){WHOLE, side##buf, side##count, .datatype = side##type})
#define EACH(side) (&(Operand){EQUAL_PARTS, side##buf, side##count, .datatype = side##type})
#define EACH_V(side, displs) (&(Operand){VARYING, side##buf, .datatype = side##type, side##counts, displs})
#define EACH_W(side, displs) (&(Operand){TYPED, side##buf, .counts = side##counts, displs, side##types})

/* The buffer of an operand that is not divided, or the first part of one in equal parts. */
static inline int buffer_of_operand(const Operand *operand, bool may_be_in_place, Buffer *buffer)
{
    if (!may_be_in_place || operand->data != MPI_IN_PLACE)
        return buffer_of(operand->data, operand->count, operand->datatype, buffer);
    *buffer = (Buffer){.in = CTI_IN_PLACE};
    return MPI_SUCCESS;
}

static inline int barrier(const Call *call)
{
    return call->request ? CTI_Ibarrier(call->comm->group, &call->request->pending) : CTI_Barrier(call->comm->group);
}

static inline int bcast(const Call *call, void *data, int count, MPI_Datatype datatype, int root)
{
    CTI_TRY(check_root(call->comm, root));
    if (is_inter(call->comm)) {
        const Operand operand = {WHOLE, data, count, .datatype = datatype};
        return exchange(call, &operand, as_root(root), &operand, as_other(root));
    }
    Buffer buffer;
    CTI_TRY(buffer_of(data, count, datatype, &buffer));
    return RUN(call, CTI_Bcast_typed, CTI_Ibcast_typed, buffer.out, buffer.count, buffer.type, root);
}

static int gather(const Call *call, const Operand *in, const Operand *out, int root)
{
    CTI_TRY(check_root(call->comm, root));
    if (is_inter(call->comm)) return exchange(call, in, as_other(root), out, as_root(root));
    const bool receives = is_root(call->comm, root);
    Buffer own;
    CTI_TRY(buffer_of_operand(in, receives, &own));
    if (out->division == EQUAL_PARTS) {
        Buffer all = {0};
        if (receives) CTI_TRY(buffer_of_operand(out, false, &all));
        return RUN(call, CTI_Gather_typed, CTI_Igather_typed, own.in, own.count, own.type, all.out, all.count, all.type,
                   root);
    }
    Parts all = {0};
    int status = receives ? parts_of(call->comm, out, ALL_PEERS, &all) : MPI_SUCCESS;
    if (status == MPI_SUCCESS)
        status =
            RUN(call, CTI_Gatherv_typed, CTI_Igatherv_typed, own.in, own.count, own.type, all.out, all.parts, root);
    free(all.parts);
    return status;
}

static int scatter(const Call *call, const Operand *in, const Operand *out, int root)
{
    CTI_TRY(check_root(call->comm, root));
    if (is_inter(call->comm)) return exchange(call, in, as_root(root), out, as_other(root));
    const bool sends = is_root(call->comm, root);
    Buffer own;
    CTI_TRY(buffer_of_operand(out, sends, &own));
    if (in->division == EQUAL_PARTS) {
        Buffer all = {0};
        if (sends) CTI_TRY(buffer_of_operand(in, false, &all));
        return RUN(call, CTI_Scatter_typed, CTI_Iscatter_typed, all.in, all.count, all.type, own.out, own.count,
                   own.type, root);
    }
    Parts all = {0};
    int status = sends ? parts_of(call->comm, in, ALL_PEERS, &all) : MPI_SUCCESS;
    if (status == MPI_SUCCESS)
        status =
            RUN(call, CTI_Scatterv_typed, CTI_Iscatterv_typed, all.in, all.parts, own.out, own.count, own.type, root);
    free(all.parts);
    return status;
}

static int allgather(const Call *call, const Operand *in, const Operand *out)
{
    if (is_inter(call->comm)) return exchange(call, in, ALL_PEERS, out, ALL_PEERS);
    Buffer own;
    CTI_TRY(buffer_of_operand(in, true, &own));
    if (out->division == EQUAL_PARTS) {
        Buffer all;
        CTI_TRY(buffer_of_operand(out, false, &all));
        return RUN(call, CTI_Allgather_typed, CTI_Iallgather_typed, own.in, own.count, own.type, all.out, all.count,
                   all.type);
    }
    Parts all = {0};
    int status = parts_of(call->comm, out, ALL_PEERS, &all);
    if (status == MPI_SUCCESS)
        status =
            RUN(call, CTI_Allgatherv_typed, CTI_Iallgatherv_typed, own.in, own.count, own.type, all.out, all.parts);
    free(all.parts);
    return status;
}

static int alltoall(const Call *call, const Operand *in, const Operand *out)
{
    if (is_inter(call->comm) || out->division != EQUAL_PARTS) return exchange(call, in, ALL_PEERS, out, ALL_PEERS);
    Buffer sent;
    Buffer received;
    CTI_TRY(buffer_of_operand(in, true, &sent));
    CTI_TRY(buffer_of_operand(out, false, &received));
    return RUN(call, CTI_Alltoall_typed, CTI_Ialltoall_typed, sent.in, sent.count, sent.type, received.out,
               received.count, received.type);
}

DEFINE_COLLECTIVE(Barrier, Ibarrier, barrier(&call), MPI_Comm comm)

DEFINE_COLLECTIVE(Bcast, Ibcast, bcast(&call, buffer, count, datatype, root), void *buffer, int count,
                  MPI_Datatype datatype, int root, MPI_Comm comm)

DEFINE_COLLECTIVE(Gather, Igather, gather(&call, ONE(send), EACH(recv), root), const void *sendbuf, int sendcount,
                  MPI_Datatype sendtype, void *recvbuf, int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm)

DEFINE_COLLECTIVE(Gatherv, Igatherv, gather(&call, ONE(send), EACH_V(recv, displs), root), const void *sendbuf,
                  int sendcount, MPI_Datatype sendtype, void *recvbuf, const int recvcounts[], const int displs[],
                  MPI_Datatype recvtype, int root, MPI_Comm comm)

DEFINE_COLLECTIVE(Scatter, Iscatter, scatter(&call, EACH(send), ONE(recv), root), const void *sendbuf, int sendcount,
                  MPI_Datatype sendtype, void *recvbuf, int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm)

DEFINE_COLLECTIVE(Scatterv, Iscatterv, scatter(&call, EACH_V(send, displs), ONE(recv), root), const void *sendbuf,
                  const int sendcounts[], const int displs[], MPI_Datatype sendtype, void *recvbuf, int recvcount,
                  MPI_Datatype recvtype, int root, MPI_Comm comm)

DEFINE_COLLECTIVE(Allgather, Iallgather, allgather(&call, ONE(send), EACH(recv)), const void *sendbuf, int sendcount,
                  MPI_Datatype sendtype, void *recvbuf, int recvcount, MPI_Datatype recvtype, MPI_Comm comm)

DEFINE_COLLECTIVE(Allgatherv, Iallgatherv, allgather(&call, ONE(send), EACH_V(recv, displs)), const void *sendbuf,
                  int sendcount, MPI_Datatype sendtype, void *recvbuf, const int recvcounts[], const int displs[],
                  MPI_Datatype recvtype, MPI_Comm comm)

DEFINE_COLLECTIVE(Alltoall, Ialltoall, alltoall(&call, EACH(send), EACH(recv)), const void *sendbuf, int sendcount,
                  MPI_Datatype sendtype, void *recvbuf, int recvcount, MPI_Datatype recvtype, MPI_Comm comm)

DEFINE_COLLECTIVE(Alltoallv, Ialltoallv, alltoall(&call, EACH_V(send, sdispls), EACH_V(recv, rdispls)),
                  const void *sendbuf, const int sendcounts[], const int sdispls[], MPI_Datatype sendtype,
                  void *recvbuf, const int recvcounts[], const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm)

DEFINE_COLLECTIVE(Alltoallw, Ialltoallw, alltoall(&call, EACH_W(send, sdispls), EACH_W(recv, rdispls)),
                  const void *sendbuf, const int sendcounts[], const int sdispls[], const MPI_Datatype sendtypes[],
                  void *recvbuf, const int recvcounts[], const int rdispls[], const MPI_Datatype recvtypes[],
                  MPI_Comm comm)
