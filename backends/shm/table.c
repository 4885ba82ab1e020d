#include "backends/shm/table.h"

#include "cti/base/assert.h"
#include "cti/base/checked.h"
#include "cti/base/status.h"

#include <stdatomic.h>
#include <string.h>

typedef struct {
    atomic_uint exchanges;    /* that the rank has entered */
    cti_shm_entry entries[2]; /* used in turn, since a rank can be one exchange ahead of another that still reads */
} table_row;

typedef struct {
    atomic_uint completions; /* changes when the last rank arrives; the others sleep on it */
    atomic_int gave_up;      /* a rank, plus one, that timed out. The counts of exchanges disagree from then on */
    table_row rows[];
} table_layout;

typedef struct {
    table_layout *layout;
    unsigned number;
} exchange;

cti_shm_entry cti_shm_entry_make(const CTI_Backend_host *host, int status, const void *data, size_t size)
{
    if (status != CTI_SUCCESS) {
        data = host->error_message();
        size = cti_size_min(strlen(data), CTI_SHM_ENTRY_SIZE);
    }
    CTI_ASSERT(size <= CTI_SHM_ENTRY_SIZE);
    cti_shm_entry entry = {.status = status, .size = (uint32_t)size};
    if (size) memcpy(entry.data, data, size);
    return entry;
}

int cti_shm_entry_read(const CTI_Backend_host *host, int rank, const cti_shm_entry *entry, size_t size, void *data)
{
    if (entry->status != CTI_SUCCESS)
        return host->fail(entry->status, "rank %d: %.*s", rank, (int)entry->size, entry->data);
    if (entry->size != size) return host->fail(CTI_ERR_BACKEND, "rank %d runs another version of CTI", rank);
    if (size) memcpy(data, entry->data, size);
    return CTI_SUCCESS;
}

size_t cti_shm_table_size(int ranks)
{
    return sizeof(table_layout) + (size_t)ranks * sizeof(table_row);
}

static exchange next_exchange(const cti_shm_memory *table, int rank)
{
    table_layout *layout = table->bytes;
    return (exchange){layout, atomic_load(&layout->rows[rank].exchanges) + 1};
}

static cti_shm_entry *entry_of(exchange current, int rank)
{
    return &current.layout->rows[rank].entries[current.number % 2];
}

void cti_shm_table_store(const cti_shm_memory *table, const cti_placement *place, int rank, const cti_shm_entry *entry)
{
    *entry_of(next_exchange(table, place->rank), rank) = *entry;
}

static bool has_arrived(const void *arg, int rank)
{
    const exchange *current = arg;
    return atomic_load(&current->layout->rows[rank].exchanges) >= current->number;
}

static bool have_all_arrived(const exchange *current, const cti_placement *place)
{
    for (int index = 0; index < place->node_size; index++)
        if (!has_arrived(current, cti_node_rank(place, index))) return false;
    return true;
}

static int check_missing(const cti_shm_memory *table, const exchange *current, const cti_placement *place)
{
    for (int index = 0; index < place->node_size; index++) {
        const int rank = cti_node_rank(place, index);
        /* The second look is for a rank that arrives and ends in between. */
        if (!has_arrived(current, rank) && cti_shm_memory_is_unlocked(table, rank) && !has_arrived(current, rank))
            return place->host->fail(CTI_ERR_PEER, "rank %d ended before it joined the job, or cannot share memory",
                                     rank);
    }
    return CTI_SUCCESS;
}

static int await_node(const cti_shm_memory *table, const exchange *current, const cti_placement *place)
{
    table_layout *layout = current->layout;
    unsigned completions = atomic_load(&layout->completions);
    if (have_all_arrived(current, place)) {
        atomic_fetch_add(&layout->completions, 1);
        cti_shm_futex_wake(&layout->completions);
        return CTI_SUCCESS;
    }
    cti_arrival_wait wait = {.place = place, .has_arrived = has_arrived, .arg = current};
    for (uint64_t pause = 0;;) {
        CTI_TRY(cti_arrival_wait_check(&wait, &pause));
        cti_shm_futex_wait(&layout->completions, completions, pause);
        completions = atomic_load(&layout->completions);
        if (have_all_arrived(current, place)) return CTI_SUCCESS;
        CTI_TRY(check_missing(table, current, place));
    }
}

int cti_shm_table_exchange(const cti_shm_memory *table, const cti_placement *place, const cti_shm_entry *own,
                           size_t size, void *all)
{
    const exchange current = next_exchange(table, place->rank);
    table_layout *layout = current.layout;
    const int gave_up = atomic_load(&layout->gave_up);
    if (gave_up)
        return place->host->fail(CTI_ERR_PEER, "rank %d gave up waiting for the others to join the job", gave_up - 1);

    *entry_of(current, place->rank) = *own;
    atomic_store(&layout->rows[place->rank].exchanges, current.number);
    const int status = await_node(table, &current, place);
    if (status == CTI_ERR_TIMEOUT) atomic_store(&layout->gave_up, place->rank + 1);
    if (own->status != CTI_SUCCESS) return place->host->fail(own->status, "%.*s", (int)own->size, own->data);
    CTI_TRY(status);
    for (int rank = 0; rank < place->size; rank++) {
        void *data = size ? (char *)all + (size_t)rank * size : NULL;
        CTI_TRY(cti_shm_entry_read(place->host, rank, entry_of(current, rank), size, data));
    }
    return CTI_SUCCESS;
}
