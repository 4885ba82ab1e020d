/* Frames and transfers over libfabric, which is loaded on first use. The calls that are named after backend slots mean
 * what those mean. A thread of its own drives the provider while the rank is outside CTI, so that connections form and
 * frames leave without it. */
#ifndef CTI_BACKENDS_PMIX_OFI_H
#define CTI_BACKENDS_PMIX_OFI_H

#include "backends/pmix/detector.h"
#include "cti/backend.h"

enum { CTI_OFI_NAME_SIZE = 64, CTI_OFI_ADDRESS_SIZE = 128 };

typedef struct cti_ofi cti_ofi;

typedef struct {
    int rank;
    int size;
    int node_index; /* among the ranks on its node */
    bool spans_nodes;
    size_t frame_limit;
    /* Providers cannot tell a peer that is gone from a slow one. Called only on the rank's own thread. */
    CTI_Peer_state (*peer_state)(void *arg, int peer);
    void *arg;
} cti_ofi_job;

/* What other ranks need to reach an endpoint. Plain bytes. */
typedef struct {
    char provider[CTI_OFI_NAME_SIZE];
    uint32_t version;
    char address[CTI_OFI_ADDRESS_SIZE];
} cti_ofi_contact;

/* Loads libfabric, and gives its major and minor version. */
int cti_ofi_version(const CTI_Backend_host *host, unsigned *major, unsigned *minor);

/* The name of an RDMA device of this node, if it has one that FI_PROVIDER leaves unused. */
bool cti_ofi_find_unused_device(char name[CTI_OFI_NAME_SIZE]);

/* To join: open, add every peer that will be used, and start. Once all ranks have started, unlink. */
int cti_ofi_open(const CTI_Backend_host *host, const cti_ofi_job *job, cti_ofi_contact *contact, cti_ofi **made);
int cti_ofi_add_peer(cti_ofi *ofi, int peer, const cti_ofi_contact *contact);
int cti_ofi_start(cti_ofi *ofi);
void cti_ofi_unlink_memory(cti_ofi *ofi);

/* Waits, for a few seconds at most, until all that this rank has sent has reached its peers. */
void cti_ofi_flush(cti_ofi *ofi);
void cti_ofi_close(cti_ofi *ofi);

/* "provider P on interface I", for messages. */
const char *cti_ofi_route(const cti_ofi *ofi);

/* The IP address of the endpoint, or of this node where the provider has another kind. */
int cti_ofi_ip_address(const cti_ofi *ofi, cti_ip_address *address);

int cti_ofi_send(cti_ofi *ofi, int peer, const void *header, size_t header_size, const void *payload,
                 size_t payload_size);
int cti_ofi_progress(cti_ofi *ofi);
void cti_ofi_sleep(cti_ofi *ofi, uint64_t nanoseconds);

/* How long a rank that sleeps on something else may go without polling. It grows while nothing happens. */
uint64_t cti_ofi_pause(cti_ofi *ofi);

bool cti_ofi_transfer_receive(cti_ofi *ofi, CTI_Transfer *transfer);
void cti_ofi_transfer_send(cti_ofi *ofi, CTI_Transfer *transfer);
void cti_ofi_transfer_cancel(cti_ofi *ofi, CTI_Transfer *transfer);
bool cti_ofi_is_transferring(cti_ofi *ofi);

#endif
