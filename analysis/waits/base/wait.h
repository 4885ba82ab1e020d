/* One wait, and the window that results are clipped to. */
#ifndef ANALYSIS_WAITS_BASE_WAIT_H
#define ANALYSIS_WAITS_BASE_WAIT_H

#include "analysis/waits/base/patterns.h"

/* When a location arrived at a call, and which entry of its history that call is. */
typedef struct {
    uint64_t time;
    uint32_t location;
    uint32_t entry;
} Arrival;

typedef struct {
    uint64_t from; /* when the waiting location arrived */
    uint32_t location;
    uint32_t entry;
    Arrival late;  /* what it waited for. The time is the end of the wait, so never past the end of its own call */
    uint32_t path; /* of the waiting call, as the location's owner numbers paths */
    Pattern pattern;
} Wait;

/* The times from `from` up to but not including `to`. */
typedef struct {
    uint64_t from, to;
} Span;

static inline uint64_t earlier_of(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t later_of(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* a - b, or 0 if b is larger. */
static inline uint64_t excess_of(uint64_t a, uint64_t b)
{
    return a > b ? a - b : 0;
}

/* The part of one span that lies in the other, which is empty if its end is not after its start. */
static inline Span span_within(Span a, Span b)
{
    return (Span){later_of(a.from, b.from), earlier_of(a.to, b.to)};
}

static inline Span span_joined(Span a, Span b)
{
    return (Span){earlier_of(a.from, b.from), later_of(a.to, b.to)};
}

/* How much of the time from `from` to `to` lies in the span. */
static inline uint64_t span_overlap(Span span, uint64_t from, uint64_t to)
{
    return excess_of(earlier_of(to, span.to), later_of(from, span.from));
}

/* Ties go to the lowest rank, which `process` stands for, and then to the lowest location. */
static inline bool arrives_later(Arrival a, Arrival b, const uint32_t process[])
{
    if (a.time != b.time) return a.time > b.time;
    if (a.location == b.location) return a.entry < b.entry;
    return process[a.location] != process[b.location] ? process[a.location] < process[b.location]
                                                      : a.location < b.location;
}

#endif
