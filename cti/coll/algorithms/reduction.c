#include "cti/coll/algorithms/reduction.h"

/* A segment grows with the ranks, so that the pieces that they divide it into stay worth a message. */
enum { SEGMENT_PER_RANK = 256 * 1024, LONGEST_SEGMENT = 4 << 20 };

static size_t segment_size(CTI_Group group, size_t total, size_t unit)
{
    const size_t wanted = cti_size_min(SEGMENT_PER_RANK * (size_t)group->size, LONGEST_SEGMENT);
    return total <= wanted ? total : cti_size_max(wanted / unit, 1) * unit;
}

/* Copies what this rank gets of a staged segment, which starts at `offset` in the whole result. */
static void deliver(cti_task *task, const cti_reduction_call *call, const cti_segment *segment, size_t offset)
{
    const size_t first = cti_size_max(offset, call->out_offset);
    const size_t end = cti_size_min(offset + segment->size, call->out_offset + call->out.size);
    if (first < end)
        cti_step_copy(task, cti_span_slice(&call->out, first - call->out_offset, end - first),
                      cti_span_bytes(segment->out + (first - offset), end - first));
}

CTI_SPECIALISED void reduce_segments(cti_task *task, cti_reduction *reduction, cti_reduction_call *call)
{
    const cti_span *in = &call->in;
    const size_t longest = segment_size(task->group, in->size, call->combiner.unit);
    const size_t stride = (longest + CTI_SCRATCH_ALIGNMENT - 1) & -(size_t)CTI_SCRATCH_ALIGNMENT;
    const bool staged = call->out.type || call->out.size == 0 || call->out.size != in->size;
    const size_t buffers = staged || in->type ? 3 : 2;
    char *scratch = cti_task_scratch(task, stride < PTRDIFF_MAX / 8 ? buffers * stride : SIZE_MAX);
    if (!call->combiner.kernel) call->combiner.tiles = cti_task_scratch(task, call->combiner.tiles_size);
    const cti_combiner *combiner = cti_task_keep(task, &call->combiner, sizeof call->combiner);
    if (task->status != CTI_SUCCESS) return;
    char *stage = scratch + 2 * stride;

    size_t done = 0;
    do {
        const size_t size = cti_size_min(longest, in->size - done);
        if (in->type) cti_step_copy(task, cti_span_bytes(stage, size), cti_span_slice(in, done, size));
        const cti_segment segment = {.combiner = combiner,
                                     .in = in->type || size == 0 ? stage : in->source + done,
                                     .out = staged ? stage : call->out.base + done,
                                     .size = size,
                                     .spare = {scratch, scratch + stride},
                                     .root = call->signature.root};
        reduction(task, &segment);
        if (staged) deliver(task, call, &segment, done);
        done += size;
    } while (done < in->size);
}

CTI_SPECIALISED int run(cti_reduction *reduction, CTI_Group group, cti_reduction_call *call, CTI_Request *request)
{
    cti_task task;
    CTI_TRY(cti_task_begin(&task, group, call->signature, request));
    reduce_segments(&task, reduction, call);
    return cti_task_end(&task, CTI_SUCCESS);
}

int cti_reduction_run(cti_reduction *reduction, CTI_Group group, cti_reduction_call *call, CTI_Request *request)
{
    return run(reduction, group, call, request);
}

static bool gets_result(cti_call kind, int rank, int root)
{
    return kind == CTI_CALL_Reduce ? rank == root : kind != CTI_CALL_Exscan || rank > 0;
}

int cti_reduce_whole(cti_call kind, cti_reduction *reduction, CTI_Group group, const void *in, void *out, size_t count,
                     CTI_Type type, CTI_Op op, int root, CTI_Request *request)
{
    cti_reduction_call call;
    CTI_TRY(cti_call_enter(group, &group));
    if (kind == CTI_CALL_Reduce) CTI_TRY(cti_check_rank(group, "root", root));
    CTI_TRY(cti_reduction_prepare(kind, in, out, count, type, op, root, &call));
    if (gets_result(kind, group->rank, root))
        CTI_TRY(cti_buffer_make(out, count, type, &call.out));
    else
        call.out = cti_span_bytes(NULL, 0);
    return run(reduction, group, &call, request);
}
