/* A span of time, cut into intervals whose lengths differ by a tick at most. */
#ifndef ANALYSIS_TIMELINE_AXIS_H
#define ANALYSIS_TIMELINE_AXIS_H

#include "analysis/waits/base/wait.h"

/* Of a result. Each takes memory on every rank. */
enum { MOST_INTERVALS = 1000000 };

typedef struct {
    Span span;
    size_t count; /* at least 1 */
} Axis;

/* An interval lasts a tick or more, so a short span gets fewer than are wanted. */
static inline Axis axis_of(Span span, size_t wanted)
{
    if (span.from > span.to) span = (Span){0, 0};
    return (Axis){span, later_of(1, earlier_of(wanted, span.to - span.from))};
}

/* With `count` as the interval, this is the end of the last. */
static inline uint64_t axis_start(const Axis *axis, size_t interval)
{
    return axis->span.from + (uint64_t)((cti_uint128)(axis->span.to - axis->span.from) * interval / axis->count);
}

/* The first and last interval also take all times before and after them. */
static inline size_t axis_find(const Axis *axis, uint64_t time)
{
    if (time <= axis->span.from) return 0;
    if (time >= axis->span.to) return axis->count - 1;
    return (size_t)((((cti_uint128)time - axis->span.from + 1) * axis->count - 1) / (axis->span.to - axis->span.from));
}

#endif
