/* Making a channel, and finding out who is on it. */
#include "backends/mpi/channel.h"

#include "cti/base/checked.h"
#include "cti/base/clock.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* What each rank tells the others. A process id means something only on its node and in its namespace. */
typedef struct {
    int64_t node;
    int64_t pid;
    int64_t pid_namespace;
} identity;

int cti_mpi_fail(const CTI_Backend_host *host, const char *function, int code)
{
    char text[MPI_MAX_ERROR_STRING] = "";
    int length = 0;
    PMPI_Error_string(code, text, &length);
    return host->fail(CTI_ERR_BACKEND, "%s failed: %s", function, text);
}

static int duplicate(cti_mpi_channel *channel, MPI_Comm origin)
{
    const CTI_Backend_host *host = &channel->host;
    int inter = 0;
    if (origin != MPI_COMM_NULL) CTI_MPI_TRY(host, MPI_Comm_test_inter, origin, &inter);
    if (origin == MPI_COMM_NULL || inter)
        return host->fail(CTI_ERR_ARGUMENT, "a group needs an intracommunicator, and this is %s",
                          inter ? "an intercommunicator" : "MPI_COMM_NULL");

    /* Unlike MPI_Comm_dup, a split runs none of the host's attribute callbacks. */
    CTI_MPI_TRY(host, MPI_Comm_split, origin, 0, 0, &channel->frames);
    CTI_MPI_TRY(host, MPI_Comm_set_errhandler, channel->frames, MPI_ERRORS_RETURN);
    CTI_MPI_TRY(host, MPI_Comm_dup, channel->frames, &channel->bulk);
    CTI_MPI_TRY(host, MPI_Comm_rank, channel->frames, &channel->rank);
    CTI_MPI_TRY(host, MPI_Comm_size, channel->frames, &channel->size);

    const int *tag_limit = NULL;
    int found = 0;
    CTI_MPI_TRY(host, MPI_Comm_get_attr, MPI_COMM_WORLD, MPI_TAG_UB, &tag_limit, &found);
    channel->tag_limit = found ? *tag_limit : INT16_MAX;
    return CTI_SUCCESS;
}

static int exchange_identities(cti_mpi_channel *channel, identity all[])
{
    const CTI_Backend_host *host = &channel->host;
    struct stat pid_namespace = {0};
    (void)stat("/proc/self/ns/pid", &pid_namespace);
    identity own = {.node = channel->rank, .pid = getpid(), .pid_namespace = (int64_t)pid_namespace.st_ino};

    MPI_Comm node = MPI_COMM_NULL;
    CTI_MPI_TRY(host, MPI_Comm_split_type, channel->frames, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    CTI_MPI_TRY(host, MPI_Bcast, &own.node, 1, MPI_INT64_T, 0, node);
    CTI_MPI_TRY(host, MPI_Comm_free, &node);
    CTI_MPI_TRY(host, MPI_Allgather, &own, sizeof own, MPI_BYTE, all, sizeof own, MPI_BYTE, channel->frames);

    for (int rank = 0; rank < channel->size; rank++) {
        channel->nodes[rank] = (int)all[rank].node;
        channel->peers[rank].close_notice = MPI_REQUEST_NULL;
        if (all[rank].node == own.node && own.pid_namespace && all[rank].pid_namespace == own.pid_namespace)
            channel->peers[rank].pid = (pid_t)all[rank].pid;
    }
    return CTI_SUCCESS;
}

static int set_up(cti_mpi_channel *channel, MPI_Comm origin)
{
    char version[MPI_MAX_LIBRARY_VERSION_STRING] = "";
    CTI_MPI_TRY(&channel->host, MPI_Get_library_version, version, &(int){0});
    channel->is_open_mpi = strstr(version, "Open MPI") == version;
    CTI_TRY(duplicate(channel, origin));
    CTI_MPI_TRY(&channel->host, MPI_Recv_init, channel->inbox, sizeof channel->inbox, MPI_BYTE, MPI_ANY_SOURCE,
                MPI_ANY_TAG, channel->frames, &channel->receive);

    const size_t size = (size_t)channel->size;
    channel->nodes = calloc(size, sizeof *channel->nodes);
    channel->peers = calloc(size, sizeof *channel->peers);
    identity *all = calloc(size, sizeof *all);
    const int result = channel->nodes && channel->peers && all ? exchange_identities(channel, all)
                                                               : channel->host.fail(CTI_ERR_MEMORY, "out of memory");
    free(all);
    return result;
}

int cti_mpi_channel_create(const CTI_Backend_host *host, MPI_Comm origin, cti_mpi_channel **made)
{
    cti_mpi_channel *channel = calloc(1, sizeof *channel);
    if (!channel) return host->fail(CTI_ERR_MEMORY, "out of memory");
    channel->host = *host;
    channel->frames = channel->bulk = MPI_COMM_NULL;
    channel->receive = MPI_REQUEST_NULL;
    TAILQ_INIT(&channel->outgoing);
    TAILQ_INIT(&channel->spare);

    const int result = set_up(channel, origin);
    if (result == CTI_SUCCESS)
        *made = channel;
    else
        cti_mpi_channel_free(channel);
    return result;
}

void cti_mpi_channel_release(cti_mpi_channel *channel)
{
    if (channel->unusable) return;
    cti_mpi_transfers_release(channel);
    if (channel->receiving) {
        PMPI_Cancel(&channel->receive);
        PMPI_Wait(&channel->receive, MPI_STATUS_IGNORE);
    }
    if (channel->receive != MPI_REQUEST_NULL) PMPI_Request_free(&channel->receive);
    if (channel->bulk != MPI_COMM_NULL) PMPI_Comm_free(&channel->bulk);
    if (channel->frames != MPI_COMM_NULL) PMPI_Comm_free(&channel->frames);
    channel->unusable = "the host has finalised MPI";
}

void cti_mpi_channel_free(cti_mpi_channel *channel)
{
    cti_mpi_channel_release(channel);
    for (cti_mpi_outgoing *spare = TAILQ_FIRST(&channel->spare), *next = NULL; spare; spare = next) {
        next = TAILQ_NEXT(spare, link);
        free(spare);
    }
    for (int rank = 0; channel->peers && rank < channel->size; rank++) free(channel->peers[rank].partial);
    free(channel->peers);
    free(channel->nodes);
    free(channel);
}

/* MPI has no call that blocks for a while, so this naps. During a transfer it only yields, since MPI needs polls. */
void cti_mpi_sleep(void *state, uint64_t nanoseconds)
{
    cti_mpi_channel *channel = state;
    const uint64_t now = cti_clock_now();
    if (!channel->idle_since) channel->idle_since = now;
    cti_mpi_review_outgoing(channel, now - channel->idle_since);
    if (!LIST_EMPTY(&channel->transfers) && now < channel->active_until)
        sched_yield();
    else
        cti_clock_nap(cti_size_min(nanoseconds, cti_clock_pause(channel->idle_since)));
}

/* MPI reports no death, so only one on this node is seen. Its close notice may still be among the frames that wait. */
CTI_Peer_state cti_mpi_peer_state(void *state, int rank)
{
    cti_mpi_channel *channel = state;
    cti_mpi_peer *peer = &channel->peers[rank];
    if (peer->state != CTI_PEER_ALIVE || !peer->pid) return peer->state;
    if (peer->process_gone && channel->idle) peer->state = CTI_PEER_DEAD;
    peer->process_gone = kill(peer->pid, 0) != 0 && errno == ESRCH;
    return peer->state;
}
