#include "cti/coll/schedule.h"

typedef enum { SEND, RECEIVE, WAIT, COPY, COMBINE, CONTINUE } step_kind;

typedef struct {
    cti_link link;
    step_kind kind;
    union {
        struct {
            int peer;
            cti_span span;
        } message;
        struct {
            cti_span to, from;
        } copy;
        struct {
            const cti_combiner *combiner;
            char *out;
            const char *lower, *upper;
            size_t size;
        } combine;
        struct {
            cti_continuation *function;
            void *state;
        } rest;
    };
} step;

/* What is left of a non-blocking task once its call has returned. It lies in its own scratch memory. */
typedef struct {
    cti_operation operation;
    cti_scratch scratch;
    cti_schedule schedule;
    cti_link *next; /* the step to resume at */
    struct CTI_Request_s messages[];
} started_task;

static step *step_of(cti_link *link)
{
    return CTI_OWNER(link, step, link);
}

/* A step holds a reference to each of its types, so that the caller may free them. */
static inline void for_each_type(const step *stored, void (*apply)(CTI_Type type))
{
    if ((stored->kind == SEND || stored->kind == RECEIVE) && stored->message.span.type)
        apply(stored->message.span.type);
    if (stored->kind == COMBINE && !stored->combine.combiner->kernel) apply(stored->combine.combiner->type);
    if (stored->kind == COPY) {
        apply(stored->copy.to.type);
        apply(stored->copy.from.type);
    }
}

/* The caller fills it in. NULL if the task has failed. */
static step *append(cti_task *task, step_kind kind)
{
    step *added = task->status == CTI_SUCCESS ? cti_task_scratch(task, sizeof *added) : NULL;
    if (!added) return NULL;
    added->kind = kind;
    cti_list_append(&task->schedule.steps, &added->link);
    return added;
}

void cti_schedule_wait(cti_task *task)
{
    if (task->status == CTI_SUCCESS && task->schedule.open_messages && append(task, WAIT))
        task->schedule.open_messages = 0;
}

static void append_message(cti_task *task, step_kind kind, int peer, const cti_span *span)
{
    cti_schedule *schedule = &task->schedule;
    if (task->status == CTI_SUCCESS && schedule->open_messages == CTI_TASK_MESSAGES) cti_schedule_wait(task);
    step *added = append(task, kind);
    if (!added) return;
    added->message.peer = peer;
    added->message.span = *span;
    for_each_type(added, cti_type_retain);
    if (++schedule->open_messages > schedule->most_messages) schedule->most_messages = schedule->open_messages;
}

void cti_schedule_send(cti_task *task, int peer, const cti_span *data)
{
    append_message(task, SEND, peer, data);
}

void cti_schedule_receive(cti_task *task, int peer, const cti_span *room)
{
    append_message(task, RECEIVE, peer, room);
}

void cti_schedule_copy(cti_task *task, const cti_span *to, const cti_span *from)
{
    step *added = append(task, COPY);
    if (!added) return;
    added->copy.to = *to;
    added->copy.from = *from;
    for_each_type(added, cti_type_retain);
}

void cti_schedule_combine(cti_task *task, const cti_combiner *combiner, char *out, const char *lower, const char *upper,
                          size_t size)
{
    step *added = append(task, COMBINE);
    if (!added) return;
    added->combine.combiner = combiner;
    added->combine.out = out;
    added->combine.lower = lower;
    added->combine.upper = upper;
    added->combine.size = size;
    for_each_type(added, cti_type_retain);
}

void cti_schedule_continue(cti_task *task, cti_continuation *continuation, void *state)
{
    step *added = append(task, CONTINUE);
    if (!added) return;
    added->rest.function = continuation;
    added->rest.state = state;
    task->schedule.most_messages = CTI_TASK_MESSAGES; /* its own number is not known yet */
}

/* Lets a continuation append its steps. */
static int extend(started_task *started, const step *last)
{
    CTI_ASSERT(!last->link.next);
    cti_task task;
    cti_task_init(&task, started->operation.group, NULL);
    task.scratch = started->scratch;
    task.schedule = started->schedule;
    const int status = last->rest.function(&task, last->rest.state);
    started->scratch = task.scratch;
    started->schedule = task.schedule;
    started->next = last->link.next;
    return status != CTI_SUCCESS ? status : task.status;
}

static int advance(cti_operation *operation)
{
    started_task *started = (started_task *)operation;
    const unsigned flags = operation->is_checkpoint ? CTI_SEND_SYNCHRONOUS : 0;
    for (const step *next = NULL; (next = step_of(started->next));) {
        started->next = next->link.next;
        switch (next->kind) {
        case SEND: cti_operation_send(operation, next->message.peer, &next->message.span, flags); break;
        case RECEIVE: cti_operation_receive(operation, next->message.peer, &next->message.span); break;
        case WAIT: return CTI_OPERATION_PENDING;
        case COPY: cti_span_copy(&next->copy.to, &next->copy.from); break;
        case COMBINE:
            cti_combine(next->combine.combiner, next->combine.out, next->combine.lower, next->combine.upper,
                        next->combine.size);
            break;
        case CONTINUE: CTI_TRY(extend(started, next)); break;
        }
        CTI_ASSERT(operation->count <= started->schedule.most_messages);
    }
    return CTI_SUCCESS;
}

static void discard(const cti_schedule *schedule, cti_scratch scratch, cti_endpoint *endpoint)
{
    for (cti_link *link = schedule->steps.first; link; link = link->next)
        for_each_type(step_of(link), cti_type_release);
    cti_scratch_release(scratch, endpoint);
}

static void release(cti_operation *operation)
{
    const started_task *started = (started_task *)operation;
    discard(&started->schedule, started->scratch, operation->group->endpoint);
}

int cti_schedule_start(cti_task *task)
{
    started_task *started =
        cti_task_scratch(task, sizeof *started + (size_t)task->schedule.most_messages * sizeof *started->messages);
    if (task->status != CTI_SUCCESS) {
        discard(&task->schedule, task->scratch, task->group->endpoint);
        cti_operation_begin(&task->operation, task->group, task->signature, task->messages, false);
        return cti_operation_end(&task->operation, task->status);
    }
    const bool is_checkpoint = cti_flow_is_checkpoint(task->group->topology, &task->signature, false);
    started->scratch = task->scratch;
    started->schedule = task->schedule;
    started->next = task->schedule.steps.first;
    cti_operation_begin(&started->operation, task->group, task->signature, started->messages, is_checkpoint);
    cti_operation_start(&started->operation, advance, release, task->request);
    return CTI_SUCCESS;
}
