#include "case.h"

static bool blocking;
static MPI_Request request;

/* Runs a collective in the form that is being tested. */
#define RUN(name, started, ...)                \
    (blocking ? MPI_##name(__VA_ARGS__, WORLD) \
              : (MPI_##started(__VA_ARGS__, WORLD, &request), MPI_Wait(&request, MPI_STATUS_IGNORE)))

static void equal_parts(void)
{
    int all[MOST_RANKS], own = rank;
    const int root = size - 1;
    RUN(Bcast, Ibcast, &own, 1, MPI_INT, root);
    CHECK(own == root);
    all[rank] = 10 * rank;
    RUN(Gather, Igather, rank == root ? MPI_IN_PLACE : &all[rank], 1, MPI_INT, all, 1, MPI_INT, root);
    RUN(Scatter, Iscatter, all, 1, MPI_INT, &own, 1, MPI_INT, root);
    CHECK(own == 10 * rank);
    all[rank] = 100 * rank;
    RUN(Allgather, Iallgather, MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, all, 1, MPI_INT);
    for (int i = 0; i < size; i++) all[i] += rank;
    RUN(Alltoall, Ialltoall, MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, all, 1, MPI_INT);
    for (int i = 0; i < size; i++) CHECK(all[i] == 100 * rank + i);
}

/* Rank r has r items, and the parts lie in reverse order with gaps. */
static void varying_parts(void)
{
    int counts[MOST_RANKS], places[MOST_RANKS], same[MOST_RANKS], bytes[MOST_RANKS], own[MOST_RANKS];
    int all[MOST_RANKS][MOST_RANKS] = {{0}}, other[MOST_RANKS][MOST_RANKS] = {{0}};
    MPI_Datatype types[MOST_RANKS];
    for (int i = 0; i < size; i++) {
        counts[i] = i, same[i] = rank, own[i] = 10 * rank + i, types[i] = MPI_INT;
        places[i] = (size - 1 - i) * MOST_RANKS, bytes[i] = places[i] * (int)sizeof(int);
    }
    RUN(Gatherv, Igatherv, own, rank, MPI_INT, all, counts, places, MPI_INT, 0);
    RUN(Scatterv, Iscatterv, all, counts, places, MPI_INT, other, rank, MPI_INT, 0);
    CHECK(memcmp(other, own, (size_t)rank * sizeof(int)) == 0);
    RUN(Allgatherv, Iallgatherv, own, rank, MPI_INT, all, counts, places, MPI_INT);
    for (int i = 1; i < size; i++) CHECK(all[size - 1 - i][i - 1] == 11 * i - 1 && all[size - 1 - i][i] == 0);
    RUN(Alltoallv, Ialltoallv, all, counts, places, MPI_INT, other, same, places, MPI_INT);
    for (int i = 0; i < size; i++) CHECK(memcmp(other[i], own, (size_t)rank * sizeof(int)) == 0);
    memset(all, 0, sizeof all);
    RUN(Alltoallw, Ialltoallw, other, same, bytes, types, all, counts, bytes, types);
    for (int i = 1; i < size; i++) CHECK(all[size - 1 - i][0] == 10 * i);
}

static void predefined_operators(void)
{
    int values[2 * MOST_RANKS], counts[MOST_RANKS], result[2] = {0};
    double real = rank + 1;
    RUN(Allreduce, Iallreduce, MPI_IN_PLACE, &real, 1, MPI_DOUBLE, MPI_MAX);
    RUN(Reduce, Ireduce, &(int){1 << rank}, result, 1, MPI_INT, MPI_BXOR, 0);
    CHECK(real == size && (rank > 0 || result[0] == (1 << size) - 1));
    RUN(Scan, Iscan, &size, result, 1, MPI_INT, MPI_SUM);
    RUN(Exscan, Iexscan, &size, result + 1, 1, MPI_INT, MPI_SUM);
    CHECK(result[0] == size * (rank + 1) && (rank == 0 || result[1] == size * rank));
    for (int i = 0; i < 2 * size; i++) values[i] = i, counts[i / 2] = i / 2 % 2 + 1;
    RUN(Reduce_scatter_block, Ireduce_scatter_block, values, result, 2, MPI_INT, MPI_SUM);
    CHECK(result[1] == size * (2 * rank + 1));
    RUN(Reduce_scatter, Ireduce_scatter, values, result, counts, MPI_INT, MPI_SUM);
    CHECK(result[0] == size * (rank + rank / 2));

    struct {
        double value;
        int index;
    } pairs[2] = {{rank % 2, rank}, {-rank, rank}};
    RUN(Allreduce, Iallreduce, MPI_IN_PLACE, pairs, 2, MPI_DOUBLE_INT, MPI_MINLOC);
    CHECK(pairs[0].value == 0 && pairs[0].index == 0 && pairs[1].index == size - 1);
    struct {
        short value;
        int index;
    } small = {(short)(rank > 0), rank};
    RUN(Allreduce, Iallreduce, MPI_IN_PLACE, &small, 1, MPI_SHORT_INT, MPI_MAXLOC);
    CHECK(small.index == (size > 1));
}

/* An item is a number, a gap, and ten to the power of its digits. The lower ranks' digits go first. */
static void join_digits(void *lower, void *upper, int *count, MPI_Datatype *type)
{
    int bytes = 0;
    MPI_Type_size(*type, &bytes);
    CHECK(bytes == 2 * sizeof(int));
    int(*a)[3] = lower, (*b)[3] = upper;
    for (int i = 0; i < *count; i++) b[i][0] += a[i][0] * b[i][2], b[i][2] *= a[i][2];
}

static void an_operator_that_does_not_commute(void)
{
    MPI_Datatype type;
    MPI_Op op;
    int in[2][3] = {{rank + 1, -1, 10}, {1, -1, 10}}, out[2][3] = {{0, 77, 0}}, expected = 0;
    for (int i = 1; i <= size; i++) expected = 10 * expected + i;
    MPI_Type_vector(2, 1, 2, MPI_INT, &type);
    MPI_Type_commit(&type);
    MPI_Op_create(join_digits, 0, &op);
    RUN(Allreduce, Iallreduce, in, out, 2, type, op);
    CHECK(out[0][0] == expected && out[0][1] == 77);
    MPI_Reduce_local(out, in, 1, type, op);
    CHECK(in[0][0] == 10 * expected + rank + 1);
    MPI_Op_free(&op);
    MPI_Type_free(&type);
}

static void several_in_flight_end_in_any_order(void)
{
    int sum = 0, value = rank;
    MPI_Request requests[3];
    MPI_Ibarrier(WORLD, &requests[0]);
    MPI_Iallreduce(&size, &sum, 1, MPI_INT, MPI_SUM, WORLD, &requests[1]);
    MPI_Ibcast(&value, 1, MPI_INT, 0, WORLD, &requests[2]);
    MPI_Barrier(WORLD);
    for (int i = 0; i < 3; i++) MPI_Wait(&requests[(i + rank) % 3], MPI_STATUS_IGNORE);
    CHECK(sum == size * size && value == 0);
}

void collective_cases(void)
{
    for (int form = 0; form < 2; form++) {
        blocking = form == 0;
        equal_parts();
        varying_parts();
        predefined_operators();
        an_operator_that_does_not_commute();
    }
    several_in_flight_end_in_any_order();
}
