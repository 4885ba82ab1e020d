#include "cti/coll/task.h"

#include "cti/coll/flow.h"
#include "cti/coll/step.h"

#include <stdlib.h>

int cti_task_begin(cti_task *task, CTI_Group group, cti_signature signature, CTI_Request *request)
{
    CTI_TRY(cti_check_output(request));
    const bool blocking = request == CTI_BLOCKING;
    task->group = group;
    task->status = CTI_SUCCESS;
    task->runs_steps = blocking;
    task->checkpoint = cti_flow_is_checkpoint(group->topology, &signature, blocking);
    task->scratch = (cti_scratch){0};
    task->request = request;
    if (blocking) {
        cti_operation_begin(&task->operation, group, signature, task->messages, task->checkpoint);
        const int status = cti_operation_await_turn(&task->operation);
        if (CTI_UNLIKELY(status != CTI_SUCCESS)) cti_task_fail(task, status);
    } else {
        task->signature = signature;
        task->schedule = (cti_schedule){0};
    }
    return CTI_SUCCESS;
}

int cti_task_end(cti_task *task, int status)
{
    if (CTI_UNLIKELY(status != CTI_SUCCESS)) cti_task_fail(task, status);
    if (task->request != CTI_BLOCKING) return cti_schedule_start(task);
    status = cti_operation_end(&task->operation, cti_step_wait(task));
    if (task->scratch.newest) cti_scratch_release(task->scratch, task->group->endpoint);
    return status;
}

int cti_task_end_alloc(cti_task *task, int status, void *memory, size_t size, void **out, size_t *total)
{
    status = cti_task_end(task, status);
    if (status != CTI_SUCCESS) {
        free(memory);
        return status;
    }
    *out = memory;
    *total = size;
    return CTI_SUCCESS;
}

int cti_allocate_result(size_t size, void **memory)
{
    *memory = malloc(cti_size_max(size, 1));
    return *memory ? CTI_SUCCESS : CTI_FAIL(CTI_ERR_MEMORY, "out of memory for %zu bytes", size);
}
