/* Finding out why a request is taking long. */
#ifndef CTI_P2P_LIVENESS_H
#define CTI_P2P_LIVENESS_H

#include "cti/p2p/request.h"

/* All who could complete it have finalised. One check is not enough: a peer may have left because of a failure, and
 * news of that cause may still be on its way. */
static inline bool cti_request_has_no_peer(CTI_Request request)
{
    return request->checks_without_peer >= 2;
}

/* Fails the request's group if a member has died or ranks are in different collectives, and finds out whether the
 * request still has a peer. Call it at intervals. */
void cti_liveness_check(CTI_Request request);

/* Only the part that concerns the request's own peers, for one whose group has just been checked. */
void cti_liveness_check_peers(CTI_Request request);

/* Fails the group of a request that has no peer, unless what they sent before they finalised completes it. */
void cti_liveness_give_up(CTI_Request request);

/* Fails the request's group, naming the ranks that are awaited in it. */
void cti_liveness_time_out(CTI_Request request);

#endif
