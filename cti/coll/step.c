#include "cti/coll/step.h"

static inline int in_group(const cti_subset *subset, int peer)
{
    CTI_ASSERT(peer >= 0 && peer < subset->size && peer != subset->rank);
    return subset->members ? subset->members[peer] : peer;
}

/* True if the task does its steps at once, and so now has room for another message. */
static inline bool can_start_message(cti_task *task)
{
    if (CTI_UNLIKELY(task->runs_steps && task->operation.count == CTI_TASK_MESSAGES)) (void)cti_step_wait(task);
    return task->runs_steps;
}

CTI_SPECIALISED void post_send(cti_task *task, int peer, const cti_span *data, unsigned flags)
{
    if (CTI_LIKELY(can_start_message(task)))
        cti_operation_send(&task->operation, peer, data,
                           flags | (task->operation.is_checkpoint ? CTI_SEND_SYNCHRONOUS : 0U));
    else
        cti_schedule_send(task, peer, data);
}

CTI_SPECIALISED void post_receive(cti_task *task, int peer, const cti_span *room)
{
    if (CTI_LIKELY(can_start_message(task)))
        cti_operation_receive(&task->operation, peer, room);
    else
        cti_schedule_receive(task, peer, room);
}

/* A sender with one peer has no other to serve, and can share the copying of a large message. */
static inline unsigned flags_among(const cti_subset *subset)
{
    return subset->size == 2 ? CTI_SEND_SENDER_WAITS : 0;
}

void cti_step_post_send(cti_task *task, const cti_subset *subset, int peer, cti_span data)
{
    post_send(task, in_group(subset, peer), &data, flags_among(subset));
}

void cti_step_post_send_to_all(cti_task *task, const cti_subset *subset, cti_span data)
{
    for (int places = 1; places < subset->size; places++)
        post_send(task, in_group(subset, cti_subset_ahead(subset, places)), &data, flags_among(subset));
}

void cti_step_post_receive(cti_task *task, const cti_subset *subset, int peer, cti_span room)
{
    post_receive(task, in_group(subset, peer), &room);
}

void cti_step_send(cti_task *task, const cti_subset *subset, int peer, cti_span data)
{
    post_send(task, in_group(subset, peer), &data, CTI_SEND_SENDER_WAITS);
    (void)cti_step_wait(task);
}

void cti_step_receive(cti_task *task, const cti_subset *subset, int peer, cti_span room)
{
    post_receive(task, in_group(subset, peer), &room);
    (void)cti_step_wait(task);
}

void cti_step_exchange(cti_task *task, const cti_subset *subset, int to, cti_span data, int from, cti_span room)
{
    post_send(task, in_group(subset, to), &data, 0);
    post_receive(task, in_group(subset, from), &room);
    (void)cti_step_wait(task);
}

int cti_step_continue(cti_task *task, cti_continuation *continuation, void *state, size_t state_size)
{
    CTI_TRY(cti_step_wait(task));
    if (task->runs_steps) return continuation(task, state);
    cti_schedule_continue(task, continuation, cti_task_keep(task, state, state_size));
    return task->status;
}
