/* One open mpi backend: frames and transfers on private duplicates of a communicator.
 * Every call is to PMPI, so that profilers of the host do not count it. */
#ifndef CTI_BACKENDS_MPI_CHANNEL_H
#define CTI_BACKENDS_MPI_CHANNEL_H

#include "cti/backend.h"
#include "cti/base/status.h"

#include <mpi.h>
#include <stdalign.h>
#include <sys/queue.h>
#include <sys/types.h>

enum { CTI_MPI_FRAME_LIMIT = 64 * 1024 };

typedef struct {
    CTI_Peer_state state;
    pid_t pid; /* 0 if this rank cannot see the process */
    bool process_gone;
    int dropped;
    MPI_Request close_notice; /* the empty message that tells this peer that the channel is closed here */
    char *partial;            /* the pieces of a frame that have come so far */
    size_t partial_size;
} cti_mpi_peer;

/* A message that MPI has not finished with. */
typedef struct cti_mpi_outgoing {
    TAILQ_ENTRY(cti_mpi_outgoing) link;
    MPI_Request request;
    int peer;
    bool is_piece;
    bool awaited; /* by a flush */
    char bytes[CTI_MPI_FRAME_LIMIT];
} cti_mpi_outgoing;

typedef struct cti_mpi_channel {
    CTI_Backend_host host;
    MPI_Comm frames;
    MPI_Comm bulk;
    int rank;
    int size;
    int tag_limit;
    bool is_open_mpi; /* found at run time, since the standard ABI hides it */
    int *nodes;
    cti_mpi_peer *peers;
    const char *unusable; /* why MPI must not be called again, or NULL */
    bool stuck;           /* MPI still holds its buffers, and finalising might never end */

    MPI_Request receive; /* persistent, into inbox */
    bool receiving;
    bool idle; /* the latest poll found nothing */
    TAILQ_HEAD(, cti_mpi_outgoing) outgoing, spare;
    int outgoing_count;
    LIST_HEAD(, cti_mpi_transfer) transfers;
    uint64_t active_until; /* when the last of them should be over */
    uint64_t idle_since;   /* 0 if a message has come since the last sleep */

    bool left;   /* it has sent its close notices, and discards what arrives */
    bool closed; /* the core no longer holds it */
    LIST_ENTRY(cti_mpi_channel) link;

    alignas(8) char inbox[CTI_MPI_FRAME_LIMIT];
} cti_mpi_channel;

/* Turns an MPI error code into CTI_ERR_BACKEND and its text. */
int cti_mpi_fail(const CTI_Backend_host *host, const char *function, int code);

#define CTI_MPI_TRY(host, function, ...)                                                     \
    do {                                                                                     \
        const int code_ = P##function(__VA_ARGS__);                                          \
        if (CTI_UNLIKELY(code_ != MPI_SUCCESS)) return cti_mpi_fail(host, #function, code_); \
    } while (0)

/* channel.c. Creating is collective. cti_mpi_channel_release frees the MPI objects alone, and _free everything. */
int cti_mpi_channel_create(const CTI_Backend_host *host, MPI_Comm origin, cti_mpi_channel **made);
void cti_mpi_channel_release(cti_mpi_channel *channel);
void cti_mpi_channel_free(cti_mpi_channel *channel);
void cti_mpi_sleep(void *state, uint64_t nanoseconds);
CTI_Peer_state cti_mpi_peer_state(void *state, int rank);

/* frames.c */
int cti_mpi_send(void *state, int peer, const void *header, size_t header_size, const void *payload,
                 size_t payload_size);
int cti_mpi_progress(void *state);
bool cti_mpi_flushed(void *state);
void cti_mpi_review_outgoing(cti_mpi_channel *channel, uint64_t idle_time);
int cti_mpi_send_close_notices(cti_mpi_channel *channel);

/* transfer.c */
bool cti_mpi_transfer_receive(void *state, CTI_Transfer *transfer);
void cti_mpi_transfer_send(void *state, CTI_Transfer *transfer);
void cti_mpi_transfer_cancel(void *state, CTI_Transfer *transfer);
void cti_mpi_transfers_progress(cti_mpi_channel *channel);
void cti_mpi_transfers_release(cti_mpi_channel *channel);

/* lifetime.c. cti_mpi_start initialises MPI unless the host has. MPI_Finalize ends the registered channels. */
int cti_mpi_start(const CTI_Backend_host *host, bool may_initialise);
void cti_mpi_register(cti_mpi_channel *channel);
int cti_mpi_close(void *state);

#endif
