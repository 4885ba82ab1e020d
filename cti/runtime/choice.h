/* Which backend a process joins its job on. */
#ifndef CTI_RUNTIME_CHOICE_H
#define CTI_RUNTIME_CHOICE_H

#include "cti/backend.h"

int cti_backend_choose(const CTI_Backend **backend, const char **reason);

/* True if opening it will call MPI_Init. */
bool cti_backend_starts_mpi(const CTI_Backend *backend);

/* A backend that sees fewer ranks than the launcher started would run the job several times over. */
int cti_check_job_size(const CTI_Backend *backend, int size);

#endif
