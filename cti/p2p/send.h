/* Starting a send. */
#ifndef CTI_P2P_SEND_H
#define CTI_P2P_SEND_H

#include "cti/p2p/outbox.h"

/* The header of a message, or of a frame that speaks for the collective in progress. */
static inline cti_header cti_header_make(CTI_Group group, cti_frame_kind kind, int tag, bool collective)
{
    return (cti_header){.kind = kind,
                        .context = group->context,
                        .source = group->rank,
                        .tag = tag,
                        .signature = collective ? group->entry.signature : (cti_signature){0}};
}

/* The usual small message needs no request, and raises no events. False if this one needs cti_send_start. */
static inline bool cti_send_at_once(CTI_Group group, const cti_span *span, int peer, int tag, bool collective)
{
    if (span->type || span->size > CTI_EAGER_LIMIT || peer == group->rank || group->failure) return false;
    cti_endpoint *endpoint = group->endpoint;
    const int member = cti_group_member(group, peer);
    const cti_header header = cti_header_make(group, CTI_FRAME_EAGER, tag, collective);
    if (endpoint->has_chores && endpoint->backlogs[member].parcels.first) return false;
    if (cti_outbox_try(endpoint, member, &header, span->source, span->size) != CTI_SUCCESS) return false;
    group->bytes_sent += span->size;
    return true;
}

/* attended: the caller will do nothing but wait for this send. */
void cti_send_start(CTI_Request send, bool attended);

#endif
