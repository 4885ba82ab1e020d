/* The connection to the PMIx launcher, and what it says about the job. */
#ifndef CTI_BACKENDS_PMIX_CLIENT_H
#define CTI_BACKENDS_PMIX_CLIENT_H

#include "backends/shm/arrival.h"

#include <stdatomic.h>

/* Set from PMIx's own thread. Like PMIx's connection, it belongs to the process. */
extern atomic_bool cti_pmix_launcher_lost;

const char *cti_pmix_version(void);

int cti_pmix_connect(const CTI_Backend_host *host, cti_placement *place);
void cti_pmix_disconnect(cti_placement *place);
void cti_pmix_abort(void *state, int code);
int cti_pmix_report_lost(const CTI_Backend_host *host);

/* Gathers `size` bytes from every rank into `all`, collectively. If a rank passes a `status` other than CTI_SUCCESS it
 * sends its error instead, and every rank fails with that. */
int cti_pmix_exchange(const cti_placement *place, int status, const void *own, size_t size, void *all);

#endif
