/* Finding backends by name: the built-in ones, and then modules. */
#ifndef CTI_RUNTIME_MODULES_H
#define CTI_RUNTIME_MODULES_H

#include "cti/backend.h"

/* A module stays loaded, since MPI and libfabric do not survive unloading. */
int cti_backend_load(const char *name, const CTI_Backend **backend);

#endif
