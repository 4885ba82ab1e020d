/* Frames on their way to the backend. Those that it has no room for wait here, in order, for each peer. */
#ifndef CTI_P2P_OUTBOX_H
#define CTI_P2P_OUTBOX_H

#include "cti/p2p/request.h"

/* Gives the backend's answer. An error has failed the groups that hold the member. */
static inline int cti_outbox_try(cti_endpoint *endpoint, int member, const cti_header *header, const void *payload,
                                 size_t size)
{
    const int status = endpoint->backend.send(endpoint->state, member, header, sizeof *header, payload, size);
    if (CTI_UNLIKELY(status != CTI_SUCCESS && status != CTI_BACKEND_BUSY)) cti_member_fail(endpoint, member, status);
    return status;
}

/* Called each time the backend takes a frame of the request's, with the payload's size. */
typedef void cti_on_sent(CTI_Request request, size_t size, bool is_last);

/* These two only queue, so they are safe while the backend delivers. If memory runs out, they fail the group. */

/* The send's data: an EAGER frame, or as many DATA frames as it takes. */
void cti_outbox_add_data(CTI_Request send, const cti_header *header, const cti_span *data, cti_on_sent *on_sent);

/* Any other frame, whose payload is copied. The last two are NULL if no request waits for it to leave. */
void cti_outbox_add_control(CTI_Group group, int peer, const cti_header *header, const void *payload, size_t size,
                            CTI_Request request, cti_on_sent *on_sent);

void cti_outbox_flush(cti_endpoint *endpoint);

/* Flushes until nothing waits, or for a second. */
void cti_outbox_drain(cti_endpoint *endpoint);

/* Drops what waits for a failed group's requests, and completes its small sends. With no group, drops everything. */
void cti_outbox_drop(cti_endpoint *endpoint, CTI_Group group);

#endif
