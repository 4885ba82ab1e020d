/* An MPI program, built for each MPI, that uses CTI in the ways that a host may. Rank 0 prints a line for each. */
#include <cti.h>
#include <cti/mpi.h>
#include <stdio.h>
#include <stdlib.h>

static int rank, ranks, profiled_calls, copied_attributes;

/* What a profiler would intercept. */
int MPI_Isend(const void *buffer, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm, MPI_Request *request)
{
    profiled_calls++;
    return PMPI_Isend(buffer, count, type, peer, tag, comm, request);
}

int MPI_Test(MPI_Request *request, int *done, MPI_Status *status)
{
    profiled_calls++;
    return PMPI_Test(request, done, status);
}

static int count_copy(MPI_Comm comm, int key, void *extra, void *value, void *copy, int *copied)
{
    (void)comm, (void)key, (void)extra, (void)value, (void)copy;
    copied_attributes++;
    *copied = 0;
    return MPI_SUCCESS;
}

static void must(int status)
{
    if (status == CTI_SUCCESS) return;
    fprintf(stderr, "%s\n", CTI_Error_message());
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

static void show(const char *what, const char *result)
{
    if (rank == 0) printf("%s: %s\n", what, result);
}

/* Each group leaves a message unreceived, which must not turn up in the next. */
static bool groups_come_and_go(void)
{
    bool fresh = true;
    for (int round = 0; round < 20; round++) {
        CTI_Group group = CTI_GROUP_NULL;
        int received = -1;
        must(CTI_Group_from_mpi(MPI_COMM_WORLD, &group));
        must(CTI_Sendrecv(group, &round, 1, CTI_INT, (rank + 1) % ranks, 0, &received, 1, CTI_INT, CTI_ANY_SOURCE, 0,
                          NULL));
        must(CTI_Send(group, &round, 1, CTI_INT, (rank + 1) % ranks, 0));
        must(CTI_Group_free(&group));
        fresh = fresh && received == round;
    }
    return fresh;
}

/* Freed groups must give their communicators back: MPICH has 2,048. */
static void spend_contexts(void)
{
    for (int round = 0; round < 1100; round++) {
        CTI_Group group = CTI_GROUP_NULL;
        must(CTI_Group_from_mpi(MPI_COMM_SELF, &group));
        must(CTI_Group_free(&group));
    }
}

/* Freeing waits for nobody, and a peer that then waits is told. */
static int await_departed_peer(void)
{
    CTI_Group group = CTI_GROUP_NULL;
    must(CTI_Group_from_mpi(MPI_COMM_WORLD, &group));
    const int status = rank == 0 ? CTI_Recv(group, NULL, 0, CTI_BYTE, 1, 0, NULL) : CTI_SUCCESS;
    if (rank != 0) must(CTI_Group_free(&group));
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) must(CTI_Group_free(&group));
    return status;
}

int main(void)
{
    const int too_early = CTI_Init(NULL, NULL);
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    show("before MPI_Init", too_early == CTI_SUCCESS ? "started" : CTI_Error_message());

    int key = MPI_KEYVAL_INVALID;
    MPI_Comm_create_keyval(count_copy, MPI_COMM_NULL_DELETE_FN, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_WORLD, key, NULL);
    CTI_Group group = CTI_GROUP_NULL;
    show("null communicator", CTI_Error_name(CTI_Group_from_mpi(MPI_COMM_NULL, &group)));
    spend_contexts();
    show("new groups", groups_come_and_go() ? "fresh" : "stale");
    show("departed peer", CTI_Error_name(await_departed_peer()));

    must(CTI_Init(NULL, NULL));
    must(CTI_Finalize());
    must(CTI_Init(NULL, NULL));
    must(CTI_Barrier(CTI_GROUP_WORLD));
    show("seen by the host", profiled_calls || copied_attributes ? "something" : "nothing");

    MPI_Finalize();
    show("barrier after MPI_Finalize", CTI_Error_name(CTI_Barrier(CTI_GROUP_WORLD)));
    show("CTI_Finalize after it", CTI_Error_name(CTI_Finalize()));
    return EXIT_SUCCESS;
}
