#include "cti/base/error.h"
#include "cti/coll/call.h"
#include "cti/coll/step.h"
#include "cti/reduce.h"

#include <stdlib.h>

/* What a branch has come to: its merged data or, after a failed merge, the error and its text. */
typedef struct {
    struct {
        uint64_t size;
        int64_t result;
    } label;
    void *data;
} blob;

static int make_blob(int result, const void *data, size_t size, blob *made)
{
    *made = (blob){.label = {size, result}};
    CTI_TRY(cti_call_allocate(size, &made->data));
    cti_copy(made->data, data, size);
    return CTI_SUCCESS;
}

static int send_blob(const cti_team *team, int peer, const blob *sent)
{
    CTI_TRY(cti_step_send(team, peer, cti_span_bytes(&sent->label, sizeof sent->label)));
    return cti_step_send(team, peer, cti_span_bytes(sent->data, sent->label.size));
}

static int receive_blob(const cti_team *team, int peer, blob *received)
{
    CTI_TRY(cti_step_receive(team, peer, cti_span_bytes(&received->label, sizeof received->label)));
    CTI_TRY(cti_call_allocate(received->label.size, &received->data));
    return cti_step_receive(team, peer, cti_span_bytes(received->data, received->label.size));
}

static int merge_blobs(CTI_Merge *merge, void *arg, const blob *lower, const blob *upper, blob *merged)
{
    const blob *failed = lower->label.result ? lower : upper;
    if (failed->label.result) return make_blob((int)failed->label.result, failed->data, failed->label.size, merged);

    void *data = NULL;
    size_t size = 0;
    const unsigned errors = cti_error_count();
    int result = merge(lower->data, lower->label.size, upper->data, upper->label.size, arg, &data, &size);
    if (result != CTI_SUCCESS && cti_error_count() == errors)
        (void)CTI_Error_set(result, "the merge function returned %d", result);
    if (result == CTI_SUCCESS && !data && size)
        result = CTI_FAIL(CTI_ERR_ARGUMENT, "the merge function gave no memory");
    if (result != CTI_SUCCESS) return make_blob(result, CTI_Error_message(), strlen(CTI_Error_message()) + 1, merged);
    if (!data) return make_blob(CTI_SUCCESS, NULL, 0, merged);
    *merged = (blob){.label = {size, CTI_SUCCESS}, .data = data};
    return CTI_SUCCESS;
}

static int climb(const cti_team *team, CTI_Merge *merge, void *arg, int root, blob *own)
{
    cti_tree tree;
    cti_tree_make(cti_team_range(team), root, team->rank, &tree);
    for (int i = tree.child_count - 1; i >= 0; i--) {
        const int child = tree.children[i].first;
        const bool is_lower = team->rank < child;
        blob other = {0};
        blob merged = {0};
        int status = receive_blob(team, child, &other);
        if (status == CTI_SUCCESS)
            status = merge_blobs(merge, arg, is_lower ? own : &other, is_lower ? &other : own, &merged);
        free(other.data);
        free(own->data);
        *own = merged;
        CTI_TRY(status);
    }
    return tree.parent == CTI_NO_PARENT ? CTI_SUCCESS : send_blob(team, tree.parent, own);
}

static int reduce_blobs(CTI_Group group, const void *in, size_t size, CTI_Merge *merge, void *arg, int root, void **out,
                        size_t *total)
{
    cti_span checked;
    CTI_TRY(cti_call_enter_rooted(group, root, &group));
    CTI_TRY(cti_span_make(in, size, CTI_BYTE, &checked));
    CTI_TRY(cti_check_output(out ? total : NULL));
    if (!merge) return CTI_FAIL(CTI_ERR_ARGUMENT, "the merge function is null");
    cti_call_begin(group, CTI_CALL_Reduce_blobs, root, CTI_SIZE_VARIES);

    blob own;
    int status = make_blob(CTI_SUCCESS, in, size, &own);
    if (status == CTI_SUCCESS) status = climb(cti_everyone(group), merge, arg, root, &own);
    status = cti_call_end(group, status);
    if (status == CTI_SUCCESS && own.label.result) status = CTI_FAIL((int)own.label.result, "%s", (char *)own.data);
    if (status != CTI_SUCCESS || group->rank != root) {
        free(own.data);
        own = (blob){0};
    }
    CTI_TRY(status);
    *out = own.data;
    *total = own.label.size;
    return CTI_SUCCESS;
}

int CTI_Reduce_blobs(CTI_Group group, const void *in, size_t size, CTI_Merge *merge, void *arg, int root, void **out,
                     size_t *total)
{
    return cti_return(__func__, group, reduce_blobs(group, in, size, merge, arg, root, out, total));
}
