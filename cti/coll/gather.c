#include "cti/coll/algorithms.h"
#include "cti/coll/call.h"
#include "cti/coll/step.h"
#include "cti/collective.h"

#include <stdlib.h>

static int receive_bundles(const cti_subset *subset, const cti_parts *parts, const cti_span *own, const cti_span *all)
{
    const cti_span place = cti_parts_slice(parts, all, 0, cti_range_of(subset->rank));
    cti_span_copy(&place, own);
    cti_batch batch;
    cti_batch_begin(&batch, subset);
    for (cti_range bundle = {0, 0}; bundle.end < subset->size;) {
        bundle = cti_parts_bundle(parts, subset, subset->rank, bundle.end);
        if (bundle.first != subset->rank)
            cti_batch_receive(&batch, bundle.first, cti_parts_slice(parts, all, 0, bundle));
    }
    return cti_batch_wait(&batch);
}

int cti_gather(const cti_subset *subset, const cti_parts *parts, const cti_span *own, const cti_span *all, int root)
{
    if (subset->rank == root) return receive_bundles(subset, parts, own, all);
    const cti_range bundle = cti_parts_bundle(parts, subset, root, subset->rank);
    cti_tree tree;
    cti_tree_make(bundle, bundle.first, subset->rank, &tree);
    const int parent = tree.parent == CTI_NO_PARENT ? root : tree.parent;
    if (tree.child_count == 0) return cti_step_send(subset, parent, *own);

    const size_t size = cti_parts_size(parts, tree.own);
    const cti_span staged = cti_span_bytes(cti_call_scratch(subset->group, size), size);
    if (!staged.base) return CTI_OUT_OF_MEMORY();
    cti_span_copy(&staged, own);
    cti_batch batch;
    cti_batch_begin(&batch, subset);
    for (const cti_range *child = tree.children; child < tree.children + tree.child_count; child++)
        cti_batch_receive(&batch, child->first, cti_parts_slice(parts, &staged, subset->rank, *child));
    CTI_TRY(cti_batch_wait(&batch));
    return cti_step_send(subset, parent, staged);
}

static int gather(CTI_Group group, const void *in, size_t in_count, CTI_Type in_type, void *out, size_t out_count,
                  CTI_Type out_type, int root)
{
    cti_span own;
    cti_span all = {0};
    CTI_TRY(cti_call_enter_rooted(group, root, &group));
    CTI_TRY(cti_span_make(in, in_count, in_type, &own));
    if (group->rank == root) CTI_TRY(cti_span_make_for_all(group, out, out_count, out_type, &all));
    cti_call_begin(group, CTI_CALL_Gather, root, own.size);
    const cti_parts parts = cti_parts_equal(cti_everyone(group), own.size);
    int status = group->rank == root ? cti_parts_check_own(&own, all.size / (size_t)group->size) : CTI_SUCCESS;
    if (status == CTI_SUCCESS) status = cti_gather(cti_everyone(group), &parts, &own, &all, root);
    return cti_call_end(group, status);
}

int CTI_Gather(CTI_Group group, const void *in, void *out, size_t size, int root)
{
    return cti_return(__func__, group, gather(group, in, size, CTI_BYTE, out, size, CTI_BYTE, root));
}

int CTI_Gather_typed(CTI_Group group, const void *in, size_t in_count, CTI_Type in_type, void *out, size_t out_count,
                     CTI_Type out_type, int root)
{
    return cti_return(__func__, group, gather(group, in, in_count, in_type, out, out_count, out_type, root));
}

/* Gathers into *out or, with `allocate`, into new memory. */
static int gatherv(CTI_Group group, const void *in, size_t size, int root, bool allocate, void **out, size_t *total)
{
    cti_span own;
    cti_span all;
    cti_parts parts = {0};
    CTI_TRY(cti_call_enter_rooted(group, root, &group));
    CTI_TRY(cti_span_make(in, size, CTI_BYTE, &own));
    CTI_TRY(cti_check_output(out ? total : NULL));
    cti_call_begin(group, CTI_CALL_Gatherv, root, CTI_SIZE_VARIES);
    void *memory = allocate ? NULL : *out;
    int status = cti_parts_exchange(cti_everyone(group), size, &parts);
    size = group->rank == root ? parts.total : 0;
    if (status == CTI_SUCCESS && allocate && group->rank == root) status = cti_call_allocate(size, &memory);
    if (status == CTI_SUCCESS) status = cti_span_make(memory, size, CTI_BYTE, &all);
    if (status == CTI_SUCCESS) status = cti_gather(cti_everyone(group), &parts, &own, &all, root);
    free(parts.offsets);
    return allocate ? cti_call_end_alloc(group, status, memory, size, out, total) : cti_call_end(group, status);
}

int CTI_Gatherv(CTI_Group group, const void *in, void *out, size_t size, int root)
{
    return cti_return(__func__, group, gatherv(group, in, size, root, false, &out, &size));
}

int CTI_Gatherv_alloc(CTI_Group group, const void *in, size_t size, int root, void **out, size_t *total)
{
    return cti_return(__func__, group, gatherv(group, in, size, root, true, out, total));
}
