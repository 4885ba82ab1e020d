#include "cti/coll/algorithms/reduction.h"

/* Each step doubles the run of ranks, ending with its own, that a rank has combined in `run`. If there is a `before`,
 * it gets the same run without this rank. */
static void scan_into(cti_task *task, const cti_segment *segment, char *run, char *before)
{
    const cti_subset *everyone = cti_everyone(task->group);
    const size_t size = segment->size;
    const char *other = segment->spare[0];
    cti_step_copy_bytes(task, run, segment->in, size);
    for (int64_t distance = 1; distance < everyone->size; distance *= 2) {
        const bool receives = everyone->rank >= distance;
        if (everyone->rank + distance < everyone->size)
            cti_step_post_send(task, everyone, cti_subset_ahead(everyone, distance), cti_span_bytes(run, size));
        if (receives)
            cti_step_post_receive(task, everyone, cti_subset_ahead(everyone, -distance), cti_span_bytes(other, size));
        (void)cti_step_wait(task);
        if (!receives) continue;
        cti_step_combine(task, segment->combiner, run, other, run, size);
        if (before && distance == 1)
            cti_step_copy_bytes(task, before, other, size);
        else if (before)
            cti_step_combine(task, segment->combiner, before, other, before, size);
    }
}

static void scan_segment(cti_task *task, const cti_segment *segment)
{
    scan_into(task, segment, segment->out, NULL);
}

static void exscan_segment(cti_task *task, const cti_segment *segment)
{
    scan_into(task, segment, segment->spare[1], segment->out);
}

int CTI_Scan(CTI_Group group, const void *in, void *out, size_t count, CTI_Type type, CTI_Op op)
{
    return cti_return(
        __func__, group,
        cti_reduce_whole(CTI_CALL_Scan, scan_segment, group, in, out, count, type, op, CTI_NO_ROOT, CTI_BLOCKING));
}

int CTI_Iscan(CTI_Group group, const void *in, void *out, size_t count, CTI_Type type, CTI_Op op, CTI_Request *request)
{
    return cti_return(
        __func__, group,
        cti_reduce_whole(CTI_CALL_Scan, scan_segment, group, in, out, count, type, op, CTI_NO_ROOT, request));
}

int CTI_Exscan(CTI_Group group, const void *in, void *out, size_t count, CTI_Type type, CTI_Op op)
{
    return cti_return(
        __func__, group,
        cti_reduce_whole(CTI_CALL_Exscan, exscan_segment, group, in, out, count, type, op, CTI_NO_ROOT, CTI_BLOCKING));
}

int CTI_Iexscan(CTI_Group group, const void *in, void *out, size_t count, CTI_Type type, CTI_Op op,
                CTI_Request *request)
{
    return cti_return(
        __func__, group,
        cti_reduce_whole(CTI_CALL_Exscan, exscan_segment, group, in, out, count, type, op, CTI_NO_ROOT, request));
}
