/* Where a trace's format puts one location's raw events. The sink repairs them, clips them to the window, and makes
 * the profile, the counts and the records that were asked for. It remembers a failure, so the calls return nothing. */
#ifndef CTI_READERS_SINK_H
#define CTI_READERS_SINK_H

#include "cti/base/specialised.h"
#include "readers/core/calls/other_metrics.h"
#include "readers/core/calls/overlaps.h"
#include "readers/core/faults/repairs.h"
#include "readers/core/paths.h"

enum { CTI_SINK_BATCH = 512, CTI_SINK_KINDS = 256 };

/* The readers' own additions to the CTI_READ_* flags. */
enum {
    CTI_READ_RECORDS = CTI_READ_CALLS | CTI_READ_SENDS | CTI_READ_RECEIVES | CTI_READ_COLLECTIVES | CTI_READ_REQUESTS |
                       CTI_READ_COLLECTIVE_BEGINS | CTI_READ_THREADS | CTI_READ_ONE_SIDED | CTI_READ_COPIES |
                       CTI_READ_REMOTE_SENDS | CTI_READ_COUNTERS,
    CTI_READ_DETAILS = 1 << 16,
    CTI_READ_AHEAD = 1 << 17,         /* a pass that prepares others: it has no window, and notes no faults */
    CTI_READ_FIRST_TIME = 1 << 18,    /* ends at the first event */
    CTI_READ_CANCELLATIONS = 1 << 19, /* that one kind of CTI_READ_REQUESTS */
    CTI_READ_TASKS = 1 << 20,         /* records of the two kinds below */
    CTI_READ_RAW_CALLS = 1 << 21,     /* enters and leaves as the file has them, without a stack or repairs */
};

/* Their details have the task as the request. A switch has its number on the location as message.bytes. */
enum { CTI_RECORD_TASK_SWITCH = CTI_RECORD_COUNTER + 1, CTI_RECORD_TASK_COMPLETE };

/* A format numbers tasks alike on all threads of a process. This stands for each thread's implicit task. */
enum { CTI_IMPLICIT_TASK = 0 };

/* The times from first to last, both included. */
typedef struct {
    uint64_t first, last;
} cti_window;

typedef enum { CTI_BEFORE_WINDOW, CTI_IN_WINDOW, CTI_AFTER_WINDOW } cti_phase;

typedef struct {
    uint64_t id;
    size_t base; /* the depth of the stack below its calls */
} cti_task;

typedef struct {
    cti_task running;
    CTI_ARRAY(cti_task) outer; /* for each nested team, the task that started it */
    cti_map suspended;         /* from a task to the path of its open calls */
    uint64_t switches;
} cti_tasks;

/* Ticks in which the tracer did not record the program. */
typedef struct {
    uint64_t flushing, switched_off;
} cti_pauses;

/* The part of a buffer flush that has not become a call yet. A zeroed one stands for none. */
typedef struct {
    uint64_t from, to;
    bool begun; /* an earlier part has */
} cti_flush;

typedef struct {
    /* The format sets these. */
    bool ended;             /* after the last event */
    bool has_events;        /* if it delays events. The calls below set it too */
    bool has_clock_offsets; /* if it corrects the times */
    uint64_t position;      /* about the bytes that it has read, for progress */
    uint64_t counter;       /* under any metric but 0, the metric's value, before each enter or leave */

    int status;
    unsigned what;
    bool by_counter;
    cti_window window;
    cti_phase phase;
    bool opens_after_init, closes_at_finalize; /* in the window's first and last tick; see phase_edges.c */
    uint64_t now;                              /* of the latest enter or leave */
    uint64_t value;                            /* the metric's, at that time */
    bool has_calls;                            /* there has been an enter or leave */
    uint64_t previous_value;                   /* at the one before the latest. For the first, its own */

    /* Counts and other metrics are not in the records, and so are cut to the selected region here. */
    bool follows_within;  /* then a decoder must leave all calls to the sink */
    bool has_left_within; /* with the event that is counted next */
    size_t within_depth;  /* of its outermost open call, or 0 */

    cti_stack stack;
    cti_other_metrics others; /* with any, a decoder must leave all calls to the sink */
    cti_repairs repairs;
    cti_overlaps overlaps; /* on a GPU stream */
    CTI_ARRAY(CTI_Record) records;
    CTI_ARRAY(CTI_Record_details) details; /* beside the records. count is not used */
    CTI_ARRAY(CTI_Count_row) counts;       /* by kind */
    bool has_times;
    uint64_t first_time, last_time;
    bool sampled;
    cti_pauses pauses;
    cti_flush flush;
    bool switched_off_in_call;

    CTI_Reader reader; /* for looking ahead */
    size_t location;
    uint64_t nonblocking_sends;
    cti_tasks tasks;
    cti_paths *paths;
    cti_region_list listed; /* room for one path */
} cti_sink;

