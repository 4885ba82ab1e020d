/* From a constructor's stored arguments to a CTI type. */
#include "bindings/mpi/type/datatype.h"
#include "cti/base/checked.h"

#include <stdlib.h>

/* Replaces *type, which is a derived one, with the same data between other bounds. */
static int resize(CTI_Type *type, ptrdiff_t lower_bound, ptrdiff_t extent)
{
    CTI_Type old = *type;
    *type = CTI_TYPE_NULL;
    const int status = CTI_Type_resized(old, lower_bound, extent, type);
    (void)CTI_Type_free(&old);
    return status;
}

/* Moves a bound outwards, in the direction of `sign`. A bound that is set outranks those that are not. */
static void widen(ptrdiff_t *bound, bool *is_set, int sign, ptrdiff_t other, bool other_is_set)
{
    const bool further = sign < 0 ? other < *bound : other > *bound;
    if (other_is_set == *is_set ? further : other_is_set) *bound = other;
    *is_set |= other_is_set;
}

/* CTI's types have both bounds set or neither. MPI-1's members of the types MPI_LB and MPI_UB each set only one. */
static int apply_set_bounds(Datatype *datatype)
{
    ptrdiff_t lower = 0;
    ptrdiff_t extent = 0;
    CTI_TRY(CTI_Type_extent(datatype->type, &lower, &extent));
    ptrdiff_t upper = lower + extent;
    bool one_sided = false;
    for (size_t i = 0; i < datatype->items.count; i++) {
        const Datatype *item = datatype->items.items[i];
        const ptrdiff_t length = datatype->integers.items[1 + i];
        if (length == 0 || (item->size == 0 && !item->lower_is_set && !item->upper_is_set)) continue;
        ptrdiff_t first = 0;
        CTI_TRY(CTI_Type_extent(item->type, &first, &(ptrdiff_t){0}));
        first += datatype->addresses.items[i];
        const ptrdiff_t last = first + (length - 1) * item->extent;
        widen(&lower, &datatype->lower_is_set, -1, first < last ? first : last, item->lower_is_set);
        widen(&upper, &datatype->upper_is_set, 1, (first < last ? last : first) + item->extent, item->upper_is_set);
        one_sided |= item->lower_is_set != item->upper_is_set;
    }
    return one_sided ? resize(&datatype->type, lower, upper - lower) : MPI_SUCCESS;
}

typedef struct {
    size_t *lengths;
    ptrdiff_t *offsets;
    CTI_Type *items;
} Blocks;

/* The five constructors that list blocks. Their integers are the count, one length or one for each block, and then the
 * offsets unless those are addresses. */
static int build_from_blocks(Datatype *datatype, const Blocks *blocks)
{
    const int combiner = datatype->combiner;
    const bool one_length = combiner == MPI_COMBINER_INDEXED_BLOCK || combiner == MPI_COMBINER_HINDEXED_BLOCK;
    const bool in_extents = combiner == MPI_COMBINER_INDEXED || combiner == MPI_COMBINER_INDEXED_BLOCK;
    const size_t count = (size_t)datatype->integers.items[0];
    const int *lengths = datatype->integers.items + 1;
    const int *offsets = lengths + (one_length ? 1 : count);
    for (size_t i = 0; i < count; i++) {
        const int length = lengths[one_length ? 0 : i];
        if (length < 0) return FAIL(MPI_ERR_ARG, "block %zu has length %d", i, length);
        blocks->lengths[i] = (size_t)length;
        blocks->offsets[i] = in_extents ? offsets[i] : datatype->addresses.items[i];
    }
    if (combiner != MPI_COMBINER_STRUCT)
        return (in_extents ? CTI_Type_indexed : CTI_Type_hindexed)(count, blocks->lengths, blocks->offsets,
                                                                   datatype->items.items[0]->type, &datatype->type);
    for (size_t i = 0; i < count; i++) blocks->items[i] = datatype->items.items[i]->type;
    CTI_TRY(CTI_Type_struct(count, blocks->lengths, blocks->offsets, blocks->items, &datatype->type));
    return apply_set_bounds(datatype);
}

