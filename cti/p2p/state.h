/* What one rank knows: its endpoint, the endpoint's groups, and the messages that wait in them. */
#ifndef CTI_P2P_STATE_H
#define CTI_P2P_STATE_H

#include "cti/backend.h"
#include "cti/base/bytes.h"
#include "cti/event/hub.h"
#include "cti/message.h"
#include "cti/p2p/frame.h"
#include "cti/p2p/queue.h"

typedef struct cti_operation cti_operation;
typedef struct cti_rendezvous cti_rendezvous;

/* The frames for one peer that the backend has had no room for. */
typedef struct {
    cti_list items;
    cti_link link; /* in the endpoint's busy_backlogs, while there are any */
} cti_backlog;

/* One rank's connection to one backend, and all that its groups share.
 * A "member" is a rank as the backend numbers it. */
typedef struct {
    CTI_Backend backend; /* a copy, so slots that an older table lacks are NULL */
    void *state;
    CTI_Backend_host host;
    CTI_Backend_job job;
    bool crowded; /* this node has more ranks than cores */

    bool has_deferred_work; /* see progress.h */
    bool has_new_failure;   /* some group has failed, and its requests have yet to be ended */
    bool in_callback;       /* a user's function may be running inside progress, and must not communicate */
    uint64_t moves;         /* grows whenever a frame comes or goes */
    uint64_t last_id;       /* of a request or message */

    int failure;          /* the latest error that concerned every group */
    bool *has_failed;     /* by member: it is known to have died, or to have finalised while it was awaited */
    uint64_t *seen_alive; /* by member: when a liveness check last found it so */

    size_t queued_bytes, queue_limit; /* of other ranks' messages that wait for a receive */
    bool may_hold_senders;            /* some of those may be a checkpoint's, and unanswered (see checkpoint.h) */

    CTI_Group recent_group;      /* that the last frame was for */
    CTI_ARRAY(CTI_Group) groups; /* sorted by context */
    uint32_t next_context;       /* lower ones are in use, or never will be again */
    int held_groups;             /* those for which the caller still has a handle or a request */

    cti_backlog *backlogs; /* by member */
    cti_list busy_backlogs;
    char *staging;                     /* one packed fragment, kept until the backend takes it */
    const struct cti_outgoing *staged; /* the item that it belongs to */

    CTI_ARRAY(cti_rendezvous *) rendezvous; /* by handle */
    cti_list spare_rendezvous, due_rendezvous, transfers;

    CTI_ARRAY(CTI_Request) requests; /* every one that was allocated, spare or not */
    cti_list spare_requests;

    size_t background_count; /* unfinished non-blocking collectives and freed requests, which any call must move on */
    cti_list ready_requests; /* those among them whose on_ready is due */
    cti_list operations;     /* the non-blocking collectives whose requests the caller still has */

    cti_list spare_messages; /* small ones, kept to save allocations */
    size_t spare_message_count;

    void *scratch; /* kept by cti/coll between collectives, as one block from malloc */
} cti_endpoint;

/* A message that has arrived. One that has to wait for its receive is followed in memory by its data. */
typedef struct {
    cti_queue_entry entry;   /* among its source's unexpected messages */
    cti_queue_entry arrival; /* in its group's arrivals */
    cti_header header;
    uint64_t id;
    size_t size;
    int member;           /* that sent it */
    cti_offer offer;      /* if it came as an OFFER */
    CTI_Request own_send; /* NULL, or the synchronous send by which this rank sent it to itself */
} cti_message;

static inline cti_message *cti_message_of(cti_queue_entry *entry)
{
    return CTI_OWNER(entry, cti_message, entry);
}

/* True for a small message of a checkpoint, whose sender waits for an answer. */
static inline bool cti_message_is_checkpoint(const cti_message *message)
{
    return message->header.kind == CTI_FRAME_OFFER && message->header.signature.call != CTI_CALL_NONE &&
           message->size <= CTI_EAGER_LIMIT;
}

/* No receive in the first matches a message in the second. */
typedef struct {
    cti_queue posted, unexpected;
} cti_queues;

/* What has come through a channel, and how much of that has been read. */
typedef struct {
    cti_writer arrived;
    size_t read;
} cti_channel_buffer;

/* Each source has queues of its own, so that one's backlog does not slow the matching of another's messages. */
typedef struct {
    cti_queues user, collective;
    cti_entry waiting; /* from its latest WAITING frame */
    size_t queued_bytes;
    cti_channel_buffer channels[CTI_CHANNEL_COUNT];
} cti_source;

enum { CTI_REMEMBERED_ENTRIES = 8 };

struct CTI_Group_s {
    cti_endpoint *endpoint;
    uint32_t context; /* names the group in frames */
    int rank;
    int size;              /* 0 if frames have come before this rank has finished making the group */
    int *members;          /* by rank; NULL if each rank is the member with the same number */
    size_t holds;          /* the caller's handle and requests */
    size_t freed_requests; /* that are unfinished, and keep the group but not the endpoint */

    int failure;
    char *failure_text;
    int failed_rank; /* that caused it, or CTI_NO_RANK */
    bool failure_settled, must_tell;
    bool shrink_has_failed; /* which leaves its channel out of step */
    int next_to_check;      /* the members are checked for liveness in turn */
    uint32_t last_check;    /* when a call that does not wait last checked them */

    CTI_ARRAY(cti_source *) sources; /* by rank, made on first use */
    cti_queue any_source_receives;
    cti_queue arrivals; /* the users' unexpected messages from all sources, oldest first */

    cti_entry entry; /* the latest collective */
    cti_entry earlier[CTI_REMEMBERED_ENTRIES];
    cti_list unfinished;           /* non-blocking collectives, oldest first */
    cti_operation *checkpoint;     /* NULL, or the one among them that holds back all later collectives */
    struct cti_topology *topology; /* made by cti/coll, as one block from malloc */

    uint64_t bytes_sent, bytes_received;
    cti_hub events;
};

#endif
