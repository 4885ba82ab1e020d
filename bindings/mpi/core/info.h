#ifndef BINDINGS_MPI_CORE_INFO_H
#define BINDINGS_MPI_CORE_INFO_H

#include <mpi.h>
#include <stdbool.h>

/* Hints may be MPI_INFO_NULL. */
int check_hints(MPI_Info info);
bool has_hint(MPI_Info info, const char *key, const char *value);

#endif
