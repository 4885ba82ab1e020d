/* Moving a large or synchronous message once it has matched: by a single copy, by a transfer of the backend's, or in
 * fragments. frame.h has the protocol. */
#ifndef CTI_P2P_RENDEZVOUS_H
#define CTI_P2P_RENDEZVOUS_H

#include "cti/p2p/request.h"

void cti_rendezvous_offer(CTI_Request send, bool sender_waits);

/* These two run while the backend delivers, and leave whatever needs the backend to cti_rendezvous_progress. */
void cti_rendezvous_answer(CTI_Request receive, const cti_offer *offer);
void cti_rendezvous_take_frame(CTI_Group group, const cti_header *header, const cti_span *payload);

void cti_rendezvous_progress(cti_endpoint *endpoint);

/* Ends the group's large messages with its failure. Afterwards nothing touches their buffers. */
void cti_rendezvous_abandon(CTI_Group group);

void cti_rendezvous_free_all(cti_endpoint *endpoint);

#endif
