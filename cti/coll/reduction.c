#include "cti/coll/reduction.h"

#include "cti/base/checked.h"
#include "cti/coll/call.h"

#include <stdlib.h>

/* A segment grows with the ranks, so that the pieces that they divide it into stay worth a message. */
enum { SEGMENT_PER_RANK = 256 * 1024, LONGEST_SEGMENT = 4 << 20, LINE = 64 };

static size_t segment_size(CTI_Group group, size_t total, size_t unit)
{
    const size_t wanted = cti_size_min(SEGMENT_PER_RANK * (size_t)group->size, LONGEST_SEGMENT);
    return total <= wanted ? total : cti_size_max(wanted / unit, 1) * unit;
}

/* `out` is empty on a rank that gets no result. */
static int reduce_segments(cti_reduction *reduction, CTI_Group group, const cti_combiner *combiner, const cti_span *in,
                           const cti_span *out, int root)
{
    const size_t longest = segment_size(group, in->size, combiner->unit);
    const size_t stride = (longest + LINE - 1) / LINE * LINE;
    const bool staged = out->type || out->size == 0;
    char *scratch = cti_call_scratch(group, (staged || in->type ? 3 : 2) * stride);
    if (!scratch) return CTI_OUT_OF_MEMORY();
    char *stage = scratch + 2 * stride;

    size_t done = 0;
    do {
        const size_t size = cti_size_min(longest, in->size - done);
        if (in->type) cti_span_read(in, done, stage, size);
        const cti_segment segment = {.combiner = combiner,
                                     .in = in->type || size == 0 ? stage : in->source + done,
                                     .out = staged ? stage : out->base + done,
                                     .size = size,
                                     .spare = {scratch, scratch + stride},
                                     .root = root};
        CTI_TRY(reduction(group, &segment));
        if (out->type) cti_span_write(out, done, stage, size);
        done += size;
    } while (done < in->size);
    return CTI_SUCCESS;
}

static bool gets_result(cti_call call, int rank, int root)
{
    return call == CTI_CALL_Reduce ? rank == root : call != CTI_CALL_Exscan || rank > 0;
}

int cti_reduction_call(cti_call call, cti_reduction *reduction, CTI_Group group, const void *in, void *out,
                       size_t count, CTI_Type type, CTI_Op op, int root)
{
    cti_span in_span;
    cti_span out_span = {0};
    cti_combiner combiner;
    CTI_TRY(cti_call_enter(group, &group));
    if (call == CTI_CALL_Reduce) CTI_TRY(cti_check_rank(group, "root", root));
    CTI_TRY(cti_span_make(in, count, type, &in_span));
    if (gets_result(call, group->rank, root)) CTI_TRY(cti_span_make(out, count, type, &out_span));
    CTI_TRY(cti_combiner_make(op, type, count, &combiner));

    cti_call_begin_as(group, (cti_signature){.size = in_span.size,
                                             .root = root,
                                             .call = (uint16_t)call,
                                             .op = (uint8_t)(combiner.kernel ? (uintptr_t)op : 0),
                                             .element = (uint8_t)(uintptr_t)combiner.element});
    const int status = reduce_segments(reduction, group, &combiner, &in_span, &out_span, root);
    if (combiner.tiles) free(combiner.tiles);
    return cti_call_end(group, status);
}
