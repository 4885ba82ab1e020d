/* The connection to the PMIx launcher, and what it says about the job. */
#ifndef CTI_BACKENDS_PMIX_CLIENT_H
#define CTI_BACKENDS_PMIX_CLIENT_H

#include "cti/backend.h"

#include <stdatomic.h>

typedef struct {
    const CTI_Backend_host *host;
    int rank;
    int size;
    int node;      /* the lowest rank on this node */
    int node_size; /* the ranks on it */
} cti_pmix_client;

/* Set from PMIx's own thread. Like PMIx's connection, it belongs to the process. */
extern atomic_bool cti_pmix_launcher_lost;

const char *cti_pmix_version(void);

int cti_pmix_connect(const CTI_Backend_host *host, cti_pmix_client *client);
void cti_pmix_disconnect(void);
void cti_pmix_abort(void *state, int code);
int cti_pmix_report_lost(const CTI_Backend_host *host);

/* Gathers `size` bytes from every rank into `all`, collectively. If a rank passes a `status` other than CTI_SUCCESS it
 * sends its error instead, and every rank fails with that. */
int cti_pmix_exchange(const cti_pmix_client *client, int status, const void *own, size_t size, void *all);

#endif
