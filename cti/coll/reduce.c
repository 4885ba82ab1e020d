#include "cti/coll/call.h"
#include "cti/coll/reduction.h"
#include "cti/coll/step.h"

/* Combines the ranks' values in the tree's order, into the first one's place. */
static void fold(const cti_segment *segment, char (*values)[CTI_FLAT_VALUE_LIMIT], cti_range ranks)
{
    if (cti_range_size(ranks) == 1) return;
    const cti_range upper = cti_range_half(ranks, true);
    fold(segment, values, cti_range_half(ranks, false));
    fold(segment, values, upper);
    cti_combine(segment->combiner, values[ranks.first], values[ranks.first], values[upper.first], segment->size);
}

int cti_reduce_from_all(const cti_subset *subset, const cti_segment *segment)
{
    char values[CTI_FLAT_RANKS_LIMIT][CTI_FLAT_VALUE_LIMIT];
    CTI_ASSERT(subset->size <= CTI_FLAT_RANKS_LIMIT && segment->size <= CTI_FLAT_VALUE_LIMIT);
    cti_copy(values[subset->rank], segment->in, segment->size);
    cti_batch batch;
    cti_batch_begin(&batch, subset);
    for (int rank = 0; rank < subset->size; rank++)
        if (rank != subset->rank) cti_batch_receive(&batch, rank, cti_span_bytes(values[rank], segment->size));
    CTI_TRY(cti_batch_wait(&batch));
    fold(segment, values, cti_subset_range(subset));
    cti_copy(segment->out, values[0], segment->size);
    return CTI_SUCCESS;
}

int cti_reduce_in_subset(const cti_subset *subset, const cti_segment *segment, int root)
{
    if (subset->flat && segment->size <= CTI_FLAT_VALUE_LIMIT)
        return subset->rank == root ? cti_reduce_from_all(subset, segment)
                                    : cti_step_send(subset, root, cti_span_bytes(segment->in, segment->size));
    cti_tree tree;
    cti_tree_make(cti_subset_range(subset), root, subset->rank, &tree);
    const char *own = segment->in;
    const char *other = segment->spare[0];
    for (int i = tree.child_count - 1; i >= 0; i--) {
        const int child = tree.children[i].first;
        const bool is_lower = subset->rank < child;
        CTI_TRY(cti_step_receive(subset, child, cti_span_bytes(other, segment->size)));
        cti_combine(segment->combiner, segment->out, is_lower ? own : other, is_lower ? other : own, segment->size);
        own = segment->out;
    }
    if (tree.parent != CTI_NO_PARENT) return cti_step_send(subset, tree.parent, cti_span_bytes(own, segment->size));
    if (own != segment->out) cti_copy(segment->out, own, segment->size);
    return CTI_SUCCESS;
}

static int reduce_segment(CTI_Group group, const cti_segment *segment)
{
    return cti_reduce_in_subset(cti_everyone(group), segment, segment->root);
}

int CTI_Reduce(CTI_Group group, const void *in, void *out, size_t count, CTI_Type type, CTI_Op op, int root)
{
    return cti_return(__func__, group,
                      cti_reduction_call(CTI_CALL_Reduce, reduce_segment, group, in, out, count, type, op, root));
}
