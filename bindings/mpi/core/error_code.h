/* The texts of error codes. */
#ifndef BINDINGS_MPI_CORE_ERROR_CODE_H
#define BINDINGS_MPI_CORE_ERROR_CODE_H

#include <mpi.h>

/* A code is only its class, so the latest error's call and cause are kept for MPI_Error_string. */
void error_remember(int code, const char *function, const char *cause);

/* One line. */
void error_describe(int code, char text[MPI_MAX_ERROR_STRING]);

#endif
