#include "cti/coll/algorithms.h"

/* From here on, scattering and then allgathering beats a tree, whose root sends the whole log(P) times. */
enum { SCATTERING_MINIMUM = 512 * 1024, SCATTERING_RANKS = 5 };

/* Each branch gets the whole, or with parts only its own. */
static void send_down_tree(cti_task *task, const cti_subset *subset, const cti_parts *parts, const cti_span *data,
                           int root)
{
    cti_tree tree;
    cti_tree_make(cti_subset_range(subset), root, subset->rank, &tree);
    if (tree.parent != CTI_NO_PARENT)
        cti_step_receive(task, subset, tree.parent, parts ? cti_parts_slice(parts, data, 0, tree.own) : *data);
    for (const cti_range *child = tree.children; child < tree.children + tree.child_count; child++)
        cti_step_post_send(task, subset, child->first, parts ? cti_parts_slice(parts, data, 0, *child) : *data);
    (void)cti_step_wait(task);
}

void cti_bcast_in_subset(cti_task *task, const cti_subset *subset, const cti_span *data, int root)
{
    if (subset->flat || subset->size <= 2) {
        if (subset->rank == root)
            cti_step_post_send_to_all(task, subset, *data);
        else
            cti_step_post_receive(task, subset, root, *data);
        (void)cti_step_wait(task);
    } else if (data->size < SCATTERING_MINIMUM || subset->size < SCATTERING_RANKS) {
        send_down_tree(task, subset, NULL, data, root);
    } else {
        const cti_parts parts = {.total = data->size, .each = data->size / (size_t)subset->size + 1};
        send_down_tree(task, subset, &parts, data, root);
        cti_allgather_in_place(task, subset, &parts, data, root);
    }
}

void cti_bcast(cti_task *task, const cti_span *data, int root)
{
    const cti_topology *topology = task->group->topology;
    if (!topology->hierarchical) {
        cti_bcast_in_subset(task, &topology->everyone, data, root);
        return;
    }

    /* The data enters each node once. A root that is not its node's leader serves its own node first. */
    const bool node_first = topology->node_of[root] == topology->leaders.rank && topology->node_rank_of[root] != 0;
    if (node_first) cti_bcast_in_subset(task, &topology->node, data, topology->node_rank_of[root]);
    if (topology->node.rank == 0) cti_bcast_in_subset(task, &topology->leaders, data, topology->node_of[root]);
    if (!node_first) cti_bcast_in_subset(task, &topology->node, data, 0);
}

static int bcast(CTI_Group group, void *buf, size_t count, CTI_Type type, int root, CTI_Request *request)
{
    cti_span data;
    cti_task task;
    CTI_TRY(cti_call_enter_rooted(group, root, &group));
    CTI_TRY(cti_buffer_make(buf, count, type, &data));
    CTI_TRY(cti_task_begin(&task, group, cti_signature_of(CTI_CALL_Bcast, root, data.size), request));
    cti_bcast(&task, &data, root);
    return cti_task_end(&task, CTI_SUCCESS);
}

int CTI_Bcast(CTI_Group group, void *buf, size_t size, int root)
{
    return cti_return(__func__, group, bcast(group, buf, size, CTI_BYTE, root, CTI_BLOCKING));
}

int CTI_Ibcast(CTI_Group group, void *buf, size_t size, int root, CTI_Request *request)
{
    return cti_return(__func__, group, bcast(group, buf, size, CTI_BYTE, root, request));
}

int CTI_Bcast_typed(CTI_Group group, void *buf, size_t count, CTI_Type type, int root)
{
    return cti_return(__func__, group, bcast(group, buf, count, type, root, CTI_BLOCKING));
}

int CTI_Ibcast_typed(CTI_Group group, void *buf, size_t count, CTI_Type type, int root, CTI_Request *request)
{
    return cti_return(__func__, group, bcast(group, buf, count, type, root, request));
}

static int bcast_copy(cti_task *task, const cti_span *original, int root, void **copy, size_t *size)
{
    *size = original->size;
    const cti_span size_span = cti_span_bytes(size, sizeof *size);
    cti_bcast(task, &size_span, root);
    CTI_TRY(task->status);
    CTI_TRY(cti_allocate_result(*size, copy));
    const cti_span data = cti_span_bytes(*copy, *size);
    cti_span_copy(&data, original);
    cti_bcast(task, &data, root);
    return CTI_SUCCESS;
}

static int bcast_alloc(CTI_Group group, const void *in, size_t size, int root, void **out, size_t *total)
{
    cti_span original;
    cti_task task;
    CTI_TRY(cti_call_enter_rooted(group, root, &group));
    CTI_TRY(cti_buffer_make(in, group->rank == root ? size : 0, CTI_BYTE, &original));
    CTI_TRY(cti_check_output(out ? total : NULL));
    CTI_TRY(cti_task_begin(&task, group, cti_signature_of(CTI_CALL_Bcast_alloc, root, CTI_SIZE_VARIES), CTI_BLOCKING));
    void *copy = NULL;
    const int status = bcast_copy(&task, &original, root, &copy, &size);
    return cti_task_end_alloc(&task, status, copy, size, out, total);
}

int CTI_Bcast_alloc(CTI_Group group, const void *in, size_t size, int root, void **out, size_t *total)
{
    return cti_return(__func__, group, bcast_alloc(group, in, size, root, out, total));
}
