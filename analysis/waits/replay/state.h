/* What the parts of a replay share.
 *
 * records.c turns a thread's records into mail. A message's two ends meet at the rank that reads its receiver
 * (messages.c), and the members of a collective at a rank chosen by its number (collectives.c). Answers go back to the
 * rank that reads the caller, where calls.c charges the wait. replay.c runs this in rounds. */
#ifndef ANALYSIS_WAITS_REPLAY_STATE_H
#define ANALYSIS_WAITS_REPLAY_STATE_H

#include "analysis/waits/base/pool.h"
#include "analysis/waits/replay/replay.h"
#include "cti/message.h"

/* Mail */

/* One end of a message. */
typedef struct {
    uint64_t time; /* of its record */
    uint64_t bytes;
    Arrival start;     /* at its starting call */
    uint32_t location; /* of its record */
    uint32_t handle;   /* a send's request or a receive's call, or 0 if it needs no answer */
    bool is_selected;  /* set only if messages are wanted */
} End;

typedef struct {
    uint32_t communicator, tag;
    uint32_t sender, receiver; /* processes */
} Channel;

/* One member's part in a collective. */
typedef struct {
    Arrival begin;
    uint64_t idle_from; /* later than its begin by the time of the tasks that it ran meanwhile */
    uint64_t end;
    uint32_t path;
    uint32_t root; /* a process, or NO_PROCESS */
    uint16_t operation;
    uint8_t pattern;
    bool sends, receives;
} Member;

typedef struct {
    enum { MAIL_SEND, MAIL_MEMBER, MAIL_POSTED, MAIL_WAIT } kind;
    union {
        struct {
            Channel channel;
            End end;
        } send;
        struct {
            uint32_t communicator, number;
            Member member;
        } collective;
        struct {
            uint32_t request;
            Arrival at;
        } posted;
        Wait wait;
    };
} Mail;

typedef CTI_ARRAY(Mail) Mailbox;

typedef struct {
    Mailbox *outboxes; /* by rank */
    Mailbox inbox;
    size_t *counts; /* of the mail for each rank, and then of that from each */
    CTI_Request *transfers;
} Post;

/* What is pending */

/* A call that completes messages, until it has been left and all their other ends are known. */
typedef struct {
    Wait wait; /* for the latest sender so far, if late.time is after from */
    uint64_t leave;
    uint32_t unanswered; /* plus 1 until it is left */
    uint32_t sends;      /* the first of the requests that it completes */
} Call;

/* A send that may have to wait, or a posted receive. */
typedef struct {
    uint32_t next;   /* among those that its call completes */
    uint32_t round;  /* in which it was made */
    Arrival posted;  /* the receive's starting call */
    uint64_t number; /* of a send, in its process */
    uint32_t call;   /* that completes it */
    bool is_send, is_answered, is_closed;
} Request;

/* In a channel's queue: an end whose partner has not come, or the place of `end.bytes` ends that were given up. */
typedef struct {
    uint32_t next;
    uint32_t round;
    End end;
    bool is_abandoned;
} QueuedEnd;

/* A collective whose members have not all come. */
typedef struct {
    CTI_ARRAY(Member) members;
    uint32_t expected;
    uint32_t round; /* in which the latest came */
} Instance;

/* What is read */

typedef struct {
    uint64_t enter;
    uint64_t in_callees;
    uint32_t path;
    uint32_t entry; /* in the history, if has_entry */
    uint32_t call;  /* or 0 */
    uint8_t kind;   /* as its path says */
    bool starts_mpi, has_entry;
    bool starts_phase; /* an outermost call of the selected region */
} Frame;

