#include "pingpong.h"

#include "cti/base/status.h"

#include <sched.h>

enum { ROUND_TRIPS = 200, BATCHES = 6, EVENTS_PER_TRIP = 20 };

static cpu_set_t cores;

static void ignore(const CTI_Event_info *info, void *param)
{
    (void)info, (void)param;
}

static int bounce(const pingpong *trial, int rank)
{
    char buffer[CTI_EAGER_LIMIT] = {0};
    const int peer = trial->ranks - 1 - rank;
    for (int trip = 0; trip < ROUND_TRIPS; trip++) {
        if (rank == 0) CTI_TRY(CTI_Send(CTI_GROUP_WORLD, buffer, trial->size, CTI_BYTE, peer, 0));
        CTI_TRY(CTI_Recv(CTI_GROUP_WORLD, buffer, trial->size, CTI_BYTE, peer, 0, NULL));
        if (rank == 1) CTI_TRY(CTI_Send(CTI_GROUP_WORLD, buffer, trial->size, CTI_BYTE, peer, 0));
    }
    return CTI_SUCCESS;
}

/* The best batch, since the first are cold and any may be interrupted. */
static int time_batches(pingpong *trial, int rank)
{
    uint64_t best = UINT64_MAX;
    for (int batch = 0; batch < BATCHES; batch++) {
        const uint64_t start = CTI_Time();
        CTI_TRY(bounce(trial, rank));
        const uint64_t took = CTI_Time() - start;
        if (took < best) best = took;
    }
    if (rank == 0) trial->nanoseconds = (double)best / ROUND_TRIPS / trial->ranks;
    return CTI_SUCCESS;
}

static int time_inactive(pingpong *trial, int rank)
{
    CTI_Event handles[CTI_EVENT_COUNT];
    for (int event = 0; event < CTI_EVENT_COUNT; event++)
        CTI_TRY(CTI_Event_register(CTI_GROUP_WORLD, event, ignore, NULL, &handles[event]));
    CTI_TRY(time_batches(trial, rank));
    for (int event = 0; event < CTI_EVENT_COUNT; event++) CTI_TRY(CTI_Event_release(&handles[event]));
    return CTI_SUCCESS;
}

static int time_recorded(pingpong *trial, int rank)
{
    CTI_Recorder recorder = CTI_RECORDER_NULL;
    CTI_TRY(CTI_Recorder_start(CTI_GROUP_WORLD, (size_t)BATCHES * ROUND_TRIPS * EVENTS_PER_TRIP, &recorder));
    CTI_TRY(time_batches(trial, rank));
    CTI_TRY(CTI_Recorder_stop(recorder));
    const CTI_Recording *summary = CTI_Recorder_summary(recorder);
    if (summary->dropped || !summary->events) return CTI_FAIL(CTI_ERR_STATE, "not all events were recorded");
    return CTI_Recorder_free(&recorder);
}

/* A new thread starts on its parent's core, and a trial is over before the scheduler would move it. */
static void take_core(int rank)
{
    cpu_set_t own;
    CPU_ZERO(&own);
    for (int core = 0; core < CPU_SETSIZE; core++)
        if (CPU_ISSET(core, &cores) && rank-- == 0) CPU_SET(core, &own);
    sched_setaffinity(0, sizeof own, &own);
}

static int run_rank(void *arg)
{
    pingpong *trial = arg;
    int rank = 0;
    CTI_TRY(CTI_Group_rank(CTI_GROUP_WORLD, &rank));
    take_core(rank);
    const int result = (trial->watch == WATCH_RECORDER ? time_recorded : time_inactive)(trial, rank);
    sched_setaffinity(0, sizeof cores, &cores);
    return result;
}

int pingpong_run(pingpong *trial)
{
    sched_getaffinity(0, sizeof cores, &cores);
    const int result = CTI_Run(trial->ranks, run_rank, trial);
    if (result != CTI_SUCCESS) (void)fprintf(stderr, "%s\n", CTI_Error_message());
    return result;
}
