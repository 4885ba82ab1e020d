/* Both algorithms pair the tree's slots, nearest first, and so combine in the tree's own order. */
#include "cti/coll/algorithms.h"
#include "cti/coll/algorithms/reduction.h"

typedef struct {
    size_t offset, size;
} piece;

/* Sends one piece of `own`, and combines another with the partner's into the segment's `out`. */
static inline void exchange_and_combine(cti_task *task, const cti_subset *subset, const cti_segment *segment,
                                        const char *own, int partner, piece given, piece kept)
{
    const char *other = segment->spare[0];
    const char *mine = own + kept.offset;
    const bool is_lower = subset->rank < partner;
    cti_step_exchange(task, subset, partner, cti_span_bytes(own + given.offset, given.size), partner,
                      cti_span_bytes(other, kept.size));
    cti_step_combine(task, segment->combiner, segment->out + kept.offset, is_lower ? mine : other,
                     is_lower ? other : mine, kept.size);
}

/* For small data: partners exchange everything. */
static void double_recursively(cti_task *task, const cti_subset *subset, const cti_segment *segment, const char *own)
{
    const piece whole = {0, segment->size};
    for (int level = 0; level < subset->slot_levels; level++, own = segment->out)
        exchange_and_combine(task, subset, segment, own, subset->partners[level], whole, whole);
}

/* For large data, Rabenseifner's algorithm: partners divide what is left between them, and then retrace their steps
 * with the results. A rank sends less than twice the data, however many ranks there are. */
static void halve_then_double(cti_task *task, const cti_subset *subset, const cti_segment *segment, const char *own)
{
    const size_t unit = segment->combiner->unit;
    piece kept[CTI_TREE_DEPTH + 1] = {{0, segment->size}};
    piece given[CTI_TREE_DEPTH + 1];
    int level = 0;
    for (; level < subset->slot_levels; level++, own = segment->out) {
        const piece lower = {kept[level].offset, kept[level].size / unit / 2 * unit};
        const piece upper = {lower.offset + lower.size, kept[level].size - lower.size};
        kept[level + 1] = subset->slot & 1 << level ? upper : lower;
        given[level + 1] = subset->slot & 1 << level ? lower : upper;
        exchange_and_combine(task, subset, segment, own, subset->partners[level], given[level + 1], kept[level + 1]);
    }
    for (; level > 0; level--) {
        const int partner = subset->partners[level - 1];
        cti_step_exchange(task, subset, partner, cti_span_bytes(segment->out + kept[level].offset, kept[level].size),
                          partner, cti_span_bytes(segment->out + given[level].offset, given[level].size));
    }
}

/* In a slot of two, the first rank acts for both. */
static void allreduce_by_slots(cti_task *task, const cti_subset *subset, const cti_segment *segment)
{
    const cti_range slot = subset->slot_ranks;
    const cti_span result = cti_span_bytes(segment->out, segment->size);
    const char *own = segment->in;
    if (subset->rank != slot.first) {
        cti_step_send(task, subset, slot.first, cti_span_bytes(own, segment->size));
        cti_step_receive(task, subset, slot.first, result);
        return;
    }
    const bool is_pair = cti_range_size(slot) == 2;
    if (is_pair) {
        cti_step_receive(task, subset, subset->rank + 1, cti_span_bytes(segment->spare[0], segment->size));
        cti_step_combine(task, segment->combiner, segment->out, own, segment->spare[0], segment->size);
        own = segment->out;
    }
    if (segment->size <= CTI_EAGER_LIMIT)
        double_recursively(task, subset, segment, own);
    else
        halve_then_double(task, subset, segment, own);
    if (is_pair) cti_step_send(task, subset, subset->rank + 1, result);
}

static void allreduce_in_subset(cti_task *task, const cti_subset *subset, const cti_segment *segment)
{
    if (cti_subset_is_all_pairs(subset) && segment->size <= CTI_FLAT_VALUE_LIMIT) {
        cti_step_post_send_to_all(task, subset, cti_span_bytes(segment->in, segment->size));
        cti_reduce_from_all(task, subset, segment);
    } else if (subset->size == 1 || (subset->flat && segment->size <= CTI_EAGER_LIMIT)) {
        const cti_span result = cti_span_bytes(segment->out, segment->size);
        cti_reduce_in_subset(task, subset, segment, 0);
        cti_bcast_in_subset(task, subset, &result, 0);
    } else {
        allreduce_by_slots(task, subset, segment);
    }
}

void cti_allreduce_segment(cti_task *task, const cti_segment *segment)
{
    /* Going node by node changes the order, so it needs an operator whose result does not depend on that. */
    const cti_topology *topology = task->group->topology;
    if (!topology->hierarchical || !segment->combiner->exact) {
        allreduce_in_subset(task, &topology->everyone, segment);
        return;
    }
    cti_reduce_in_subset(task, &topology->node, segment, 0);
    cti_segment in_place = *segment;
    in_place.in = segment->out;
    if (topology->node.rank == 0) allreduce_in_subset(task, &topology->leaders, &in_place);
    const cti_span result = cti_span_bytes(segment->out, segment->size);
    cti_bcast_in_subset(task, &topology->node, &result, 0);
}

int cti_allreduce_min(cti_task *task, int64_t *value)
{
    CTI_ASSERT(task->request == CTI_BLOCKING);
    cti_combiner combiner;
    char spare[sizeof *value];
    CTI_TRY(cti_combiner_make(CTI_MIN, CTI_INT64, 1, &combiner));
    cti_allreduce_segment(task,
                          &(cti_segment){&combiner, (char *)value, (char *)value, sizeof *value, {spare}, CTI_NO_ROOT});
    return task->status;
}

int CTI_Allreduce(CTI_Group group, const void *in, void *out, size_t count, CTI_Type type, CTI_Op op)
{
    return cti_return(__func__, group,
                      cti_reduce_whole(CTI_CALL_Allreduce, cti_allreduce_segment, group, in, out, count, type, op,
                                       CTI_NO_ROOT, CTI_BLOCKING));
}

int CTI_Iallreduce(CTI_Group group, const void *in, void *out, size_t count, CTI_Type type, CTI_Op op,
                   CTI_Request *request)
{
    return cti_return(__func__, group,
                      cti_reduce_whole(CTI_CALL_Allreduce, cti_allreduce_segment, group, in, out, count, type, op,
                                       CTI_NO_ROOT, request));
}
