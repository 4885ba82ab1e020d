/* What `cti run` and the ranks that it starts have in common: three variables, a table in shared memory and a signal.
 *
 * The launcher makes the table, and holds each rank's lock on it for as long as that rank's process lives. So a rank
 * may be a script that runs several programs in turn. */
#ifndef CTI_BACKENDS_LOCAL_JOB_H
#define CTI_BACKENDS_LOCAL_JOB_H

#include "backends/shm/table.h"

#include <inttypes.h>
#include <signal.h>

#define CTI_LOCAL_RANK "CTI_LOCAL_RANK"
#define CTI_LOCAL_SIZE "CTI_LOCAL_SIZE"

/* The table's key: its process, descriptor and nonce. */
#define CTI_LOCAL_JOB "CTI_LOCAL_JOB"
#define CTI_LOCAL_JOB_FORMAT "%" PRId32 ":%" PRId32 ":%" PRIu64

/* The launcher removes these, by which its ranks would take an outer launcher for an inner one. */
#define CTI_LOCAL_OUTER_VARIABLES "PMI_SIZE", "PMI_PORT", "OMPI_COMM_WORLD_SIZE"

/* CTI_Abort queues it to the table's process. Its value is rank * CTI_LOCAL_CODES + the exit code. Its
 * number is below SIGCHLD's, so it is received before the news of that rank's exit. */
#define CTI_LOCAL_ABORT_SIGNAL SIGUSR1

enum { CTI_LOCAL_CODES = 256, CTI_LOCAL_MAX_RANKS = 4096 };

extern const CTI_Backend cti_local_backend;

#endif
