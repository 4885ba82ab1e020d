/* Storing a non-blocking task's steps, and doing them later. Algorithms use it through step.h. */
#ifndef CTI_COLL_SCHEDULE_H
#define CTI_COLL_SCHEDULE_H

#include "cti/coll/op.h"
#include "cti/coll/task.h"

/* The rest of an algorithm, whose steps depend on data that earlier steps have received. */
typedef int cti_continuation(cti_task *task, void *state);

/* All of these do nothing in a task that has failed. A peer is a rank in the group. */
void cti_schedule_send(cti_task *task, int peer, const cti_span *data);
void cti_schedule_receive(cti_task *task, int peer, const cti_span *room);
void cti_schedule_wait(cti_task *task);
void cti_schedule_copy(cti_task *task, const cti_span *to, const cti_span *from);
void cti_schedule_combine(cti_task *task, const cti_combiner *combiner, char *out, const char *lower, const char *upper,
                          size_t size);
void cti_schedule_continue(cti_task *task, cti_continuation *continuation, void *state);

/* Starts on the steps, and gives the caller its request. If the task has failed, fails the group instead. */
int cti_schedule_start(cti_task *task);

#endif
