/* What a region's name says. */
#ifndef CTI_READERS_LABEL_H
#define CTI_READERS_LABEL_H

#include "cti/reader.h"

/* TAU appends this to the name of a timer on the threads where it has stopped measuring it. */
#define CTI_TAU_THROTTLED " [THROTTLED]"

/* For "MPI_Send", also takes Fortran's "mpi_send_", TAU's "MPI_Send()" and "MPI_Send_c" for large counts. */
bool cti_names_mpi_function(const char *region, const char *function);

typedef struct {
    const char *file; /* part of the name, or NULL */
    size_t file_length;
    uint32_t line;
} cti_source_position;

/* TAU writes it into the name, also in its OTF2 archives. */
cti_source_position cti_position_in_name(const char *name);

#endif
