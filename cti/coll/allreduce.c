/* Both algorithms pair the tree's slots, nearest first, and so combine in the tree's own order. */
#include "cti/coll/algorithms.h"
#include "cti/coll/call.h"
#include "cti/coll/reduction.h"
#include "cti/coll/step.h"

typedef struct {
    size_t offset, size;
} piece;

/* Sends one piece of `own`, and combines another with the partner's into the segment's `out`. */
static inline int exchange_and_combine(const cti_subset *subset, const cti_segment *segment, const char *own,
                                       int partner, piece given, piece kept)
{
    const char *other = segment->spare[0];
    const char *mine = own + kept.offset;
    const bool is_lower = subset->rank < partner;
    CTI_TRY(cti_step_exchange(subset, partner, cti_span_bytes(own + given.offset, given.size), partner,
                              cti_span_bytes(other, kept.size)));
    cti_combine(segment->combiner, segment->out + kept.offset, is_lower ? mine : other, is_lower ? other : mine,
                kept.size);
    return CTI_SUCCESS;
}

/* For small data: partners exchange everything. */
static int double_recursively(const cti_subset *subset, const cti_segment *segment, const char *own)
{
    const piece whole = {0, segment->size};
    for (int level = 0; level < subset->slot_levels; level++, own = segment->out)
        CTI_TRY(exchange_and_combine(subset, segment, own, subset->partners[level], whole, whole));
    return CTI_SUCCESS;
}

/* For large data, Rabenseifner's algorithm: partners divide what is left between them, and then retrace their steps
 * with the results. A rank sends less than twice the data, however many ranks there are. */
static int halve_then_double(const cti_subset *subset, const cti_segment *segment, const char *own)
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
        CTI_TRY(exchange_and_combine(subset, segment, own, subset->partners[level], given[level + 1], kept[level + 1]));
    }
    for (; level > 0; level--) {
        const int partner = subset->partners[level - 1];
        CTI_TRY(cti_step_exchange(subset, partner, cti_span_bytes(segment->out + kept[level].offset, kept[level].size),
                                  partner, cti_span_bytes(segment->out + given[level].offset, given[level].size)));
    }
    return CTI_SUCCESS;
}

static int allreduce_in_subset(const cti_subset *subset, const cti_segment *segment)
{
    const cti_span result = cti_span_bytes(segment->out, segment->size);
    const bool small = segment->size <= CTI_EAGER_LIMIT;
    if (cti_subset_is_all_pairs(subset) && segment->size <= CTI_FLAT_VALUE_LIMIT) {
        CTI_TRY(cti_step_send_to_all(subset, cti_span_bytes(segment->in, segment->size)));
        return cti_reduce_from_all(subset, segment);
    }
    if (subset->size == 1 || (subset->flat && small)) {
        CTI_TRY(cti_reduce_in_subset(subset, segment, 0));
        return cti_bcast_in_subset(subset, &result, 0);
    }

    /* In a slot of two, the first rank acts for both. */
    const cti_range slot = subset->slot_ranks;
    const char *own = segment->in;
    if (subset->rank != slot.first) {
        CTI_TRY(cti_step_send(subset, slot.first, cti_span_bytes(own, segment->size)));
        return cti_step_receive(subset, slot.first, result);
    }
    const bool is_pair = cti_range_size(slot) == 2;
    if (is_pair) {
        CTI_TRY(cti_step_receive(subset, subset->rank + 1, cti_span_bytes(segment->spare[0], segment->size)));
        cti_combine(segment->combiner, segment->out, own, segment->spare[0], segment->size);
        own = segment->out;
    }
    CTI_TRY(small ? double_recursively(subset, segment, own) : halve_then_double(subset, segment, own));
    return is_pair ? cti_step_send(subset, subset->rank + 1, result) : CTI_SUCCESS;
}

static int allreduce_segment(CTI_Group group, const cti_segment *segment)
{
    /* Going node by node changes the order, so it needs an operator whose result does not depend on that. */
    const cti_topology *topology = group->topology;
    if (!topology->hierarchical || !segment->combiner->exact) return allreduce_in_subset(&topology->everyone, segment);

    CTI_TRY(cti_reduce_in_subset(&topology->node, segment, 0));
    cti_segment in_place = *segment;
    in_place.in = segment->out;
    if (topology->node.rank == 0) CTI_TRY(allreduce_in_subset(&topology->leaders, &in_place));
    const cti_span result = cti_span_bytes(segment->out, segment->size);
    return cti_bcast_in_subset(&topology->node, &result, 0);
}

int cti_allreduce_min(CTI_Group group, int64_t *value)
{
    cti_combiner combiner;
    char spare[sizeof *value];
    CTI_TRY(cti_combiner_make(CTI_MIN, CTI_INT64, 1, &combiner));
    return allreduce_segment(
        group, &(cti_segment){&combiner, (char *)value, (char *)value, sizeof *value, {spare}, CTI_NO_ROOT});
}

int CTI_Allreduce(CTI_Group group, const void *in, void *out, size_t count, CTI_Type type, CTI_Op op)
{
    return cti_return(
        __func__, group,
        cti_reduction_call(CTI_CALL_Allreduce, allreduce_segment, group, in, out, count, type, op, CTI_NO_ROOT));
}
