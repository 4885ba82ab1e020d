/* Following one thread's records. */
#include "analysis/waits/replay/calls.h"

static const unsigned records_read = CTI_READ_CALLS | CTI_READ_SENDS | CTI_READ_RECEIVES | CTI_READ_COLLECTIVES |
                                     CTI_READ_REQUESTS | CTI_READ_COLLECTIVE_BEGINS | CTI_READ_THREADS | CTI_READ_WHOLE;

/* Not one of OTF2's operations. */
enum { OMP_BARRIER_OPERATION = CTI_COLLECTIVE_LIMIT };

/* Room is made for this many ahead, so that the loop over them need not check. */
enum { RECORDS_AT_ONCE = 128 };

/* Calls */

/* Gives the time up to then to the frame. */
static inline void spend(Path paths[], Thread *thread, const Frame *frame, uint64_t time)
{
    const uint64_t spent = excess_of(time, thread->track->now);
    thread->track->now += spent;
    Entry *own = frame->has_entry ? track_entry(thread->track, frame->entry) : NULL;
    if (own)
        own->time += spent;
    else
        track_add_time(thread->track, frame->path, &paths[frame->path].entry, spent);
}

static inline void give_entry(Replay *replay, Thread *thread, Frame *frame)
{
    if (frame->has_entry) return;
    frame->has_entry = true;
    frame->entry = track_add_call(thread->track, frame->path);
    replay->results->counts.has_records[frame->kind] = true;
}

static inline Arrival arrival_at(const Thread *thread, const Frame *frame)
{
    return (Arrival){frame->enter, thread->location, frame->entry};
}

static void mark_meeting(const Thread *thread, const Frame *frame, uint32_t meeting)
{
    Entry *entry = track_entry(thread->track, frame->entry);
    if (entry) entry->meeting = meeting;
}

static void enter_special_call(Replay *replay, Thread *thread, Frame *frame)
{
    Results *results = replay->results;
    give_entry(replay, thread, frame);
    if (frame->kind == CALL_FINALIZE) {
        const Arrival here = {frame->enter, .location = thread->location};
        if (!results->has_finalize || arrives_later(here, results->last_finalize, replay->processes->by_location))
            results->last_finalize = here;
        results->has_finalize = true;
    } else if (frame->kind == CALL_INIT) {
        uint64_t *init_time = &results->init_times.items[thread->process - replay->processes->first_own];
        *init_time = earlier_of(*init_time, frame->enter);
        mark_meeting(thread, frame, MEETING_OF_ALL);
    }
}

/* Fills the frame above the caller's. */
static inline int enter(Replay *replay, Paths *paths, Thread *thread, Frame *caller, const CTI_Record *record)
{
    uint32_t index = 0;
    spend(paths->paths.items, thread, caller, record->time);
    CTI_TRY(paths_child(paths, caller->path, record->region, &index));
    const Path *path = &paths->paths.items[index];
    const CallKind kind = path->kind;
    caller[1] = (Frame){record->time, .path = index, .kind = path->kind, .starts_mpi = path->starts_mpi,
                        .starts_phase = path->starts_phase};
    if (CTI_UNLIKELY(call_is_startup(kind) || kind == CALL_OMP_BARRIER)) enter_special_call(replay, thread, caller + 1);
    return CTI_SUCCESS;
}

static int leave_omp_barrier(Replay *replay, const Thread *thread, const Frame *frame, uint64_t time)
{
    if (!thread->teams.count) return CTI_SUCCESS;
    const uint32_t team = thread->teams.items[thread->teams.count - 1];
    mark_meeting(thread, frame, team + FIRST_COMMUNICATOR_MEETING);
    return collective_join(replay, team,
                           &(Member){arrival_at(thread, frame), frame->enter + frame->in_callees, time, frame->path,
                                     NO_PROCESS, OMP_BARRIER_OPERATION, .pattern = WAIT_AT_OMP_BARRIER});
}

