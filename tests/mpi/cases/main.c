/* With no argument it runs all cases. An argument names a way to end the job. */
#include "case.h"

#include <stdio.h>

int rank, size, left, right;
static int barriers, deleted_at_finalize;

void fail_at(const char *file, int line, const char *text)
{
    fprintf(stderr, "%s:%d: rank %d: %s\n", file, line, rank, text);
    MPI_Abort(WORLD, 9);
    abort();
}

int class_of(int code)
{
    int found = -1;
    MPI_Error_class(code, &found);
    return found;
}

int count_of(const MPI_Status *status, MPI_Datatype type)
{
    int count = -1;
    MPI_Get_count(status, type, &count);
    return count;
}

/* As a profiler wraps it. */
int MPI_Barrier(MPI_Comm comm)
{
    barriers++;
    return PMPI_Barrier(comm);
}

static int note_finalize(MPI_Comm comm, int keyval, void *value, void *state)
{
    (void)comm, (void)keyval, (void)value, (void)state;
    deleted_at_finalize++;
    return MPI_Barrier(WORLD);
}

static void end_badly(const char *how)
{
    MPI_Win window;
    if (rank == size - 1 && strcmp(how, "bad-rank") == 0) MPI_Send(&rank, 1, MPI_INT, size, 0, WORLD);
    if (rank == size - 1 && strcmp(how, "window") == 0) MPI_Win_create(&rank, 4, 1, MPI_INFO_NULL, WORLD, &window);
    if (rank == size - 1 && strcmp(how, "abort") == 0) MPI_Abort(WORLD, 7);
    if (rank == size - 1 && strcmp(how, "abort-256") == 0) MPI_Abort(WORLD, 256);
    if (rank == size - 1 && strcmp(how, "die") == 0) _Exit(3);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    MPI_Barrier(WORLD);
    if (strcmp(how, "die") == 0) {
        int ended = 0;
        CHECK(MPI_Finalize() != MPI_SUCCESS);
        MPI_Finalized(&ended);
        printf("finalized: %d\n", ended);
    }
    exit(0);
}

int main(int argc, char *argv[])
{
    int flag = 1, provided = 0, key = 0;
    if (argc > 1 && strcmp(argv[1], "too-early") == 0) MPI_Comm_rank(WORLD, &rank);
    MPI_Initialized(&flag);
    CHECK(!flag);
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    CHECK(provided >= MPI_THREAD_SERIALIZED && size <= MOST_RANKS);
    left = (rank + size - 1) % size, right = (rank + 1) % size;
    if (argc > 1) end_badly(argv[1]);

    MPI_Barrier(WORLD);
    CHECK(barriers == 1);
    environment_cases();
    message_cases();
    request_cases();
    type_cases();
    comm_cases();
    collective_cases();
    error_cases();

    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, note_finalize, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    MPI_Comm_free_keyval(&key);
    MPI_Finalize();
    MPI_Finalized(&flag);
    CHECK(flag && deleted_at_finalize == 1);
    if (rank == 0) printf("%d ranks passed\n", size);
    return 0;
}
