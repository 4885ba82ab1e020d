#include "analysis/waits/replay/calls.h"

static int count_wait(Replay *replay, const Wait *wait, Span window, uint64_t time)
{
    Results *results = replay->results;
    const Path *path = &replay->trace->paths.paths.items[wait->path];
    const uint64_t key = path->key | wait->pattern;
    if (path->in_startup && wait->pattern != WAIT_AT_OMP_BARRIER)
        CTI_TRY(tally_add(&results->tallies[TALLY_MPI], (Key){wait->location, CALL_INIT}, 0, time));
    if (results->bins.count)
        bins_add(&results->bins, wait->pattern, span_within(window, (Span){wait->from, wait->late.time}));
    CTI_TRY(tally_add(&results->tallies[TALLY_WAITS], (Key){key, wait->location}, time, wait->from >= window.from));
    return tally_add(&results->tallies[TALLY_LATE], (Key){key, wait->late.location}, time, 0);
}

int wait_record(Replay *replay, const Wait *wait)
{
    const Span window = replay->threads.items[replay->processes->own_thread[wait->location]].window;
    const bool in_phase = replay->trace->paths.paths.items[wait->path].in_phase;
    const uint64_t counted = in_phase ? span_overlap(window, wait->from, wait->late.time) : 0;
    if (counted) CTI_TRY(count_wait(replay, wait, window, counted));
    if (replay->wanted->path) CTI_TRY(hop_record(replay, wait->location, (Hop){wait->late.time, wait->late.location}));
    if (replay->wanted->causes == CAUSES_NONE) return CTI_SUCCESS;
    return CTI_ARRAY_PUSH(&replay->history.waits, (HeldWait){*wait, counted});
}

/* A call waits once: for its latest sender or, if none was late, for its latest receiver. */
int call_settle(Replay *replay, uint32_t index)
{
    const Call *call = &replay->calls.items[index];
    Wait wait = call->wait;
    wait.late.time = earlier_of(wait.late.time, call->leave);
    if (wait.late.time <= wait.from) wait.pattern = LATE_RECEIVER;
    for (uint32_t send = call->sends; send; send = replay->requests.items[send].next) {
        const Arrival posted = replay->requests.items[send].posted;
        POOL_RELEASE(&replay->requests, send);
        /* If the receive was posted after the call had ended, the message was buffered. */
        const bool waited = posted.time > wait.from && posted.time < call->leave;
        if (wait.pattern == LATE_RECEIVER && waited && arrives_later(posted, wait.late, replay->processes->by_location))
            wait.late = posted;
    }
    POOL_RELEASE(&replay->calls, index);
    return wait.late.time > wait.from ? wait_record(replay, &wait) : CTI_SUCCESS;
}

static int abandon_request(KeySlot *slot, void *arg)
{
    Replay *replay = arg;
    const uint32_t request = (uint32_t)slot->value;
    if (replay->requests.items[request].round >= replay->abandon_before) return CTI_SUCCESS;
    replay->results->counts.abandoned++;
    slot->value = 0;
    request_close(replay, request, 0);
    return CTI_SUCCESS;
}

int requests_abandon(Replay *replay)
{
    return keymap_update(&replay->request_by_id, abandon_request, replay);
}
