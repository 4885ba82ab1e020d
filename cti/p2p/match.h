/* Pairing messages with receives. */
#ifndef CTI_P2P_MATCH_H
#define CTI_P2P_MATCH_H

#include "cti/p2p/request.h"

/* The host table's deliver: every frame that arrives comes through here. */
void cti_deliver(void *core, int peer, const void *frame, size_t size);

/* Delivers a message that this rank sends to itself. */
void cti_match_own(CTI_Group group, const cti_header *header, const cti_span *data);

/* Drops the messages from outsiders that were queued before the group knew its members. */
void cti_match_drop_outsiders(CTI_Group group);

void cti_receive_start(CTI_Request receive);

/* Completes a receive that is still posted. */
void cti_receive_withdraw(CTI_Request receive, int result);

/* Completes the probe if a message that it matches is waiting. */
void cti_probe_search(CTI_Request probe);

#endif