static inline int leave(Replay *replay, const Trace *trace, Thread *thread, Frame *frame, uint64_t time)
{
    spend(trace->paths.paths.items, thread, frame, time);
    frame[-1].in_callees += time - frame->enter;
    if (frame->starts_mpi) thread->in_mpi[frame->kind] += span_overlap(thread->window, frame->enter, time);
    if (CTI_UNLIKELY(frame->starts_phase)) thread->in_phase += span_overlap(thread->window, frame->enter, time);
    if (frame->call) CTI_TRY(call_leave(replay, frame->call, time));
    return CTI_UNLIKELY(frame->kind == CALL_OMP_BARRIER) ? leave_omp_barrier(replay, thread, frame, time) : CTI_SUCCESS;
}

/* Communication. Each function gets the frame of the record's call, which has an entry. */

static inline bool is_selected(const Replay *replay, const Thread *thread, const Frame *frame, uint64_t time)
{
    return wants_messages(replay->wanted) && time >= thread->window.from && time < thread->window.to &&
           replay->trace->paths.paths.items[frame->path].in_phase;
}

/* Gives a new request, or 0 if memory ran out. If it has an id, it replaces any of that id that never completed. */
static inline uint32_t open_request(Replay *replay, const Thread *thread, const CTI_Record_details *details,
                                    bool has_id)
{
    const uint32_t request = POOL_TAKE(&replay->requests);
    if (!request || !has_id) return request;
    KeySlot *slot = keymap_slot(&replay->request_by_id, (Key){thread->process, details->request});
    if (!slot) return 0;
    if (slot->value) request_close(replay, (uint32_t)slot->value, 0);
    keymap_set(&replay->request_by_id, slot, request);
    return request;
}

/* The request with the record's id, which is free again now, or 0. */
static inline uint32_t end_request(Replay *replay, const Thread *thread, const CTI_Record_details *details)
{
    return (uint32_t)keymap_remove(&replay->request_by_id, (Key){thread->process, details->request});
}

static int complete_send(Replay *replay, const Thread *thread, Frame *frame, uint32_t request)
{
    const CallKind kind = frame->kind;
    const bool can_wait = replay->requests.items[request].is_send && (kind == CALL_SEND || kind == CALL_WAIT);
    if (can_wait) CTI_TRY(call_open(replay, thread, frame));
    request_close(replay, request, can_wait ? frame->call : 0);
    return CTI_SUCCESS;
}

static int take_send(Replay *replay, const Thread *thread, Frame *frame, const CTI_Record *record,
                     const CTI_Record_details *details)
{
    const uint64_t number = replay->own.items[thread->process - replay->processes->first_own].sends++;
    if (CTI_UNLIKELY(keymap_get(&replay->trace->cancelled, (Key){thread->process, number}))) return CTI_SUCCESS;
    End end = {record->time, record->message.bytes, arrival_at(thread, frame), .location = thread->location,
               .is_selected = is_selected(replay, thread, frame, record->time)};
    if (frame->kind == CALL_ONE_SIDED) end.start.time = 0; /* which nobody waits for */
    if (details->nonblocking || frame->kind == CALL_SEND) {
        end.handle = open_request(replay, thread, details, details->nonblocking);
        if (!end.handle) return CTI_ERR_MEMORY;
        replay->requests.items[end.handle] = (Request){.round = replay->round, .number = number, .is_send = true};
        replay->results->counts.sends_started += details->nonblocking;
        if (!details->nonblocking) CTI_TRY(complete_send(replay, thread, frame, end.handle));
    }
    const Channel channel = {details->communicator, record->message.tag, thread->process,
                             process_of_rank(replay->processes, record->message.peer)};
    const int matcher =
        channel.receiver == NO_PROCESS ? replay->run->rank : replay->processes->list.items[channel.receiver].owner;
    if (matcher == replay->run->rank) return message_add_end(replay, &channel, &end, true);
    return mail_send(replay, matcher, (Mail){MAIL_SEND, .send = {channel, end}});
}

