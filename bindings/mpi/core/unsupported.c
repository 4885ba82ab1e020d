/* Every function that the layer does not cover raises one error. */
#include "bindings/mpi/core/error.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

// NOLINTBEGIN(misc-unused-parameters)
#define CTI_MPI_UNSUPPORTED(name, raised_on, parameters)                                                         \
    int PMPI_##name parameters                                                                                   \
    {                                                                                                            \
        return OUTCOME(raised_on, FAIL(MPI_ERR_UNSUPPORTED_OPERATION, "CTI's MPI does not have this function")); \
    }
// NOLINTEND(misc-unused-parameters)
#include <cti-mpi/unsupported.h> // NOLINT(readability-duplicate-include)
