/* The failure detector: whether a rank on another node is alive, has finalised or has died.
 *
 * Neither libfabric nor the launcher reliably tells, and a live rank may stay outside CTI for hours. So each rank
 * listens on a TCP port, and a refused connection means that it is gone. To tell an exit from a death, a rank that
 * finalises first sends the set of finalised ranks, itself included, to the next rank that has not finalised. Each
 * query is a short connection, so a rank holds three descriptors at most, whatever the size of the job. */
#ifndef CTI_BACKENDS_PMIX_DETECTOR_H
#define CTI_BACKENDS_PMIX_DETECTOR_H

#include "cti/backend.h"

#include <netinet/in.h>

typedef union {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} cti_ip_address;

/* What other ranks need to query this one. Plain bytes. */
typedef struct {
    cti_ip_address address;
    uint64_t token; /* so that a later owner of the port is not taken for the rank, and strangers learn nothing */
} cti_detector_contact;

typedef struct cti_detector cti_detector;

/* Listens on a free port of the interface that has this address, and answers from now on. */
int cti_detector_open(const CTI_Backend_host *host, int rank, int size, const cti_ip_address *interface,
                      cti_detector_contact *contact, cti_detector **made);
void cti_detector_add_peer(cti_detector *detector, int peer, const cti_detector_contact *contact);

/* Queries a peer that is known to be alive. NULL if it answers, and else why not. */
const char *cti_detector_check(cti_detector *detector, int peer);

/* The latest known state. Asking starts a query in the background, once a second at most. */
CTI_Peer_state cti_detector_state(cti_detector *detector, int peer);

/* Makes known that this rank has finalised. */
void cti_detector_leave(cti_detector *detector);
void cti_detector_free(cti_detector *detector);

#endif
