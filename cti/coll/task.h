/* One collective call on one rank.
 *
 * An algorithm is a plain function that gives its task a series of steps (step.h). A blocking task does each step as it
 * is given. A non-blocking task stores them, does them up to the first wait, and is resumed whenever its messages
 * complete. So an algorithm must not read or write data itself, and whatever a step refers to must be the caller's
 * buffer or the task's scratch memory. */
#ifndef CTI_COLL_TASK_H
#define CTI_COLL_TASK_H

#include "cti/coll/arguments.h"
#include "cti/coll/flow.h"
#include "cti/coll/scratch.h"
#include "cti/p2p/operation.h"

#include <stdalign.h>

enum {
    CTI_TASK_MESSAGES = 32,       /* the most that are under way. One more makes a task wait for those first */
    CTI_TASK_STACK_SCRATCH = 1024 /* what a blocking task can take before it needs the endpoint's block */
};

/* The steps that a non-blocking task has stored. */
typedef struct {
    cti_list steps;
    int open_messages; /* since the last wait */
    int most_messages; /* between any two waits */
} cti_schedule;

/* It lives on the stack of the public call. cti_task_end moves what a non-blocking one still needs to the heap. */
typedef struct {
    CTI_Group group;
    CTI_Request *request; /* the caller's, or CTI_BLOCKING */
    int status;           /* after an error, steps do nothing */
    bool runs_steps;      /* it is blocking, and has had no error */
    size_t stack_scratch_left;
    cti_scratch scratch;

    /* If it is non-blocking. */
    cti_signature signature;
    cti_schedule schedule;

    /* If it is blocking. */
    cti_operation operation;
    struct CTI_Request_s messages[CTI_TASK_MESSAGES];
    alignas(CTI_SCRATCH_ALIGNMENT) char stack_scratch[CTI_TASK_STACK_SCRATCH];
} cti_task;

/* What a blocking call passes where a non-blocking one has the address of its request. */
#define CTI_BLOCKING ((CTI_Request *)1)

static inline cti_signature cti_signature_of(cti_call call, int root, uint64_t size)
{
    return (cti_signature){.size = size, .root = root, .call = (uint16_t)call};
}

static inline void cti_task_fail(cti_task *task, int status)
{
    if (task->status == CTI_SUCCESS) task->status = status;
    task->runs_steps = false;
}

/* Field by field, since clearing the arrays would cost more than a small collective does. */
CTI_SPECIALISED void cti_task_init(cti_task *task, CTI_Group group, CTI_Request *request)
{
    task->group = group;
    task->request = request;
    task->status = CTI_SUCCESS;
    task->runs_steps = request == CTI_BLOCKING;
    task->stack_scratch_left = request == CTI_BLOCKING ? CTI_TASK_STACK_SCRATCH : 0;
    task->scratch = (cti_scratch){0};
}

/* Unless this fails, cti_task_end must follow. Any error between them fails the group, since a rank that dropped out
 * halfway would leave the others waiting. */
CTI_SPECIALISED int cti_task_begin(cti_task *task, CTI_Group group, cti_signature signature, CTI_Request *request)
{
    if (request != CTI_BLOCKING) {
        cti_task_init(task, group, request);
        task->signature = signature;
        task->schedule = (cti_schedule){0};
        return cti_check_output(request);
    }
    cti_task_init(task, group, CTI_BLOCKING);
    const bool is_checkpoint = cti_flow_is_checkpoint(group->topology, &signature, true);
    cti_operation_begin(&task->operation, group, signature, task->messages, is_checkpoint);
    const int status = cti_operation_await_turn(&task->operation);
    if (CTI_UNLIKELY(status != CTI_SUCCESS)) cti_task_fail(task, status);
    return CTI_SUCCESS;
}

int cti_task_end_slow_path(cti_task *task, int status);

/* Waits for a blocking task's last steps, or starts a non-blocking task. `status` is the algorithm's own. */
static inline int cti_task_end(cti_task *task, int status)
{
    const bool is_done = status == CTI_SUCCESS && task->runs_steps && task->operation.count == 0;
    if (CTI_LIKELY(is_done && !task->scratch.newest)) return cti_operation_end(&task->operation, CTI_SUCCESS);
    return cti_task_end_slow_path(task, status);
}

/* Ends an _alloc call: hands the memory over, or frees it after an error. */
int cti_task_end_alloc(cti_task *task, int status, void *memory, size_t size, void **out, size_t *total);

/* Memory for an _alloc call to hand over. Never NULL on success, even for no bytes. */
int cti_allocate_result(size_t size, void **memory);

/* Memory that lasts as long as the task. NULL, with the task failed, if there is none. */
static inline void *cti_task_scratch(cti_task *task, size_t size)
{
    if (size < task->stack_scratch_left) {
        task->stack_scratch_left = (task->stack_scratch_left - size) & -(size_t)CTI_SCRATCH_ALIGNMENT;
        return task->stack_scratch + task->stack_scratch_left;
    }
    void *memory = cti_scratch_take(&task->scratch, task->group->endpoint, size);
    if (CTI_UNLIKELY(!memory)) cti_task_fail(task, CTI_OUT_OF_MEMORY());
    return memory;
}

/* Makes a local variable of the public call last as long as the task, by a copy if need be. NULL as above. */
static inline void *cti_task_keep(cti_task *task, void *variable, size_t size)
{
    if (task->request == CTI_BLOCKING) return variable;
    void *copy = cti_task_scratch(task, size);
    return copy ? memcpy(copy, variable, size) : NULL;
}

#endif
