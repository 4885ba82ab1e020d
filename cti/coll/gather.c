#include "cti/coll/algorithms.h"
#include "cti/coll/call.h"
#include "cti/coll/step.h"
#include "cti/collective.h"

#include <stdlib.h>

static int receive_bundles(const cti_team *team, const cti_parts *parts, const cti_span *own, const cti_span *all)
{
    const cti_span place = cti_parts_slice(parts, all, 0, cti_just(team->rank));
    cti_span_copy(&place, own);
    cti_batch batch;
    cti_batch_begin(&batch, team);
    for (cti_range bundle = {0, 0}; bundle.end < team->size;) {
        bundle = cti_parts_bundle(parts, team, team->rank, bundle.end);
        if (bundle.first != team->rank) cti_batch_receive(&batch, bundle.first, cti_parts_slice(parts, all, 0, bundle));
    }
    return cti_batch_wait(&batch);
}

int cti_gather(const cti_team *team, const cti_parts *parts, const cti_span *own, const cti_span *all, int root)
{
    if (team->rank == root) return receive_bundles(team, parts, own, all);
    const cti_range bundle = cti_parts_bundle(parts, team, root, team->rank);
    cti_tree tree;
    cti_tree_make(bundle, bundle.first, team->rank, &tree);
    const int parent = tree.parent == CTI_NO_PARENT ? root : tree.parent;
    if (tree.child_count == 0) return cti_step_send(team, parent, *own);

    const size_t size = cti_parts_size(parts, tree.own);
    const cti_span staged = cti_span_bytes(cti_call_scratch(team->group, size), size);
    if (!staged.base) return CTI_OUT_OF_MEMORY();
    cti_span_copy(&staged, own);
    cti_batch batch;
    cti_batch_begin(&batch, team);
    for (const cti_range *child = tree.children; child < tree.children + tree.child_count; child++)
        cti_batch_receive(&batch, child->first, cti_parts_slice(parts, &staged, team->rank, *child));
    CTI_TRY(cti_batch_wait(&batch));
    return cti_step_send(team, parent, staged);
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

/* Leaves the call to be ended. */
static int gather_varying(CTI_Group group, const cti_span *own, int root, bool allocate, void **out, size_t *total)
{
    cti_call_begin(group, CTI_CALL_Gatherv, root, CTI_SIZE_VARIES);
    cti_parts parts;
    cti_span all;
    CTI_TRY(cti_parts_exchange(cti_everyone(group), own->size, &parts));
    *total = group->rank == root ? parts.total : 0;
    int status = allocate && group->rank == root ? cti_call_allocate(*total, out) : CTI_SUCCESS;
    if (status == CTI_SUCCESS) status = cti_span_make(*out, *total, CTI_BYTE, &all);
    if (status == CTI_SUCCESS) status = cti_gather(cti_everyone(group), &parts, own, &all, root);
    free(parts.offsets);
    return status;
}

static int gatherv(CTI_Group group, const void *in, void *out, size_t size, int root)
{
    cti_span own;
    CTI_TRY(cti_call_enter_rooted(group, root, &group));
    CTI_TRY(cti_span_make(in, size, CTI_BYTE, &own));
    return cti_call_end(group, gather_varying(group, &own, root, false, &out, &size));
}

int CTI_Gatherv(CTI_Group group, const void *in, void *out, size_t size, int root)
{
    return cti_return(__func__, group, gatherv(group, in, out, size, root));
}

static int gatherv_alloc(CTI_Group group, const void *in, size_t size, int root, void **out, size_t *total)
{
    cti_span own;
    CTI_TRY(cti_call_enter_rooted(group, root, &group));
    CTI_TRY(cti_span_make(in, size, CTI_BYTE, &own));
    CTI_TRY(cti_check_output(out ? total : NULL));
    void *memory = NULL;
    const int status = gather_varying(group, &own, root, true, &memory, &size);
    return cti_call_end_alloc(group, status, memory, size, out, total);
}

int CTI_Gatherv_alloc(CTI_Group group, const void *in, size_t size, int root, void **out, size_t *total)
{
    return cti_return(__func__, group, gatherv_alloc(group, in, size, root, out, total));
}
