/* The collectives that combine data. */
#include "bindings/mpi/collective/call.h"
#include "bindings/mpi/collective/op.h"

#include <limits.h>
#include <stdlib.h>

typedef enum { REDUCE, ALLREDUCE, SCAN, EXSCAN, SCATTER_EQUAL, SCATTER_VARYING } Form;

/* As the program gave them. */
typedef struct {
    Form form;
    const void *in;
    void *out;
    int count;
    MPI_Datatype datatype;
    MPI_Op op;
    int root;
    const int *counts;
} Arguments;

/* What must last as long as the reduction runs. */
typedef struct {
    _Alignas(max_align_t) Combination combination;
    const Datatype *datatype;
    size_t total;        /* the items that each rank gives */
    size_t first, count; /* those of the result that this rank gets */
    void *out;

    /* On an inter-communicator, each peer's items arrive here, one peer after the other. */
    int peers;
    char *gathered; /* the address of the first item, whose data lies in the room after this struct */
} Reduction;

CTI_SPECIALISED int count_items(const Comm *comm, const Arguments *given, Reduction *reduction)
{
    reduction->total = reduction->first = 0;
    if (given->form == SCATTER_VARYING) {
        CTI_TRY(NEED(given->counts));
        for (int rank = 0; rank < comm->size; rank++) {
            CTI_TRY(check_count(given->counts[rank]));
            if (rank == comm->rank) reduction->first = reduction->total;
            reduction->total += (size_t)given->counts[rank];
        }
        reduction->count = (size_t)given->counts[comm->rank];
        return MPI_SUCCESS;
    }
    CTI_TRY(check_count(given->count));
    reduction->total = reduction->count = (size_t)given->count;
    if (given->form == SCATTER_EQUAL) {
        reduction->total *= (size_t)comm->size;
        reduction->first = reduction->count * (size_t)comm->rank;
    }
    if (given->form == REDUCE && !is_root(comm, given->root)) reduction->count = 0;
    return MPI_SUCCESS;
}

CTI_SPECIALISED int check_buffers(const Comm *comm, const Arguments *given, const Reduction *reduction)
{
    const bool in_place = given->in == MPI_IN_PLACE;
    const bool gives = !is_inter(comm) || given->form != REDUCE || given->root >= 0;
    const bool gets = given->form != EXSCAN || comm->rank > 0;
    if (reduction->total == 0 || reduction->datatype->size == 0) return MPI_SUCCESS;
    if (gives && in_place && (is_inter(comm) || (given->form == REDUCE && given->root != comm->rank)))
        return FAIL(MPI_ERR_BUFFER, "this rank cannot reduce in place");
    if (gives && !given->in) return FAIL(MPI_ERR_BUFFER, "the send buffer is null");
    if (((gets && reduction->count > 0) || (gives && in_place)) && (!given->out || given->out == MPI_IN_PLACE))
        return FAIL(MPI_ERR_BUFFER, "the receive buffer is null or MPI_IN_PLACE");
    return MPI_SUCCESS;
}

CTI_SPECIALISED int prepare(const Call *call, const Arguments *given, Reduction *reduction)
{
    Datatype *datatype = NULL;
    CTI_TRY(find_committed(given->datatype, &datatype));
    reduction->datatype = datatype;
    reduction->out = given->out;
    if (call->request) call->request->transfer.buffer.datatype = object_hold(datatype);
    CTI_TRY(combination_of(given->op, datatype, &reduction->combination));
    CTI_TRY(count_items(call->comm, given, reduction));
    return check_buffers(call->comm, given, reduction);
}

static int run_scatter_varying(const Call *call, const Arguments *given, CTI_Type type, CTI_Op op)
{
    size_t *counts = malloc((size_t)call->comm->size * sizeof *counts);
    if (!counts) return CTI_OUT_OF_MEMORY();
    for (int rank = 0; rank < call->comm->size; rank++) counts[rank] = (size_t)given->counts[rank];
    const int status = RUN(call, CTI_Reduce_scatterv, CTI_Ireduce_scatterv, given->in, given->out, counts, type, op);
    free(counts);
    return status;
}

