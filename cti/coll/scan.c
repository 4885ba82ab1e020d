#include "cti/coll/call.h"
#include "cti/coll/reduction.h"
#include "cti/coll/step.h"

/* Each step doubles the run of ranks, ending with its own, that a rank has combined in `run`. If there is a `before`,
 * it gets the same run without this rank. */
static int scan_into(const cti_subset *subset, const cti_segment *segment, char *run, char *before)
{
    const size_t size = segment->size;
    const char *other = segment->spare[0];
    if (run != segment->in) cti_copy(run, segment->in, size);
    cti_batch batch;
    cti_batch_begin(&batch, subset);
    for (int64_t distance = 1; distance < subset->size; distance *= 2) {
        const bool receives = subset->rank >= distance;
        if (subset->rank + distance < subset->size)
            cti_batch_send(&batch, cti_subset_ahead(subset, distance), cti_span_bytes(run, size));
        if (receives) cti_batch_receive(&batch, cti_subset_ahead(subset, -distance), cti_span_bytes(other, size));
        CTI_TRY(cti_batch_wait(&batch));
        if (!receives) continue;
        cti_combine(segment->combiner, run, other, run, size);
        if (before && distance == 1)
            cti_copy(before, other, size);
        else if (before)
            cti_combine(segment->combiner, before, other, before, size);
    }
    return CTI_SUCCESS;
}

static int scan_segment(CTI_Group group, const cti_segment *segment)
{
    return scan_into(cti_everyone(group), segment, segment->out, NULL);
}

static int exscan_segment(CTI_Group group, const cti_segment *segment)
{
    return scan_into(cti_everyone(group), segment, segment->spare[1], segment->out);
}

int CTI_Scan(CTI_Group group, const void *in, void *out, size_t count, CTI_Type type, CTI_Op op)
{
    return cti_return(__func__, group,
                      cti_reduction_call(CTI_CALL_Scan, scan_segment, group, in, out, count, type, op, CTI_NO_ROOT));
}

int CTI_Exscan(CTI_Group group, const void *in, void *out, size_t count, CTI_Type type, CTI_Op op)
{
    return cti_return(
        __func__, group,
        cti_reduction_call(CTI_CALL_Exscan, exscan_segment, group, in, out, count, type, op, CTI_NO_ROOT));
}
