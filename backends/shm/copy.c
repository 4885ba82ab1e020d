/* A single copy between two ranks' own memory: memcpy between threads, cross-memory attach between processes. */
#include "backends/shm/inbox.h"
#include "cti/base/checked.h"

#include <errno.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    PIECE = 64 << 20, /* bytes copied at a time, which bounds the wait in cti_shm_seal */
    SEAL_POLL_MICROSECONDS = 100,
    SEAL_POLLS = 20000, /* a copy that takes longer is by a stopped process, and is not waited for */
};

typedef enum { FROM_PEER, TO_PEER } direction;

static void *pointer_to(uint64_t address)
{
    return (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr): addresses travel as numbers */
}

static bool copy_piece(const cti_shm_port *port, int peer, direction way, uint64_t remote, uint64_t local, size_t size)
{
    const struct iovec here = {pointer_to(local), size};
    const struct iovec there = {pointer_to(remote), size};
    if (port->segment.memory.descriptor < 0) {
        memcpy(way == TO_PEER ? there.iov_base : here.iov_base, way == TO_PEER ? here.iov_base : there.iov_base, size);
        return true;
    }
    if (cti_shm_is_dead(port, peer)) return false; /* its process id may be another's by now */
    const pid_t process = port->segment.inboxes[peer].process;
    return (way == TO_PEER ? process_vm_writev : process_vm_readv)(process, &here, 1, &there, 1, 0) == (ssize_t)size;
}

static bool is_reachable(cti_shm_port *port, int peer)
{
    const cti_shm_inbox *inbox = &port->segment.inboxes[peer];
    if (atomic_load(&inbox->presence) != CTI_SHM_OPEN) return false;
    if (port->segment.memory.descriptor < 0) return true;
    signed char *reachable = &port->reachable[peer];
    if (*reachable == 0) {
        uint64_t nonce = 0;
        const bool copied = copy_piece(port, peer, FROM_PEER, inbox->nonce_address, (uintptr_t)&nonce, sizeof nonce);
        *reachable = copied && nonce == port->segment.memory.nonce ? 1 : -1;
        if (*reachable < 0)
            port->host->log("no single copy with process %d (%s): large messages go through the rings", inbox->process,
                            copied ? "another process namespace" : strerror(errno));
    }
    return *reachable > 0;
}

static bool copy(cti_shm_port *port, int peer, direction way, uint64_t remote, uint64_t local, size_t size)
{
    atomic_store(&port->inbox->copying, peer + 1);
    bool copied = is_reachable(port, peer);
    for (size_t done = 0; copied && done < size; done += PIECE)
        copied = !atomic_load(&port->segment.inboxes[peer].sealed) &&
                 copy_piece(port, peer, way, remote + done, local + done, cti_size_min(PIECE, size - done));
    atomic_store(&port->inbox->copying, 0);
    return copied;
}

bool cti_shm_read(void *state, int peer, uint64_t address, void *buffer, size_t size)
{
    return copy(state, peer, FROM_PEER, address, (uintptr_t)buffer, size);
}

bool cti_shm_write(void *state, int peer, uint64_t address, const void *buffer, size_t size)
{
    return copy(state, peer, TO_PEER, address, (uintptr_t)buffer, size);
}

void cti_shm_seal(void *state)
{
    const cti_shm_port *port = state;
    atomic_store(&port->inbox->sealed, true);
    for (int peer = 0; peer < port->segment.ranks; peer++) {
        const atomic_int *copying = &port->segment.inboxes[peer].copying;
        for (int polls = 0; atomic_load(copying) == port->index + 1; polls++) {
            if (port->segment.memory.descriptor >= 0 && (polls == SEAL_POLLS || cti_shm_is_dead(port, peer))) break;
            usleep(SEAL_POLL_MICROSECONDS);
        }
    }
}
