/* A table in a node's shared memory, through which ranks exchange what they need to join their job. It has a row for
 * each rank of the job, and serves any number of exchanges.
 *
 * While a rank of the node lives, some process must hold the memory's lock that has the rank's number. */
#ifndef CTI_BACKENDS_SHM_TABLE_H
#define CTI_BACKENDS_SHM_TABLE_H

#include "backends/shm/arrival.h"
#include "backends/shm/memory.h"

enum { CTI_SHM_ENTRY_SIZE = 496 };

/* What one rank brings to one exchange: its data, or the text of its error. Plain bytes. */
typedef struct {
    int32_t status;
    uint32_t size;
    char data[CTI_SHM_ENTRY_SIZE];
} cti_shm_entry;

/* The data if status is CTI_SUCCESS, and else this thread's error text. */
cti_shm_entry cti_shm_entry_make(const CTI_Backend_host *host, int status, const void *data, size_t size);

/* Copies out `size` bytes of a rank's data, or fails with its error. */
int cti_shm_entry_read(const CTI_Backend_host *host, int rank, const cti_shm_entry *entry, size_t size, void *data);

/* The size of the memory for a job of this many ranks. */
size_t cti_shm_table_size(int ranks);

/* Stores the entry of a rank on another node, for the exchange that this rank makes next. */
void cti_shm_table_store(const cti_shm_memory *table, const cti_placement *place, int rank, const cti_shm_entry *entry);

/* Collective over the node. Gathers `size` bytes from each rank of the job into `all`, or fails with a rank's error. */
int cti_shm_table_exchange(const cti_shm_memory *table, const cti_placement *place, const cti_shm_entry *own,
                           size_t size, void *all);

#endif
