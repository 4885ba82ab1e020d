/* The MPI that is loaded in this process. libcti links none, so it looks up the few functions that it needs. */
#ifndef CTI_RUNTIME_LOADED_MPI_H
#define CTI_RUNTIME_LOADED_MPI_H

#include <stdbool.h>

typedef enum {
    CTI_MPI_NONE,
    CTI_MPI_LAYER, /* CTI's own, which runs on CTI, and so never counts as initialised */
    CTI_MPI_OPEN_MPI,
    CTI_MPI_MPICH, /* or one derived from it, such as MVAPICH or Intel MPI */
    CTI_MPI_STANDARD,
    CTI_MPI_UNKNOWN,
} cti_mpi_abi;

typedef struct {
    cti_mpi_abi abi;
    bool initialised, finalised;
    void *library;        /* as from dlopen */
    const char *path;     /* empty if MPI is part of the program */
    const void *identity; /* as from cti_mpi_identity */
} cti_loaded_mpi;

/* If there are several: one that is initialised, or else the first. */
cti_loaded_mpi cti_loaded_mpi_find(void);

/* Tells apart the MPIs that libraries use. NULL if this one, given as from dlopen, uses none. */
const void *cti_mpi_identity(void *library);

/* Lets libraries that are loaded later use this MPI, even if the host loaded it privately. False if they would find
 * another first. */
bool cti_loaded_mpi_make_global(const cti_loaded_mpi *mpi);

typedef void cti_poll_function(void);

/* A function that lets the running MPI make progress, or NULL. On a thread that must not call MPI it does nothing. */
cti_poll_function *cti_loaded_mpi_poller(void);

#endif
