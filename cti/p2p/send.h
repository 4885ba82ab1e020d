/* Starting a send. */
#ifndef CTI_P2P_SEND_H
#define CTI_P2P_SEND_H

#include "cti/p2p/outbox.h"

/* The fast path: a small contiguous message needs no request, and raises no events. False if it was not sent. */
static inline bool cti_send_at_once(CTI_Group group, const cti_span *span, int peer, int tag,
                                    const cti_operation *operation)
{
    if (span->type || span->size > CTI_EAGER_LIMIT || peer == group->rank || group->failure) return false;
    cti_endpoint *endpoint = group->endpoint;
    const int member = cti_group_member(group, peer);
    const cti_header header = cti_message_header(group, CTI_FRAME_EAGER, tag, operation);
    if (endpoint->has_deferred_work && endpoint->backlogs[member].items.first) return false;
    if (cti_outbox_try(endpoint, member, &header, span->source, span->size) != CTI_SUCCESS) return false;
    group->bytes_sent += span->size;
    return true;
}

enum {
    CTI_SEND_SENDER_WAITS = 1, /* the caller will do nothing but wait for this send, so it can share the copying */
    CTI_SEND_SYNCHRONOUS = 2,  /* it completes only once a receive has matched it */
};

void cti_send_start(CTI_Request send, unsigned flags);

#endif
