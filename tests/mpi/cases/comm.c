#include "case.h"

/* Frees the communicator. */
static void check_place(MPI_Comm comm, int expected_rank, int expected_size)
{
    int own = -1, members = -1, sum = 0;
    MPI_Comm_rank(comm, &own);
    MPI_Comm_size(comm, &members);
    MPI_Allreduce(&(int){1}, &sum, 1, MPI_INT, MPI_SUM, comm);
    CHECK(own == expected_rank && members == expected_size && sum == members);
    MPI_Comm_free(&comm);
}

static int compare_groups(MPI_Group a, MPI_Group b)
{
    int result = 0;
    MPI_Group_compare(a, b, &result);
    return result;
}

static void groups_make_communicators(void)
{
    MPI_Group all, even, odd, both, none;
    MPI_Comm comm;
    int translated[2];
    MPI_Comm_group(WORLD, &all);
    MPI_Group_range_incl(all, 1, (int[][3]){{0, size - 1, 2}}, &even);
    MPI_Group_difference(all, even, &odd);
    MPI_Group_union(odd, even, &both);
    MPI_Group_intersection(odd, even, &none);
    CHECK(compare_groups(both, all) == (size > 1 ? MPI_SIMILAR : MPI_IDENT));
    CHECK(compare_groups(none, MPI_GROUP_EMPTY) == MPI_IDENT && compare_groups(odd, even) == MPI_UNEQUAL);
    MPI_Group_translate_ranks(all, 2, (int[]){rank, MPI_PROC_NULL}, even, translated);
    CHECK(translated[0] == (rank % 2 ? MPI_UNDEFINED : rank / 2) && translated[1] == MPI_PROC_NULL);

    MPI_Comm_create(WORLD, rank % 2 ? odd : even, &comm);
    check_place(comm, rank / 2, (size + 1 - rank % 2) / 2);
    if (rank % 2 == 0) {
        MPI_Comm_create_group(WORLD, even, 0, &comm);
        check_place(comm, rank / 2, (size + 1) / 2);
    }
    MPI_Group *made[] = {&all, &even, &odd, &both, &none};
    for (int i = 0; i < 5; i++) MPI_Group_free(made[i]);
}

static void splits(void)
{
    MPI_Comm comm;
    int result = 0;
    MPI_Comm_split(WORLD, rank == 0 ? MPI_UNDEFINED : 3, -rank, &comm);
    CHECK((comm == MPI_COMM_NULL) == (rank == 0));
    if (rank > 0) check_place(comm, size - 1 - rank, size - 1);
    MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &comm);
    MPI_Comm_compare(comm, WORLD, &result);
    CHECK(result == MPI_CONGRUENT);
    check_place(comm, rank, size);
}

static void grids(void)
{
    int dims[3] = {0, 3, 0}, coords[2], source = 0, dest = 0;
    MPI_Dims_create(72, 3, dims);
    CHECK(dims[0] == 6 && dims[1] == 3 && dims[2] == 4);
    dims[0] = dims[1] = 0;
    MPI_Dims_create(size, 2, dims);

    MPI_Comm grid, copy, row;
    MPI_Cart_create(WORLD, 2, dims, (int[]){0, 1}, 0, &grid);
    MPI_Comm_dup(grid, &copy);
    MPI_Comm_free(&grid);
    MPI_Cart_coords(copy, rank, 2, coords);
    CHECK(coords[0] == rank / dims[1] && coords[1] == rank % dims[1]);
    MPI_Cart_shift(copy, 0, 1, &source, &dest);
    CHECK(source == (coords[0] ? rank - dims[1] : MPI_PROC_NULL));
    MPI_Cart_rank(copy, (int[]){coords[0], coords[1] - 2 * dims[1]}, &dest);
    CHECK(dest == rank);
    MPI_Cart_sub(copy, (int[]){0, 1}, &row);
    MPI_Cartdim_get(row, &dest);
    CHECK(dest == 1);
    check_place(row, coords[1], dims[1]);
    MPI_Comm_free(&copy);
}

/* Between the even and the odd ranks. */
static void two_sides(void)
{
    const int side = rank % 2, others = (size + side) / 2;
    int peers = 0, values[MOST_RANKS] = {0}, sum = 0, expected = 0;
    MPI_Comm local, inter, merged;
    MPI_Request request;
    MPI_Status status;
    MPI_Comm_split(WORLD, side, 0, &local);
    MPI_Intercomm_create(local, 0, WORLD, !side, 7, &inter);
    MPI_Comm_remote_size(inter, &peers);
    MPI_Allgather(&rank, 1, MPI_INT, values, 1, MPI_INT, inter);
    for (int i = 0; i < peers; i++) expected += 2 * i + !side;
    CHECK(peers == others && values[peers - 1] == 2 * (peers - 1) + !side);
    MPI_Iallreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, inter, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK(sum == expected);
    const int root = side ? 0 : rank == 0 ? MPI_ROOT : MPI_PROC_NULL;
    sum = rank;
    MPI_Bcast(&sum, 1, MPI_INT, root, inter);
    CHECK(sum == (side ? 0 : rank));
    if (rank < 2) {
        MPI_Sendrecv(&rank, 1, MPI_INT, 0, 0, &sum, 1, MPI_INT, MPI_ANY_SOURCE, 0, inter, &status);
        CHECK(sum == !rank && status.MPI_SOURCE == 0);
    }
    MPI_Intercomm_merge(inter, !side, &merged);
    check_place(merged, rank / 2 + (side ? 0 : others), size);
    MPI_Comm_free(&inter);
    MPI_Comm_free(&local);
}

void comm_cases(void)
{
    groups_make_communicators();
    splits();
    grids();
    if (size > 1) two_sides();
}