/* cti_sink_free ends it, whatever the result. */
int cti_sink_init(cti_sink *sink, CTI_Reader reader, size_t location, unsigned what, cti_window window);
void cti_sink_free(cti_sink *sink);

/* Closes the calls that are still open. */
void cti_sink_finish(cti_sink *sink);

/* Keeps a failure in the sink. True on success. */
static inline bool cti_sink_check(cti_sink *sink, int status)
{
    if (CTI_UNLIKELY(status != CTI_SUCCESS)) sink->status = status;
    return status == CTI_SUCCESS;
}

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

static inline cti_phase cti_sink_phase_at(const cti_sink *sink, uint64_t time)
{
    if (time < sink->window.first) return CTI_BEFORE_WINDOW;
    return time <= sink->window.last ? CTI_IN_WINDOW : CTI_AFTER_WINDOW;
}

/* The last time of a phase. Up to that of the present one, a decoder may itself push and pop calls that need no repair.
 */
static inline uint64_t cti_sink_phase_end(const cti_sink *sink, cti_phase phase)
{
    if (phase == CTI_BEFORE_WINDOW) return sink->window.first - 1;
    return phase == CTI_IN_WINDOW ? sink->window.last : UINT64_MAX;
}

static inline bool cti_sink_in_window(const cti_sink *sink, uint64_t time)
{
    return time >= sink->window.first && time <= sink->window.last && sink->phase != CTI_AFTER_WINDOW;
}

/* Sets the value of one of the selected metrics, by its position among them, for the next enter or leave. */
static inline void cti_sink_set_counter(cti_sink *sink, size_t position, uint64_t value)
{
    if (position == 0)
        sink->counter = value;
    else
        sink->others.items[position - 1].counter = value;
}

/* Calls. region is from cti_catalog_add_region. */

void cti_sink_enter(cti_sink *sink, uint64_t time, uint32_t region);
void cti_sink_leave(cti_sink *sink, uint64_t time, uint32_t region);

/* Events that give a whole call path, of which the innermost `new_calls` began since the event before. The path is
 * from the catalog, and is not empty. */
void cti_sink_sample(cti_sink *sink, uint64_t time, uint32_t path, uint32_t new_calls);
void cti_sink_enter_path(cti_sink *sink, uint64_t time, uint32_t path, uint32_t new_calls);
void cti_sink_leave_path(cti_sink *sink, uint64_t time, uint32_t path);

/* Tasks. Teams matter to them only after the first switch. */

void cti_sink_switch_task(cti_sink *sink, uint64_t time, uint64_t task);
void cti_sink_complete_task(cti_sink *sink, uint64_t time, uint64_t task);
void cti_sink_begin_team(cti_sink *sink, uint64_t time);
void cti_sink_end_team(cti_sink *sink, uint64_t time);

/* Records of all other kinds. */

/* Both are NULL if the record is not wanted. */
typedef struct {
    CTI_Record *record;
    CTI_Record_details *details;
} cti_message;

/* Takes a send that makes no record, which shows that the tracer does record the open call's sends. The caller gets
 * the mark too, since some tracers put the record in a call of PMPI_Send inside that of MPI_Send. */
static inline void cti_sink_empty_send(cti_sink *sink)
{
    cti_tally_add_send(sink->stack.top->tally);
    if (!cti_stack_empty(&sink->stack)) cti_tally_add_send(sink->stack.top[-1].tally);
}

/* The rare part of the next function. False if no record is to be added. */
bool cti_sink_prepare_message(cti_sink *sink, uint64_t time);