CTI_SPECIALISED int run(const Call *call, const Arguments *given, CTI_Type type, CTI_Op op)
{
    const void *in = given->in;
    void *out = given->out;
    const size_t count = (size_t)given->count;
    switch (given->form) {
    case REDUCE: return RUN(call, CTI_Reduce, CTI_Ireduce, in, out, count, type, op, given->root);
    case ALLREDUCE: return RUN(call, CTI_Allreduce, CTI_Iallreduce, in, out, count, type, op);
    case SCAN: return RUN(call, CTI_Scan, CTI_Iscan, in, out, count, type, op);
    case EXSCAN: return RUN(call, CTI_Exscan, CTI_Iexscan, in, out, count, type, op);
    case SCATTER_EQUAL: return RUN(call, CTI_Reduce_scatter, CTI_Ireduce_scatter, in, out, count, type, op);
    default: return run_scatter_varying(call, given, type, op);
    }
}

/* The program's function needs its combination for as long as the reduction runs. */
static int run_with_function(Call call, Arguments given, CTI_Type type, Combination combination)
{
    Combination *kept = &combination;
    if (call.request) {
        kept = call.request->extra = malloc(sizeof *kept);
        if (!kept) return CTI_OUT_OF_MEMORY();
        *kept = combination;
    }
    CTI_Op op = CTI_OP_NULL;
    CTI_TRY(combination_create_op(kept, &op));
    const int status = run(&call, &given, type, op);
    (void)CTI_Op_free(&op);
    return status;
}

CTI_SPECIALISED int reduce_within(const Call *call, const Arguments *given)
{
    Reduction reduction; /* not zeroed, which would be the slowest step here */
    CTI_TRY(prepare(call, given, &reduction));
    const CTI_Type type = reduction.datatype->type;
    if (reduction.combination.function) return run_with_function(*call, *given, type, reduction.combination);
    return run(call, given, type, reduction.combination.predefined);
}

/* Combines this rank's part of what the peers sent, from the last peer down. */
static int combine_gathered(Reduction *reduction)
{
    Comm *self = NULL;
    const CTI_Type type = reduction->datatype->type;
    const size_t count = reduction->count;
    CTI_TRY(find_comm(MPI_COMM_SELF, &self));
    for (int peer = reduction->peers - 1; peer >= 0 && count > 0; peer--) {
        const size_t item = (size_t)peer * reduction->total + reduction->first;
        const char *part = reduction->gathered + (ptrdiff_t)item * reduction->datatype->extent;
        if (peer == reduction->peers - 1) /* a copy that leaves the gaps alone */
            CTI_TRY(CTI_Allgather_typed(self->group, part, count, type, reduction->out, count, type));
        else
            CTI_TRY(combination_apply(&reduction->combination, part, reduction->out, count, type));
    }
    return MPI_SUCCESS;
}

static int finish_across(const Request *request)
{
    return combine_gathered(request->extra);
}

/* Copies the reduction into memory that also has room for the peers' items. The caller frees it. */
static int make_room(const Reduction *reduction, int peers, Reduction **made)
{
    const Datatype *datatype = reduction->datatype;
    ptrdiff_t lower_bound = 0;
    ptrdiff_t span = 0;
    ptrdiff_t size = 0;
    CTI_TRY(CTI_Type_true_extent(datatype->type, &lower_bound, &span));
    /* The items are aligned as they would be in memory from malloc(). */
    const ptrdiff_t start = (ptrdiff_t)(sizeof(Reduction) + (size_t)lower_bound % _Alignof(max_align_t));
    if (reduction->total > INT_MAX || datatype->extent < 0 ||
        !CTI_CHECKED_MUL(reduction->total * (size_t)peers, datatype->extent, &size) ||
        !CTI_CHECKED_ADD(size, span + start, &size))
        return FAIL(MPI_ERR_COUNT, "the items cannot be gathered across an inter-communicator");
    *made = malloc((size_t)size);
    if (!*made) return CTI_OUT_OF_MEMORY();
    **made = *reduction;
    (*made)->peers = peers;
    (*made)->gathered = (char *)*made + (start - lower_bound);
    return MPI_SUCCESS;
}

