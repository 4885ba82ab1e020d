#include "cti/coll/algorithms.h"
#include "cti/coll/call.h"
#include "cti/coll/step.h"
#include "cti/collective.h"

#include <stdlib.h>

static int send_bundles(const cti_subset *subset, const cti_parts *parts, const cti_span *all, const cti_span *own)
{
    cti_batch batch;
    cti_batch_begin(&batch, subset);
    for (cti_range bundle = {0, 0}; bundle.end < subset->size;) {
        bundle = cti_parts_bundle(parts, subset, subset->rank, bundle.end);
        if (bundle.first != subset->rank) cti_batch_send(&batch, bundle.first, cti_parts_slice(parts, all, 0, bundle));
    }
    const cti_span place = cti_parts_slice(parts, all, 0, cti_range_of(subset->rank));
    cti_span_copy(own, &place);
    return cti_batch_wait(&batch);
}

int cti_scatter(const cti_subset *subset, const cti_parts *parts, const cti_span *all, const cti_span *own, int root)
{
    if (subset->rank == root) return send_bundles(subset, parts, all, own);
    const cti_range bundle = cti_parts_bundle(parts, subset, root, subset->rank);
    cti_tree tree;
    cti_tree_make(bundle, bundle.first, subset->rank, &tree);
    const int parent = tree.parent == CTI_NO_PARENT ? root : tree.parent;
    if (tree.child_count == 0) return cti_step_receive(subset, parent, *own);

    const size_t size = cti_parts_size(parts, tree.own);
    const cti_span staged = cti_span_bytes(cti_call_scratch(subset->group, size), size);
    if (!staged.base) return CTI_OUT_OF_MEMORY();
    CTI_TRY(cti_step_receive(subset, parent, staged));
    cti_batch batch;
    cti_batch_begin(&batch, subset);
    for (const cti_range *child = tree.children; child < tree.children + tree.child_count; child++)
        cti_batch_send(&batch, child->first, cti_parts_slice(parts, &staged, subset->rank, *child));
    cti_span_copy(own, &staged);
    return cti_batch_wait(&batch);
}

static int scatter(CTI_Group group, const void *in, size_t in_count, CTI_Type in_type, void *out, size_t out_count,
                   CTI_Type out_type, int root)
{
    cti_span own;
    cti_span all = {0};
    CTI_TRY(cti_call_enter_rooted(group, root, &group));
    CTI_TRY(cti_span_make(out, out_count, out_type, &own));
    if (group->rank == root) CTI_TRY(cti_span_make_for_all(group, in, in_count, in_type, &all));
    cti_call_begin(group, CTI_CALL_Scatter, root, own.size);
    const cti_parts parts = cti_parts_equal(cti_everyone(group), own.size);
    int status = group->rank == root ? cti_parts_check_own(&own, all.size / (size_t)group->size) : CTI_SUCCESS;
    if (status == CTI_SUCCESS) status = cti_scatter(cti_everyone(group), &parts, &all, &own, root);
    return cti_call_end(group, status);
}

int CTI_Scatter(CTI_Group group, const void *in, void *out, size_t size, int root)
{
    return cti_return(__func__, group, scatter(group, in, size, CTI_BYTE, out, size, CTI_BYTE, root));
}

int CTI_Scatter_typed(CTI_Group group, const void *in, size_t in_count, CTI_Type in_type, void *out, size_t out_count,
                      CTI_Type out_type, int root)
{
    return cti_return(__func__, group, scatter(group, in, in_count, in_type, out, out_count, out_type, root));
}

static int scatter_varying(CTI_Group group, const void *in, const cti_span *own, int root)
{
    cti_parts parts;
    cti_span all;
    CTI_TRY(cti_parts_exchange(cti_everyone(group), own->size, &parts));
    int status = cti_span_make(in, group->rank == root ? parts.total : 0, CTI_BYTE, &all);
    if (status == CTI_SUCCESS) status = cti_scatter(cti_everyone(group), &parts, &all, own, root);
    free(parts.offsets);
    return status;
}

static int scatterv(CTI_Group group, const void *in, void *out, size_t size, int root)
{
    cti_span own;
    CTI_TRY(cti_call_enter_rooted(group, root, &group));
    CTI_TRY(cti_span_make(out, size, CTI_BYTE, &own));
    cti_call_begin(group, CTI_CALL_Scatterv, root, CTI_SIZE_VARIES);
    return cti_call_end(group, scatter_varying(group, in, &own, root));
}

int CTI_Scatterv(CTI_Group group, const void *in, void *out, size_t size, int root)
{
    return cti_return(__func__, group, scatterv(group, in, out, size, root));
}

static int scatterv_alloc(CTI_Group group, const void *in, const size_t sizes[], int root, void **out, size_t *size)
{
    cti_span all_sizes = {0};
    CTI_TRY(cti_call_enter_rooted(group, root, &group));
    if (group->rank == root) CTI_TRY(cti_span_make_for_all(group, sizes, 1, CTI_SIZE, &all_sizes));
    CTI_TRY(cti_check_output(out ? size : NULL));
    cti_call_begin(group, CTI_CALL_Scatterv_alloc, root, CTI_SIZE_VARIES);

    size_t own_size = 0;
    void *memory = NULL;
    const cti_span size_span = cti_span_bytes(&own_size, sizeof own_size);
    const cti_parts size_parts = cti_parts_equal(cti_everyone(group), sizeof own_size);
    int status = cti_scatter(cti_everyone(group), &size_parts, &all_sizes, &size_span, root);
    if (status == CTI_SUCCESS) status = cti_call_allocate(own_size, &memory);
    const cti_span own = cti_span_bytes(memory, own_size);
    if (status == CTI_SUCCESS) status = scatter_varying(group, in, &own, root);
    return cti_call_end_alloc(group, status, memory, own_size, out, size);
}

int CTI_Scatterv_alloc(CTI_Group group, const void *in, const size_t sizes[], int root, void **out, size_t *size)
{
    return cti_return(__func__, group, scatterv_alloc(group, in, sizes, root, out, size));
}
