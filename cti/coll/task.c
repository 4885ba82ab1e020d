#include "cti/coll/task.h"

#include "cti/coll/step.h"

#include <stdlib.h>

int cti_task_end_slow_path(cti_task *task, int status)
{
    if (CTI_UNLIKELY(status != CTI_SUCCESS)) cti_task_fail(task, status);
    if (task->request != CTI_BLOCKING) return cti_schedule_start(task);
    status = cti_operation_end(&task->operation, cti_step_wait(task));
    cti_scratch_release(task->scratch, task->group->endpoint);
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