/* Adds a record, whose other fields the caller fills in. Its details start with no communicator, root or request. */
CTI_SPECIALISED cti_message cti_sink_add_message(cti_sink *sink, CTI_Record_kind kind, uint64_t time)
{
    static const unsigned flags[] = {
        [CTI_RECORD_SEND] = CTI_READ_SENDS,
        [CTI_RECORD_RECEIVE] = CTI_READ_RECEIVES,
        [CTI_RECORD_COLLECTIVE] = CTI_READ_COLLECTIVES,
        [CTI_RECORD_SEND_COMPLETE] = CTI_READ_REQUESTS,
        [CTI_RECORD_RECEIVE_POSTED] = CTI_READ_REQUESTS,
        [CTI_RECORD_CANCELLED] = CTI_READ_REQUESTS | CTI_READ_CANCELLATIONS,
        [CTI_RECORD_COLLECTIVE_BEGIN] = CTI_READ_COLLECTIVE_BEGINS,
        [CTI_RECORD_FORK] = CTI_READ_THREADS,
        [CTI_RECORD_JOIN] = CTI_READ_THREADS,
        [CTI_RECORD_TEAM_BEGIN] = CTI_READ_THREADS,
        [CTI_RECORD_TEAM_END] = CTI_READ_THREADS,
        [CTI_RECORD_PUT] = CTI_READ_ONE_SIDED,
        [CTI_RECORD_GET] = CTI_READ_ONE_SIDED,
        [CTI_RECORD_COPY] = CTI_READ_COPIES,
        [CTI_RECORD_REMOTE_SEND] = CTI_READ_REMOTE_SENDS,
        [CTI_RECORD_COUNTER] = CTI_READ_COUNTERS,
        [CTI_RECORD_TASK_SWITCH] = CTI_READ_TASKS,
        [CTI_RECORD_TASK_COMPLETE] = CTI_READ_TASKS,
    };
    sink->has_events = true;
    if (kind == CTI_RECORD_SEND) cti_sink_empty_send(sink);
    if (!(sink->what & flags[kind])) return (cti_message){0};

    /* A read without details writes them all to one place. */
    const bool has_details = sink->what & CTI_READ_DETAILS;
    const bool ready = sink->phase == CTI_IN_WINDOW && cti_sink_in_window(sink, time) &&
                       sink->records.count < sink->records.capacity &&
                       (has_details ? sink->records.count : 0) < sink->details.capacity;
    if (CTI_UNLIKELY(!ready) && !cti_sink_prepare_message(sink, time)) return (cti_message){0};

    const size_t index = sink->records.count++;
    const cti_message added = {&sink->records.items[index], &sink->details.items[has_details ? index : 0]};
    *added.record = (CTI_Record){.time = time, .kind = (uint8_t)kind};
    *added.details = (CTI_Record_details){.communicator = CTI_NO_COMMUNICATOR, .root = CTI_NO_ROOT};
    return added;
}

/* counter is from cti_catalog_add_counter. A value that is not finite is left out. */
static inline void cti_sink_add_value(cti_sink *sink, uint64_t time, uint32_t counter, double value)
{
    CTI_Record *record = __builtin_isfinite(value) ? cti_sink_add_message(sink, CTI_RECORD_COUNTER, time).record : NULL;
    if (!record) return;
    record->counter = counter;
    record->value = value;
}

enum { CTI_BYTES_BEFORE_SKIPPING = 1 << 16 };

/* Whether the format may skip the middle of the location, once it has read that many bytes. */
static inline bool cti_sink_wants_only_ends(const cti_sink *sink)
{
    return (sink->what & (CTI_READ_ENDS | CTI_READ_PROFILE | CTI_READ_CALLS | CTI_READ_COUNTS)) == CTI_READ_ENDS &&
           sink->window.first == 0 && sink->window.last == UINT64_MAX;
}

/* Must be asked once about each non-blocking send. If it is true, the send is to make no record. */
bool cti_sink_send_is_cancelled(cti_sink *sink);

/* Pauses of the tracer. */

#define CTI_FLUSH_REGION "TRACE BUFFER FLUSH" /* as in Score-P's profiles */

/* A flush becomes a call of that region, but only at the next later event: the event that found the buffer full has
 * the time at which the flush began, and comes after it in the file. */
void cti_sink_flush(cti_sink *sink, uint64_t from, uint64_t to);
void cti_sink_call_flush(cti_sink *sink, uint64_t until);

static inline bool cti_sink_has_flush(const cti_sink *sink)
{
    return sink->flush.to != 0;
}

/* A format that has flushes calls this before it passes on any event. */
static inline void cti_sink_before_event(cti_sink *sink, uint64_t time)
{
    if (CTI_UNLIKELY(cti_sink_has_flush(sink))) cti_sink_call_flush(sink, time);
}

/* Measurement was off for that time. */
void cti_sink_switched_off(cti_sink *sink, uint64_t from, uint64_t to);

/* Whether that is worth a warning, once the sink has finished. */
bool cti_sink_switching_off_matters(const cti_sink *sink);

/* Every event comes to one of these as well. */

/* Needed under CTI_READ_COUNTS, after the event's other calls. Each kind has its own small number, below 256, and its
 * name is a literal. */
void cti_sink_count(cti_sink *sink, uint64_t time, uint8_t kind, const char *name);

void cti_sink_note_any_time(cti_sink *sink, uint64_t time);

/* Enough for any other read. */
static inline void cti_sink_note_time(cti_sink *sink, uint64_t time)
{
    if (CTI_LIKELY(sink->has_times && time >= sink->last_time && cti_sink_in_window(sink, time)))
        sink->last_time = time;
    else
        cti_sink_note_any_time(sink, time);
}

#endif
