#include "cti/coll/algorithms.h"
#include "cti/coll/call.h"
#include "cti/coll/step.h"
#include "cti/collective.h"

/* From here on, scattering and then allgathering beats a tree, whose root sends the whole log(P) times. */
enum { SCATTERING_MINIMUM = 512 * 1024, SCATTERING_RANKS = 5 };

/* Each branch gets the whole, or with parts only its own. */
static int send_down_tree(const cti_subset *subset, const cti_parts *parts, const cti_span *data, int root)
{
    cti_tree tree;
    cti_tree_make(cti_subset_range(subset), root, subset->rank, &tree);
    if (tree.parent != CTI_NO_PARENT)
        CTI_TRY(cti_step_receive(subset, tree.parent, parts ? cti_parts_slice(parts, data, 0, tree.own) : *data));
    cti_batch batch;
    cti_batch_begin(&batch, subset);
    for (const cti_range *child = tree.children; child < tree.children + tree.child_count; child++)
        cti_batch_send(&batch, child->first, parts ? cti_parts_slice(parts, data, 0, *child) : *data);
    return cti_batch_wait(&batch);
}

int cti_bcast_in_subset(const cti_subset *subset, const cti_span *data, int root)
{
    if (subset->flat || subset->size <= 2)
        return subset->rank == root ? cti_step_send_to_all(subset, *data) : cti_step_receive(subset, root, *data);
    if (data->size < SCATTERING_MINIMUM || subset->size < SCATTERING_RANKS)
        return send_down_tree(subset, NULL, data, root);
    const cti_parts parts = {.total = data->size, .each = data->size / (size_t)subset->size + 1};
    CTI_TRY(send_down_tree(subset, &parts, data, root));
    return cti_allgather_in_place(subset, &parts, data, root);
}

int cti_bcast(CTI_Group group, const cti_span *data, int root)
{
    const cti_topology *topology = group->topology;
    if (!topology->hierarchical) return cti_bcast_in_subset(&topology->everyone, data, root);

    /* The data enters each node once. A root that is not its node's leader serves its own node first. */
    const bool node_first = topology->node_of[root] == topology->leaders.rank && topology->node_rank_of[root] != 0;
    if (node_first) CTI_TRY(cti_bcast_in_subset(&topology->node, data, topology->node_rank_of[root]));
    if (topology->node.rank == 0) CTI_TRY(cti_bcast_in_subset(&topology->leaders, data, topology->node_of[root]));
    return node_first ? CTI_SUCCESS : cti_bcast_in_subset(&topology->node, data, 0);
}

static int bcast(CTI_Group group, void *buf, size_t count, CTI_Type type, int root)
{
    cti_span data;
    CTI_TRY(cti_call_enter_rooted(group, root, &group));
    CTI_TRY(cti_span_make(buf, count, type, &data));
    cti_call_begin(group, CTI_CALL_Bcast, root, data.size);
    return cti_call_end(group, cti_bcast(group, &data, root));
}

int CTI_Bcast(CTI_Group group, void *buf, size_t size, int root)
{
    return cti_return(__func__, group, bcast(group, buf, size, CTI_BYTE, root));
}

int CTI_Bcast_typed(CTI_Group group, void *buf, size_t count, CTI_Type type, int root)
{
    return cti_return(__func__, group, bcast(group, buf, count, type, root));
}

static int bcast_copy(CTI_Group group, const cti_span *original, int root, void **copy, size_t *size)
{
    *size = original->size;
    const cti_span size_span = cti_span_bytes(size, sizeof *size);
    CTI_TRY(cti_bcast(group, &size_span, root));
    CTI_TRY(cti_call_allocate(*size, copy));
    const cti_span data = cti_span_bytes(*copy, *size);
    cti_span_copy(&data, original);
    return cti_bcast(group, &data, root);
}

static int bcast_alloc(CTI_Group group, const void *in, size_t size, int root, void **out, size_t *total)
{
    cti_span original;
    CTI_TRY(cti_call_enter_rooted(group, root, &group));
    CTI_TRY(cti_span_make(in, group->rank == root ? size : 0, CTI_BYTE, &original));
    CTI_TRY(cti_check_output(out ? total : NULL));
    cti_call_begin(group, CTI_CALL_Bcast_alloc, root, CTI_SIZE_VARIES);
    void *copy = NULL;
    const int status = bcast_copy(group, &original, root, &copy, &size);
    return cti_call_end_alloc(group, status, copy, size, out, total);
}

int CTI_Bcast_alloc(CTI_Group group, const void *in, size_t size, int root, void **out, size_t *total)
{
    return cti_return(__func__, group, bcast_alloc(group, in, size, root, out, total));
}
