/* Whether a rank on another node is alive, has finalised or has died.
 *
 * No libfabric provider tells, the launcher need not, and a live rank may stay outside CTI for hours. So each rank
 * listens on a TCP port, and its kernel refuses a visit once the rank is gone. To tell how it went, a rank that
 * finalises first hands the set of finalised ranks, with itself in it, to the next rank that is staying. Visits are
 * brief, so a rank holds three descriptors at most, whatever the size of the job. */
#ifndef CTI_BACKENDS_PMIX_LIFELINE_H
#define CTI_BACKENDS_PMIX_LIFELINE_H

#include "cti/backend.h"

#include <netinet/in.h>

typedef union {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} cti_ip_address;

/* What other ranks need to visit one. Plain bytes. */
typedef struct {
    cti_ip_address address;
    uint64_t token; /* so that a later owner of the port is not taken for the rank, and strangers learn nothing */
} cti_lifeline_card;

typedef struct cti_lifeline cti_lifeline;

/* Listens on a free port of the interface that has this address, and answers from now on. */
int cti_lifeline_open(const CTI_Backend_host *host, int rank, int size, const cti_ip_address *interface,
                      cti_lifeline_card *card, cti_lifeline **made);
void cti_lifeline_add_peer(cti_lifeline *lifeline, int peer, const cti_lifeline_card *card);

/* Visits a peer that is known to be there. NULL if it answers, and else why not. */
const char *cti_lifeline_check(cti_lifeline *lifeline, int peer);

/* The latest verdict. Asking has it renewed in the background, once a second at most. */
CTI_Peer_state cti_lifeline_state(cti_lifeline *lifeline, int peer);

/* Makes known that this rank has finalised. */
void cti_lifeline_leave(cti_lifeline *lifeline);
void cti_lifeline_free(cti_lifeline *lifeline);

#endif
