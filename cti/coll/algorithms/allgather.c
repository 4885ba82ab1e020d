#include "cti/coll/algorithms.h"

typedef void post_step(cti_task *task, const cti_subset *subset, int peer, cti_span span);

/* The parts of `count` ranks from `first` on, modulo the size: two messages if they wrap. */
static void post_run(post_step *post, cti_task *task, const cti_subset *subset, int peer, const cti_parts *parts,
                     const cti_span *all, int first, int count)
{
    const int before_wrap = count < subset->size - first ? count : subset->size - first;
    post(task, subset, peer, cti_parts_slice(parts, all, 0, (cti_range){first, first + before_wrap}));
    if (count > before_wrap)
        post(task, subset, peer, cti_parts_slice(parts, all, 0, (cti_range){0, count - before_wrap}));
}

/* Bruck's algorithm, without its rotation: each step doubles the run of parts that a rank has, from its own on. */
void cti_allgather_in_place(cti_task *task, const cti_subset *subset, const cti_parts *parts, const cti_span *all,
                            int holder)
{
    for (int64_t have = 1; have < subset->size; have *= 2) {
        const int count = (int)(have < subset->size - have ? have : subset->size - have);
        const int to = cti_subset_ahead(subset, -have);
        const int from = cti_subset_ahead(subset, have);
        if (to != holder) post_run(cti_step_post_send, task, subset, to, parts, all, subset->rank, count);
        if (subset->rank != holder) post_run(cti_step_post_receive, task, subset, from, parts, all, from, count);
        (void)cti_step_wait(task);
    }
}

void cti_allgather(cti_task *task, const cti_parts *parts, const cti_span *own, const cti_span *all)
{
    /* Where ranks share cores or a network port, fewer messages matter more than fewer steps. */
    const cti_subset *everyone = cti_everyone(task->group);
    if (everyone->flat || (task->group->topology->hierarchical && parts->total <= CTI_EAGER_LIMIT)) {
        cti_gather(task, everyone, parts, own, all, 0);
        cti_bcast(task, all, 0);
    } else {
        cti_step_copy(task, cti_parts_at(parts, all, everyone->rank), *own);
        cti_allgather_in_place(task, everyone, parts, all, CTI_NO_ROOT);
    }
}

void cti_allgather_bytes(cti_task *task, const void *in, void *out, size_t size)
{
    const cti_parts parts = cti_parts_equal(task->group->size, size);
    const cti_span own = cti_span_bytes(in, size);
    const cti_span all = cti_span_bytes(out, parts.total);
    cti_allgather(task, &parts, &own, &all);
}

static int allgather(CTI_Group group, const void *in, size_t in_count, CTI_Type in_type, void *out, size_t out_count,
                     CTI_Type out_type, CTI_Request *request)
{
    cti_equal_buffers data;
    cti_task task;
    CTI_TRY(cti_call_enter(group, &group));
    CTI_TRY(cti_equal_buffers_make(group, true, in, in_count, in_type, out, out_count, out_type, &data));
    CTI_TRY(cti_task_begin(&task, group, cti_signature_of(CTI_CALL_Allgather, CTI_NO_ROOT, data.own.size), request));
    const int status = cti_parts_check_own(&data.own, data.parts.each);
    if (status == CTI_SUCCESS) cti_allgather(&task, &data.parts, &data.own, &data.all);
    return cti_task_end(&task, status);
}

int CTI_Allgather(CTI_Group group, const void *in, void *out, size_t size)
{
    return cti_return(__func__, group, allgather(group, in, size, CTI_BYTE, out, size, CTI_BYTE, CTI_BLOCKING));
}

int CTI_Iallgather(CTI_Group group, const void *in, void *out, size_t size, CTI_Request *request)
{
    return cti_return(__func__, group, allgather(group, in, size, CTI_BYTE, out, size, CTI_BYTE, request));
}

int CTI_Allgather_typed(CTI_Group group, const void *in, size_t in_count, CTI_Type in_type, void *out, size_t out_count,
                        CTI_Type out_type)
{
    return cti_return(__func__, group, allgather(group, in, in_count, in_type, out, out_count, out_type, CTI_BLOCKING));
}

int CTI_Iallgather_typed(CTI_Group group, const void *in, size_t in_count, CTI_Type in_type, void *out,
                         size_t out_count, CTI_Type out_type, CTI_Request *request)
{
    return cti_return(__func__, group, allgather(group, in, in_count, in_type, out, out_count, out_type, request));
}

/* Where the parts start if they are plain bytes that follow each other in rank order, and otherwise NULL. */
static const char *adjoining_start(int ranks, const void *buf, const CTI_Part list[])
{
    const char *start = NULL;
    const char *end = NULL;
    for (int rank = 0; rank < ranks; rank++) {
        const cti_span part = cti_part_span(buf, &list[rank]);
        if (part.size == 0) continue;
        if (part.type || (start && part.source != end)) return NULL;
        if (!start) start = part.source;
        end = part.source + part.size;
    }
    return start;
}

/* The algorithm forwards runs of parts as one message, so parts that do not adjoin are gathered in scratch memory. */
static int allgather_into_list(cti_task *task, const cti_span *own, void *out, const CTI_Part list[])
{
    const int ranks = task->group->size;
    CTI_TRY(cti_parts_check_own(own, cti_part_span(out, &list[task->group->rank]).size));
    size_t *offsets = cti_task_scratch(task, ((size_t)ranks + 1) * sizeof *offsets);
    if (!offsets) return task->status;
    for (int rank = 0; rank < ranks; rank++) offsets[rank + 1] = cti_part_span(out, &list[rank]).size;
    const cti_parts parts = cti_parts_of_sizes(ranks, offsets + 1, offsets);

    const char *start = adjoining_start(ranks, out, list);
    const cti_span all = cti_span_bytes(start ? start : cti_task_scratch(task, parts.total), parts.total);
    if (!all.base) return task->status;
    cti_allgather(task, &parts, own, &all);
    for (int rank = 0; !start && rank < ranks; rank++)
        cti_step_copy(task, cti_part_span(out, &list[rank]), cti_parts_at(&parts, &all, rank));
    return CTI_SUCCESS;
}

static int allgather_listed(CTI_Group group, const void *in, size_t in_count, CTI_Type in_type, void *out,
                            const CTI_Part list[], CTI_Request *request)
{
    cti_span own;
    cti_task task;
    CTI_TRY(cti_call_enter(group, &group));
    CTI_TRY(cti_listed_buffers_make(group, true, in, in_count, in_type, out, list, &own));
    cti_signature signature = cti_signature_of(CTI_CALL_Allgatherv_typed, CTI_NO_ROOT, 0);
    for (int rank = 0; rank < group->size; rank++) {
        const size_t size = cti_part_span(out, &list[rank]).size;
        signature.size += size;
        signature.checksum = cti_checksum_add(signature.checksum, size);
    }
    CTI_TRY(cti_task_begin(&task, group, signature, request));
    return cti_task_end(&task, allgather_into_list(&task, &own, out, list));
}

int CTI_Allgatherv_typed(CTI_Group group, const void *in, size_t in_count, CTI_Type in_type, void *out,
                         const CTI_Part out_parts[])
{
    return cti_return(__func__, group, allgather_listed(group, in, in_count, in_type, out, out_parts, CTI_BLOCKING));
}

int CTI_Iallgatherv_typed(CTI_Group group, const void *in, size_t in_count, CTI_Type in_type, void *out,
                          const CTI_Part out_parts[], CTI_Request *request)
{
    return cti_return(__func__, group, allgather_listed(group, in, in_count, in_type, out, out_parts, request));
}