/* Each rank that gets a result gathers the other side's items, and combines them itself. */
static int reduce_across(const Call *call, const Arguments *given)
{
    if (given->form == SCAN || given->form == EXSCAN)
        return FAIL(MPI_ERR_COMM, "a scan does not take an inter-communicator");
    const int to = given->form == REDUCE ? as_other(given->root) : ALL_PEERS;
    const int from = given->form == REDUCE ? as_root(given->root) : ALL_PEERS;
    if (to == NO_PEER && from == NO_PEER) return exchange(call, &(Operand){0}, NO_PEER, &(Operand){0}, NO_PEER);

    Reduction prepared;
    Reduction *reduction = NULL;
    CTI_TRY(prepare(call, given, &prepared));
    CTI_TRY(make_room(&prepared, from == ALL_PEERS ? call->comm->peers : 0, &reduction));
    const Operand in = {WHOLE, given->in, (int)reduction->total, .datatype = given->datatype};
    const Operand out = {EQUAL_PARTS, reduction->gathered, (int)reduction->total, .datatype = given->datatype};
    int status = exchange(call, &in, to, &out, from);
    if (call->request) {
        call->request->finish = finish_across;
        call->request->extra = reduction;
        return status;
    }
    if (status == MPI_SUCCESS) status = combine_gathered(reduction);
    free(reduction);
    return status;
}

CTI_SPECIALISED int reduce(const Call *call, const Arguments *given)
{
    if (given->form == REDUCE) CTI_TRY(check_root(call->comm, given->root));
    if (CTI_LIKELY(!is_inter(call->comm))) return reduce_within(call, given);
    const Call call_copy = *call; /* so that the originals can stay in registers */
    const Arguments given_copy = *given;
    return reduce_across(&call_copy, &given_copy);
}

#define REDUCTION(form, ...) reduce(&call, &(Arguments){form, sendbuf, recvbuf, .datatype = datatype, op, __VA_ARGS__})

DEFINE_COLLECTIVE(Reduce, Ireduce, REDUCTION(REDUCE, .count = count, .root = root), const void *sendbuf, void *recvbuf,
                  int count, MPI_Datatype datatype, MPI_Op op, int root, MPI_Comm comm)

DEFINE_COLLECTIVE(Allreduce, Iallreduce, REDUCTION(ALLREDUCE, .count = count), const void *sendbuf, void *recvbuf,
                  int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm)

DEFINE_COLLECTIVE(Scan, Iscan, REDUCTION(SCAN, .count = count), const void *sendbuf, void *recvbuf, int count,
                  MPI_Datatype datatype, MPI_Op op, MPI_Comm comm)

DEFINE_COLLECTIVE(Exscan, Iexscan, REDUCTION(EXSCAN, .count = count), const void *sendbuf, void *recvbuf, int count,
                  MPI_Datatype datatype, MPI_Op op, MPI_Comm comm)

DEFINE_COLLECTIVE(Reduce_scatter_block, Ireduce_scatter_block, REDUCTION(SCATTER_EQUAL, .count = recvcount),
                  const void *sendbuf, void *recvbuf, int recvcount, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm)

DEFINE_COLLECTIVE(Reduce_scatter, Ireduce_scatter, REDUCTION(SCATTER_VARYING, .counts = recvcounts),
                  const void *sendbuf, void *recvbuf, const int recvcounts[], MPI_Datatype datatype, MPI_Op op,
                  MPI_Comm comm)
