#include "cti/coll/algorithms.h"

static void send_bundles(cti_task *task, const cti_parts *parts, const cti_span *all, const cti_span *own)
{
    const cti_subset *everyone = cti_everyone(task->group);
    for (cti_range bundle = {0, 0}; bundle.end < everyone->size;) {
        bundle = cti_parts_bundle(parts, everyone, everyone->rank, bundle.end);
        if (bundle.first != everyone->rank)
            cti_step_post_send(task, everyone, bundle.first, cti_parts_slice(parts, all, 0, bundle));
    }
    cti_step_copy(task, *own, cti_parts_at(parts, all, everyone->rank));
}

static void receive_bundle(cti_task *task, const cti_parts *parts, const cti_span *own, int root)
{
    const cti_subset *everyone = cti_everyone(task->group);
    const cti_range bundle = cti_parts_bundle(parts, everyone, root, everyone->rank);
    cti_tree tree;
    cti_tree_make(bundle, bundle.first, everyone->rank, &tree);
    const int parent = tree.parent == CTI_NO_PARENT ? root : tree.parent;
    if (tree.child_count == 0) {
        cti_step_post_receive(task, everyone, parent, *own);
        return;
    }

    const size_t size = cti_parts_size(parts, tree.own);
    const cti_span staged = cti_span_bytes(cti_task_scratch(task, size), size);
    if (!staged.base) return;
    cti_step_receive(task, everyone, parent, staged);
    for (const cti_range *child = tree.children; child < tree.children + tree.child_count; child++)
        cti_step_post_send(task, everyone, child->first, cti_parts_slice(parts, &staged, everyone->rank, *child));
    cti_step_copy(task, *own, staged);
}

void cti_scatter(cti_task *task, const cti_parts *parts, const cti_span *all, const cti_span *own, int root)
{
    if (task->group->rank == root)
        send_bundles(task, parts, all, own);
    else
        receive_bundle(task, parts, own, root);
    (void)cti_step_wait(task);
}

static int scatter(CTI_Group group, const void *in, size_t in_count, CTI_Type in_type, void *out, size_t out_count,
                   CTI_Type out_type, int root, CTI_Request *request)
{
    cti_equal_buffers data;
    cti_task task;
    CTI_TRY(cti_call_enter_rooted(group, root, &group));
    CTI_TRY(cti_equal_buffers_make(group, group->rank == root, out, out_count, out_type, in, in_count, in_type, &data));
    CTI_TRY(cti_task_begin(&task, group, cti_signature_of(CTI_CALL_Scatter, root, data.own.size), request));
    const int status = cti_parts_check_own(&data.own, data.parts.each);
    if (status == CTI_SUCCESS) cti_scatter(&task, &data.parts, &data.all, &data.own, root);
    return cti_task_end(&task, status);
}

int CTI_Scatter(CTI_Group group, const void *in, void *out, size_t size, int root)
{
    return cti_return(__func__, group, scatter(group, in, size, CTI_BYTE, out, size, CTI_BYTE, root, CTI_BLOCKING));
}

int CTI_Iscatter(CTI_Group group, const void *in, void *out, size_t size, int root, CTI_Request *request)
{
    return cti_return(__func__, group, scatter(group, in, size, CTI_BYTE, out, size, CTI_BYTE, root, request));
}

int CTI_Scatter_typed(CTI_Group group, const void *in, size_t in_count, CTI_Type in_type, void *out, size_t out_count,
                      CTI_Type out_type, int root)
{
    return cti_return(__func__, group,
                      scatter(group, in, in_count, in_type, out, out_count, out_type, root, CTI_BLOCKING));
}

int CTI_Iscatter_typed(CTI_Group group, const void *in, size_t in_count, CTI_Type in_type, void *out, size_t out_count,
                       CTI_Type out_type, int root, CTI_Request *request)
{
    return cti_return(__func__, group, scatter(group, in, in_count, in_type, out, out_count, out_type, root, request));
}

static int send_listed(cti_task *task, const void *in, const CTI_Part list[], const cti_span *own)
{
    const cti_subset *everyone = cti_everyone(task->group);
    const cti_span place = cti_part_span(in, &list[everyone->rank]);
    CTI_TRY(cti_parts_check_own(own, place.size));
    for (int rank = 0; rank < everyone->size; rank++)
        if (rank != everyone->rank) cti_step_post_send(task, everyone, rank, cti_part_span(in, &list[rank]));
    cti_step_copy(task, *own, place);
    return CTI_SUCCESS;
}

/* Only the root knows the sizes, so it sends each part directly. */
static int scatter_listed(CTI_Group group, const void *in, const CTI_Part list[], void *out, size_t out_count,
                          CTI_Type out_type, int root, CTI_Request *request)
{
    cti_span own;
    cti_task task;
    CTI_TRY(cti_call_enter_rooted(group, root, &group));
    CTI_TRY(cti_listed_buffers_make(group, group->rank == root, out, out_count, out_type, in, list, &own));
    CTI_TRY(cti_task_begin(&task, group, cti_signature_of(CTI_CALL_Scatterv_typed, root, CTI_SIZE_VARIES), request));
    if (group->rank == root) return cti_task_end(&task, send_listed(&task, in, list, &own));
    cti_step_receive(&task, cti_everyone(group), root, own);
    return cti_task_end(&task, CTI_SUCCESS);
}

int CTI_Scatterv_typed(CTI_Group group, const void *in, const CTI_Part in_parts[], void *out, size_t out_count,
                       CTI_Type out_type, int root)
{
    return cti_return(__func__, group,
                      scatter_listed(group, in, in_parts, out, out_count, out_type, root, CTI_BLOCKING));
}

int CTI_Iscatterv_typed(CTI_Group group, const void *in, const CTI_Part in_parts[], void *out, size_t out_count,
                        CTI_Type out_type, int root, CTI_Request *request)
{
    return cti_return(__func__, group, scatter_listed(group, in, in_parts, out, out_count, out_type, root, request));
}
