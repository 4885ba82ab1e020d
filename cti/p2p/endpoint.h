/* Making and ending an endpoint, and the groups and requests that keep it open. */
#ifndef CTI_P2P_ENDPOINT_H
#define CTI_P2P_ENDPOINT_H

#include "cti/p2p/request.h"

/* The host table for a backend's calls outside any endpoint. */
extern const CTI_Backend_host cti_unattached_host;

/* Opens the backend, and gives the group of all its ranks. poll_host is for the host table, and may be NULL. */
int cti_endpoint_open(const CTI_Backend *backend, const void *origin, void (*poll_host)(void), CTI_Group *everyone);

/* Waits for the sends whose requests were freed, and frees its groups and requests too. */
int cti_endpoint_close(cti_endpoint *endpoint);

/* Makes the group for a context that all its members have agreed on. Takes `members` over, even on failure. */
int cti_group_establish(cti_endpoint *endpoint, uint32_t context, int rank, int size, int *members, CTI_Group *made);

/* Drops one hold. The last one ends the group, and the endpoint's last group ends the endpoint. */
int cti_group_release(CTI_Group group);

/* A request that outlives its call. It holds its group and its type until it is freed. */
int cti_request_new(CTI_Group group, CTI_Event_subject role, const cti_span *span, int peer, int tag,
                    CTI_Request *made);

/* A collective's must be complete. A message's that is not goes on in the background. */
void cti_request_free(CTI_Request request);

#endif
