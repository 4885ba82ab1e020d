/* An allreduce of which each rank keeps its own part, so the results have an allreduce's bits. In place, a segment's
 * results land on input that has already been used. */
#include "cti/coll/algorithms/reduction.h"
#include "cti/coll/parts.h"

/* This rank's part is `own` items, after `before` others. */
static int run(CTI_Group group, cti_reduction_call *call, void *out, size_t before, size_t own, CTI_Request *request)
{
    size_t item_size = 0;
    CTI_TRY(CTI_Type_size(call->combiner.type, &item_size));
    CTI_TRY(cti_buffer_make(out, own, call->combiner.type, &call->out));
    call->out_offset = before * item_size;
    return cti_reduction_run(cti_allreduce_segment, group, call, request);
}

static int reduce_scatter(CTI_Group group, const void *in, void *out, size_t count, CTI_Type type, CTI_Op op,
                          CTI_Request *request)
{
    size_t total = 0;
    cti_reduction_call call;
    CTI_TRY(cti_call_enter(group, &group));
    CTI_TRY(cti_count_for_all(group, count, &total));
    CTI_TRY(cti_reduction_prepare(CTI_CALL_Reduce_scatter, in, out, total, type, op, CTI_NO_ROOT, &call));
    return run(group, &call, out, count * (size_t)group->rank, count, request);
}

int CTI_Reduce_scatter(CTI_Group group, const void *in, void *out, size_t count, CTI_Type type, CTI_Op op)
{
    return cti_return(__func__, group, reduce_scatter(group, in, out, count, type, op, CTI_BLOCKING));
}

int CTI_Ireduce_scatter(CTI_Group group, const void *in, void *out, size_t count, CTI_Type type, CTI_Op op,
                        CTI_Request *request)
{
    return cti_return(__func__, group, reduce_scatter(group, in, out, count, type, op, request));
}

static int reduce_scatterv(CTI_Group group, const void *in, void *out, const size_t counts[], CTI_Type type, CTI_Op op,
                           CTI_Request *request)
{
    size_t total = 0;
    size_t before = 0;
    cti_reduction_call call;
    CTI_TRY(cti_call_enter(group, &group));
    CTI_TRY(cti_sizes_sum(group->size, counts, &total));
    CTI_TRY(cti_sizes_sum(group->rank, counts, &before));
    CTI_TRY(cti_reduction_prepare(CTI_CALL_Reduce_scatterv, in, out, total, type, op, CTI_NO_ROOT, &call));
    const size_t item_size = total ? call.in.size / total : 0;
    for (int rank = 0; rank < group->size; rank++)
        call.signature.checksum = cti_checksum_add(call.signature.checksum, counts[rank] * item_size);
    return run(group, &call, out, before, counts[group->rank], request);
}

int CTI_Reduce_scatterv(CTI_Group group, const void *in, void *out, const size_t counts[], CTI_Type type, CTI_Op op)
{
    return cti_return(__func__, group, reduce_scatterv(group, in, out, counts, type, op, CTI_BLOCKING));
}

int CTI_Ireduce_scatterv(CTI_Group group, const void *in, void *out, const size_t counts[], CTI_Type type, CTI_Op op,
                         CTI_Request *request)
{
    return cti_return(__func__, group, reduce_scatterv(group, in, out, counts, type, op, request));
}
