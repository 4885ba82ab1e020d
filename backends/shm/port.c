/* A segment, and who is present in it. Each process holds the memory's lock that has its index. */
#include "backends/shm/inbox.h"
#include "cti/base/status.h"

#include <stdlib.h>
#include <unistd.h>

int cti_shm_create(const CTI_Backend_host *host, int ranks, cti_shm_key *key, cti_shm_segment *segment)
{
    if (ranks > CTI_SHM_MAX_RANKS)
        return host->fail(CTI_ERR_LIMIT, "%d ranks share a node, and the limit is %d", ranks, CTI_SHM_MAX_RANKS);
    cti_shm_memory memory;
    CTI_TRY(cti_shm_memory_create(host, (size_t)ranks * sizeof(cti_shm_inbox), key, &memory));
    *segment = (cti_shm_segment){memory.bytes, ranks, memory};
    return CTI_SUCCESS;
}

int cti_shm_join(const CTI_Backend_host *host, int ranks, const cti_shm_key *key, cti_shm_segment *segment)
{
    cti_shm_memory memory;
    CTI_TRY(cti_shm_memory_join(host, (size_t)ranks * sizeof(cti_shm_inbox), key, &memory));
    *segment = (cti_shm_segment){memory.bytes, ranks, memory};
    return CTI_SUCCESS;
}

void cti_shm_unmap(cti_shm_segment *segment)
{
    cti_shm_memory_unmap(&segment->memory);
    segment->inboxes = NULL;
}

int cti_shm_open(const CTI_Backend_host *host, const cti_shm_segment *segment, int index, const int *job_ranks,
                 cti_shm_port *port)
{
    cti_shm_inbox *inbox = &segment->inboxes[index];
    *port = (cti_shm_port){.segment = *segment, .inbox = inbox, .host = host, .job_ranks = job_ranks, .index = index};
    if (segment->memory.descriptor >= 0) {
        CTI_TRY(cti_shm_memory_lock(host, &segment->memory, index));
        port->reachable = calloc((size_t)segment->ranks, sizeof *port->reachable);
        if (!port->reachable) return host->fail(CTI_ERR_MEMORY, "out of memory");
        inbox->process = getpid();
        inbox->nonce_address = (uintptr_t)&port->segment.memory.nonce;
    }
    if (sched_getaffinity(0, sizeof inbox->cores, &inbox->cores) != 0) CPU_ZERO(&inbox->cores);
    atomic_store(&inbox->presence, CTI_SHM_OPEN);
    return CTI_SUCCESS;
}

void cti_shm_close(cti_shm_port *port)
{
    if (!port->inbox) return;
    atomic_store(&port->inbox->presence, CTI_SHM_CLOSED);
    free(port->reachable);
    port->reachable = NULL;
}

int cti_shm_cores(const cti_shm_port *port)
{
    cpu_set_t cores;
    CPU_ZERO(&cores);
    for (int peer = 0; peer < port->segment.ranks; peer++) CPU_OR(&cores, &cores, &port->segment.inboxes[peer].cores);
    return CPU_COUNT(&cores);
}

bool cti_shm_is_dead(const cti_shm_port *port, int peer)
{
    const cti_shm_inbox *inbox = &port->segment.inboxes[peer];
    if (port->segment.memory.descriptor < 0 || peer == port->index || atomic_load(&inbox->presence) != CTI_SHM_OPEN)
        return false;
    const bool unlocked = cti_shm_memory_is_unlocked(&port->segment.memory, peer);
    return unlocked && atomic_load(&inbox->presence) == CTI_SHM_OPEN; /* it may have closed in between */
}

CTI_Peer_state cti_shm_peer_state(void *state, int peer)
{
    const cti_shm_port *port = state;
    cti_shm_inbox *inbox = &port->segment.inboxes[peer];
    cti_shm_recover(port, inbox);
    if (cti_shm_is_dead(port, peer)) return CTI_PEER_DEAD;
    return atomic_load(&inbox->presence) == CTI_SHM_CLOSED ? CTI_PEER_CLOSED : CTI_PEER_ALIVE;
}
