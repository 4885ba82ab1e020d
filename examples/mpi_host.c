/* An MPI program that uses CTI between its own MPI calls, as a measurement library inside it would.
 *
 *     mpicc mpi_host.c $(pkg-config --cflags --libs cti) && mpirun -n 4 ./a.out
 *
 * The same libcti serves Open MPI and MPICH: it loads the module for whichever the program is linked with. */
#include <cti.h>
#include <cti/mpi.h>
#include <stdio.h>
#include <stdlib.h>

static void check(int status)
{
    if (status == CTI_SUCCESS) return;
    (void)fprintf(stderr, "%s\n", CTI_Error_message());
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

/* A group from one of the program's communicators: here, the even ranks or the odd ones. */
static int count_ranks_like(int rank)
{
    MPI_Comm half = MPI_COMM_NULL;
    CTI_Group group = CTI_GROUP_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);
    check(CTI_Group_from_mpi(half, &group));
    MPI_Comm_free(&half);

    int count = 1;
    check(CTI_Allreduce(group, &count, &count, 1, CTI_INT, CTI_SUM));
    check(CTI_Group_free(&group));
    return count;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    check(CTI_Init(&argc, &argv)); /* after MPI_Init, so that CTI runs on this MPI and leaves finalising to it */
    int rank = 0, size = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    /* This receive would match any message, yet none of CTI's meets it. */
    int neighbour = -1;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Irecv(&neighbour, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);

    int sum = 0;
    check(CTI_Allreduce(CTI_GROUP_WORLD, &rank, &sum, 1, CTI_INT, CTI_SUM));
    const int even_ranks = count_ranks_like(rank);

    MPI_Send(&rank, 1, MPI_INT, (rank + 1) % size, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (rank == 0)
        printf("%s backend: ranks sum to %d, %d are even, and MPI's own message came from %d\n",
               CTI_Backend_name(CTI_GROUP_WORLD), sum, even_ranks, neighbour);

    check(CTI_Finalize());
    MPI_Finalize();
    return EXIT_SUCCESS;
}
