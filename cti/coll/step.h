/* The steps that algorithms are made of. They take effect in order, now or later (task.h).
 *
 * Peers are ranks in the subset. Messages between two ranks match in the order that they are posted, and both sides
 * must give the same size. Any send may have to wait for its receive. */
#ifndef CTI_COLL_STEP_H
#define CTI_COLL_STEP_H

#include "cti/coll/schedule.h"

/* What the steps below are made of. Here a peer is a rank in the group. */
void cti_task_send(cti_task *task, int peer, const cti_span *data, unsigned flags);
void cti_task_receive(cti_task *task, int peer, const cti_span *room);

/* These three start messages, whose memory is in use until the next wait. */

static inline void cti_step_post_send(cti_task *task, const cti_subset *subset, int peer, cti_span data)
{
    /* A sender with one peer has no other to serve, and can share the copying of a large message. */
    cti_task_send(task, cti_subset_peer(subset, peer), &data, subset->size == 2 ? CTI_SEND_SENDER_WAITS : 0);
}

static inline void cti_step_post_send_to_all(cti_task *task, const cti_subset *subset, cti_span data)
{
    for (int places = 1; places < subset->size; places++)
        cti_step_post_send(task, subset, cti_subset_ahead(subset, places), data);
}

static inline void cti_step_post_receive(cti_task *task, const cti_subset *subset, int peer, cti_span room)
{
    cti_task_receive(task, cti_subset_peer(subset, peer), &room);
}

/* Waits for all posted messages, and gives the task's status. Code that only ever runs in a blocking task may read the
 * received data after a success. */
static inline int cti_step_wait(cti_task *task)
{
    if (CTI_LIKELY(task->runs_steps)) {
        const int status = cti_operation_wait(&task->operation);
        if (CTI_UNLIKELY(status != CTI_SUCCESS)) cti_task_fail(task, status);
    } else {
        cti_schedule_wait(task);
    }
    return task->status;
}

/* These three post and wait. */

static inline void cti_step_send(cti_task *task, const cti_subset *subset, int peer, cti_span data)
{
    cti_task_send(task, cti_subset_peer(subset, peer), &data, CTI_SEND_SENDER_WAITS);
    (void)cti_step_wait(task);
}

static inline void cti_step_receive(cti_task *task, const cti_subset *subset, int peer, cti_span room)
{
    cti_step_post_receive(task, subset, peer, room);
    (void)cti_step_wait(task);
}

CTI_SPECIALISED void cti_step_exchange(cti_task *task, const cti_subset *subset, int to, cti_span data, int from,
                                       cti_span room)
{
    cti_task_send(task, cti_subset_peer(subset, to), &data, 0);
    cti_task_receive(task, cti_subset_peer(subset, from), &room); /* a copy of room would wait for the send's stores */
    (void)cti_step_wait(task);
}

/* Copies as much as both hold. They are apart, or the very same span. */
static inline void cti_step_copy(cti_task *task, cti_span to, cti_span from)
{
    if (to.size == 0 || (to.source == from.source && to.type == from.type && to.offset == from.offset)) return;
    if (!task->runs_steps)
        cti_schedule_copy(task, &to, &from);
    else if (to.type || from.type)
        cti_span_copy(&to, &from);
    else
        cti_copy(to.base, from.source, cti_size_min(to.size, from.size));
}

static inline void cti_step_copy_bytes(cti_task *task, char *to, const char *from, size_t size)
{
    cti_step_copy(task, cti_span_bytes(to, size), cti_span_bytes(from, size));
}

/* out may be either input. */
static inline void cti_step_combine(cti_task *task, const cti_combiner *combiner, char *out, const char *lower,
                                    const char *upper, size_t size)
{
    if (task->runs_steps)
        cti_combine(combiner, out, lower, upper, size);
    else
        cti_schedule_combine(task, combiner, out, lower, upper, size);
}

/* The last step that an algorithm gives: waits, and then lets the continuation give the rest. It gets `state`, or a
 * copy of it. */
int cti_step_continue(cti_task *task, cti_continuation *continuation, void *state, size_t state_size);

#endif