static int build_listed(Datatype *datatype)
{
    CTI_TRY(check_count(datatype->integers.items[0]));
    const size_t room = (size_t)datatype->integers.items[0] + 1;
    const Blocks blocks = {calloc(room, sizeof(size_t)), calloc(room, sizeof(ptrdiff_t)),
                           calloc(room, sizeof(CTI_Type))};
    const int status =
        blocks.lengths && blocks.offsets && blocks.items ? build_from_blocks(datatype, &blocks) : CTI_OUT_OF_MEMORY();
    free(blocks.lengths);
    free(blocks.offsets);
    free(blocks.items);
    return status;
}

static int build_vector(Datatype *datatype, CTI_Type item)
{
    const int *integers = datatype->integers.items;
    CTI_TRY(check_count(integers[0]));
    const size_t count = (size_t)integers[0];
    if (datatype->combiner == MPI_COMBINER_CONTIGUOUS) return CTI_Type_contiguous(count, item, &datatype->type);
    if (integers[1] < 0) return FAIL(MPI_ERR_ARG, "the blocks have length %d", integers[1]);
    const size_t length = (size_t)integers[1];
    if (datatype->combiner == MPI_COMBINER_VECTOR)
        return CTI_Type_vector(count, length, integers[2], item, &datatype->type);
    return CTI_Type_hvector(count, length, datatype->addresses.items[0], item, &datatype->type);
}

static int check_array(int dimensions, int order)
{
    if (dimensions < 1 || dimensions > CTI_TYPE_MAX_DIMENSIONS)
        return FAIL(MPI_ERR_DIMS, "an array has 1 to %d dimensions, not %d", CTI_TYPE_MAX_DIMENSIONS, dimensions);
    return order == MPI_ORDER_C || order == MPI_ORDER_FORTRAN ? MPI_SUCCESS
                                                              : FAIL(MPI_ERR_ARG, "%d is no order", order);
}

static int build_subarray(Datatype *datatype, CTI_Type item)
{
    const int *integers = datatype->integers.items;
    const int dimensions = integers[0];
    const int order = integers[datatype->integers.count - 1];
    CTI_TRY(check_array(dimensions, order));
    size_t values[3 * CTI_TYPE_MAX_DIMENSIONS];
    for (int i = 0; i < 3 * dimensions; i++) {
        if (integers[1 + i] < 0) return FAIL(MPI_ERR_ARG, "dimension %d has a negative size or start", i % dimensions);
        values[i] = (size_t)integers[1 + i];
    }
    return CTI_Type_subarray((size_t)dimensions, values, values + dimensions, values + 2 * dimensions,
                             order == MPI_ORDER_C ? CTI_ORDER_C : CTI_ORDER_FORTRAN, item, &datatype->type);
}

/* One dimension of a distributed array. Its blocks are dealt to the processes in turn. */
typedef struct {
    ptrdiff_t size, block, processes, coordinate;
} Distribution;

static int choose_block(int distribution, int argument, Distribution *chosen)
{
    const bool given = argument != MPI_DISTRIBUTE_DFLT_DARG;
    switch (distribution) {
    case MPI_DISTRIBUTE_NONE: chosen->block = chosen->size; break;
    case MPI_DISTRIBUTE_CYCLIC: chosen->block = given ? argument : 1; break;
    case MPI_DISTRIBUTE_BLOCK: chosen->block = given ? argument : (chosen->size - 1) / chosen->processes + 1; break;
    default: return FAIL(MPI_ERR_ARG, "%d is no distribution", distribution);
    }
    if (chosen->block < 1 || (distribution == MPI_DISTRIBUTE_BLOCK && chosen->block * chosen->processes < chosen->size))
        return FAIL(MPI_ERR_ARG, "blocks of %td cannot hold a dimension of %td", chosen->block, chosen->size);
    return MPI_SUCCESS;
}

