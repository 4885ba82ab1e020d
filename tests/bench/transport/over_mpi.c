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
