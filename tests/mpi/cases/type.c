#include "case.h"

enum { CELLS = 64, END = -1 };

/* Checks which ints one item of the type holds, and its extent in ints. Frees it. */
static void check_layout(MPI_Datatype type, int extent, const int expected[])
{
    int cells[CELLS], packed[CELLS], position = 0, count = 0;
    MPI_Aint lower_bound = 0, bytes = 0;
    for (int i = 0; i < CELLS; i++) cells[i] = i;
    while (expected[count] != END) count++;
    MPI_Type_commit(&type);
    MPI_Pack(cells, 1, type, packed, sizeof packed, &position, WORLD);
    CHECK(position == count * (int)sizeof(int) && memcmp(packed, expected, (size_t)position) == 0);
    MPI_Type_get_extent(type, &lower_bound, &bytes);
    CHECK(bytes == extent * (MPI_Aint)sizeof(int));
    MPI_Type_free(&type);
}

#define INTS(...) ((int[]){__VA_ARGS__})
#define BYTES(...) ((MPI_Aint[]){__VA_ARGS__})

static void constructors_give_their_layouts(void)
{
    MPI_Datatype type, inner;
    MPI_Type_vector(2, 2, 3, MPI_INT, &type);
    check_layout(type, 5, INTS(0, 1, 3, 4, END));
    MPI_Type_create_hvector(2, 1, 16, MPI_INT, &type);
    check_layout(type, 5, INTS(0, 4, END));
    MPI_Type_indexed(2, INTS(1, 2), INTS(5, 0), MPI_INT, &type);
    check_layout(type, 6, INTS(5, 0, 1, END));
    MPI_Type_create_hindexed(2, INTS(2, 1), BYTES(8, 0), MPI_INT, &type);
    check_layout(type, 4, INTS(2, 3, 0, END));
    MPI_Type_create_indexed_block(2, 2, INTS(4, 0), MPI_INT, &type);
    check_layout(type, 6, INTS(4, 5, 0, 1, END));
    MPI_Type_create_hindexed_block(2, 1, BYTES(12, 0), MPI_INT, &type);
    check_layout(type, 4, INTS(3, 0, END));
    MPI_Type_create_subarray(2, INTS(4, 3), INTS(2, 2), INTS(1, 0), MPI_ORDER_FORTRAN, MPI_INT, &type);
    check_layout(type, 12, INTS(1, 2, 5, 6, END));
    MPI_Type_create_resized(MPI_INT, 0, 12, &inner);
    MPI_Type_contiguous(3, inner, &type);
    MPI_Type_free(&inner);
    check_layout(type, 9, INTS(0, 3, 6, END));

    const int how[] = {MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC};
    MPI_Type_create_darray(4, 3, 2, INTS(3, 7), how, INTS(MPI_DISTRIBUTE_DFLT_DARG, 2), INTS(2, 2), MPI_ORDER_C,
                           MPI_INT, &type);
    check_layout(type, 21, INTS(16, 17, 20, END));
#ifndef OPEN_MPI /* which has dropped MPI-1's names */
    MPI_Type_struct(2, INTS(2, 1), BYTES(0, 20), (MPI_Datatype[]){MPI_INT, MPI_UB}, &type);
    check_layout(type, 5, INTS(0, 1, END));
    MPI_Type_struct(2, INTS(1, 1), BYTES(0, 20), (MPI_Datatype[]){MPI_INT, MPI_UB}, &inner);
    MPI_Type_struct(2, INTS(1, 1), BYTES(0, 8), (MPI_Datatype[]){MPI_INT, inner}, &type);
    check_layout(type, 7, INTS(0, 2, END));
#ifndef MPICH /* which takes the outer marker, where the standard takes the greatest */
    MPI_Type_struct(2, INTS(1, 1), BYTES(0, 8), (MPI_Datatype[]){inner, MPI_UB}, &type);
    check_layout(type, 5, INTS(0, END));
#endif
    MPI_Type_free(&inner);
#endif
}

