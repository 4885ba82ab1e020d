/* Finding out why a request is taking long. */
#ifndef CTI_P2P_LIVENESS_H
#define CTI_P2P_LIVENESS_H

#include "cti/p2p/request.h"

/* True if checks have found that all who could complete it, or one of a collective's messages, have finalised. */
bool cti_request_has_no_peer(CTI_Request request);

/* Fails the request's group if a member has died or ranks are in different collectives, and finds out whether the
 * request still has a peer. Call it at intervals. */
void cti_liveness_check(CTI_Request request);

/* Only the part that concerns the request's own peers, for one whose group has just been checked. */
void cti_liveness_check_peers(CTI_Request request);

/* Polls until nothing more comes, so that all that a departed peer had sent has been delivered. */
void cti_receive_leftovers(cti_endpoint *endpoint);

/* Fails the group of a request that has no peer, unless what they sent before they finalised completes it. */
void cti_liveness_give_up(CTI_Request request);

/* Fails the request's group, naming the ranks that are awaited in it. */
void cti_liveness_time_out(CTI_Request request);

#endif
