/* What one rank knows: its endpoint, the endpoint's groups, and the messages that wait in them. */
#ifndef CTI_P2P_STATE_H
#define CTI_P2P_STATE_H

#include "cti/backend.h"
#include "cti/base/array.h"
#include "cti/event/hub.h"
#include "cti/message.h"
#include "cti/p2p/frame.h"

typedef struct cti_rendezvous cti_rendezvous;

/* The frames for one peer that the backend has had no room for. */
typedef struct {
    cti_list items;
    cti_link link; /* in the endpoint's busy_backlogs, while there are any */
} cti_backlog;

/* One rank's connection to one backend, and all that its groups share. A "member" is a rank as the backend numbers it.
 */
typedef struct {
    CTI_Backend backend; /* a copy, so slots that an older table lacks are NULL */
    void *state;
    CTI_Backend_host host;
    CTI_Backend_job job;
    bool crowded; /* this node has more ranks than cores */

    bool has_deferred_work; /* see progress.h */
    bool has_new_failure;   /* some group has failed, and its requests have yet to be ended */
    bool in_callback;       /* an event's callback is running */
    uint64_t moves;         /* grows whenever a frame comes or goes */
    uint64_t last_id;       /* of a request or message */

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

    char *scratch; /* for the collective in progress */
    size_t scratch_size;
} cti_endpoint;

/* A message that has arrived. One that has to wait for its receive is followed in memory by its data. */
typedef struct {
    cti_link link;    /* among its source's unexpected messages */
    cti_link arrival; /* in its group's arrivals */
    cti_header header;
    uint64_t id;
    size_t size;
    int member;      /* that sent it */
    cti_offer offer; /* if it came as an OFFER */
} cti_message;

/* No receive in the first matches a message in the second. */
typedef struct {
    cti_list posted, unexpected;
} cti_queues;

/* Each source has queues of its own, so that one's backlog does not slow the matching of another's messages. */
typedef struct {
    cti_queues user, collective;
    cti_entry waiting; /* from its latest WAITING frame */
} cti_source;

enum { CTI_REMEMBERED_ENTRIES = 4 };

struct CTI_Group_s {
    cti_endpoint *endpoint;
    uint32_t context; /* names the group in frames */
    int rank;
    int size;     /* 0 if frames have come before this rank has finished making the group */
    int *members; /* by rank; NULL if each rank is the member with the same number */
    size_t holds; /* the caller's handle and requests */

    int failure;
    char *failure_text;
    bool failure_settled, must_tell;
    int next_to_check;   /* the members are checked for liveness in turn */
    uint32_t last_check; /* when a call that does not wait last checked them */

    CTI_ARRAY(cti_source *) sources; /* by rank, made on first use */
    cti_list any_source_receives;
    cti_list arrivals; /* the users' unexpected messages from all sources, oldest first */

    cti_entry entry; /* the latest collective */
    cti_entry earlier[CTI_REMEMBERED_ENTRIES];
    struct cti_topology *topology; /* made by cti/coll, as one block from malloc */

    uint64_t bytes_sent, bytes_received;
    cti_hub events;
};

#endif