static void contents_are_the_arguments(void)
{
    MPI_Datatype type, item;
    int counts[3], combiner = 0, integers[3], length = 0;
    MPI_Aint address = 0;
    char name[MPI_MAX_OBJECT_NAME];
    MPI_Type_create_hvector(2, 3, 40, MPI_DOUBLE, &type);
    MPI_Type_get_envelope(type, &counts[0], &counts[1], &counts[2], &combiner);
    CHECK(combiner == MPI_COMBINER_HVECTOR && counts[0] == 2 && counts[1] == 1 && counts[2] == 1);
    MPI_Type_get_contents(type, 2, 1, 1, integers, &address, &item);
    MPI_Type_get_name(item, name, &length);
    CHECK(integers[0] == 2 && integers[1] == 3 && address == 40 && strcmp(name, "MPI_DOUBLE") == 0);
    MPI_Type_free(&type);
}

static void absolute_addresses_and_partial_items(void)
{
    struct {
        double real;
        int whole[2];
    } value = {rank, {rank, -rank}}, two[2] = {{0}};
    MPI_Aint addresses[2];
    MPI_Datatype absolute, relative, members[] = {MPI_DOUBLE, MPI_INT};
    MPI_Status status;
    int elements = 0;
    MPI_Get_address(&value.real, &addresses[0]);
    MPI_Get_address(value.whole, &addresses[1]);
    MPI_Type_create_struct(2, INTS(1, 1), addresses, members, &absolute);
    MPI_Type_create_struct(2, INTS(1, 2), BYTES(0, MPI_Aint_diff(addresses[1], addresses[0])), members, &relative);
    MPI_Type_commit(&absolute);
    MPI_Type_commit(&relative);
    MPI_Sendrecv(MPI_BOTTOM, 1, absolute, right, 0, two, 2, relative, left, 0, WORLD, &status);
    MPI_Get_elements(&status, relative, &elements);
    CHECK(two[0].real == left && two[0].whole[0] == left && elements == 2);
    CHECK(count_of(&status, relative) == MPI_UNDEFINED);
    MPI_Bcast(MPI_BOTTOM, 1, absolute, size - 1, WORLD);
    CHECK(value.real == size - 1 && value.whole[0] == size - 1 && value.whole[1] == -rank);
    MPI_Type_free(&absolute);
    MPI_Type_free(&relative);
}

/* The two buffers have one address, and yet the calls are not in place. */
static void collectives_from_bottom_to_bottom(void)
{
    int in[2 * MOST_RANKS], out[2 * MOST_RANKS] = {0}, twos[MOST_RANKS], places[MOST_RANKS];
    MPI_Aint address;
    MPI_Datatype from, to;
    for (int i = 0; i < 2 * size; i++) in[i] = 100 * rank + i, twos[i / 2] = 2, places[i / 2] = i / 2 * 2;
    MPI_Get_address(in, &address);
    MPI_Type_create_hindexed_block(1, 1, &address, MPI_INT, &from);
    MPI_Get_address(out, &address);
    MPI_Type_create_hindexed_block(1, 1, &address, MPI_INT, &to);
    MPI_Type_commit(&from);
    MPI_Type_commit(&to);
    MPI_Alltoallv(MPI_BOTTOM, twos, places, from, MPI_BOTTOM, twos, places, to, WORLD);
    for (int i = 0; i < 2 * size; i++) CHECK(out[i] == 100 * (i / 2) + 2 * rank + i % 2);
    MPI_Allgather(MPI_BOTTOM, 2, from, MPI_BOTTOM, 2, to, WORLD);
    for (int i = 0; i < 2 * size; i++) CHECK(out[i] == 100 * (i / 2) + i % 2);
    MPI_Alltoall(MPI_BOTTOM, 2, from, MPI_BOTTOM, 2, to, WORLD);
    for (int i = 0; i < 2 * size; i++) CHECK(out[i] == 100 * (i / 2) + 2 * rank + i % 2);
    MPI_Type_free(&from);
    MPI_Type_free(&to);
}

void type_cases(void)
{
    constructors_give_their_layouts();
    contents_are_the_arguments();
    absolute_addresses_and_partial_items();
    collectives_from_bottom_to_bottom();
}
