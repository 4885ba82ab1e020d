/* One rank's connection to one backend, and all that its groups share. */
#ifndef CTI_P2P_ENDPOINT_H
#define CTI_P2P_ENDPOINT_H

#include "cti/backend.h"
#include "cti/base/array.h"
#include "cti/base/list.h"
#include "cti/message.h"

typedef struct cti_parcel cti_parcel;
typedef struct cti_rendezvous cti_rendezvous;

/* The frames for one peer that the backend has had no room for. */
typedef struct {
    cti_list parcels;
    cti_link link; /* in the endpoint's list, while there are any */
} cti_backlog;

typedef struct {
    CTI_Backend backend; /* a copy, so slots that an older table lacks are NULL */
    void *state;
    CTI_Backend_host host;
    CTI_Backend_job job;
    bool crowded; /* this node has more ranks than cores */

    bool has_chores;  /* progress has more to do than to poll */
    bool in_callback; /* of an event */
    uint64_t moves;   /* grows whenever a frame comes or goes */
    uint64_t last_id;

    CTI_Group recent_group;
    CTI_ARRAY(CTI_Group) groups; /* by context */
    uint32_t next_context;       /* those below are in use, or never will be again */
    int held_groups;             /* that the caller has yet to free, or whose requests it has yet to see */
    bool has_unsettled_failure;

    cti_backlog *backlogs; /* by peer */
    cti_list busy_backlogs;
    char *staging;            /* one packed fragment */
    const cti_parcel *staged; /* whose next fragment that is */

    CTI_ARRAY(cti_rendezvous *) rendezvous; /* by handle */
    cti_list spare_rendezvous, due_rendezvous, transfers;

    CTI_ARRAY(CTI_Request) requests; /* all that were ever given to the caller */
    cti_list spare_requests;

    char *scratch; /* for the collective in progress */
    size_t scratch_size;
} cti_endpoint;

extern const CTI_Backend_host cti_unattached_host;

/* Opens the backend, and gives the group of all its ranks. */
int cti_endpoint_open(const CTI_Backend *backend, const void *origin, CTI_Group *everyone);

/* Frees its groups and requests too. */
int cti_endpoint_close(cti_endpoint *endpoint);

void cti_endpoint_do_chores(cti_endpoint *endpoint);
void cti_endpoint_break(cti_endpoint *endpoint, int code);

static inline void cti_progress(cti_endpoint *endpoint)
{
    const int status = endpoint->backend.progress(endpoint->state);
    if (CTI_UNLIKELY(status != CTI_SUCCESS)) cti_endpoint_break(endpoint, status);
    if (CTI_UNLIKELY(endpoint->has_chores)) cti_endpoint_do_chores(endpoint);
}

static inline bool cti_is_flushed(const cti_endpoint *endpoint)
{
    return !endpoint->backend.flushed || endpoint->backend.flushed(endpoint->state);
}

static inline int cti_endpoint_node(const cti_endpoint *endpoint, int peer)
{
    return endpoint->job.nodes ? endpoint->job.nodes[peer] : 0;
}

#endif
