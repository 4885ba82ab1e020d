/* Memory that the processes of one node share. It has no name in any file system, so it is private to the user and
 * vanishes with its last process. */
#ifndef CTI_BACKENDS_SHM_MEMORY_H
#define CTI_BACKENDS_SHM_MEMORY_H

#include "cti/backend.h"

typedef struct {
    void *bytes;
    size_t size;
    int descriptor; /* -1 if only the threads of this process share it */
    uint64_t nonce;
} cti_shm_memory;

/* What another process needs to join it. Plain bytes. */
typedef struct {
    int32_t process;
    int32_t descriptor;
    uint64_t nonce;
} cti_shm_key;

/* Zeroed memory: for threads if key is NULL, and else for processes, which can join while its creator keeps it. */
int cti_shm_memory_create(const CTI_Backend_host *host, size_t size, cti_shm_key *key, cti_shm_memory *memory);
int cti_shm_memory_join(const CTI_Backend_host *host, size_t size, const cti_shm_key *key, cti_shm_memory *memory);
void cti_shm_memory_unmap(cti_shm_memory *memory);

/* Numbered locks, by which a process shows that it is alive. The kernel drops them when it ends, however it ends, and
 * a forked child does not inherit them. */
int cti_shm_memory_lock(const CTI_Backend_host *host, const cti_shm_memory *memory, int number);
void cti_shm_memory_unlock(const cti_shm_memory *memory, int number);

/* True if no other process holds the lock. */
bool cti_shm_memory_is_unlocked(const cti_shm_memory *memory, int number);

/* Sleeps while a word in shared memory has this value, until it is woken or the time has passed. */
void cti_shm_futex_wait(_Atomic unsigned *word, unsigned value, uint64_t nanoseconds);
void cti_shm_futex_wake(_Atomic unsigned *word);

#endif