typedef struct {
    uint32_t location, process;
    Track *track;
    CTI_Location_reader source; /* NULL after the last record */
    const CTI_Batch *batch;
    size_t next; /* in the batch */

    CTI_ARRAY(Frame) frames; /* the first stands for being in no region */
    CTI_ARRAY(uint32_t) teams;
    Span window;         /* the selected times, which are none if the thread is not selected */
    uint64_t in_phase;   /* of those, the time in the selected region */
    uint64_t first_time; /* of its records */
    Span span;           /* of its events of all kinds, once it has ended */
    size_t batch_count;
    uint64_t collective_begin;
    bool in_collective;
    uint64_t in_mpi[CALL_KIND_COUNT]; /* the time of MPI calls, by the outermost one's kind */
} Thread;

typedef struct {
    Thread *threads;
    size_t thread_count;
    uint64_t sends;
    size_t records; /* read in the latest round */
} OwnProcess;

typedef struct {
    uint32_t members;   /* that will come to no further collective */
    size_t ended_count; /* when they were counted */
} Absence;

typedef struct {
    Trace *trace;
    const Run *run;
    Processes *processes;
    const Wanted *wanted;
    Results *results;
    History history;
    uint32_t round;
    uint32_t abandon_before; /* what is pending from before this round is given up */
    bool is_over;            /* all has been read, and this round gives up what is left */
    bool watches_clocks;
    bool *selected;                         /* by location */
    uint8_t patterns[CTI_COLLECTIVE_LIMIT]; /* by operation */

    CTI_ARRAY(Thread) threads;
    CTI_ARRAY(OwnProcess) own; /* from processes->first_own */
    uint8_t *ended;            /* by process: it had no records left after an earlier round */
    size_t ended_count;
    uint8_t *never_receives; /* by process: the trace has no receive of it. All 0 until has_sought_receives */
    bool has_sought_receives;

    Post post;

    POOL(Call) calls;
    POOL(Request) requests;
    KeyMap request_by_id;

    POOL(QueuedEnd) ends;
    KeyMap channels;
    CTI_ARRAY(Message) messages; /* matched in this round, if they are wanted */

    POOL(Instance) instances;
    KeyMap instance_by_number;
    size_t member_room; /* summed over the instances */
    KeyMap collective_counts;
    CTI_ARRAY(Absence) absences; /* by communicator */
} Replay;

/* records.c */

/* Opens the thread's location and reads its first batch. */
int thread_open(Replay *replay, Thread *thread);

/* Of the next record of a thread that has one. */
static inline uint64_t thread_next_time(const Thread *thread)
{
    return thread->batch->records[thread->next].time;
}

/* Reads up to *budget records, and subtracts their number. Stops at any that is later than `horizon`, and at one that
 * communicates and is later than `turn_end`. */
int thread_read(Replay *replay, Thread *thread, uint64_t horizon, uint64_t turn_end, size_t *budget);

/* mail.c */

int mail_init(Replay *replay);
void mail_free(Replay *replay);

/* To another rank. What is for this one is handled at once, which is as good: only the order within a channel matters.
 */
static inline int mail_send(Replay *replay, int rank, Mail mail)
{
    return CTI_ARRAY_PUSH(&replay->post.outboxes[rank], mail);
}

/* Collective. Handles the mail that others have sent, unless `result` is a failure. Returns the first failure. */
int mail_exchange(Replay *replay, int result);

/* messages.c */

int message_add_end(Replay *replay, const Channel *channel, const End *end, bool is_send);
int messages_abandon(Replay *replay);

/* Collective. Reads ahead to find the processes that never receive, and leaves the sends to them unmatched from now on.
 * Some tracers record no receives that complete in a wait. A failure may be this rank's alone. */
int messages_seek_receives(Replay *replay);

/* Collective. Passes the round's messages to the callback that wants them. */
int messages_deliver(Replay *replay);

/* collectives.c */

/* Sends a member to where its collective is matched. */
int collective_join(Replay *replay, uint32_t communicator, const Member *member);
int collective_add_member(Replay *replay, uint32_t communicator, uint32_t number, const Member *member);
int collectives_abandon(Replay *replay);

#endif
