#include "library.h"

#include <mpi.h>

int library_start(void)
{
    int rank = 0;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

void library_end(void)
{
    MPI_Finalize();
}

void library_send(const void *buffer, size_t size, int peer)
{
    MPI_Send(buffer, (int)size, MPI_BYTE, peer, 0, MPI_COMM_WORLD);
}

void library_receive(void *buffer, size_t size, int peer)
{
    MPI_Recv(buffer, (int)size, MPI_BYTE, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

void library_barrier(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
}

void library_bcast(void *buffer, size_t size)
{
    MPI_Bcast(buffer, (int)size, MPI_BYTE, 0, MPI_COMM_WORLD);
}

void library_sum(const int64_t *in, int64_t *out, size_t count)
{
    MPI_Allreduce(in, out, (int)count, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
}

void library_ibarrier(void)
{
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void library_isum(const int64_t *in, int64_t *out, size_t count)
{
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallreduce(in, out, (int)count, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static MPI_Request requests[LIBRARY_REQUESTS];

void library_start_send(size_t request, const int64_t *number, int peer, int tag)
{
    MPI_Isend(number, 1, MPI_INT64_T, peer, tag, MPI_COMM_WORLD, &requests[request]);
}

void library_start_receive(size_t request, int64_t *number, int peer, int tag)
{
    MPI_Irecv(number, 1, MPI_INT64_T, peer, tag, MPI_COMM_WORLD, &requests[request]);
}

void library_wait_any(size_t count)
{
    int index = 0;
    MPI_Waitany((int)count, requests, &index, MPI_STATUS_IGNORE);
}

void library_wait_all(size_t count)
{
    MPI_Status *volatile ignored = MPI_STATUSES_IGNORE; /* GCC warns that MPICH's constant is too short an array */
    MPI_Waitall((int)count, requests, ignored);
}