static int take_send_completion(Replay *replay, const Thread *thread, Frame *frame, const CTI_Record_details *details)
{
    const uint32_t request = end_request(replay, thread, details);
    replay->results->counts.sends_completed++;
    return request ? complete_send(replay, thread, frame, request) : CTI_SUCCESS;
}

static int take_posted_receive(Replay *replay, const Thread *thread, const Frame *frame,
                               const CTI_Record_details *details)
{
    const uint32_t request = open_request(replay, thread, details, true);
    if (!request) return CTI_ERR_MEMORY;
    replay->requests.items[request] =
        (Request){.round = replay->round, .posted = arrival_at(thread, frame), .is_answered = true};
    replay->results->counts.receives_posted++;
    return CTI_SUCCESS;
}

/* When a receive that completes in a later call was posted. Time 0, which nobody waits for, if the trace lacks it. */
static Arrival find_posting(Replay *replay, const Thread *thread, const CTI_Record_details *details)
{
    const uint32_t request = details->nonblocking ? end_request(replay, thread, details) : 0;
    const bool known = request && !replay->requests.items[request].is_send;
    const Arrival posted = known ? replay->requests.items[request].posted : (Arrival){0};
    if (request) request_close(replay, request, 0);
    replay->results->counts.receives_completed++;
    replay->results->counts.receives_never_posted += !known;
    return posted;
}

static int take_receive(Replay *replay, const Thread *thread, Frame *frame, const CTI_Record *record,
                        const CTI_Record_details *details)
{
    const CallKind kind = frame->kind;
    End end = {record->time, .start = arrival_at(thread, frame), .location = thread->location,
               .is_selected = is_selected(replay, thread, frame, record->time)};
    if (details->nonblocking || kind == CALL_WAIT || kind == CALL_TEST)
        end.start = find_posting(replay, thread, details);
    if (kind != CALL_TEST && kind != CALL_ONE_SIDED) {
        CTI_TRY(call_open(replay, thread, frame));
        end.handle = frame->call;
        replay->calls.items[frame->call].unanswered++;
    }
    const Channel channel = {details->communicator, record->message.tag,
                             process_of_rank(replay->processes, record->message.peer), thread->process};
    return message_add_end(replay, &channel, &end, false);
}

/* A cancelled send has taken a place in its channel by now, so the replay is repeated without it. */
static int take_cancellation(Replay *replay, const Thread *thread, const CTI_Record_details *details)
{
    const uint32_t request = end_request(replay, thread, details);
    if (!request) return CTI_SUCCESS;
    const Request cancelled = replay->requests.items[request];
    request_close(replay, request, 0);
    replay->results->counts.cancelled_sends += cancelled.is_send;
    replay->results->counts.receives_posted -= !cancelled.is_send;
    if (!cancelled.is_send) return CTI_SUCCESS;
    return keymap_put(&replay->trace->cancelled, (Key){thread->process, cancelled.number}, true);
}

static int take_collective(Replay *replay, Thread *thread, const Frame *frame, const CTI_Record *record,
                           const CTI_Record_details *details)
{
    if (details->nonblocking) return CTI_SUCCESS;
    Arrival begin = arrival_at(thread, frame);
    if (thread->in_collective) begin.time = thread->collective_begin;
    thread->in_collective = false;
    const Pattern pattern = replay->patterns[record->operation % CTI_COLLECTIVE_LIMIT];
    if (pattern == NO_PATTERN) return CTI_SUCCESS;

    const bool has_root = pattern == LATE_BROADCAST || pattern == EARLY_REDUCE;
    if (!has_root) mark_meeting(thread, frame, details->communicator + FIRST_COMMUNICATOR_MEETING);
    const uint32_t root = has_root ? process_of_rank(replay->processes, details->root) : NO_PROCESS;
    return collective_join(replay, details->communicator,
                           &(Member){begin, begin.time, record->time, frame->path, root, record->operation,
                                     (uint8_t)pattern, record->collective.sent > 0, record->collective.received > 0});
}

