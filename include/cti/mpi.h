/* Groups from a host program's own communicators. All of it is inline, so one libcti serves every MPI. */
#ifndef CTI_MPI_H
#define CTI_MPI_H

#include "runtime.h"

#include <mpi.h>

CTI_BEGIN_DECLS

/* Makes a group with the ranks of an intracommunicator, collectively over it. Needs no CTI_Init. The group works on a
 * private duplicate, so comm may be freed at once. The caller frees the group with CTI_Group_free. */
static inline int CTI_Group_from_mpi(MPI_Comm comm, CTI_Group *group)
{
    return CTI_Group_open("mpi", &comm, group);
}

CTI_END_DECLS
#endif
