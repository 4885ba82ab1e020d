#include "cti/p2p/wait.h"

#include "cti/base/checked.h"
#include "cti/base/clock.h"
#include "cti/p2p/checkpoint.h"
#include "cti/p2p/liveness.h"
#include "cti/p2p/match.h"
#include "cti/runtime.h"

#include <sched.h>

enum {
    TIGHT_POLLS = 128, /* without the pause instruction, which would add a tenth to a message's latency */
    SPINNING_POLLS = 1024,
    POLLS_PER_CLOCK_READ = 16,
};

/* Nanoseconds. */
enum {
    YIELDING_TIME = 2000000,
    LONGEST_NAP = 2000000,
    CHECK_INTERVAL = 100000000,
    TICK = 1 << 20,
};

static void relax(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

static void rest(const cti_waiter *waiter, cti_endpoint *endpoint, uint64_t now)
{
    /* Nothing wakes a rank when a peer makes room for its frames, or for another endpoint or the host's MPI. */
    const bool naps = endpoint->has_deferred_work || waiter->several_endpoints || endpoint->host.poll_host;
    const uint64_t nap = cti_size_min((now - waiter->idle_since) / 16, LONGEST_NAP);
    if (endpoint->backend.sleep)
        endpoint->backend.sleep(endpoint->state, naps ? nap : waiter->next_check - now);
    else
        cti_clock_nap(nap);
}

/* True if none of the requests can complete any more. */
static bool check_liveness(size_t count, const CTI_Request requests[])
{
    bool none_can = true;
    CTI_Group checked = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!requests[i]) continue;
        if (requests[i]->state != CTI_REQUEST_COMPLETE) {
            (requests[i]->group == checked ? cti_liveness_check_peers : cti_liveness_check)(requests[i]);
            checked = requests[i]->group;
        }
        none_can &= cti_request_has_no_peer(requests[i]) || cti_request_needs_own_rank(requests[i]);
    }
    return none_can;
}

static void check(cti_waiter *waiter, const cti_endpoint *endpoint, uint64_t now, size_t count,
                  const CTI_Request requests[])
{
    const bool timed_out = endpoint->host.timeout && now - waiter->start >= endpoint->host.timeout;
    const bool gives_up = check_liveness(count, requests) || waiter->needs_all;
    for (size_t i = 0; i < count; i++) {
        if (!requests[i]) continue;
        const bool is_awaited_now = i == 0 || !waiter->needs_all;
        if (is_awaited_now && requests[i]->state == CTI_REQUEST_COMPLETE) break; /* so the wait is over */
        if (gives_up && cti_request_has_no_peer(requests[i])) cti_liveness_give_up(requests[i]);
        if (timed_out && is_awaited_now && requests[i]->state != CTI_REQUEST_COMPLETE)
            cti_liveness_time_out(requests[i]);
    }
    waiter->next_check = CTI_Time() + CHECK_INTERVAL;
}

/* Gives true if it has rested, or done something that may have completed a request. */
static bool watch_clock(cti_waiter *waiter, cti_endpoint *endpoint, size_t count, const CTI_Request requests[])
{
    cti_checkpoints_answer(endpoint);
    const uint64_t now = CTI_Time();
    if (!waiter->start) {
        waiter->start = now;
        waiter->next_check =
            now + (endpoint->host.timeout ? cti_size_min(endpoint->host.timeout, CHECK_INTERVAL) : CHECK_INTERVAL);
    }
    if (!waiter->idle_since) waiter->idle_since = now;
    if (now >= waiter->next_check) {
        check(waiter, endpoint, now, count, requests);
        return true;
    }
    if (now - waiter->idle_since < YIELDING_TIME) return false;
    rest(waiter, endpoint, now);
    waiter->polls = POLLS_PER_CLOCK_READ - 1; /* so that the clock is read again after one poll */
    return true;
}

