/* Cartesian topologies. Ranks are never reordered. */
#include "bindings/mpi/comm/comm.h"

#include <stdlib.h>

/* Gives the communicator a grid with room for that many dimensions, and none yet. */
static int grid_create(Comm *comm, int room)
{
    comm->grid = calloc(1, sizeof *comm->grid + (size_t)room * sizeof(Dimension));
    return comm->grid ? MPI_SUCCESS : CTI_OUT_OF_MEMORY();
}

/* `kept` says which of the dimensions to take, or is NULL for all. */
static int copy_dimensions(const Grid *grid, const int kept[], Comm *to)
{
    CTI_TRY(grid_create(to, grid->count));
    for (int i = 0; i < grid->count; i++)
        if (!kept || kept[i]) to->grid->dimensions[to->grid->count++] = grid->dimensions[i];
    return MPI_SUCCESS;
}

int grid_copy(const Comm *from, Comm *to)
{
    return from->grid ? copy_dimensions(from->grid, NULL, to) : MPI_SUCCESS;
}

static int find_cartesian(MPI_Comm handle, Comm **found)
{
    CTI_TRY(find_comm(handle, found));
    return (*found)->grid ? MPI_SUCCESS : FAIL(MPI_ERR_TOPOLOGY, "the communicator has no Cartesian topology");
}

/* The distance in ranks between neighbours along a dimension. */
static int stride_of(const Grid *grid, int dimension)
{
    int stride = 1;
    for (int i = dimension + 1; i < grid->count; i++) stride *= grid->dimensions[i].size;
    return stride;
}

static int coordinate_of(const Grid *grid, int rank, int dimension)
{
    return rank / stride_of(grid, dimension) % grid->dimensions[dimension].size;
}

/* Brings a coordinate into a periodic dimension. Outside any other, it gives -1. */
static int wrap(Dimension dimension, int64_t coordinate)
{
    if (dimension.periodic) return (int)((coordinate % dimension.size + dimension.size) % dimension.size);
    return coordinate >= 0 && coordinate < dimension.size ? (int)coordinate : -1;
}

/* This rank's place in such a grid, or MPI_UNDEFINED. */
static int place(const Comm *comm, int ndims, const int dims[], const int periods[], int *rank)
{
    if (ndims < 0) return FAIL(MPI_ERR_DIMS, "there are %d dimensions", ndims);
    CTI_TRY(NEED_ARRAY(dims, ndims));
    CTI_TRY(NEED_ARRAY(periods, ndims));
    int64_t size = 1;
    for (int i = 0; i < ndims; i++) {
        if (dims[i] <= 0) return FAIL(MPI_ERR_DIMS, "dimension %d has size %d", i, dims[i]);
        size *= dims[i];
        if (size > comm->size) return FAIL(MPI_ERR_ARG, "the grid is larger than the communicator of %d", comm->size);
    }
    return give_int(comm->rank < size ? comm->rank : MPI_UNDEFINED, rank);
}

int PMPI_Cart_map(MPI_Comm comm, int ndims, const int dims[], const int periods[], int *newrank)
{
    Comm *found = NULL;
    STEP(comm, find_intracomm(comm, &found));
    return OUTCOME(comm, place(found, ndims, dims, periods, newrank));
}

int PMPI_Cart_create(MPI_Comm comm, int ndims, const int dims[], const int periods[], int reorder, MPI_Comm *newcomm)
{
    (void)reorder;
    Comm *parent = NULL;
    Comm *made = NULL;
    int rank = 0;
    STEP(comm, find_intracomm(comm, &parent));
    STEP(comm, place(parent, ndims, dims, periods, &rank));
    STEP(comm, comm_split(parent, rank == MPI_UNDEFINED ? MPI_UNDEFINED : 0, 0, &made));
    const int status = made ? grid_create(made, ndims) : MPI_SUCCESS;
    for (int i = 0; made && made->grid && i < ndims; i++)
        made->grid->dimensions[made->grid->count++] = (Dimension){dims[i], periods[i]};
    return OUTCOME(comm, comm_hand_over(status, made, newcomm));
}

