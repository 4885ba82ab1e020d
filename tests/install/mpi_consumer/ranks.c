/* An MPI program that is valid C and C++. Rank 0 prints its library's name and the number of ranks. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char *argv[])
{
    static char library[MPI_MAX_LIBRARY_VERSION_STRING];
    int rank = 0, one = 1, ranks = 0, length = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Reduce(&one, &ranks, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    MPI_Get_library_version(library, &length);
    if (rank == 0) printf("%.3s %d\n", library, ranks);
    return MPI_Finalize();
}
