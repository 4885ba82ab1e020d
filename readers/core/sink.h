/* Where a trace's format puts one location's raw events. The sink repairs them, clips them to the window, and makes
 * the profile, the counts and the records that were asked for. It remembers a failure, so the calls return nothing. */
#ifndef CTI_READERS_SINK_H
#define CTI_READERS_SINK_H

#include "readers/core/stack.h"

enum { CTI_SINK_BATCH = 512, CTI_SINK_KINDS = 256 };

/* The times from first to last, both included. */
typedef struct {
    uint64_t first, last;
} cti_window;

typedef struct {
    uint64_t skipped_leaves, stray_leaves, open_at_end, backward_times, invalid_values;
} cti_repairs;

typedef enum { CTI_BEFORE_WINDOW, CTI_IN_WINDOW, CTI_AFTER_WINDOW } cti_phase;

typedef struct {
    bool ended;        /* the format sets it after the last event */
    bool has_events;   /* a format that delays events sets it too */
    uint64_t position; /* the format keeps it at about the bytes that it has read, for progress */
    uint64_t counter;  /* under any metric but 0, the format sets it to the metric's value before each enter or leave */

    int status;
    unsigned what;
    bool by_counter;
    cti_window window;
    cti_phase phase;
    uint64_t now;   /* of the latest enter or leave */
    uint64_t value; /* the metric's, at that time */
    cti_stack stack;
    cti_repairs repairs;
    CTI_ARRAY(CTI_Record) records;
    CTI_ARRAY(CTI_Count_row) counts; /* by kind */
    uint64_t first_time, last_time;
} cti_sink;

/* cti_sink_free ends it, whatever the result. */
int cti_sink_init(cti_sink *sink, unsigned what, cti_window window, bool by_counter);
void cti_sink_free(cti_sink *sink);

/* Closes the calls that are still open. */
void cti_sink_finish(cti_sink *sink);

/* True when advance should return. Further events are still accepted. */
static inline bool cti_sink_full(const cti_sink *sink)
{
    return sink->records.count >= CTI_SINK_BATCH || sink->phase == CTI_AFTER_WINDOW || sink->status != CTI_SUCCESS;
}

static inline bool cti_sink_follows_calls(const cti_sink *sink)
{
    return sink->what & (CTI_READ_PROFILE | CTI_READ_CALLS);
}

static inline bool cti_sink_records_calls(const cti_sink *sink)
{
    return sink->phase == CTI_IN_WINDOW && sink->what & CTI_READ_CALLS;
}

/* The last time of this phase. Up to it, a decoder may itself push and pop calls that need no repair. */
static inline uint64_t cti_sink_phase_end(const cti_sink *sink)
{
    return sink->phase == CTI_BEFORE_WINDOW ? sink->window.first - 1 : sink->window.last;
}

/* region is from cti_catalog_add_region. */
void cti_sink_enter(cti_sink *sink, uint64_t time, uint32_t region);
void cti_sink_leave(cti_sink *sink, uint64_t time, uint32_t region);

/* A send, a receive or a collective. */
void cti_sink_message(cti_sink *sink, const CTI_Record *record);

/* The same, for a caller that fills in the rest of the record. NULL if it is not wanted. */
CTI_Record *cti_sink_add_message(cti_sink *sink, CTI_Record_kind kind, uint64_t time);

/* Under CTI_READ_COUNTS, every event comes here as well. Each kind has its own small number, below 256, and its name
 * is a literal. */
void cti_sink_count(cti_sink *sink, uint64_t time, uint8_t kind, const char *name);

/* A shortcut for a kind that was counted before, at a time that has not gone back. False if it does not apply. */
static inline bool cti_sink_count_again(cti_sink *sink, uint64_t time, uint8_t kind)
{
    CTI_Count_row *row = &sink->counts.items[kind];
    if (row->count == 0 || time < sink->last_time || time > sink->window.last) return false;
    row->count++;
    sink->last_time = time;
    return true;
}

#endif
