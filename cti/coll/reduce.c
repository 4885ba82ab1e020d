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

int cti_reduce_from_all(const cti_team *team, const cti_segment *segment)
{
    char values[CTI_FLAT_TEAM_LIMIT][CTI_FLAT_VALUE_LIMIT];
    cti_copy(values[team->rank], segment->in, segment->size);
    cti_batch batch;
    cti_batch_begin(&batch, team);
    for (int rank = 0; rank < team->size; rank++)
        if (rank != team->rank) cti_batch_receive(&batch, rank, cti_span_bytes(values[rank], segment->size));
    CTI_TRY(cti_batch_wait(&batch));
    fold(segment, values, cti_team_range(team));
    cti_copy(segment->out, values[0], segment->size);
    return CTI_SUCCESS;
}

int cti_reduce_in_team(const cti_team *team, const cti_segment *segment, int root)
{
    if (team->flat && segment->size <= CTI_FLAT_VALUE_LIMIT)
        return team->rank == root ? cti_reduce_from_all(team, segment)
                                  : cti_step_send(team, root, cti_span_bytes(segment->in, segment->size));
    cti_tree tree;
    cti_tree_make(cti_team_range(team), root, team->rank, &tree);
    const char *own = segment->in;
    const char *other = segment->spare[0];
    for (int i = tree.child_count - 1; i >= 0; i--) {
        const int child = tree.children[i].first;
        const bool is_lower = team->rank < child;
        CTI_TRY(cti_step_receive(team, child, cti_span_bytes(other, segment->size)));
        cti_combine(segment->combiner, segment->out, is_lower ? own : other, is_lower ? other : own, segment->size);
        own = segment->out;
    }
    if (tree.parent != CTI_NO_PARENT) return cti_step_send(team, tree.parent, cti_span_bytes(own, segment->size));
    if (own != segment->out) cti_copy(segment->out, own, segment->size);
    return CTI_SUCCESS;
}

static int reduce_segment(CTI_Group group, const cti_segment *segment)
{
    return cti_reduce_in_team(cti_everyone(group), segment, segment->root);
}

int CTI_Reduce(CTI_Group group, const void *in, void *out, size_t count, CTI_Type type, CTI_Op op, int root)
{
    return cti_return(__func__, group,
                      cti_reduction_call(CTI_CALL_Reduce, reduce_segment, group, in, out, count, type, op, root));
}
