/* The job as its PMIx launcher knows it. */
#ifndef CTI_BACKENDS_PMIX_LAUNCHER_H
#define CTI_BACKENDS_PMIX_LAUNCHER_H

#include "cti/backend.h"

#include <stdatomic.h>

typedef struct {
    const CTI_Backend_host *host;
    int rank;
    int size;
    int node;      /* the lowest rank on this node */
    int node_size; /* the ranks on it */
} cti_launcher;

/* Set from PMIx's own thread. Like PMIx's connection, it belongs to the process. */
extern atomic_bool cti_launcher_lost;

const char *cti_launcher_version(void);

int cti_launcher_join(const CTI_Backend_host *host, cti_launcher *launcher);
void cti_launcher_leave(void);
void cti_launcher_abort(int code);
int cti_launcher_report_lost(const CTI_Backend_host *host);

/* Gathers `size` bytes from every rank into `all`, collectively. If a rank passes a `status` other than CTI_SUCCESS it
 * sends its error instead, and every rank fails with that. */
int cti_launcher_exchange(const cti_launcher *launcher, int status, const void *own, size_t size, void *all);

#endif
