#ifndef BINDINGS_MPI_CORE_ENVIRONMENT_H
#define BINDINGS_MPI_CORE_ENVIRONMENT_H

/* Fails before MPI_Init and after MPI_Finalize. */
int require_running(void);

#endif
