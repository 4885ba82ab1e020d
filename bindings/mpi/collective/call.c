#include "bindings/mpi/collective/call.h"

#include <stdlib.h>

int call_make_request(Call *call, const MPI_Request *request)
{
    CTI_TRY(NEED(request));
    CTI_TRY(request_create(&(Transfer){.mode = MODE_COLLECTIVE, .comm = call->comm}, &call->request));
    call->request->active = true;
    return MPI_SUCCESS;
}

static int part_of(const Operand *operand, int peer, CTI_Part *part)
{
    const bool listed = operand->division == VARYING || operand->division == TYPED;
    const int count = listed ? operand->counts[peer] : operand->count;
    CTI_TRY(check_count(count));
    if (count == 0 && operand->division == TYPED) return MPI_SUCCESS;

    Datatype *datatype = NULL;
    CTI_TRY(find_committed(operand->division == TYPED ? operand->datatypes[peer] : operand->datatype, &datatype));
    ptrdiff_t offset = listed ? operand->displacements[peer] : 0;
    if (operand->division == EQUAL_PARTS) offset = (ptrdiff_t)peer * count;
    if (operand->division != TYPED && !CTI_CHECKED_MUL(offset, datatype->extent, &offset))
        return FAIL(MPI_ERR_ARG, "the displacement of rank %d's part overflows", peer);
    if (operand->data == MPI_BOTTOM && count > 0 && datatype->size > 0) {
        CTI_TRY(check_bottom(datatype, offset));
        offset -= (ptrdiff_t)&bottom_base;
    }
    *part = (CTI_Part){(size_t)count, offset, datatype->type};
    return MPI_SUCCESS;
}

int parts_of(const Comm *comm, const Operand *operand, int peers, Parts *parts)
{
    parts->in = operand->data == MPI_BOTTOM || peers == NO_PEER ? &bottom_base : operand->data;
    parts->parts = calloc((size_t)comm->peers + (is_inter(comm) ? (size_t)comm->size : 0), sizeof *parts->parts);
    if (!parts->parts) return CTI_OUT_OF_MEMORY();
    if (peers == NO_PEER) return MPI_SUCCESS;
    if (operand->data == MPI_IN_PLACE) return FAIL(MPI_ERR_BUFFER, "MPI_IN_PLACE cannot stand for this buffer");
    if (operand->division == VARYING || operand->division == TYPED) {
        if (!operand->counts || !operand->displacements)
            return FAIL(MPI_ERR_ARG, "the counts or displacements are null");
        if (operand->division == TYPED && !operand->datatypes) return FAIL(MPI_ERR_ARG, "the datatypes are null");
    }
    for (int peer = 0; peer < comm->peers; peer++)
        if (peers == ALL_PEERS || peers == peer)
            CTI_TRY(part_of(operand, peer, &parts->parts[comm->first_peer + peer]));
    return MPI_SUCCESS;
}

int exchange(const Call *call, const Operand *in, int to, const Operand *out, int from)
{
    Parts sent = {.in = CTI_IN_PLACE};
    Parts received = {0};
    const bool in_place = in->data == MPI_IN_PLACE && !is_inter(call->comm);
    int status = in_place ? MPI_SUCCESS : parts_of(call->comm, in, to, &sent);
    if (status == MPI_SUCCESS) status = parts_of(call->comm, out, from, &received);
    if (status == MPI_SUCCESS)
        status =
            RUN(call, CTI_Alltoallv_typed, CTI_Ialltoallv_typed, sent.in, sent.parts, received.out, received.parts);
    free(sent.parts);
    free(received.parts);
    return status;
}
