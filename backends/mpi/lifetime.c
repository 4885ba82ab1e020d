/* MPI's own lifetime, and the end of channels within it.
 *
 * Closing waits for nobody, but a communicator that is freed with messages on their way would hand them to the next
 * one that gets its context. So a closed channel stays until every peer has sent its close notice too, at the latest
 * until MPI_Finalize. If CTI initialised MPI it finalises it at exit, since MPI cannot start twice and CTI can. */
#include "backends/mpi/channel.h"
#include "cti/base/clock.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, cti_mpi_channel) channels;
static bool started;
static pid_t initialiser; /* since a forked child inherits the exit handler */

/* Polls a closing channel. True once its close notices have left and, with both_ways, every peer's has come. */
static bool drain(cti_mpi_channel *channel, bool both_ways)
{
    if (channel->unusable) return true;
    do {
        if (cti_mpi_progress(channel) != CTI_SUCCESS) return channel->stuck = true;
    } while (!channel->idle);

    bool drained = !both_ways || channel->outgoing_count == 0;
    for (int rank = 0; rank < channel->size; rank++) {
        if (rank == channel->rank) continue;
        const CTI_Peer_state state = cti_mpi_peer_state(channel, rank);
        int sent = 0;
        if (state == CTI_PEER_DEAD ||
            PMPI_Test(&channel->peers[rank].close_notice, &sent, MPI_STATUS_IGNORE) != MPI_SUCCESS)
            return channel->stuck = true;
        drained = drained && sent && (!both_ways || state == CTI_PEER_CLOSED);
    }
    return drained;
}

static bool leave(cti_mpi_channel *channel, bool both_ways, uint64_t limit)
{
    if (cti_mpi_send_close_notices(channel) != CTI_SUCCESS) channel->stuck = true;
    const uint64_t began = cti_clock_now(), deadline = cti_clock_deadline(limit);
    while (!channel->stuck && !drain(channel, both_ways)) {
        if (cti_clock_now() > deadline) return false;
        cti_clock_nap(cti_clock_pause(began));
    }
    return !channel->stuck;
}

static void free_drained_channels(void)
{
    for (cti_mpi_channel *channel = LIST_FIRST(&channels), *next = NULL; channel; channel = next) {
        next = LIST_NEXT(channel, link);
        if (!channel->closed || channel->stuck || !drain(channel, true) || channel->stuck) continue;
        LIST_REMOVE(channel, link);
        cti_mpi_channel_free(channel);
    }
}

/* Ends every channel, the open ones too. False if a peer died or CTI_TIMEOUT passed. */
static bool end_channels(void)
{
    bool clean = true;
    pthread_mutex_lock(&lock);
    for (cti_mpi_channel *channel = LIST_FIRST(&channels); channel; channel = LIST_NEXT(channel, link))
        (void)cti_mpi_send_close_notices(channel);
    for (cti_mpi_channel *channel = LIST_FIRST(&channels); channel; channel = LIST_NEXT(channel, link)) {
        if (leave(channel, true, channel->host.timeout)) {
            cti_mpi_channel_release(channel);
        } else {
            channel->unusable = "the host has finalised MPI";
            channel->stuck = true;
            clean = false;
        }
    }
    free_drained_channels();
    pthread_mutex_unlock(&lock);
    return clean;
}

/* MPI_Finalize starts by deleting the attributes of MPI_COMM_SELF. */
static int on_finalize(MPI_Comm comm, int key, void *value, void *extra)
{
    (void)comm, (void)key, (void)value, (void)extra;
    end_channels();
    return MPI_SUCCESS;
}

/* An exit without CTI_Finalize, or after a peer's death, is left for the launcher to see. */
static void finalize_at_exit(void)
{
    int finalized = 0;
    if (getpid() != initialiser || PMPI_Finalized(&finalized) != MPI_SUCCESS || finalized) return;
    for (cti_mpi_channel *channel = LIST_FIRST(&channels); channel; channel = LIST_NEXT(channel, link))
        if (!channel->closed) return;
    if (end_channels()) PMPI_Finalize();
}

static int start_locked(const CTI_Backend_host *host, bool may_initialise)
{
    int initialized = 0, finalized = 0;
    PMPI_Initialized(&initialized);
    PMPI_Finalized(&finalized);
    if (finalized) return host->fail(CTI_ERR_STATE, "MPI has been finalised, and cannot start again");
    if (!initialized) {
        if (!may_initialise) return host->fail(CTI_ERR_STATE, "a communicator cannot be used before MPI_Init");
        /* Calls never overlap, which is all that either MPI needs. A higher level makes Open MPI lock each one. */
        CTI_MPI_TRY(host, MPI_Init, NULL, NULL);
        initialiser = getpid();
        if (atexit(finalize_at_exit) != 0) return host->fail(CTI_ERR_MEMORY, "out of memory");
        host->log("mpi: initialised MPI, and will finalise it at exit");
    }
    if (!started) {
        int key = MPI_KEYVAL_INVALID;
        CTI_MPI_TRY(host, MPI_Comm_create_keyval, MPI_COMM_NULL_COPY_FN, on_finalize, &key, NULL);
        CTI_MPI_TRY(host, MPI_Comm_set_attr, MPI_COMM_SELF, key, NULL);
        CTI_MPI_TRY(host, MPI_Comm_free_keyval, &key);
        started = true;
    }
    free_drained_channels();
    return CTI_SUCCESS;
}

int cti_mpi_start(const CTI_Backend_host *host, bool may_initialise)
{
    pthread_mutex_lock(&lock);
    const int result = start_locked(host, may_initialise);
    pthread_mutex_unlock(&lock);
    return result;
}

void cti_mpi_register(cti_mpi_channel *channel)
{
    pthread_mutex_lock(&lock);
    LIST_INSERT_HEAD(&channels, channel, link);
    pthread_mutex_unlock(&lock);
}

/* A peer that awaits this rank is inside MPI, so a second is ample for the close notice to reach it. */
int cti_mpi_close(void *state)
{
    cti_mpi_channel *channel = state;
    leave(channel, false, CTI_SECOND);
    pthread_mutex_lock(&lock);
    channel->closed = true;
    free_drained_channels();
    pthread_mutex_unlock(&lock);
    return CTI_SUCCESS;
}
