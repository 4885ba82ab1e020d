/* Gatherv, scatterv and allgatherv in which each rank gives only its own size. The ranks first allgather the sizes. */
#include "cti/coll/algorithms.h"

typedef struct {
    cti_call call;
    int root;
    const void *own; /* this rank's part, or CTI_IN_PLACE */
    size_t size;
    const void *all;  /* every part */
    void **allocated; /* if not NULL, gets new memory that stands in for `all` */
    size_t *offsets;
    size_t total; /* of `all`, once the sizes are known */
} varying_call;

static bool has_all(CTI_Group group, const varying_call *call)
{
    return call->call == CTI_CALL_Allgatherv || group->rank == call->root;
}

static int move_parts(cti_task *task, void *state)
{
    varying_call *call = state;
    CTI_Group group = task->group;
    CTI_TRY(cti_sizes_sum(group->size, call->offsets + 1, &call->total));
    const cti_parts parts = cti_parts_of_sizes(group->size, call->offsets + 1, call->offsets);
    cti_span own = cti_span_bytes(call->own, call->size);
    cti_span all = {0};
    if (has_all(group, call)) {
        if (call->allocated) CTI_TRY(cti_allocate_result(parts.total, call->allocated));
        CTI_TRY(cti_buffer_make(call->allocated ? *call->allocated : call->all, parts.total, CTI_BYTE, &all));
        if (call->own == CTI_IN_PLACE) own = cti_parts_at(&parts, &all, group->rank);
    }
    call->total = all.size;

    if (call->call == CTI_CALL_Gatherv)
        cti_gather(task, cti_everyone(group), &parts, &own, &all, call->root);
    else if (call->call == CTI_CALL_Scatterv)
        cti_scatter(task, &parts, &all, &own, call->root);
    else
        cti_allgather(task, &parts, &own, &all);
    return CTI_SUCCESS;
}

static int exchange_sizes_and_parts(cti_task *task, varying_call *call)
{
    call->offsets = cti_task_scratch(task, ((size_t)task->group->size + 1) * sizeof *call->offsets);
    if (!call->offsets) return task->status;
    size_t *sizes = call->offsets + 1;
    sizes[task->group->rank] = call->size;
    cti_allgather_bytes(task, &sizes[task->group->rank], sizes, sizeof *sizes);
    return cti_step_continue(task, move_parts, call, sizeof *call);
}

static int begin(cti_task *task, CTI_Group group, const varying_call *call, CTI_Request *request)
{
    CTI_TRY(cti_call_enter(group, &group));
    if (call->call != CTI_CALL_Allgatherv) CTI_TRY(cti_check_rank(group, "root", call->root));
    cti_span checked;
    const bool in_place = call->own == CTI_IN_PLACE && has_all(group, call) && !call->allocated;
    CTI_TRY(cti_buffer_make(in_place ? call->all : call->own, call->size, CTI_BYTE, &checked));
    return cti_task_begin(task, group, cti_signature_of(call->call, call->root, CTI_SIZE_VARIES), request);
}

static int varying(CTI_Group group, cti_call kind, const void *own, size_t size, const void *all, int root,
                   CTI_Request *request)
{
    varying_call call = {.call = kind, .root = root, .own = own, .size = size, .all = all};
    cti_task task;
    CTI_TRY(begin(&task, group, &call, request));
    return cti_task_end(&task, exchange_sizes_and_parts(&task, &call));
}

int CTI_Gatherv(CTI_Group group, const void *in, void *out, size_t size, int root)
{
    return cti_return(__func__, group, varying(group, CTI_CALL_Gatherv, in, size, out, root, CTI_BLOCKING));
}

int CTI_Igatherv(CTI_Group group, const void *in, void *out, size_t size, int root, CTI_Request *request)
{
    return cti_return(__func__, group, varying(group, CTI_CALL_Gatherv, in, size, out, root, request));
}

int CTI_Scatterv(CTI_Group group, const void *in, void *out, size_t size, int root)
{
    return cti_return(__func__, group, varying(group, CTI_CALL_Scatterv, out, size, in, root, CTI_BLOCKING));
}

int CTI_Iscatterv(CTI_Group group, const void *in, void *out, size_t size, int root, CTI_Request *request)
{
    return cti_return(__func__, group, varying(group, CTI_CALL_Scatterv, out, size, in, root, request));
}

int CTI_Allgatherv(CTI_Group group, const void *in, void *out, size_t size)
{
    return cti_return(__func__, group, varying(group, CTI_CALL_Allgatherv, in, size, out, CTI_NO_ROOT, CTI_BLOCKING));
}

int CTI_Iallgatherv(CTI_Group group, const void *in, void *out, size_t size, CTI_Request *request)
{
    return cti_return(__func__, group, varying(group, CTI_CALL_Allgatherv, in, size, out, CTI_NO_ROOT, request));
}

static int gather_alloc(CTI_Group group, cti_call kind, const void *in, size_t size, int root, void **out,
                        size_t *total)
{
    void *memory = NULL;
    varying_call call = {.call = kind, .root = root, .own = in, .size = size, .allocated = &memory};
    cti_task task;
    CTI_TRY(cti_check_output(out ? total : NULL));
    CTI_TRY(begin(&task, group, &call, CTI_BLOCKING));
    const int status = exchange_sizes_and_parts(&task, &call);
    return cti_task_end_alloc(&task, status, memory, call.total, out, total);
}

int CTI_Gatherv_alloc(CTI_Group group, const void *in, size_t size, int root, void **out, size_t *total)
{
    return cti_return(__func__, group, gather_alloc(group, CTI_CALL_Gatherv, in, size, root, out, total));
}

int CTI_Allgatherv_alloc(CTI_Group group, const void *in, size_t size, void **out, size_t *total)
{
    return cti_return(__func__, group, gather_alloc(group, CTI_CALL_Allgatherv, in, size, CTI_NO_ROOT, out, total));
}

/* The root first tells each rank its size. */
static int scatter_into_new(cti_task *task, const void *in, const cti_span *sizes, int root, void **out, size_t *size)
{
    const cti_span own_size = cti_span_bytes(size, sizeof *size);
    const cti_parts size_parts = cti_parts_equal(task->group->size, sizeof *size);
    cti_scatter(task, &size_parts, sizes, &own_size, root);
    CTI_TRY(task->status);
    CTI_TRY(cti_allocate_result(*size, out));
    varying_call call = {.call = CTI_CALL_Scatterv, .root = root, .own = *out, .size = *size, .all = in};
    return exchange_sizes_and_parts(task, &call);
}

static int scatter_alloc(CTI_Group group, const void *in, const size_t sizes[], int root, void **out, size_t *size)
{
    cti_span all_sizes = {0};
    cti_task task;
    CTI_TRY(cti_call_enter_rooted(group, root, &group));
    if (group->rank == root) CTI_TRY(cti_buffer_make_for_all(group, sizes, 1, CTI_SIZE, &all_sizes));
    CTI_TRY(cti_check_output(out ? size : NULL));
    CTI_TRY(
        cti_task_begin(&task, group, cti_signature_of(CTI_CALL_Scatterv_alloc, root, CTI_SIZE_VARIES), CTI_BLOCKING));
    void *memory = NULL;
    size_t own_size = 0;
    const int status = scatter_into_new(&task, in, &all_sizes, root, &memory, &own_size);
    return cti_task_end_alloc(&task, status, memory, own_size, out, size);
}

int CTI_Scatterv_alloc(CTI_Group group, const void *in, const size_t sizes[], int root, void **out, size_t *size)
{
    return cti_return(__func__, group, scatter_alloc(group, in, sizes, root, out, size));
}