int PMPI_Cart_sub(MPI_Comm comm, const int remain_dims[], MPI_Comm *newcomm)
{
    Comm *parent = NULL;
    Comm *made = NULL;
    STEP(comm, find_cartesian(comm, &parent));
    const Grid *grid = parent->grid;
    STEP(comm, NEED_ARRAY(remain_dims, grid->count));
    int color = 0;
    for (int i = 0; i < grid->count; i++)
        if (!remain_dims[i]) color += coordinate_of(grid, parent->rank, i) * stride_of(grid, i);
    STEP(comm, comm_split(parent, color, 0, &made));
    return OUTCOME(comm, comm_hand_over(copy_dimensions(grid, remain_dims, made), made, newcomm));
}

int PMPI_Topo_test(MPI_Comm comm, int *status)
{
    Comm *found = NULL;
    STEP(comm, find_comm(comm, &found));
    return OUTCOME(comm, give_int(found->grid ? MPI_CART : MPI_UNDEFINED, status));
}

int PMPI_Cartdim_get(MPI_Comm comm, int *ndims)
{
    Comm *found = NULL;
    STEP(comm, find_cartesian(comm, &found));
    return OUTCOME(comm, give_int(found->grid->count, ndims));
}

static int give_coordinates(const Grid *grid, int rank, int maxdims, int coords[])
{
    if (maxdims < grid->count) return FAIL(MPI_ERR_ARG, "there is room for %d of %d dimensions", maxdims, grid->count);
    CTI_TRY(NEED_ARRAY(coords, grid->count));
    for (int i = 0; i < grid->count; i++) coords[i] = coordinate_of(grid, rank, i);
    return MPI_SUCCESS;
}

int PMPI_Cart_coords(MPI_Comm comm, int rank, int maxdims, int coords[])
{
    Comm *found = NULL;
    STEP(comm, find_cartesian(comm, &found));
    STEP(comm, check_peer(found, rank));
    return OUTCOME(comm, give_coordinates(found->grid, rank, maxdims, coords));
}

int PMPI_Cart_get(MPI_Comm comm, int maxdims, int dims[], int periods[], int coords[])
{
    Comm *found = NULL;
    STEP(comm, find_cartesian(comm, &found));
    const Grid *grid = found->grid;
    STEP(comm, NEED_ARRAY(dims, grid->count));
    STEP(comm, NEED_ARRAY(periods, grid->count));
    STEP(comm, give_coordinates(grid, found->rank, maxdims, coords));
    for (int i = 0; i < grid->count; i++) {
        dims[i] = grid->dimensions[i].size;
        periods[i] = grid->dimensions[i].periodic;
    }
    return MPI_SUCCESS;
}

int PMPI_Cart_rank(MPI_Comm comm, const int coords[], int *rank)
{
    Comm *found = NULL;
    STEP(comm, find_cartesian(comm, &found));
    const Grid *grid = found->grid;
    STEP(comm, NEED_ARRAY(coords, grid->count));
    int sum = 0;
    for (int i = 0; i < grid->count; i++) {
        const int coordinate = wrap(grid->dimensions[i], coords[i]);
        if (coordinate < 0) return OUTCOME(comm, FAIL(MPI_ERR_ARG, "dimension %d has no coordinate %d", i, coords[i]));
        sum = sum * grid->dimensions[i].size + coordinate;
    }
    return OUTCOME(comm, give_int(sum, rank));
}

static int neighbour(const Comm *comm, int dimension, int64_t distance)
{
    const int own = coordinate_of(comm->grid, comm->rank, dimension);
    const int other = wrap(comm->grid->dimensions[dimension], own + distance);
    return other < 0 ? MPI_PROC_NULL : comm->rank + (other - own) * stride_of(comm->grid, dimension);
}

int PMPI_Cart_shift(MPI_Comm comm, int direction, int disp, int *rank_source, int *rank_dest)
{
    Comm *found = NULL;
    STEP(comm, find_cartesian(comm, &found));
    if (direction < 0 || direction >= found->grid->count)
        return OUTCOME(comm, FAIL(MPI_ERR_DIMS, "the grid has no dimension %d", direction));
    STEP(comm, give_int(neighbour(found, direction, -(int64_t)disp), rank_source));
    return OUTCOME(comm, give_int(neighbour(found, direction, disp), rank_dest));
}
