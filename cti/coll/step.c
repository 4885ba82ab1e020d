#include "cti/coll/step.h"

/* True if the task does its steps at once, and so now has room for another message. */
static inline bool can_start_message(cti_task *task)
{
    if (CTI_UNLIKELY(task->runs_steps && task->operation.count == CTI_TASK_MESSAGES)) (void)cti_step_wait(task);
    return task->runs_steps;
}

void cti_task_send(cti_task *task, int peer, const cti_span *data, unsigned flags)
{
    if (CTI_LIKELY(can_start_message(task)))
        cti_operation_send(&task->operation, peer, data,
                           flags | (task->operation.is_checkpoint ? CTI_SEND_SYNCHRONOUS : 0U));
    else
        cti_schedule_send(task, peer, data);
}

void cti_task_receive(cti_task *task, int peer, const cti_span *room)
{
    if (CTI_LIKELY(can_start_message(task)))
        cti_operation_receive(&task->operation, peer, room);
    else
        cti_schedule_receive(task, peer, room);
}

int cti_step_continue(cti_task *task, cti_continuation *continuation, void *state, size_t state_size)
{
    CTI_TRY(cti_step_wait(task));
    if (task->runs_steps) return continuation(task, state);
    cti_schedule_continue(task, continuation, cti_task_keep(task, state, state_size));
    return task->status;
}
