/* An MPI program whose own large messages are under way while it is inside CTI. It also serves as a library. */
#include <cti.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static int init(void)
{
    return CTI_Init(NULL, NULL);
}

static int barrier(void)
{
    return CTI_Barrier(CTI_GROUP_WORLD);
}

/* Rank 0's send ends only if rank 1's MPI makes progress while rank 1 waits for it in the call. */
static int call_during_a_receive(int rank, int (*call)(void))
{
    static char message[4 << 20];
    MPI_Request request = MPI_REQUEST_NULL;
    if (rank == 1) MPI_Irecv(message, sizeof message, MPI_CHAR, 0, 0, MPI_COMM_WORLD, &request);
    if (rank == 0) MPI_Send(message, sizeof message, MPI_CHAR, 1, 0, MPI_COMM_WORLD);
    const int status = call();
    MPI_Wait(&request, MPI_STATUS_IGNORE); /* NOLINT(clang-analyzer-optin.mpi.MPI-Checker): it may be null */
    return status;
}

int main(void)
{
    int rank = 0, ranks = 0;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const bool failed = call_during_a_receive(rank, init) || call_during_a_receive(rank, barrier) ||
                        CTI_Group_size(CTI_GROUP_WORLD, &ranks);
    if (failed) fprintf(stderr, "%s\n", CTI_Error_message());
    if (!failed && rank == 0) printf("%s, %d ranks\n", CTI_Backend_name(CTI_GROUP_WORLD), ranks);
    CTI_Finalize();
    MPI_Finalize();
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
