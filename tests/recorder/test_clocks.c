/* Ranks whose clocks differ, as those of different hosts do. This program's clock_gettime stands in for libc's. */
#include "team.h"

#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { RANKS = 6, MARKS = 20 };

static const uint64_t second = 1000000000;

static _Thread_local uint64_t ahead, drifts_since;

static uint64_t true_time(clockid_t clock)
{
    struct timespec now = {0};
    syscall(SYS_clock_gettime, clock, &now);
    return (uint64_t)now.tv_sec * second + (uint64_t)now.tv_nsec;
}

/* A drifting clock runs a quarter too fast. */
int shifted_clock(clockid_t clock, struct timespec *now) __asm__("clock_gettime");
int shifted_clock(clockid_t clock, struct timespec *now)
{
    uint64_t time = true_time(clock);
    if (clock == CLOCK_MONOTONIC) time += ahead + (drifts_since ? (time - drifts_since) / 4 : 0);
    *now = (struct timespec){(time_t)(time / second), (long)(time % second)};
    return 0;
}

/* Rank 0 has neither the earliest clock nor the latest. Only ranks that nobody asks for the time drift, since at this
 * rate a fix would be stale before it was passed on. */
static int set_apart(int rank)
{
    static const uint64_t seconds[RANKS] = {50, 50, 7, 7, 90, 0};
    ahead = seconds[rank] * second;
    if (rank == 3 || rank == 5) drifts_since = true_time(CLOCK_MONOTONIC);
    return CTI_SUCCESS;
}

/* The true times between which each rank's marks were made. */
static uint64_t marked[RANKS][MARKS][2];

/* A poll is a mark. The work between them gives the drift time to show. */
static int make_marks(int rank)
{
    for (int mark = 0; mark < MARKS; mark++) {
        bool found = false;
        marked[rank][mark][0] = true_time(CLOCK_MONOTONIC);
        CTI_TRY(CTI_Iprobe(CTI_GROUP_WORLD, CTI_ANY_SOURCE, 0, &found, NULL));
        marked[rank][mark][1] = true_time(CLOCK_MONOTONIC);
        for (int i = 0; i < 200; i++) CTI_TRY(CTI_Barrier(CTI_GROUP_WORLD));
    }
    return CTI_SUCCESS;
}

/* Rank 0's first mark ties the recording to the true time. */
static int check_marks(int rank, CTI_Recorder recorder, bool exact)
{
    const CTI_Recording *summary = CTI_Recorder_summary(recorder);
    const CTI_Event_info *event = CTI_Recorder_event(recorder, 0);
    uint64_t anchor = event->time;
    CTI_TRY(CTI_Bcast(summary->group, &anchor, sizeof anchor, 0));
    const uint64_t slack = exact ? 0 : summary->clock_error;
    REQUIRE(summary->clock_error < second);
    for (size_t mark = 0; mark < MARKS; mark++) {
        event = CTI_Recorder_event(recorder, 2 * mark);
        REQUIRE(event->time - anchor + marked[0][0][1] + slack >= marked[rank][mark][0]);
        REQUIRE(event->time - anchor + marked[0][0][0] <= marked[rank][mark][1] + slack);
    }
    return CTI_SUCCESS;
}

static int check_within_error(int rank, CTI_Recorder recorder)
{
    REQUIRE(CTI_Time() >= true_time(CLOCK_MONOTONIC) + ahead - second);
    return check_marks(rank, recorder, rank < 2);
}

static int check_exact(int rank, CTI_Recorder recorder)
{
    return check_marks(rank, recorder, true);
}

Test(clocks, offsets_and_drift_are_removed)
{
    play((scenario){.ranks = RANKS, .before = set_apart, .during = make_marks, .after = check_within_error});
}

Test(clocks, a_shared_clock_is_left_alone)
{
    play((scenario){.ranks = RANKS, .during = make_marks, .after = check_exact});
}
