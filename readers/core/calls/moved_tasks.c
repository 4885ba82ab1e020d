/* Following the untied tasks of a process from thread to thread. Such a task runs on some thread without completing
 * there, so one pass lists the tasks that do. If there are any, a second collects their enters and leaves, and a
 * replay in time order gives the calls that are open at each switch. */
#include "readers/core/reader.h"

#include <stdlib.h>

/* A time for which a task runs on one thread without a break. */
typedef struct {
    uint64_t task;
    uint64_t start, end;
    size_t location;
    uint64_t switch_number;
    size_t first_step, end_step;
} task_run;

typedef struct {
    uint32_t region;
    bool enters;
} call_step;

typedef struct {
    cti_map unfinished; /* on this thread */
    cti_map moved;
    CTI_ARRAY(task_run) runs;
    CTI_ARRAY(call_step) steps; /* without the calls that begin and end in one run */
    task_run *running;          /* the last run, while it goes on */
} search;

static int note_unfinished(void *arg, size_t location, const CTI_Record *record, const CTI_Record_details *details)
{
    search *self = arg;
    if (record && record->kind == CTI_RECORD_TASK_COMPLETE) cti_map_remove(&self->unfinished, details->request);
    if (record && record->kind == CTI_RECORD_TASK_SWITCH && details->request != CTI_IMPLICIT_TASK)
        return cti_map_put(&self->unfinished, details->request, location);
    if (record) return CTI_SUCCESS;

    for (size_t i = 0; i < self->unfinished.capacity; i++)
        if (self->unfinished.slots[i].index_plus_one)
            CTI_TRY(cti_map_put(&self->moved, self->unfinished.slots[i].key, location));
    cti_map_free(&self->unfinished);
    return CTI_SUCCESS;
}

static int add_step(search *self, task_run *run, const CTI_Record *record)
{
    const call_step step = {record->region, record->kind == CTI_RECORD_ENTER};
    const call_step last = run->end_step > run->first_step ? self->steps.items[run->end_step - 1] : (call_step){0};
    if (last.enters && !step.enters && last.region == step.region)
        self->steps.count--;
    else
        CTI_TRY(CTI_ARRAY_PUSH(&self->steps, step));
    run->end_step = self->steps.count;
    return CTI_SUCCESS;
}

static int note_run(void *arg, size_t location, const CTI_Record *record, const CTI_Record_details *details)
{
    search *self = arg;
    task_run *run = self->running;
    if (run && record) run->end = record->time;
    if (record && record->kind <= CTI_RECORD_LEAVE) return run ? add_step(self, run, record) : CTI_SUCCESS;
    if (record && record->kind == CTI_RECORD_TASK_COMPLETE) {
        if (run && run->task == details->request) self->running = NULL;
        return CTI_SUCCESS;
    }
    self->running = NULL;
    if (!record || cti_map_get(&self->moved, details->request) == CTI_ABSENT) return CTI_SUCCESS;
    const size_t step = self->steps.count;
    const task_run begun = {details->request, record->time, record->time, location, record->message.bytes, step, step};
    CTI_TRY(CTI_ARRAY_PUSH(&self->runs, begun));
    self->running = &self->runs.items[self->runs.count - 1];
    return CTI_SUCCESS;
}

static int by_task_and_time(const void *left, const void *right)
{
    const task_run *a = left;
    const task_run *b = right;
    if (a->task != b->task) return a->task < b->task ? -1 : 1;
    if (a->start != b->start) return a->start < b->start ? -1 : 1;
    if (a->end != b->end) return a->end < b->end ? -1 : 1;
    if (a->location != b->location) return a->location < b->location ? -1 : 1;
    return (a->switch_number > b->switch_number) - (a->switch_number < b->switch_number);
}

/* As in the sink, a leave closes the calls above its own, and one without a call is ignored. */
static int take_step(cti_paths *paths, uint32_t *path, call_step step)
{
    if (step.enters) return cti_paths_extend(paths, path, step.region);
    cti_path call = cti_paths_get(paths, *path);
    while (call.depth > 0 && call.region != step.region) call = cti_paths_get(paths, call.parent);
    if (call.depth > 0) *path = call.parent;
    return CTI_SUCCESS;
}

static int replay(const search *self, CTI_Reader reader)
{
    uint32_t path = CTI_EMPTY_PATH;
    for (size_t i = 0; i < self->runs.count; i++) {
        const task_run *run = &self->runs.items[i];
        if (i > 0 && run->task != run[-1].task) path = CTI_EMPTY_PATH;
        const uint64_t key = cti_event_key(&reader->catalog.input, run->location, run->switch_number);
        CTI_TRY(cti_map_put(&reader->lookahead.moved_tasks, key, path));
        for (size_t step = run->first_step; step < run->end_step; step++)
            CTI_TRY(take_step(&reader->catalog.paths, &path, self->steps.items[step]));
    }
    return CTI_SUCCESS;
}

static int search_process(search *self, CTI_Reader reader, size_t location)
{
    size_t other_thread = location;
    CTI_TRY(cti_next_thread(reader, location, &other_thread));
    if (other_thread == location) return CTI_SUCCESS;
    CTI_TRY(cti_look_at_process(reader, location, CTI_READ_TASKS, note_unfinished, self));
    if (self->moved.count == 0) return CTI_SUCCESS;
    CTI_TRY(cti_look_at_process(reader, location, CTI_READ_TASKS | CTI_READ_RAW_CALLS, note_run, self));
    if (self->runs.count > 0) qsort(self->runs.items, self->runs.count, sizeof(task_run), by_task_and_time);
    return replay(self, reader);
}

int cti_find_moved_task(CTI_Reader reader, size_t location, uint64_t switch_number, size_t *path)
{
    cti_lookahead *known = &reader->lookahead;
    const uint64_t rank = (uint64_t)reader->catalog.locations.items[location].rank;
    if (CTI_UNLIKELY(cti_map_get(&known->ranks_with_known_tasks, rank) == CTI_ABSENT)) {
        search self = {0};
        const int status = search_process(&self, reader, location);
        cti_map_free(&self.unfinished);
        cti_map_free(&self.moved);
        free(self.runs.items);
        free(self.steps.items);
        CTI_TRY(status);
        CTI_TRY(cti_map_put(&known->ranks_with_known_tasks, rank, 0));
    }
    *path = cti_map_get(&known->moved_tasks, cti_event_key(&reader->catalog.input, location, switch_number));
    return CTI_SUCCESS;
}
