/* Pairing messages with receives. */
#ifndef CTI_P2P_MATCH_H
#define CTI_P2P_MATCH_H

#include "cti/p2p/frame.h"
#include "cti/p2p/request.h"

/* A message that has arrived. One that has to wait for its receive is followed in memory by its data. */
typedef struct {
    cti_link link;    /* in its lane */
    cti_link arrival; /* in its group's arrivals */
    cti_header header;
    uint64_t id;
    size_t size;
    int member;      /* its sender's rank on the endpoint */
    cti_offer offer; /* if the header says so */
} cti_message;

/* The backend's way in. */
void cti_deliver(void *core, int peer, const void *frame, size_t size);

/* Delivers a message that this rank sends to itself. */
void cti_match_own(CTI_Group group, const cti_header *header, const cti_span *data);

/* Drops what came from strangers before the group knew its members. */
void cti_match_drop_strangers(CTI_Group group);

void cti_receive_start(CTI_Request receive);

/* Completes a receive that is still posted. */
void cti_receive_withdraw(CTI_Request receive, int result);

/* Completes the probe if a message that it matches is waiting. */
void cti_probe_search(CTI_Request probe);

#endif