/* A team's threads meet when it begins, and before that the critical path can only be on its master. */
static int take_team_begin(Replay *replay, Thread *thread, const Frame *frame, uint64_t time, uint32_t index)
{
    const Communicator *team = NULL;
    CTI_TRY(communicator_get(replay->processes, index, &team));
    CTI_TRY(CTI_ARRAY_PUSH(&thread->teams, index));
    replay->results->counts.teams++;
    spend(replay->trace->paths.paths.items, thread, frame, time);
    mark_meeting(thread, &(Frame){.entry = track_add_call(thread->track, frame->path)},
                 index + FIRST_COMMUNICATOR_MEETING);
    if (!replay->wanted->path || !team->is_team || !team->members.count || team->master == thread->location ||
        replay->processes->by_location[team->master] == NO_PROCESS)
        return CTI_SUCCESS;
    return hop_record(replay, thread->location, (Hop){time, team->master});
}

static inline int communicate(Replay *replay, Thread *thread, Frame *frame, const CTI_Record *record,
                              const CTI_Record_details *details)
{
    give_entry(replay, thread, frame);
    switch (record->kind) {
    case CTI_RECORD_SEND: return take_send(replay, thread, frame, record, details);
    case CTI_RECORD_SEND_COMPLETE: return take_send_completion(replay, thread, frame, details);
    case CTI_RECORD_RECEIVE_POSTED: return take_posted_receive(replay, thread, frame, details);
    case CTI_RECORD_RECEIVE: return take_receive(replay, thread, frame, record, details);
    case CTI_RECORD_CANCELLED: return take_cancellation(replay, thread, details);
    case CTI_RECORD_COLLECTIVE: return take_collective(replay, thread, frame, record, details);
    default: return CTI_SUCCESS;
    }
}

/* A user's region can hold any number of records and other calls. The time since the previous one stands for the call
 * of a record that comes straight from there. */
static int communicate_from_user(Replay *replay, Thread *thread, uint32_t path, const CTI_Record *record,
                                 const CTI_Record_details *details)
{
    Frame call = {.enter = thread->track->now, .path = path};
    CTI_TRY(communicate(replay, thread, &call, record, details));
    spend(replay->trace->paths.paths.items, thread, &call, record->time);
    return call.call ? call_leave(replay, call.call, thread->track->now) : CTI_SUCCESS;
}

static int take_other(Replay *replay, Thread *thread, Frame *frame, const CTI_Record *record,
                      const CTI_Record_details *details)
{
    switch (record->kind) {
    case CTI_RECORD_COLLECTIVE_BEGIN:
        thread->collective_begin = record->time;
        thread->in_collective = true;
        return CTI_SUCCESS;
    case CTI_RECORD_TEAM_BEGIN: return take_team_begin(replay, thread, frame, record->time, details->communicator);
    case CTI_RECORD_TEAM_END: thread->teams.count -= thread->teams.count > 0; return CTI_SUCCESS;
    case CTI_RECORD_FORK:
    case CTI_RECORD_JOIN: return CTI_SUCCESS;
    default:
        return frame->kind == CALL_USER ? communicate_from_user(replay, thread, frame->path, record, details)
                                        : communicate(replay, thread, frame, record, details);
    }
}

/* Reading */

static int end_thread(Replay *replay, Thread *thread)
{
    Results *results = replay->results;
    free(thread->frames.items); /* for the threads that are read next */
    thread->frames.items = NULL;
    const Arrival last = {thread->track->now, .location = thread->location};
    if (!results->has_events || arrives_later(last, results->last_event, replay->processes->by_location))
        results->last_event = last;
    results->has_events = true;
    results->read_time += thread->track->now - thread->first_time;
    if (!replay->selected[thread->location]) return CTI_SUCCESS;

    const uint64_t offset = replay->trace->run->has_window ? 0 : replay->trace->clocks.offsets.items[thread->process];
    const Span span = span_within(thread->span, thread->window);
    if (span.from <= span.to)
        results->recorded = span_joined(results->recorded, (Span){span.from - offset, span.to - offset});
    uint64_t in_mpi = 0;
    for (CallKind kind = 0; kind < CALL_KIND_COUNT; kind++) {
        in_mpi += thread->in_mpi[kind];
        if (thread->in_mpi[kind] && (kind == CALL_FILE || kind == CALL_PROBE || call_is_startup(kind)))
            CTI_TRY(tally_add(&results->tallies[TALLY_MPI], (Key){thread->location, kind}, thread->in_mpi[kind], 0));
    }
    const uint64_t time = replay->run->input->within
                              ? thread->in_phase
                              : span_overlap(thread->window, thread->first_time, thread->track->now);
    return tally_add(&results->tallies[TALLY_THREADS], (Key){thread->location, 0}, time, in_mpi);
}

