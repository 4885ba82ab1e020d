/* Tasks. The stack holds the implicit task's calls, with those of the running task on top. A switch takes the running
 * task's calls off the stack, and puts back those of the task that resumes. */
#include "readers/core/calls/calls.h"
#include "readers/core/calls/lookahead.h"

/* Numbers the switch, and makes its record if that is wanted. */
static uint64_t count_switch(cti_sink *sink, uint64_t time, uint64_t task)
{
    const cti_message added = cti_sink_add_message(sink, (CTI_Record_kind)CTI_RECORD_TASK_SWITCH, time);
    if (added.record) {
        added.record->message.bytes = sink->tasks.switches;
        added.details->request = task;
    }
    return sink->tasks.switches++;
}

static int suspend(cti_sink *sink)
{
    const cti_task task = sink->tasks.running;
    if (task.id == CTI_IMPLICIT_TASK) return CTI_SUCCESS;
    uint32_t path = CTI_EMPTY_PATH;
    for (const cti_call *call = sink->stack.calls.items + task.base + 1; call <= sink->stack.top; call++)
        if (!cti_call_is_unwound(call)) CTI_TRY(cti_paths_extend(sink->paths, &path, call->tally->region));
    while (cti_stack_depth(&sink->stack) > task.base) cti_sink_close_call(sink, true);
    return path == CTI_EMPTY_PATH ? CTI_SUCCESS : cti_map_put(&sink->tasks.suspended, task.id, path);
}

static int resume(cti_sink *sink, uint64_t task, uint64_t switch_number)
{
    /* A sample from before the switch says nothing about the task, and the next one must find the task's calls. */
    while (cti_call_is_unwound(sink->stack.top)) cti_sink_close_call(sink, false);
    /* This sends the leave of the call below to cti_sink_close_call, which ends the task with it. */
    sink->stack.top->leave_key = 0;
    sink->tasks.running.base = cti_stack_depth(&sink->stack);

    size_t path = CTI_ABSENT;
    CTI_TRY(cti_find_moved_task(sink->reader, sink->location, switch_number, &path));
    if (path == CTI_ABSENT) path = cti_map_get(&sink->tasks.suspended, task);
    if (path == CTI_ABSENT) return CTI_SUCCESS;
    cti_map_remove(&sink->tasks.suspended, task);
    CTI_TRY(cti_paths_list(sink->paths, (uint32_t)path, &sink->listed));
    for (size_t i = 0; i < sink->listed.count; i++) cti_sink_open_call(sink, sink->listed.items[i], true);
    return CTI_SUCCESS;
}

void cti_sink_switch_task(cti_sink *sink, uint64_t time, uint64_t task)
{
    const bool follows = cti_sink_move_to(sink, time);
    const uint64_t number = count_switch(sink, time, task);
    if (task == sink->tasks.running.id) return;
    if (follows) cti_sink_check(sink, suspend(sink));
    sink->tasks.running = (cti_task){task, 0};
    if (follows && task != CTI_IMPLICIT_TASK) cti_sink_check(sink, resume(sink, task, number));
}

void cti_sink_complete_task(cti_sink *sink, uint64_t time, uint64_t task)
{
    const cti_message added = cti_sink_add_message(sink, (CTI_Record_kind)CTI_RECORD_TASK_COMPLETE, time);
    if (added.record) added.details->request = task;
    cti_map_remove(&sink->tasks.suspended, task);
    if (task == CTI_IMPLICIT_TASK || task != sink->tasks.running.id) return;
    if (cti_sink_move_to(sink, time))
        while (cti_stack_depth(&sink->stack) > sink->tasks.running.base)
            cti_sink_close_unended(sink, &sink->repairs.counts.skipped_leaves);
    sink->tasks.running = (cti_task){CTI_IMPLICIT_TASK, 0};
}

/* A task that starts a parallel region stays on the stack, below the new team's implicit task. */
void cti_sink_begin_team(cti_sink *sink, uint64_t time)
{
    cti_tasks *tasks = &sink->tasks;
    if (tasks->switches == 0 || !cti_sink_check(sink, CTI_ARRAY_PUSH(&tasks->outer, tasks->running))) return;
    tasks->running = (cti_task){CTI_IMPLICIT_TASK, 0};
    (void)count_switch(sink, time, CTI_IMPLICIT_TASK);
}

void cti_sink_end_team(cti_sink *sink, uint64_t time)
{
    cti_tasks *tasks = &sink->tasks;
    if (tasks->outer.count == 0) return;
    tasks->running = tasks->outer.items[--tasks->outer.count];
    (void)count_switch(sink, time, tasks->running.id);
    if (tasks->running.base > cti_stack_depth(&sink->stack)) tasks->running = (cti_task){CTI_IMPLICIT_TASK, 0};
}
