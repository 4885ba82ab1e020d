/* Frames between the ranks of one node, through shared memory. The threads, local and pmix backends use it.
 *
 * One rank creates a segment, which has an inbox for each rank, and each opens its port on it. Peers are named by
 * their index on the node. */
#ifndef CTI_BACKENDS_SHM_H
#define CTI_BACKENDS_SHM_H

#include "backends/shm/memory.h"

enum { CTI_SHM_FRAME_LIMIT = 32768 + 64, CTI_SHM_MAX_RANKS = 65535 };

typedef struct cti_shm_inbox cti_shm_inbox;

typedef struct {
    cti_shm_inbox *inboxes;
    int ranks;
    cti_shm_memory memory;
} cti_shm_segment;

/* As for cti_shm_memory: with no key the ranks are threads. */
int cti_shm_create(const CTI_Backend_host *host, int ranks, cti_shm_key *key, cti_shm_segment *segment);
int cti_shm_join(const CTI_Backend_host *host, int ranks, const cti_shm_key *key, cti_shm_segment *segment);
void cti_shm_unmap(cti_shm_segment *segment);

/* One rank's access to a segment. Its fields are private, and are here only so that a backend can embed it. */
typedef struct {
    cti_shm_segment segment;
    cti_shm_inbox *inbox;
    const CTI_Backend_host *host;
    const int *job_ranks;
    int index;
    uint64_t next_cell;
    signed char *reachable; /* by index: 1 if a single copy works, -1 if not, 0 if untried */
} cti_shm_port;

/* job_ranks gives, for each index, the peer that host->deliver is told; NULL means the index itself. The port must
 * not move while it is open. A peer that has not opened its own yet can be sent to, and counts as alive. */
int cti_shm_open(const CTI_Backend_host *host, const cti_shm_segment *segment, int index, const int *job_ranks,
                 cti_shm_port *port);

/* Like cti_shm_unmap, it accepts what is still all zeros. */
void cti_shm_close(cti_shm_port *port);

/* The cores that the ranks may use between them. Call it once all ports are open. */
int cti_shm_cores(const cti_shm_port *port);

/* Backend slots. state is a port, or a struct that starts with one. */
int cti_shm_send(void *state, int peer, const void *header, size_t header_size, const void *payload,
                 size_t payload_size);
int cti_shm_progress(void *state);
void cti_shm_sleep(void *state, uint64_t nanoseconds);
CTI_Peer_state cti_shm_peer_state(void *state, int peer);
bool cti_shm_read(void *state, int peer, uint64_t address, void *buffer, size_t size);
bool cti_shm_write(void *state, int peer, uint64_t address, const void *buffer, size_t size);
void cti_shm_seal(void *state);

#endif