static int next_batch(const Replay *replay, Thread *thread)
{
    if (replay->wanted->first_batches && thread->batch_count++ == replay->wanted->first_batches)
        return CTI_Location_reader_close(&thread->source);
    thread->next = 0;
    CTI_TRY(CTI_Location_reader_next(thread->source, &thread->batch));
    thread->span = (Span){thread->batch->first_time, thread->batch->last_time};
    return thread->batch->count ? CTI_SUCCESS : CTI_Location_reader_close(&thread->source);
}

int thread_open(Replay *replay, Thread *thread)
{
    CTI_TRY(CTI_ARRAY_PUSH(&thread->frames, (Frame){.path = PATH_OUTSIDE}));
    /* If a pass over the selection follows, the faults are those that it meets, and not the whole trace's. */
    const unsigned what = records_read | (replay->run->reads ? CTI_READ_NO_FAULTS : 0);
    CTI_TRY(CTI_Location_reader_open(replay->run->reader, thread->location, what, &thread->source));
    CTI_TRY(next_batch(replay, thread));
    if (!thread->source) return CTI_SUCCESS;
    thread->first_time = thread->track->now = thread_next_time(thread);
    replay->results->counts.locations_with_offsets += thread->batch->has_clock_offsets;
    return CTI_SUCCESS;
}

/* Stops before `end` only at a record that has to wait. Each record adds one frame and two entries at most. */
static int read_records(Replay *replay, Thread *thread, size_t end, uint64_t horizon, uint64_t turn_end)
{
    const CTI_Batch batch = *thread->batch;
    Trace *trace = replay->trace;
    size_t next = thread->next;
    CTI_TRY(CTI_ARRAY_RESERVE(&thread->frames, thread->frames.count + (end - next)));
    CTI_TRY(CTI_ARRAY_RESERVE(&thread->track->entries, thread->track->entries.count + 2 * (end - next)));
    Frame *top = &thread->frames.items[thread->frames.count - 1];
    for (; next < end && batch.records[next].time <= horizon; next++) {
        const CTI_Record *record = &batch.records[next];
        if (record->kind == CTI_RECORD_ENTER)
            CTI_TRY(enter(replay, &trace->paths, thread, top++, record));
        else if (record->kind == CTI_RECORD_LEAVE)
            CTI_TRY(leave(replay, trace, thread, top--, record->time));
        else if (record->time <= turn_end || record->kind >= CTI_RECORD_FORK)
            CTI_TRY(take_other(replay, thread, top, record, &batch.details[next]));
        else
            break;
    }
    thread->frames.count = (size_t)(top - thread->frames.items) + 1;
    thread->next = next;
    return CTI_SUCCESS;
}

int thread_read(Replay *replay, Thread *thread, uint64_t horizon, uint64_t turn_end, size_t *budget)
{
    track_resume(thread->track, replay->trace->paths.paths.items);
    while (thread->source) {
        const size_t start = thread->next;
        const size_t end = cti_size_min(thread->batch->count, start + cti_size_min(*budget, RECORDS_AT_ONCE));
        CTI_TRY(read_records(replay, thread, end, horizon, turn_end));
        *budget -= thread->next - start;
        if (thread->next == thread->batch->count)
            CTI_TRY(next_batch(replay, thread));
        else if (thread->next < end || !*budget)
            return CTI_SUCCESS;
    }
    return end_thread(replay, thread);
}