/* Replaces *type, one element of a dimension, with this process's part of the whole dimension. */
static int distribute(Distribution along, CTI_Type *type)
{
    ptrdiff_t lower_bound = 0;
    ptrdiff_t extent = 0;
    ptrdiff_t whole = 0;
    CTI_TRY(CTI_Type_extent(*type, &lower_bound, &extent));
    if (!CTI_CHECKED_MUL(along.size, extent, &whole)) return FAIL(MPI_ERR_ARG, "the array's extent overflows");
    const ptrdiff_t period = along.block * along.processes;
    const ptrdiff_t start = along.block * along.coordinate < along.size ? along.block * along.coordinate : along.size;
    const ptrdiff_t full_blocks = (along.size - start + period - along.block) / period;
    const ptrdiff_t rest_start = start + full_blocks * period < along.size ? start + full_blocks * period : along.size;

    CTI_Type parts[] = {CTI_TYPE_NULL, *type};
    CTI_TRY(CTI_Type_vector((size_t)full_blocks, (size_t)along.block, period, *type, &parts[0]));
    *type = CTI_TYPE_NULL;
    const int status = CTI_Type_struct(2, (size_t[]){1, (size_t)(along.size - rest_start)},
                                       (ptrdiff_t[]){start * extent, rest_start * extent}, parts, type);
    for (size_t i = 0; i < CTI_LENGTH(parts); i++) (void)CTI_Type_free(&parts[i]);
    return status == MPI_SUCCESS ? resize(type, 0, whole) : status;
}

static int build_darray(Datatype *datatype, CTI_Type item)
{
    const int *integers = datatype->integers.items;
    const int processes = integers[0];
    const int rank = integers[1];
    const int dimensions = integers[2];
    const int order = integers[datatype->integers.count - 1];
    CTI_TRY(check_array(dimensions, order));
    if (rank < 0 || rank >= processes) return FAIL(MPI_ERR_RANK, "there is no rank %d among %d", rank, processes);

    /* Whatever the array's order, the last dimension of the grid of processes varies fastest. */
    Distribution distributions[CTI_TYPE_MAX_DIMENSIONS];
    ptrdiff_t stride = 1;
    for (int i = dimensions - 1; i >= 0 && stride <= processes; i--) {
        const int *given = integers + 3 + i;
        Distribution *along = &distributions[i];
        *along = (Distribution){.size = given[0], .processes = given[3 * dimensions]};
        if (along->size < 1 || along->processes < 1) return FAIL(MPI_ERR_ARG, "dimension %d is empty", i);
        CTI_TRY(choose_block(given[dimensions], given[2 * dimensions], along));
        along->coordinate = rank / stride % along->processes;
        stride *= along->processes;
    }
    if (stride != processes) return FAIL(MPI_ERR_ARG, "the grid does not have %d processes", processes);

    CTI_TRY(CTI_Type_dup(item, &datatype->type));
    for (int i = 0; i < dimensions; i++)
        CTI_TRY(distribute(distributions[order == MPI_ORDER_C ? dimensions - 1 - i : i], &datatype->type));
    return MPI_SUCCESS;
}

int datatype_build(Datatype *datatype)
{
    const CTI_Type item = datatype->items.count ? datatype->items.items[0]->type : CTI_TYPE_NULL;
    const MPI_Aint *addresses = datatype->addresses.items;
    switch (datatype->combiner) {
    case MPI_COMBINER_DUP: return CTI_Type_dup(item, &datatype->type);
    case MPI_COMBINER_RESIZED: return CTI_Type_resized(item, addresses[0], addresses[1], &datatype->type);
    case MPI_COMBINER_CONTIGUOUS:
    case MPI_COMBINER_VECTOR:
    case MPI_COMBINER_HVECTOR: return build_vector(datatype, item);
    case MPI_COMBINER_SUBARRAY: return build_subarray(datatype, item);
    case MPI_COMBINER_DARRAY: return build_darray(datatype, item);
    default: return build_listed(datatype);
    }
}
