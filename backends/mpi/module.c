/* The mpi backend's table. This folder is built once for each ABI of MPI. */
#include "backends/mpi/channel.h"

#include <stdio.h>
#include <string.h>

static int mpi_probe(const CTI_Backend_host *host, char *detail, size_t detail_size)
{
    char version[MPI_MAX_LIBRARY_VERSION_STRING] = "";
    int length = 0;
    CTI_MPI_TRY(host, MPI_Get_library_version, version, &length);
    version[strcspn(version, ",\n")] = '\0';
    for (char *tab = NULL; (tab = strchr(version, '\t'));) *tab = ' ';
    (void)snprintf(detail, detail_size, "%s", version);
    return CTI_SUCCESS;
}

static int mpi_open(const CTI_Backend_host *host, const void *origin, CTI_Backend_job *job, void **state)
{
    CTI_TRY(cti_mpi_start(host, origin == NULL));
    cti_mpi_channel *channel = NULL;
    CTI_TRY(cti_mpi_channel_create(host, origin ? *(const MPI_Comm *)origin : MPI_COMM_WORLD, &channel));
    cti_mpi_register(channel);
    job->rank = channel->rank;
    job->size = channel->size;
    job->frame_limit = CTI_MPI_FRAME_LIMIT;
    job->nodes = channel->nodes;
    *state = channel;
    return CTI_SUCCESS;
}

static void mpi_abort(void *state, int code)
{
    int finalized = 0;
    (void)state;
    if (PMPI_Finalized(&finalized) == MPI_SUCCESS && !finalized) PMPI_Abort(MPI_COMM_WORLD, code);
}

const CTI_Backend CTI_Backend_module = {
    .size = sizeof(CTI_Backend),
    .abi = CTI_BACKEND_ABI,
    .name = "mpi",
    .probe = mpi_probe,
    .open = mpi_open,
    .send = cti_mpi_send,
    .progress = cti_mpi_progress,
    .abort = mpi_abort,
    .close = cti_mpi_close,
    .sleep = cti_mpi_sleep,
    .peer_state = cti_mpi_peer_state,
    .transfer_receive = cti_mpi_transfer_receive,
    .transfer_send = cti_mpi_transfer_send,
    .transfer_cancel = cti_mpi_transfer_cancel,
    .flushed = cti_mpi_flushed,
};
