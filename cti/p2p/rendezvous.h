/* Moving a large message once it has matched: by a single copy, by a transfer of the backend's, or in fragments.
 * frame.h has the protocol. */
#ifndef CTI_P2P_RENDEZVOUS_H
#define CTI_P2P_RENDEZVOUS_H

#include "cti/p2p/frame.h"
#include "cti/p2p/request.h"

void cti_rendezvous_offer(CTI_Request send, bool attended);

/* These two run while the backend delivers, and leave whatever needs the backend to cti_rendezvous_progress. */
void cti_rendezvous_answer(CTI_Request receive, const cti_offer *offer);
void cti_rendezvous_hear(CTI_Group group, const cti_header *header, const cti_span *payload);

void cti_rendezvous_progress(cti_endpoint *endpoint);

/* The request completes once every byte is settled and every hold released. */
void cti_rendezvous_settle(cti_rendezvous *rendezvous, size_t bytes);
void cti_rendezvous_hold(cti_rendezvous *rendezvous);
void cti_rendezvous_release(cti_rendezvous *rendezvous);

/* Ends the group's large messages with its failure. Afterwards nothing touches their buffers. */
void cti_rendezvous_abandon(CTI_Group group);

void cti_rendezvous_free_all(cti_endpoint *endpoint);

#endif
