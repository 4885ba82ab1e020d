/* Finding out why a request is taking long. */
#ifndef CTI_P2P_LIVENESS_H
#define CTI_P2P_LIVENESS_H

#include "cti/p2p/request.h"

CTI_Peer_state cti_member_state(CTI_Group group, int rank);

/* Fails the request's group if a member has died or ranks are in different collectives, and finds out whether the
 * request is deserted. Call it at intervals. */
void cti_liveness_check(CTI_Request request);

/* Only the part that concerns the request's own peers, for one whose group has just been checked. */
void cti_liveness_check_peers(CTI_Request request);

/* Fails a deserted request's group, unless what its peers sent before they finalised completes it. */
void cti_liveness_give_up(CTI_Request request);

/* Fails the request's group, naming the ranks that are awaited in it. */
void cti_liveness_time_out(CTI_Request request);

#endif
