/* Who is present on the node.
 *
 * Each process holds a record lock on the byte of the segment's file that has its index. The kernel drops the lock
 * when the process ends, however it ends, and a forked child does not inherit it. */
#include "backends/shm/inbox.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct flock lock_of(int index)
{
    return (struct flock){.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = index, .l_len = 1};
}

int cti_shm_open(const CTI_Backend_host *host, const cti_shm_segment *segment, int index, const int *job_ranks,
                 cti_shm_port *port)
{
    cti_shm_inbox *inbox = &segment->inboxes[index];
    *port = (cti_shm_port){.segment = *segment, .inbox = inbox, .host = host, .job_ranks = job_ranks, .index = index};
    if (segment->descriptor >= 0) {
        struct flock lock = lock_of(index);
        if (fcntl(segment->descriptor, F_SETLK, &lock) != 0)
            return host->fail(CTI_ERR_SYSTEM, "cannot lock the node's shared memory: %s", strerror(errno));
        port->reachable = calloc((size_t)segment->ranks, sizeof *port->reachable);
        if (!port->reachable) return host->fail(CTI_ERR_MEMORY, "out of memory");
        inbox->process = getpid();
        inbox->nonce_address = (uintptr_t)&port->segment.nonce;
    }
    if (sched_getaffinity(0, sizeof inbox->cores, &inbox->cores) != 0) CPU_ZERO(&inbox->cores);
    atomic_store(&inbox->presence, CTI_SHM_OPEN);
    return CTI_SUCCESS;
}

void cti_shm_close(cti_shm_port *port)
{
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
    if (port->segment.descriptor < 0 || peer == port->index || atomic_load(&inbox->presence) != CTI_SHM_OPEN)
        return false;
    struct flock lock = lock_of(peer);
    const bool unlocked = fcntl(port->segment.descriptor, F_GETLK, &lock) == 0 && lock.l_type == F_UNLCK;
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
