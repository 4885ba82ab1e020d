/* Making, joining and unmapping a segment. */
#include "backends/shm/inbox.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

static size_t segment_size(int ranks)
{
    return (size_t)ranks * sizeof(cti_shm_inbox);
}

static int refuse(const CTI_Backend_host *host, int descriptor, const char *action, const char *cause)
{
    const int status = host->fail(CTI_ERR_SYSTEM, "cannot %s the node's shared memory: %s", action, cause);
    if (descriptor >= 0) close(descriptor);
    return status;
}

static int map(const CTI_Backend_host *host, int ranks, int descriptor, uint64_t nonce, cti_shm_segment *segment)
{
    const int flags = descriptor < 0 ? MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE : MAP_SHARED;
    void *memory = mmap(NULL, segment_size(ranks), PROT_READ | PROT_WRITE, flags, descriptor, 0);
    if (memory == MAP_FAILED) return refuse(host, descriptor, "map", strerror(errno));
    *segment = (cti_shm_segment){memory, ranks, descriptor, nonce};
    return CTI_SUCCESS;
}

int cti_shm_create(const CTI_Backend_host *host, int ranks, cti_shm_key *key, cti_shm_segment *segment)
{
    if (ranks > CTI_SHM_MAX_RANKS)
        return host->fail(CTI_ERR_LIMIT, "%d ranks share a node, and the limit is %d", ranks, CTI_SHM_MAX_RANKS);
    if (!key) return map(host, ranks, -1, 0, segment);

    uint64_t nonce = 0;
    const int descriptor = memfd_create("cti", MFD_CLOEXEC);
    if (descriptor < 0 || fchmod(descriptor, S_IRUSR | S_IWUSR) != 0 ||
        ftruncate(descriptor, (off_t)segment_size(ranks)) != 0 || getentropy(&nonce, sizeof nonce) != 0 ||
        pwrite(descriptor, &nonce, sizeof nonce, offsetof(cti_shm_inbox, nonce)) < 0)
        return refuse(host, descriptor, "create", strerror(errno));
    *key = (cti_shm_key){getpid(), descriptor, nonce};
    return map(host, ranks, descriptor, nonce, segment);
}

int cti_shm_join(const CTI_Backend_host *host, int ranks, const cti_shm_key *key, cti_shm_segment *segment)
{
    char path[64];
    (void)snprintf(path, sizeof path, "/proc/%d/fd/%d", key->process, key->descriptor);
    const int descriptor = open(path, O_RDWR | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    if (descriptor < 0) return refuse(host, descriptor, "open", strerror(errno));

    /* In another process namespace, the path leads to some other file. */
    struct stat file;
    uint64_t nonce = 0;
    if (fstat(descriptor, &file) != 0 || (size_t)file.st_size != segment_size(ranks) ||
        pread(descriptor, &nonce, sizeof nonce, offsetof(cti_shm_inbox, nonce)) < 0 || nonce != key->nonce)
        return refuse(host, descriptor, "find", "its creator is in another process namespace, or runs another CTI");
    return map(host, ranks, descriptor, nonce, segment);
}

void cti_shm_unmap(cti_shm_segment *segment)
{
    munmap(segment->inboxes, segment_size(segment->ranks));
    if (segment->descriptor >= 0) close(segment->descriptor);
    *segment = (cti_shm_segment){.descriptor = -1};
}
