#include "cti/coll/algorithms.h"

static void receive_bundles(cti_task *task, const cti_subset *subset, const cti_parts *parts, const cti_span *own,
                            const cti_span *all)
{
    cti_step_copy(task, cti_parts_at(parts, all, subset->rank), *own);
    for (cti_range bundle = {0, 0}; bundle.end < subset->size;) {
        bundle = cti_parts_bundle(parts, subset, subset->rank, bundle.end);
        if (bundle.first != subset->rank)
            cti_step_post_receive(task, subset, bundle.first, cti_parts_slice(parts, all, 0, bundle));
    }
    (void)cti_step_wait(task);
}

static void send_bundle(cti_task *task, const cti_subset *subset, const cti_parts *parts, const cti_span *own, int root)
{
    const cti_range bundle = cti_parts_bundle(parts, subset, root, subset->rank);
    cti_tree tree;
    cti_tree_make(bundle, bundle.first, subset->rank, &tree);
    const int parent = tree.parent == CTI_NO_PARENT ? root : tree.parent;
    if (tree.child_count == 0) {
        cti_step_send(task, subset, parent, *own);
        return;
    }

    const size_t size = cti_parts_size(parts, tree.own);
    const cti_span staged = cti_span_bytes(cti_task_scratch(task, size), size);
    if (!staged.base) return;
    cti_step_copy(task, staged, *own);
    for (const cti_range *child = tree.children; child < tree.children + tree.child_count; child++)
        cti_step_post_receive(task, subset, child->first, cti_parts_slice(parts, &staged, subset->rank, *child));
    (void)cti_step_wait(task);
    cti_step_send(task, subset, parent, staged);
}

void cti_gather(cti_task *task, const cti_subset *subset, const cti_parts *parts, const cti_span *own,
                const cti_span *all, int root)
{
    if (subset->rank == root)
        receive_bundles(task, subset, parts, own, all);
    else
        send_bundle(task, subset, parts, own, root);
}

static int gather(CTI_Group group, const void *in, size_t in_count, CTI_Type in_type, void *out, size_t out_count,
                  CTI_Type out_type, int root, CTI_Request *request)
{
    cti_equal_buffers data;
    cti_task task;
    CTI_TRY(cti_call_enter_rooted(group, root, &group));
    CTI_TRY(cti_equal_buffers_make(group, group->rank == root, in, in_count, in_type, out, out_count, out_type, &data));
    CTI_TRY(cti_task_begin(&task, group, cti_signature_of(CTI_CALL_Gather, root, data.own.size), request));
    const int status = cti_parts_check_own(&data.own, data.parts.each);
    if (status == CTI_SUCCESS) cti_gather(&task, cti_everyone(group), &data.parts, &data.own, &data.all, root);
    return cti_task_end(&task, status);
}

int CTI_Gather(CTI_Group group, const void *in, void *out, size_t size, int root)
{
    return cti_return(__func__, group, gather(group, in, size, CTI_BYTE, out, size, CTI_BYTE, root, CTI_BLOCKING));
}

int CTI_Igather(CTI_Group group, const void *in, void *out, size_t size, int root, CTI_Request *request)
{
    return cti_return(__func__, group, gather(group, in, size, CTI_BYTE, out, size, CTI_BYTE, root, request));
}

int CTI_Gather_typed(CTI_Group group, const void *in, size_t in_count, CTI_Type in_type, void *out, size_t out_count,
                     CTI_Type out_type, int root)
{
    return cti_return(__func__, group,
                      gather(group, in, in_count, in_type, out, out_count, out_type, root, CTI_BLOCKING));
}

int CTI_Igather_typed(CTI_Group group, const void *in, size_t in_count, CTI_Type in_type, void *out, size_t out_count,
                      CTI_Type out_type, int root, CTI_Request *request)
{
    return cti_return(__func__, group, gather(group, in, in_count, in_type, out, out_count, out_type, root, request));
}

static int receive_listed(cti_task *task, const cti_span *own, void *out, const CTI_Part list[])
{
    const cti_subset *everyone = cti_everyone(task->group);
    const cti_span place = cti_part_span(out, &list[everyone->rank]);
    CTI_TRY(cti_parts_check_own(own, place.size));
    cti_step_copy(task, place, *own);
    for (int rank = 0; rank < everyone->size; rank++)
        if (rank != everyone->rank) cti_step_post_receive(task, everyone, rank, cti_part_span(out, &list[rank]));
    return CTI_SUCCESS;
}

/* Only the root knows the sizes, so each part goes to it directly. */
static int gather_listed(CTI_Group group, const void *in, size_t in_count, CTI_Type in_type, void *out,
                         const CTI_Part list[], int root, CTI_Request *request)
{
    cti_span own;
    cti_task task;
    CTI_TRY(cti_call_enter_rooted(group, root, &group));
    CTI_TRY(cti_listed_buffers_make(group, group->rank == root, in, in_count, in_type, out, list, &own));
    CTI_TRY(cti_task_begin(&task, group, cti_signature_of(CTI_CALL_Gatherv_typed, root, CTI_SIZE_VARIES), request));
    if (group->rank == root) return cti_task_end(&task, receive_listed(&task, &own, out, list));
    cti_step_send(&task, cti_everyone(group), root, own);
    return cti_task_end(&task, CTI_SUCCESS);
}

int CTI_Gatherv_typed(CTI_Group group, const void *in, size_t in_count, CTI_Type in_type, void *out,
                      const CTI_Part out_parts[], int root)
{
    return cti_return(__func__, group, gather_listed(group, in, in_count, in_type, out, out_parts, root, CTI_BLOCKING));
}

int CTI_Igatherv_typed(CTI_Group group, const void *in, size_t in_count, CTI_Type in_type, void *out,
                       const CTI_Part out_parts[], int root, CTI_Request *request)
{
    return cti_return(__func__, group, gather_listed(group, in, in_count, in_type, out, out_parts, root, request));
}
