/* Calls and requests that await the other ends of their messages, and recording waits of all kinds. */
#ifndef ANALYSIS_WAITS_REPLAY_CALLS_H
#define ANALYSIS_WAITS_REPLAY_CALLS_H

#include "analysis/waits/replay/state.h"

int wait_record(Replay *replay, const Wait *wait);

/* Records the wait of a call that has been left and answered, and releases the call. */
int call_settle(Replay *replay, uint32_t index);

int requests_abandon(Replay *replay);

static inline int hop_record(Replay *replay, uint32_t location, Hop hop)
{
    Hops *hops = &replay->results->hops.items[replay->processes->own_thread[location]];
    return CTI_ARRAY_PUSH(hops, hop);
}

/* Gives the frame its call, if it has none. */
static inline int call_open(Replay *replay, const Thread *thread, Frame *frame)
{
    if (frame->call) return CTI_SUCCESS;
    const Wait none = {frame->enter, thread->location, frame->entry, .path = frame->path, .pattern = LATE_SENDER};
    frame->call = POOL_TAKE(&replay->calls);
    if (!frame->call) return CTI_ERR_MEMORY;
    replay->calls.items[frame->call] = (Call){none, .unanswered = 1};
    return CTI_SUCCESS;
}

/* Answers one of the call's receives or sends. `sender` is NULL but for a receive that has been matched. */
static inline int call_answer(Replay *replay, uint32_t call, const Arrival *sender)
{
    Call *answered = &replay->calls.items[call];
    if (sender && arrives_later(*sender, answered->wait.late, replay->processes->by_location))
        answered->wait.late = *sender;
    return --answered->unanswered ? CTI_SUCCESS : call_settle(replay, call);
}

static inline int call_leave(Replay *replay, uint32_t call, uint64_t time)
{
    replay->calls.items[call].leave = time;
    return call_answer(replay, call, NULL);
}

/* The request now ends in this call, or with 0 in none that can wait for it. */
static inline void request_close(Replay *replay, uint32_t request, uint32_t call)
{
    Request *closed = &replay->requests.items[request];
    closed->is_closed = true;
    closed->call = call;
    if (call) {
        Call *completing = &replay->calls.items[call];
        closed->next = completing->sends;
        completing->sends = request;
        completing->unanswered += !closed->is_answered;
    } else if (closed->is_answered) {
        POOL_RELEASE(&replay->requests, request);
    }
}

/* Tells a send when its receive was posted. */
static inline int request_answer(Replay *replay, uint32_t request, const Arrival *posted)
{
    Request *answered = &replay->requests.items[request];
    answered->posted = *posted;
    answered->is_answered = true;
    if (answered->call) return call_answer(replay, answered->call, NULL);
    if (answered->is_closed) POOL_RELEASE(&replay->requests, request);
    return CTI_SUCCESS;
}

#endif
