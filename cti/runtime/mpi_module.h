/* Which module serves the mpi backend, and making it use the host's MPI and no other. A module is named by its stem,
 * such as "mpi-mpich" for cti-mpi-mpich.so. */
#ifndef CTI_RUNTIME_MPI_MODULE_H
#define CTI_RUNTIME_MPI_MODULE_H

#include "cti/runtime/loaded_mpi.h"

/* The loaded MPI, unless it is there only because a module links it, and nobody has initialised it. */
cti_loaded_mpi cti_host_mpi_find(void);

/* The stem for the host's MPI, or else for the launcher. NULL if neither decides. */
const char *cti_mpi_module_wanted(void);

/* Loads a module. One of the mpi backend's is refused if it would not call the host's MPI. */
int cti_module_open(const char *file, const char *stem, void **module);

#endif
