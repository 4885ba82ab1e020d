/* Time, in nanoseconds. It is all inline, since backend modules do not link libcti. */
#ifndef CTI_BASE_CLOCK_H
#define CTI_BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

#define CTI_MILLISECOND UINT64_C(1000000)
#define CTI_SECOND UINT64_C(1000000000)

static inline uint64_t cti_clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * CTI_SECOND + (uint64_t)now.tv_nsec;
}

/* When a wait that starts now must end. A limit of 0 means never. */
static inline uint64_t cti_clock_deadline(uint64_t limit)
{
    return limit ? cti_clock_now() + limit : UINT64_MAX;
}

static inline struct timespec cti_clock_timespec(uint64_t time)
{
    return (struct timespec){.tv_sec = (time_t)(time / CTI_SECOND), .tv_nsec = (long)(time % CTI_SECOND)};
}

static inline void cti_clock_nap(uint64_t duration)
{
    const struct timespec length = cti_clock_timespec(duration);
    nanosleep(&length, NULL);
}

/* The pause between polls in a wait that began at `start`. It adds an eighth to the wait, and at most 2 ms. */
static inline uint64_t cti_clock_pause(uint64_t start)
{
    const uint64_t pause = (cti_clock_now() - start) / 8;
    return pause < 2 * CTI_MILLISECOND ? pause : 2 * CTI_MILLISECOND;
}

#endif
