/* What the files of this folder share. Unless it says otherwise, a function here needs the lock held. */
#ifndef CTI_BACKENDS_PMIX_OFI_ENDPOINT_H
#define CTI_BACKENDS_PMIX_OFI_ENDPOINT_H

#include "backends/pmix/ofi/ofi.h"
#include "backends/pmix/thread.h"
#include "cti/base/clock.h"
#include "cti/base/status.h"

#include <rdma/fabric.h>
#include <rdma/fi_domain.h>
#include <rdma/fi_endpoint.h>
#include <stdatomic.h>
#include <sys/queue.h>

/* The functions that libfabric exports. All others are inline, and go through its objects. */
typedef struct {
    __typeof__(fi_version) *version;
    __typeof__(fi_getinfo) *getinfo;
    __typeof__(fi_dupinfo) *dupinfo;
    __typeof__(fi_freeinfo) *freeinfo;
    __typeof__(fi_fabric) *fabric;
    __typeof__(fi_strerror) *strerror;
} cti_libfabric;

/* Anything that is posted to the provider starts with one. */
typedef struct cti_ofi_operation {
    struct fi_context2 context; /* the provider's, under FI_CONTEXT or FI_CONTEXT2 */
    /* error is 0 or a positive libfabric code, and size is what was received. */
    void (*complete)(cti_ofi *ofi, struct cti_ofi_operation *operation, int error, size_t size);
} cti_ofi_operation;

/* A registered buffer for one frame. */
typedef struct cti_ofi_slot {
    cti_ofi_operation operation;
    SLIST_ENTRY(cti_ofi_slot) link;
    struct cti_ofi_envelope *envelope;
    int peer;
} cti_ofi_slot;

typedef enum {
    CTI_OFI_UNUSED,
    CTI_OFI_CONNECTING,
    CTI_OFI_CONNECTED,
    CTI_OFI_LOST, /* data for it or from it has failed, and nobody knows why yet */
    CTI_OFI_GONE, /* it is finalising, has finalised or has died */
} cti_ofi_connection;

typedef struct {
    bool added; /* libfabric carries the traffic with it */
    fi_addr_t address;
    cti_ofi_connection connection;
    uint64_t deadline; /* for connecting, or for finding the peer gone after a loss */
    int error;         /* the provider's latest about it */

    uint32_t sent, arrived, delivered; /* frames */
    uint32_t credit_used, credit_owed; /* bytes */
    uint32_t flush_at;                 /* it wants an ACK once this many frames have arrived */
    bool wants_ack;
    bool awaits_ack;
    unsigned controls_owed; /* a bit for each kind */
} cti_ofi_peer;

struct cti_ofi {
    const CTI_Backend_host *host;
    cti_ofi_job job;
    cti_libfabric library;
    struct fi_info *info;
    cti_ofi_contact contact;
    char route[3 * CTI_OFI_NAME_SIZE];
    bool connects_at_start; /* to all peers, and not on first use */

    pthread_mutex_t lock; /* of all below, since the progress thread shares it */
    struct fid_fabric *fabric;
    struct fid_domain *domain;
    struct fid_av *addresses;
    struct fid_cq *completions;
    struct fid_ep *endpoint;
    int wait_descriptor; /* -1 if the provider cannot block */
    uint64_t next_key;

    int status; /* once it is not CTI_SUCCESS, the provider is left alone */
    char failure[4 * CTI_OFI_NAME_SIZE];

    cti_ofi_peer *peers;
    bool controls_owed;
    uint64_t review_at; /* 0 while no peer is connecting or lost */

    char *frame_memory;
    struct fid_mr *frame_region;
    cti_ofi_slot *slots;
    SLIST_HEAD(cti_ofi_slots, cti_ofi_slot) free_slots, unposted_slots;
    TAILQ_HEAD(, cti_ofi_queued) queued;
    bool delivering; /* the rank itself is polling, so frames may go to the core */

    LIST_HEAD(, cti_ofi_transfer) transfers;
    char *sink;

    cti_thread progress_thread;
    int stop_descriptor;
    atomic_bool rank_polled; /* the rank has polled since the progress thread last looked */
    bool asleep;             /* the rank itself is blocked on wait_descriptor */
    bool thread_polled;      /* the progress thread has polled since the rank did, so frames may be queued */
    uint64_t busy_at;        /* roughly when something last completed */
    bool busy;
};

/* provider.c, before there is a lock. */
int cti_ofi_load(const CTI_Backend_host *host, cti_libfabric *library);
int cti_ofi_choose_provider(cti_ofi *ofi);

/* Some providers install signal handlers, which a library has no right to. */
typedef struct {
    struct sigaction actions[SIGSYS];
} cti_ofi_signals;
void cti_ofi_save_signals(cti_ofi_signals *saved);
void cti_ofi_restore_signals(const cti_ofi_signals *saved);

/* endpoint.c. cti_ofi_register gives 0 or a negative libfabric code. cti_ofi_break records the first failure, from
 * either thread, and cti_ofi_report returns it on the rank's. */
int cti_ofi_register(cti_ofi *ofi, void *buffer, size_t size, uint64_t access, struct fid_mr **region);
void cti_ofi_break(cti_ofi *ofi, int status, const char *format, ...) CTI_PRINTF(3);
int cti_ofi_report(const cti_ofi *ofi);
void cti_ofi_close_endpoint(cti_ofi *ofi);

/* peers.c */
void cti_ofi_peer_connecting(cti_ofi *ofi, int rank);
void cti_ofi_peer_delayed(cti_ofi *ofi);
void cti_ofi_peer_lost(cti_ofi *ofi, int rank, int error);
void cti_ofi_review_peers(cti_ofi *ofi);
void cti_ofi_connect_all(cti_ofi *ofi);

/* frames.c. A control message is any kind but DATA. It never reaches the core, and is retried until it leaves. */
typedef enum { CTI_OFI_DATA, CTI_OFI_CREDIT, CTI_OFI_FLUSH, CTI_OFI_ACK, CTI_OFI_KINDS } cti_ofi_kind;
int cti_ofi_frames_open(cti_ofi *ofi);
void cti_ofi_frames_progress(cti_ofi *ofi);
void cti_ofi_frames_free(cti_ofi *ofi);
void cti_ofi_send_control(cti_ofi *ofi, int peer, cti_ofi_kind kind);

/* transfer.c */
void cti_ofi_transfers_progress(cti_ofi *ofi);
void cti_ofi_transfers_deregister(cti_ofi *ofi);
void cti_ofi_transfers_free(cti_ofi *ofi);

/* progress.c. cti_ofi_poll never waits. cti_ofi_idle releases the lock until there may be work. */
void cti_ofi_poll(cti_ofi *ofi);
void cti_ofi_idle(cti_ofi *ofi, uint64_t nanoseconds);
int cti_ofi_thread_start(cti_ofi *ofi);
void cti_ofi_thread_stop(cti_ofi *ofi);

#endif
