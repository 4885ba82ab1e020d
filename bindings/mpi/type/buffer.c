/* Addresses, and packing buffers. */
#include "bindings/mpi/comm/comm.h"
#include "bindings/mpi/type/datatype.h"
#include "cti/base/checked.h"

#include <stdlib.h>

char bottom_base;

int check_bottom(const Datatype *datatype, ptrdiff_t offset)
{
    enum { UNMAPPED_BYTES = 4096 };
    ptrdiff_t lower_bound = 0;
    ptrdiff_t extent = 0;
    CTI_TRY(CTI_Type_true_extent(datatype->type, &lower_bound, &extent));
    return (size_t)lower_bound + (size_t)offset >= UNMAPPED_BYTES ? MPI_SUCCESS
                                                                  : FAIL(MPI_ERR_BUFFER, "the buffer is null");
}

int buffer_move_from_bottom(Buffer *buffer)
{
    Datatype *datatype = buffer->datatype;
    CTI_TRY(check_bottom(datatype, 0));
    const ptrdiff_t shift = -(ptrdiff_t)&bottom_base;
    if (!datatype->from_bottom)
        CTI_TRY(CTI_Type_hindexed(1, &(size_t){1}, &shift, datatype->type, &datatype->from_bottom));
    buffer->out = &bottom_base;
    buffer->type = datatype->from_bottom;
    return MPI_SUCCESS;
}

int buffer_size(const Buffer *buffer, size_t *size)
{
    if (CTI_CHECKED_MUL(buffer->count, buffer->datatype->size, size)) return MPI_SUCCESS;
    return FAIL(MPI_ERR_COUNT, "the size of %zu items overflows", buffer->count);
}

int buffer_pack(const Buffer *buffer, void **packed, size_t *size)
{
    CTI_TRY(buffer_size(buffer, size));
    *packed = malloc(cti_size_max(*size, 1));
    if (!*packed) return CTI_OUT_OF_MEMORY();
    const int status = CTI_Pack(buffer->in, buffer->count, buffer->type, 0, *packed, *size);
    if (status != MPI_SUCCESS) {
        free(*packed);
        *packed = NULL;
    }
    return status;
}

int PMPI_Get_address(const void *location, MPI_Aint *address)
{
    STEP(SELF, NEED(address));
    *address = (MPI_Aint)location;
    return MPI_SUCCESS;
}

MPI_Aint PMPI_Aint_add(MPI_Aint base, MPI_Aint disp)
{
    return (MPI_Aint)((uintptr_t)base + (uintptr_t)disp);
}

MPI_Aint PMPI_Aint_diff(MPI_Aint addr1, MPI_Aint addr2)
{
    return (MPI_Aint)((uintptr_t)addr1 - (uintptr_t)addr2);
}

/* Gives the buffer's packed size, if that fits after *position in `room` bytes at `packed`. */
static int check_fit(const Buffer *buffer, const void *packed, int room, const int *position, MPI_Comm comm,
                     size_t *size)
{
    Comm *found = NULL;
    CTI_TRY(find_comm(comm, &found));
    CTI_TRY(NEED(position));
    CTI_TRY(buffer_size(buffer, size));
    if (*position < 0 || *position > room) return FAIL(MPI_ERR_ARG, "position %d is outside %d bytes", *position, room);
    if (*size > (size_t)(room - *position))
        return FAIL(MPI_ERR_TRUNCATE, "%zu bytes do not fit after position %d of %d", *size, *position, room);
    return packed || *size == 0 ? MPI_SUCCESS : FAIL(MPI_ERR_BUFFER, "the packed buffer is null");
}

int PMPI_Pack(const void *inbuf, int incount, MPI_Datatype datatype, void *outbuf, int outsize, int *position,
              MPI_Comm comm)
{
    Buffer buffer;
    size_t size = 0;
    STEP(comm, buffer_of(inbuf, incount, datatype, &buffer));
    STEP(comm, check_fit(&buffer, outbuf, outsize, position, comm, &size));
    if (size) STEP(comm, CTI_Pack(buffer.in, buffer.count, buffer.type, 0, (char *)outbuf + *position, size));
    *position += (int)size;
    return MPI_SUCCESS;
}

int PMPI_Unpack(const void *inbuf, int insize, int *position, void *outbuf, int outcount, MPI_Datatype datatype,
                MPI_Comm comm)
{
    Buffer buffer;
    size_t size = 0;
    STEP(comm, buffer_of(outbuf, outcount, datatype, &buffer));
    STEP(comm, check_fit(&buffer, inbuf, insize, position, comm, &size));
    if (size) STEP(comm, CTI_Unpack(buffer.out, buffer.count, buffer.type, 0, (const char *)inbuf + *position, size));
    *position += (int)size;
    return MPI_SUCCESS;
}

int PMPI_Pack_size(int incount, MPI_Datatype datatype, MPI_Comm comm, int *size)
{
    Comm *found = NULL;
    Datatype *item = NULL;
    int bytes = 0;
    STEP(comm, find_comm(comm, &found));
    STEP(comm, check_count(incount));
    STEP(comm, find_datatype(datatype, &item));
    return OUTCOME(comm, give_int(CTI_CHECKED_MUL(incount, item->size, &bytes) ? bytes : MPI_UNDEFINED, size));
}
