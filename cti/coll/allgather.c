#include "cti/coll/algorithms.h"
#include "cti/coll/call.h"
#include "cti/coll/step.h"
#include "cti/collective.h"

#include <stdlib.h>

typedef void batch_step(cti_batch *batch, int peer, cti_span span);

/* The parts of `count` ranks from `first` on, round the ring: two messages if they wrap. */
static void move_run(batch_step *step, cti_batch *batch, int peer, const cti_parts *parts, const cti_span *all,
                     int first, int count)
{
    const int before_wrap = batch->subset->size - first;
    step(batch, peer,
         cti_parts_slice(parts, all, 0, (cti_range){first, first + (count < before_wrap ? count : before_wrap)}));
    if (count > before_wrap) step(batch, peer, cti_parts_slice(parts, all, 0, (cti_range){0, count - before_wrap}));
}

/* Bruck's algorithm, without its rotation: each step doubles the run of parts that a rank has, from its own on. */
int cti_allgather_in_place(const cti_subset *subset, const cti_parts *parts, const cti_span *all, int holder)
{
    cti_batch batch;
    cti_batch_begin(&batch, subset);
    for (int64_t have = 1; have < subset->size; have *= 2) {
        const int count = (int)(have < subset->size - have ? have : subset->size - have);
        const int to = cti_subset_ahead(subset, -have);
        const int from = cti_subset_ahead(subset, have);
        if (to != holder) move_run(cti_batch_send, &batch, to, parts, all, subset->rank, count);
        if (subset->rank != holder) move_run(cti_batch_receive, &batch, from, parts, all, from, count);
        CTI_TRY(cti_batch_wait(&batch));
    }
    return CTI_SUCCESS;
}

static int allgather_parts(const cti_subset *subset, const cti_parts *parts, const cti_span *own, const cti_span *all)
{
    /* Where ranks share cores or a network port, fewer messages matter more than fewer steps. */
    if (subset->flat || (subset->group->topology->hierarchical && parts->total <= CTI_EAGER_LIMIT)) {
        CTI_TRY(cti_gather(subset, parts, own, all, 0));
        return cti_bcast(subset->group, all, 0);
    }
    const cti_span place = cti_parts_slice(parts, all, 0, cti_range_of(subset->rank));
    cti_span_copy(&place, own);
    return cti_allgather_in_place(subset, parts, all, CTI_NO_ROOT);
}

int cti_allgather_bytes(const cti_subset *subset, const void *in, void *out, size_t size)
{
    const cti_parts parts = cti_parts_equal(subset, size);
    const cti_span own = cti_span_bytes(in, size);
    const cti_span all = cti_span_bytes(out, parts.total);
    return allgather_parts(subset, &parts, &own, &all);
}

static int allgather(CTI_Group group, const void *in, size_t in_count, CTI_Type in_type, void *out, size_t out_count,
                     CTI_Type out_type)
{
    cti_span own;
    cti_span all;
    CTI_TRY(cti_call_enter(group, &group));
    CTI_TRY(cti_span_make(in, in_count, in_type, &own));
    CTI_TRY(cti_span_make_for_all(group, out, out_count, out_type, &all));
    cti_call_begin(group, CTI_CALL_Allgather, CTI_NO_ROOT, own.size);
    const cti_parts parts = cti_parts_equal(cti_everyone(group), own.size);
    int status = cti_parts_check_own(&own, all.size / (size_t)group->size);
    if (status == CTI_SUCCESS) status = allgather_parts(cti_everyone(group), &parts, &own, &all);
    return cti_call_end(group, status);
}

int CTI_Allgather(CTI_Group group, const void *in, void *out, size_t size)
{
    return cti_return(__func__, group, allgather(group, in, size, CTI_BYTE, out, size, CTI_BYTE));
}

int CTI_Allgather_typed(CTI_Group group, const void *in, size_t in_count, CTI_Type in_type, void *out, size_t out_count,
                        CTI_Type out_type)
{
    return cti_return(__func__, group, allgather(group, in, in_count, in_type, out, out_count, out_type));
}

/* Gathers into *out or, with `allocate`, into new memory. */
static int allgatherv(CTI_Group group, const void *in, size_t size, bool allocate, void **out, size_t *total)
{
    cti_span own;
    cti_span all;
    cti_parts parts = {0};
    CTI_TRY(cti_call_enter(group, &group));
    CTI_TRY(cti_span_make(in, size, CTI_BYTE, &own));
    CTI_TRY(cti_check_output(out ? total : NULL));
    cti_call_begin(group, CTI_CALL_Allgatherv, CTI_NO_ROOT, CTI_SIZE_VARIES);
    void *memory = allocate ? NULL : *out;
    int status = cti_parts_exchange(cti_everyone(group), size, &parts);
    if (status == CTI_SUCCESS && allocate) status = cti_call_allocate(parts.total, &memory);
    if (status == CTI_SUCCESS) status = cti_span_make(memory, parts.total, CTI_BYTE, &all);
    if (status == CTI_SUCCESS) status = allgather_parts(cti_everyone(group), &parts, &own, &all);
    free(parts.offsets);
    return allocate ? cti_call_end_alloc(group, status, memory, parts.total, out, total) : cti_call_end(group, status);
}

int CTI_Allgatherv(CTI_Group group, const void *in, void *out, size_t size)
{
    return cti_return(__func__, group, allgatherv(group, in, size, false, &out, &size));
}

int CTI_Allgatherv_alloc(CTI_Group group, const void *in, size_t size, void **out, size_t *total)
{
    return cti_return(__func__, group, allgatherv(group, in, size, true, out, total));
}
