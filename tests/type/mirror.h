/* MPI's version of a CTI type, for the tests' second opinion and for the benchmark. */
#ifndef TESTS_TYPE_MIRROR_H
#define TESTS_TYPE_MIRROR_H

#include "cti/type.h"

#include <mpi.h>

/* Makes the same constructor calls. The result is committed, and the caller frees it. Counts must fit an int. */
MPI_Datatype mpi_mirror(CTI_Type type);

#endif
