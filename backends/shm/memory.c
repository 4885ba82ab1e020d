/* Between processes the memory is a memfd, which others open through /proc. Its nonce follows the mapped bytes. */
#include "backends/shm/memory.h"

#include "cti/base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static int refuse(const CTI_Backend_host *host, int descriptor, const char *action, const char *cause)
{
    host->fail(CTI_ERR_SYSTEM, "cannot %s the node's shared memory: %s", action, cause);
    if (descriptor >= 0) close(descriptor);
    return CTI_ERR_SYSTEM;
}

static int map(const CTI_Backend_host *host, size_t size, int descriptor, uint64_t nonce, cti_shm_memory *memory)
{
    const int flags = descriptor < 0 ? MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE : MAP_SHARED;
    void *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, flags, descriptor, 0);
    if (bytes == MAP_FAILED) return refuse(host, descriptor, "map", strerror(errno));
    *memory = (cti_shm_memory){bytes, size, descriptor, nonce};
    return CTI_SUCCESS;
}

int cti_shm_memory_create(const CTI_Backend_host *host, size_t size, cti_shm_key *key, cti_shm_memory *memory)
{
    if (!key) return map(host, size, -1, 0, memory);
    uint64_t nonce = 0;
    const int descriptor = memfd_create("cti", MFD_CLOEXEC);
    if (descriptor < 0 || fchmod(descriptor, S_IRUSR | S_IWUSR) != 0 || getentropy(&nonce, sizeof nonce) != 0 ||
        pwrite(descriptor, &nonce, sizeof nonce, (off_t)size) < 0)
        return refuse(host, descriptor, "create", strerror(errno));
    *key = (cti_shm_key){getpid(), descriptor, nonce};
    return map(host, size, descriptor, nonce, memory);
}

int cti_shm_memory_join(const CTI_Backend_host *host, size_t size, const cti_shm_key *key, cti_shm_memory *memory)
{
    char path[64];
    (void)snprintf(path, sizeof path, "/proc/%d/fd/%d", key->process, key->descriptor);
    const int descriptor = open(path, O_RDWR | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    if (descriptor < 0) return refuse(host, descriptor, "open", strerror(errno));

    /* In another process namespace, the path leads to some other file. */
    uint64_t nonce = 0;
    if (pread(descriptor, &nonce, sizeof nonce, (off_t)size) != sizeof nonce || nonce != key->nonce)
        return refuse(host, descriptor, "find", "its creator is in another process namespace, or runs another CTI");
    return map(host, size, descriptor, nonce, memory);
}

void cti_shm_memory_unmap(cti_shm_memory *memory)
{
    if (!memory->bytes) return;
    munmap(memory->bytes, memory->size);
    if (memory->descriptor >= 0) close(memory->descriptor);
    *memory = (cti_shm_memory){.descriptor = -1};
}

static struct flock lock_of(int number, short type)
{
    return (struct flock){.l_type = type, .l_whence = SEEK_SET, .l_start = number, .l_len = 1};
}

int cti_shm_memory_lock(const CTI_Backend_host *host, const cti_shm_memory *memory, int number)
{
    struct flock lock = lock_of(number, F_WRLCK);
    return fcntl(memory->descriptor, F_SETLK, &lock) == 0 ? CTI_SUCCESS : refuse(host, -1, "lock", strerror(errno));
}

void cti_shm_memory_unlock(const cti_shm_memory *memory, int number)
{
    struct flock lock = lock_of(number, F_UNLCK);
    (void)fcntl(memory->descriptor, F_SETLK, &lock);
}

bool cti_shm_memory_is_unlocked(const cti_shm_memory *memory, int number)
{
    struct flock lock = lock_of(number, F_WRLCK);
    return fcntl(memory->descriptor, F_GETLK, &lock) == 0 && lock.l_type == F_UNLCK;
}

void cti_shm_futex_wait(_Atomic unsigned *word, unsigned value, uint64_t nanoseconds)
{
    const struct timespec timeout = cti_clock_timespec(nanoseconds);
    (void)syscall(SYS_futex, word, FUTEX_WAIT, value, &timeout, NULL, 0);
}

void cti_shm_futex_wake(_Atomic unsigned *word)
{
    (void)syscall(SYS_futex, word, FUTEX_WAKE, INT_MAX, NULL, NULL, 0);
}
