#include "cti/coll/algorithms/reduction.h"

/* Combines the ranks' values, which follow each other, in the tree's order and into the first one's place. */
static void fold(cti_task *task, const cti_segment *segment, char *values, cti_range ranks)
{
    if (cti_range_size(ranks) == 1) return;
    const cti_range upper = cti_range_half(ranks, true);
    fold(task, segment, values, cti_range_half(ranks, false));
    fold(task, segment, values, upper);
    char *first = values + (size_t)ranks.first * segment->size;
    cti_step_combine(task, segment->combiner, first, first, values + (size_t)upper.first * segment->size,
                     segment->size);
}

void cti_reduce_from_all(cti_task *task, const cti_subset *subset, const cti_segment *segment)
{
    const size_t size = segment->size;
    CTI_ASSERT(subset->size <= CTI_FLAT_RANKS_LIMIT && size <= CTI_FLAT_VALUE_LIMIT);
    char *values = cti_task_scratch(task, (size_t)subset->size * size);
    if (!values) return;
    cti_step_copy_bytes(task, values + (size_t)subset->rank * size, segment->in, size);
    for (int rank = 0; rank < subset->size; rank++)
        if (rank != subset->rank)
            cti_step_post_receive(task, subset, rank, cti_span_bytes(values + (size_t)rank * size, size));
    (void)cti_step_wait(task);
    fold(task, segment, values, cti_subset_range(subset));
    cti_step_copy_bytes(task, segment->out, values, size);
}

static void reduce_up_tree(cti_task *task, const cti_subset *subset, const cti_segment *segment, int root)
{
    cti_tree tree;
    cti_tree_make(cti_subset_range(subset), root, subset->rank, &tree);
    const char *own = segment->in;
    const char *other = segment->spare[0];
    for (int i = tree.child_count - 1; i >= 0; i--) {
        const int child = tree.children[i].first;
        const bool is_lower = subset->rank < child;
        cti_step_receive(task, subset, child, cti_span_bytes(other, segment->size));
        cti_step_combine(task, segment->combiner, segment->out, is_lower ? own : other, is_lower ? other : own,
                         segment->size);
        own = segment->out;
    }
    if (tree.parent == CTI_NO_PARENT)
        cti_step_copy_bytes(task, segment->out, own, segment->size);
    else
        cti_step_send(task, subset, tree.parent, cti_span_bytes(own, segment->size));
}

void cti_reduce_in_subset(cti_task *task, const cti_subset *subset, const cti_segment *segment, int root)
{
    if (!subset->flat || segment->size > CTI_FLAT_VALUE_LIMIT)
        reduce_up_tree(task, subset, segment, root);
    else if (subset->rank == root)
        cti_reduce_from_all(task, subset, segment);
    else
        cti_step_send(task, subset, root, cti_span_bytes(segment->in, segment->size));
}

static void reduce_segment(cti_task *task, const cti_segment *segment)
{
    cti_reduce_in_subset(task, cti_everyone(task->group), segment, segment->root);
}

int CTI_Reduce(CTI_Group group, const void *in, void *out, size_t count, CTI_Type type, CTI_Op op, int root)
{
    return cti_return(
        __func__, group,
        cti_reduce_whole(CTI_CALL_Reduce, reduce_segment, group, in, out, count, type, op, root, CTI_BLOCKING));
}

int CTI_Ireduce(CTI_Group group, const void *in, void *out, size_t count, CTI_Type type, CTI_Op op, int root,
                CTI_Request *request)
{
    return cti_return(
        __func__, group,
        cti_reduce_whole(CTI_CALL_Reduce, reduce_segment, group, in, out, count, type, op, root, request));
}
