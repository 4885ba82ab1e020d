#include "cti/base/error.h"
#include "cti/coll/step.h"
#include "cti/reduce.h"

#include <stdlib.h>

/* A branch's result: its merged data or, after a failed merge, the error and its text. */
typedef struct {
    struct {
        uint64_t size;
        int64_t result;
    } header;
    void *data;
} blob;

static int make_blob(int result, const void *data, size_t size, blob *made)
{
    *made = (blob){.header = {size, result}};
    CTI_TRY(cti_allocate_result(size, &made->data));
    cti_copy(made->data, data, size);
    return CTI_SUCCESS;
}

static int send_blob(cti_task *task, int peer, const blob *sent)
{
    const cti_subset *everyone = cti_everyone(task->group);
    cti_step_send(task, everyone, peer, cti_span_bytes(&sent->header, sizeof sent->header));
    cti_step_send(task, everyone, peer, cti_span_bytes(sent->data, sent->header.size));
    return task->status;
}

static int receive_blob(cti_task *task, int peer, blob *received)
{
    const cti_subset *everyone = cti_everyone(task->group);
    cti_step_receive(task, everyone, peer, cti_span_bytes(&received->header, sizeof received->header));
    CTI_TRY(task->status);
    CTI_TRY(cti_allocate_result(received->header.size, &received->data));
    cti_step_receive(task, everyone, peer, cti_span_bytes(received->data, received->header.size));
    return task->status;
}

static int merge_blobs(CTI_Merge *merge, void *arg, const blob *lower, const blob *upper, blob *merged)
{
    const blob *failed = lower->header.result ? lower : upper;
    if (failed->header.result) return make_blob((int)failed->header.result, failed->data, failed->header.size, merged);

    void *data = NULL;
    size_t size = 0;
    const unsigned errors = cti_error_count();
    int result = merge(lower->data, lower->header.size, upper->data, upper->header.size, arg, &data, &size);
    if (result != CTI_SUCCESS && cti_error_count() == errors)
        (void)CTI_Error_set(result, "the merge function returned %d", result);
    if (result == CTI_SUCCESS && !data && size)
        result = CTI_FAIL(CTI_ERR_ARGUMENT, "the merge function gave no memory");
    if (result != CTI_SUCCESS) return make_blob(result, CTI_Error_message(), strlen(CTI_Error_message()) + 1, merged);
    if (!data) return make_blob(CTI_SUCCESS, NULL, 0, merged);
    *merged = (blob){.header = {size, CTI_SUCCESS}, .data = data};
    return CTI_SUCCESS;
}

static int merge_up_tree(cti_task *task, CTI_Merge *merge, void *arg, int root, blob *own)
{
    const cti_subset *everyone = cti_everyone(task->group);
    cti_tree tree;
    cti_tree_make(cti_subset_range(everyone), root, everyone->rank, &tree);
    for (int i = tree.child_count - 1; i >= 0; i--) {
        const int child = tree.children[i].first;
        const bool is_lower = everyone->rank < child;
        blob other = {0};
        blob merged = {0};
        int status = receive_blob(task, child, &other);
        if (status == CTI_SUCCESS)
            status = merge_blobs(merge, arg, is_lower ? own : &other, is_lower ? &other : own, &merged);
        free(other.data);
        free(own->data);
        *own = merged;
        CTI_TRY(status);
    }
    return tree.parent == CTI_NO_PARENT ? CTI_SUCCESS : send_blob(task, tree.parent, own);
}

static int reduce_blobs(CTI_Group group, const void *in, size_t size, CTI_Merge *merge, void *arg, int root, void **out,
                        size_t *total)
{
    cti_span checked;
    cti_task task;
    CTI_TRY(cti_call_enter_rooted(group, root, &group));
    CTI_TRY(cti_buffer_make(in, size, CTI_BYTE, &checked));
    CTI_TRY(cti_check_output(out ? total : NULL));
    if (!merge) return CTI_FAIL(CTI_ERR_ARGUMENT, "the merge function is null");
    CTI_TRY(cti_task_begin(&task, group, cti_signature_of(CTI_CALL_Reduce_blobs, root, CTI_SIZE_VARIES), CTI_BLOCKING));

    blob own;
    int status = make_blob(CTI_SUCCESS, in, size, &own);
    if (status == CTI_SUCCESS) status = merge_up_tree(&task, merge, arg, root, &own);
    status = cti_task_end(&task, status);
    if (status == CTI_SUCCESS && own.header.result) status = CTI_FAIL((int)own.header.result, "%s", (char *)own.data);
    if (status != CTI_SUCCESS || group->rank != root) {
        free(own.data);
        own = (blob){0};
    }
    CTI_TRY(status);
    *out = own.data;
    *total = own.header.size;
    return CTI_SUCCESS;
}

int CTI_Reduce_blobs(CTI_Group group, const void *in, size_t size, CTI_Merge *merge, void *arg, int root, void **out,
                     size_t *total)
{
    return cti_return(__func__, group, reduce_blobs(group, in, size, merge, arg, root, out, total));
}
