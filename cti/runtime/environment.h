/* What started this process, and which MPI it has loaded. */
#ifndef CTI_RUNTIME_ENVIRONMENT_H
#define CTI_RUNTIME_ENVIRONMENT_H

#include <stdbool.h>

typedef struct {
    bool speaks_pmix;
    bool speaks_pmi;         /* as MPICH's does */
    int size;                /* as CTI_Launcher_size gives it */
    const char *size_source; /* the variable that says so */
} cti_launcher;

cti_launcher cti_launcher_find(void);

typedef enum { CTI_MPI_NONE, CTI_MPI_OPEN_MPI, CTI_MPI_MPICH } cti_mpi_family;

typedef struct {
    cti_mpi_family family;
    bool initialised, finalised;
} cti_loaded_mpi;

cti_loaded_mpi cti_loaded_mpi_find(void);

#endif
