#include "cti/runtime/launcher.h"

#include "backends/local/job.h"
#include "cti/base/status.h"
#include "cti/runtime.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

/* -1 if the variable does not hold one. */
static int read_number(const char *variable)
{
    const char *text = getenv(variable);
    const long number = text && *text ? strtol(text, NULL, 10) : -1;
    return number >= 0 && number <= INT_MAX ? (int)number : -1;
}

static cti_launcher describe(cti_launcher_kind kind, const char *rank_variable, const char *size_variable)
{
    const int size = read_number(size_variable);
    return (cti_launcher){kind, read_number(rank_variable), size > 0 ? size : -1, size_variable};
}

/* MPICH's launcher sets MPI_LOCALNRANKS, and gives a local socket. A PMIx launcher inside it passes the variables on,
 * but not the socket, whose number may then be that of PMIx's own TCP connection. */
static bool is_mpich_innermost(void)
{
    int domain = AF_UNSPEC;
    (void)getsockopt(read_number("PMI_FD"), SOL_SOCKET, SO_DOMAIN, &domain, &(socklen_t){sizeof domain});
    return getenv("MPI_LOCALNRANKS") && (getenv("PMI_PORT") || domain == AF_UNIX);
}

cti_launcher cti_launcher_find(void)
{
    /* cti run removes these of an outer launcher, so any that is set comes from an inner one. */
    const bool speaks_pmi = getenv("PMI_SIZE") || getenv("PMI_PORT");
    if (getenv(CTI_LOCAL_JOB) && !speaks_pmi && !getenv("OMPI_COMM_WORLD_SIZE"))
        return describe(CTI_LAUNCHER_LOCAL, CTI_LOCAL_RANK, CTI_LOCAL_SIZE);

    const char *job = getenv("PMIX_NAMESPACE");
    if (job && getenv("PMIX_RANK") && !(speaks_pmi && is_mpich_innermost())) {
        /* Under another launcher inside an allocation, Slurm counts that launcher's daemons. */
        const bool is_slurm = strstr(job, "slurm.pmix") == job;
        return describe(CTI_LAUNCHER_PMIX, "PMIX_RANK", is_slurm ? "SLURM_STEP_NUM_TASKS" : "OMPI_COMM_WORLD_SIZE");
    }
    if (speaks_pmi) return describe(CTI_LAUNCHER_PMI, getenv("PMI_PORT") ? "PMI_ID" : "PMI_RANK", "PMI_SIZE");

    const char *source = getenv("OMPI_COMM_WORLD_SIZE") ? "OMPI_COMM_WORLD_SIZE" : "SLURM_STEP_NUM_TASKS";
    const int size = read_number(source);
    return (cti_launcher){CTI_LAUNCHER_NONE, -1, size > 0 ? size : 0, source};
}

int cti_launcher_check_pmi(void)
{
    if (cti_launcher_find().kind != CTI_LAUNCHER_PMI || !getenv("PMI_FD")) return CTI_SUCCESS;
    const ssize_t waiting = recv(read_number("PMI_FD"), &(char){0}, 1, MSG_PEEK | MSG_DONTWAIT);
    if (waiting > 0 || (waiting < 0 && errno == EAGAIN)) return CTI_SUCCESS;
    return CTI_FAIL(CTI_ERR_BACKEND, "the connection to the launcher (PMI_FD) is closed, since it serves only one MPI "
                                     "program: launch each program anew, or set CTI_BACKEND=serial");
}

int CTI_Launcher_size(void)
{
    return cti_launcher_find().size;
}

int CTI_Launcher_rank(void)
{
    return cti_launcher_find().rank;
}