void cti_waiter_idle(cti_waiter *waiter, cti_endpoint *endpoint, size_t count, const CTI_Request requests[])
{
    const bool moved = waiter->polls && waiter->moves != endpoint->moves;
    waiter->moves = endpoint->moves;
    if (moved) waiter->idle_polls = 0, waiter->idle_since = 0;

    const bool spinning = !endpoint->crowded && waiter->idle_polls < SPINNING_POLLS;
    if (!spinning && endpoint->host.poll_host) endpoint->host.poll_host();
    const unsigned period = spinning ? SPINNING_POLLS : POLLS_PER_CLOCK_READ;
    if ((++waiter->polls & (period - 1)) == 0 && watch_clock(waiter, endpoint, count, requests)) return;
    if (moved) return;
    if (!spinning)
        sched_yield();
    else if (++waiter->idle_polls > TIGHT_POLLS)
        relax();
}

/* True once in each interval, from the first call on. Each group and request has its own *last_check, so that one call
 * in a caller's polling loop does not take every check. It counts ticks, wraps, and is 0 only before the first call. */
static bool is_check_due(uint32_t *last_check, uint64_t now)
{
    const uint32_t tick = (uint32_t)(now / TICK) | 1;
    const bool due = *last_check && tick - *last_check >= CHECK_INTERVAL / TICK;
    if (due || !*last_check) *last_check = tick;
    return due;
}

/* True if it has checked. */
static bool check_polled(CTI_Request request, uint64_t now)
{
    const bool lasts = request->role != CTI_SUBJECT_PROBE; /* each call makes a new probe */
    if (request->state == CTI_REQUEST_COMPLETE || (lasts && !is_check_due(&request->last_check, now))) return false;
    const bool checks_group = is_check_due(&request->group->last_check, now);
    if (checks_group)
        cti_liveness_check(request);
    else if (lasts)
        cti_liveness_check_peers(request);
    return checks_group || lasts;
}

/* With any source, a caller that does not wait may yet send the message itself. */
static bool can_never_complete(CTI_Request request)
{
    return cti_request_has_no_peer(request) && (request->operation || request->peer != CTI_ANY_SOURCE);
}

static void give_up_polled(size_t count, const CTI_Request requests[], bool needs_all)
{
    bool none_can = true;
    for (size_t i = 0; i < count; i++) none_can &= !requests[i] || can_never_complete(requests[i]);
    for (size_t i = 0; i < count; i++) {
        if (!requests[i]) continue;
        if ((needs_all || none_can) && can_never_complete(requests[i])) cti_liveness_give_up(requests[i]);
        /* A failure is settled now, since later calls in a failed group return at once. */
        cti_do_deferred_work(requests[i]->group->endpoint);
    }
}

void cti_poll_missed(size_t count, const CTI_Request requests[], bool needs_all)
{
    const uint64_t now = CTI_Time();
    cti_endpoint *endpoint = NULL;
    bool has_checked = false;
    for (size_t i = 0; i < count; i++) {
        if (!requests[i]) continue;
        endpoint = requests[i]->group->endpoint;
        has_checked |= check_polled(requests[i], now);
    }
    if (has_checked) give_up_polled(count, requests, needs_all);
    if (!endpoint) return;
    cti_checkpoints_answer(endpoint);
    if (endpoint->host.poll_host) endpoint->host.poll_host();
    if (endpoint->crowded) sched_yield();
}

void cti_request_block(CTI_Request request)
{
    cti_endpoint *endpoint = request->group->endpoint;
    if (CTI_UNLIKELY(cti_request_needs_own_rank(request))) {
        cti_request_withdraw(request, CTI_ERR_DEADLOCK);
        return;
    }
    cti_waiter waiter = {0};
    for (cti_progress(endpoint); request->state != CTI_REQUEST_COMPLETE; cti_progress(endpoint))
        cti_waiter_idle(&waiter, endpoint, 1, &request);
}

int cti_block_until_flushed(CTI_Group group)
{
    cti_endpoint *endpoint = group->endpoint;
    struct CTI_Request_s anyone; /* the backend does not say whom it waits for */
    cti_request_init(&anyone, group, CTI_SUBJECT_PROBE, &(cti_span){0}, CTI_ANY_SOURCE, CTI_ANY_TAG, NULL);
    cti_waiter waiter = {0};
    for (cti_progress(endpoint); !cti_is_flushed(endpoint); cti_progress(endpoint)) {
        if (group->failure) return cti_group_failure(group);
        cti_waiter_idle(&waiter, endpoint, 1, &(CTI_Request){&anyone});
    }
    return CTI_SUCCESS;
}
