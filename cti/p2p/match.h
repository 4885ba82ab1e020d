/* Pairing messages with receives. */
#ifndef CTI_P2P_MATCH_H
#define CTI_P2P_MATCH_H

#include "cti/p2p/request.h"

/* The host table's deliver: every frame that arrives comes through here. */
void cti_deliver(void *core, int peer, const void *frame, size_t size);

/* Delivers a message that this rank sends to itself. A synchronous send stays posted until a receive matches it. */
void cti_match_own(CTI_Request send, bool synchronous);

/* Drops the messages from outsiders that were queued before the group knew its members. */
void cti_match_drop_outsiders(CTI_Group group);

void cti_receive_start(CTI_Request receive);

/* Completes a request that is still posted. */
void cti_request_withdraw(CTI_Request request, int result);

/* Completes a failed group's posted requests, and frees its messages, which nothing can receive any more. */
void cti_match_abandon(CTI_Group group);

/* Completes the probe if a message that it matches is waiting. */
void cti_probe_search(CTI_Request probe);

#endif
