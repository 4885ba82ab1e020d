/* Replaying a trace: reading all its CPU threads side by side, matching their messages and collectives, and finding
 * their waits. The whole trace is read whatever is selected, since matching counts from its start and needs the
 * partners. Only the results are limited to the selection. */
#ifndef ANALYSIS_WAITS_REPLAY_REPLAY_H
#define ANALYSIS_WAITS_REPLAY_REPLAY_H

#include "analysis/waits/causes/history.h"
#include "analysis/waits/replay/clocks.h"

/* Of messages between the ranks of the analysis. */
enum { TAG_MAIL = 1, TAG_PATH };

typedef struct {
    uint64_t send_time, receive_time, bytes;
    uint32_t sender, receiver; /* locations */
    uint32_t tag;
} Message;

/* Gets a round's messages on rank 0, in an order that depends on the trace alone. */
typedef int MessageCallback(const Message messages[], size_t count, void *arg);

typedef struct {
    bool matching; /* without it, the trace is read only if its clocks may have to be aligned */
    bool waits;    /* the results hold them in any case; this asks for notes on those that the trace cannot show */
    CauseScope causes;
    bool path;
    size_t bins;
    MessageCallback *on_messages;
    void *arg;
    size_t first_messages; /* if not 0, the trace keeps that many in place of on_messages */
    size_t first_batches;  /* if not 0, each thread ends after that many batches of records */
} Wanted;

static inline bool wants_messages(const Wanted *wanted)
{
    return wanted->on_messages || wanted->first_messages;
}

/* What lasts from one replay of a trace to the next. */
typedef struct {
    const Run *run;
    Span window;
    Processes processes;
    Paths paths;
    Clocks clocks;
    KeyMap cancelled; /* the sends that a replay found to be cancelled, by process and number */

    /* On rank 0: the first messages of the latest replay, and the number of the others. */
    CTI_ARRAY(Message) messages;
    uint64_t later_messages;
} Trace;

/* The selected window of a location, less its start-up. */
int trace_window_of(const Trace *trace, uint32_t location, Span *window);

/* Collective, with the same status on every rank. Fills zeroed results, which the caller frees in any case.
 * The reader must have no window. */
int replay_trace(Trace *trace, const Wanted *wanted, Results *results);

#endif
