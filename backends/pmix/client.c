/* Each PMIx_Get is a round trip to the launcher, and costs more with each key that was ever put. So the ranks of a node
 * exchange through a table in shared memory, which lasts as long as the process. PMIx carries only the table's key, and
 * the entries of other nodes, each of which one rank fetches for its whole node. */
#include "backends/pmix/client.h"

#include "backends/shm/table.h"
#include "cti/base/checked.h"
#include "cti/base/clock.h"
#include "cti/base/status.h"

#include <pmix.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

atomic_bool cti_pmix_launcher_lost;

static pmix_proc_t self;
static int users;
static pid_t connected_process; /* that stays connected until it exits, or 0 */
static pmix_status_t handler;
static unsigned keys_used; /* peers would read the old value of a key that is put again */
static cti_shm_memory table;
static bool unusable; /* the ranks are out of step, after an attempt to join that did not end */

/* Static, since PMIx may call back after a wait has been given up. */
static struct {
    sem_t ended;
    _Atomic pmix_status_t status;
} fence;

const char *cti_pmix_version(void)
{
    return PMIx_Get_version();
}

static void on_lost_connection(size_t id, pmix_status_t status, const pmix_proc_t *source, pmix_info_t info[],
                               size_t info_count, pmix_info_t results[], size_t result_count,
                               pmix_event_notification_cbfunc_fn_t done, void *done_data)
{
    (void)id, (void)status, (void)source, (void)info, (void)info_count, (void)results, (void)result_count;
    atomic_store(&cti_pmix_launcher_lost, true);
    if (done) done(PMIX_SUCCESS, NULL, 0, NULL, NULL, done_data);
}

int cti_pmix_report_lost(const CTI_Backend_host *host)
{
    return host->fail(CTI_ERR_BACKEND, "the connection to the launcher is lost");
}

static int refuse(const CTI_Backend_host *host, const char *action, pmix_status_t status)
{
    if (atomic_load(&cti_pmix_launcher_lost)) return cti_pmix_report_lost(host);
    return host->fail(CTI_ERR_BACKEND, "PMIx cannot %s: %s", action, PMIx_Error_string(status));
}

static pmix_status_t get(pmix_rank_t rank, const char *key, const pmix_info_t *option, pmix_value_t **value)
{
    pmix_proc_t process = self;
    process.rank = rank;
    return PMIx_Get(&process, key, option, option ? 1 : 0, value);
}

/* Without waiting for it, and without asking other nodes. */
static bool has_put(const void *key, int rank)
{
    static const pmix_info_t at_once = {.key = PMIX_IMMEDIATE, .value = {.type = PMIX_BOOL, .data.flag = true}};
    pmix_value_t *value = NULL;
    if (get((pmix_rank_t)rank, key, &at_once, &value) != PMIX_SUCCESS) return false;
    PMIX_VALUE_RELEASE(value);
    return true;
}

static void name_next_key(pmix_key_t key)
{
    (void)snprintf(key, sizeof(pmix_key_t), "cti.%u", keys_used);
}

static int compare_ranks(const void *left, const void *right)
{
    return *(const int *)left - *(const int *)right;
}

static int read_node_ranks(cti_placement *place, char *list)
{
    place->node_ranks = calloc(strlen(list) / 2 + 1, sizeof *place->node_ranks);
    if (!place->node_ranks) return place->host->fail(CTI_ERR_MEMORY, "out of memory");
    char *rest = NULL;
    for (char *item = strtok_r(list, ",", &rest); item; item = strtok_r(NULL, ",", &rest))
        place->node_ranks[place->node_size++] = (int)strtol(item, NULL, 10);
    const size_t count = (size_t)place->node_size;
    qsort(place->node_ranks, count, sizeof(int), compare_ranks);
    const int *own = bsearch(&place->rank, place->node_ranks, count, sizeof(int), compare_ranks);
    if (!own || place->node_ranks[0] < 0 || place->node_ranks[count - 1] >= place->size)
        return place->host->fail(CTI_ERR_BACKEND, "the launcher's list of this node's ranks does not fit the job");
    place->node_index = (int)(own - place->node_ranks);
    return CTI_SUCCESS;
}

static int describe_job(cti_placement *place)
{
    pmix_value_t *value = NULL;
    pmix_status_t status = get(PMIX_RANK_WILDCARD, PMIX_JOB_SIZE, NULL, &value);
    if (status != PMIX_SUCCESS) return refuse(place->host, "tell the size of the job", status);
    place->size = (int)value->data.uint32;
    place->rank = (int)self.rank;
    PMIX_VALUE_RELEASE(value);

    status = get(PMIX_RANK_WILDCARD, PMIX_LOCAL_PEERS, NULL, &value);
    if (status != PMIX_SUCCESS) return refuse(place->host, "tell the ranks on this node", status);
    const int result = read_node_ranks(place, value->data.string);
    PMIX_VALUE_RELEASE(value);
    return result;
}

/* The handler ends with PMIx. Deregistering it first would hold up the launcher's reply for TCP's 40 ms. */
static void disconnect(void)
{
    if (!atomic_load(&cti_pmix_launcher_lost)) PMIx_Finalize(NULL, 0);
}

static void disconnect_at_exit(void)
{
    if (users == 0 && connected_process == getpid()) disconnect();
}

int cti_pmix_connect(const CTI_Backend_host *host, cti_placement *place)
{
    /* Without a launcher, PMIx would carry on as a job of one. */
    if (!getenv("PMIX_NAMESPACE"))
        return host->fail(CTI_ERR_BACKEND, "no PMIx launcher started this process: use Open MPI's mpirun, prterun or "
                                           "srun --mpi=pmix, or choose another backend");
    if (unusable) return host->fail(CTI_ERR_STATE, "an earlier attempt to join the job did not end");
    if (users == 0 && !connected_process) {
        const bool host_connected = PMIx_Initialized();
        const pmix_status_t status = PMIx_Init(&self, NULL, 0);
        if (status != PMIX_SUCCESS)
            return host->fail(CTI_ERR_BACKEND,
                              "PMIx cannot reach the launcher of job %s (%s): is PMIX_NAMESPACE stale?",
                              getenv("PMIX_NAMESPACE"), PMIx_Error_string(status));
        /* Servers lose track of a rank that disconnects and returns, and then its next fence can hang. So the
         * connection outlasts CTI_Finalize, unless it is the host's and does so anyway. */
        if (!host_connected && atexit(disconnect_at_exit) == 0) connected_process = getpid();
        pmix_status_t codes[] = {PMIX_ERR_LOST_CONNECTION};
        if (!host_connected || !table.bytes) /* or else the last one is still registered */
            handler = PMIx_Register_event_handler(codes, CTI_LENGTH(codes), NULL, 0, on_lost_connection, NULL, NULL);
    }
    users++;
    *place = (cti_placement){.host = host};
    const int result = handler < 0 ? refuse(host, "watch the launcher", handler) : describe_job(place);
    if (result != CTI_SUCCESS) cti_pmix_disconnect(place);
    return result;
}

void cti_pmix_disconnect(cti_placement *place)
{
    free(place->node_ranks);
    if (--users == 0 && !connected_process) disconnect();
}

void cti_pmix_abort(void *state, int code)
{
    (void)state;
    if (!atomic_load(&cti_pmix_launcher_lost)) PMIx_Abort(code, "CTI_Abort was called", NULL, 0);
}

static void on_fence(pmix_status_t status, void *unused)
{
    (void)unused;
    fence.status = status;
    sem_post(&fence.ended);
}

static int await_fence(const cti_placement *place, const char *key)
{
    const CTI_Backend_host *host = place->host;
    cti_arrival_wait wait = {.place = place, .has_arrived = has_put, .arg = key};
    for (uint64_t pause = 0;;) {
        if (atomic_load(&cti_pmix_launcher_lost)) return cti_pmix_report_lost(host);
        CTI_TRY(cti_arrival_wait_check(&wait, &pause));
        const struct timespec until = cti_clock_timespec(cti_clock_now() + pause);
        if (sem_clockwait(&fence.ended, CLOCK_MONOTONIC, &until) == 0) break;
    }
    const bool ended = fence.status == PMIX_SUCCESS || fence.status == PMIX_ERR_PARTIAL_SUCCESS;
    return ended ? CTI_SUCCESS : refuse(host, "gather the ranks", fence.status);
}

/* Puts an entry under a new key, and waits until every rank of the job has. `collect` sends them to all nodes. */
static int publish(const cti_placement *place, cti_shm_entry entry, bool collect, pmix_key_t key)
{
    static const pmix_info_t to_all = {.key = PMIX_COLLECT_DATA, .value = {.type = PMIX_BOOL, .data.flag = true}};
    name_next_key(key);
    keys_used++;
    pmix_value_t value = {.type = PMIX_BYTE_OBJECT,
                          .data.bo = {.bytes = (char *)&entry, .size = offsetof(cti_shm_entry, data) + entry.size}};
    sem_init(&fence.ended, 0, 0);
    pmix_status_t code = PMIx_Put(PMIX_GLOBAL, key, &value);
    if (code == PMIX_SUCCESS) code = PMIx_Commit();
    if (code == PMIX_SUCCESS) code = PMIx_Fence_nb(NULL, 0, collect ? &to_all : NULL, collect, on_fence, NULL);
    if (code == PMIX_OPERATION_SUCCEEDED) return CTI_SUCCESS;
    const int result = code == PMIX_SUCCESS ? await_fence(place, key) : refuse(place->host, "gather the ranks", code);
    unusable = result != CTI_SUCCESS;
    return result;
}

/* Where the launcher lets survivors live, a fence ends without the dead. The timeout stops a wait for their data. */
static cti_shm_entry fetch(const CTI_Backend_host *host, const char *key, int rank)
{
    static const pmix_info_t brief = {.key = PMIX_TIMEOUT, .value = {.type = PMIX_INT, .data.integer = 2}};
    pmix_value_t *value = NULL;
    const pmix_status_t code = get((pmix_rank_t)rank, key, &brief, &value);
    if (code != PMIX_SUCCESS) {
        const int status = host->fail(CTI_ERR_PEER, "it ended before it joined the job (%s)", PMIx_Error_string(code));
        return cti_shm_entry_make(host, status, NULL, 0);
    }
    cti_shm_entry entry = {0};
    const size_t size = cti_size_min(value->data.bo.size, sizeof entry);
    memcpy(&entry, value->data.bo.bytes, size);
    PMIX_VALUE_RELEASE(value);
    if (offsetof(cti_shm_entry, data) + entry.size == size) return entry;
    return cti_shm_entry_make(host, host->fail(CTI_ERR_BACKEND, "it runs another version of CTI"), NULL, 0);
}

/* The ranks of a node take turns. */
static void fetch_other_nodes(const cti_placement *place, const char *key)
{
    for (int rank = 0, passed = 0; rank < place->size; rank++) {
        if (passed < place->node_size && place->node_ranks[passed] == rank) {
            passed++;
        } else if ((rank - passed) % place->node_size == place->node_index) {
            const cti_shm_entry entry = fetch(place->host, key, rank);
            cti_shm_table_store(&table, place, rank, &entry);
        }
    }
}

/* An earlier program in this rank's script may have put some. */
static void skip_used_keys(void)
{
    pmix_key_t key;
    for (name_next_key(key); has_put(key, (int)self.rank); name_next_key(key)) keys_used++;
}

/* The node's lowest rank makes the table, and the others join it. */
static int open_table(const cti_placement *place)
{
    const CTI_Backend_host *host = place->host;
    const size_t size = cti_shm_table_size(place->size);
    skip_used_keys();
    cti_shm_key table_key = {0};
    const int created = place->node_index ? CTI_SUCCESS : cti_shm_memory_create(host, size, &table_key, &table);
    pmix_key_t key;
    CTI_TRY(publish(place, cti_shm_entry_make(host, created, &table_key, sizeof table_key), false, key));
    CTI_TRY(created);
    if (place->node_index) {
        const cti_shm_entry entry = fetch(host, key, place->node_ranks[0]);
        CTI_TRY(cti_shm_entry_read(host, place->node_ranks[0], &entry, sizeof table_key, &table_key));
        CTI_TRY(cti_shm_memory_join(host, size, &table_key, &table));
    }
    return cti_shm_memory_lock(host, &table, place->rank);
}

int cti_pmix_exchange(const cti_placement *place, int status, const void *own, size_t size, void *all)
{
    const CTI_Backend_host *host = place->host;
    const bool is_first = !table.bytes, spans_nodes = place->node_size < place->size;
    cti_shm_entry entry = cti_shm_entry_make(host, status, own, size);
    const int opened = is_first ? open_table(place) : CTI_SUCCESS;
    if (unusable) return opened;
    if (opened != CTI_SUCCESS) entry = cti_shm_entry_make(host, opened, NULL, 0);

    /* After the first exchange's fence, a rank that holds no lock on the table never will. */
    pmix_key_t key;
    if (is_first || spans_nodes) CTI_TRY(publish(place, entry, spans_nodes, key));
    unusable = opened != CTI_SUCCESS;
    if (unusable) return opened;
    if (spans_nodes) fetch_other_nodes(place, key);
    return cti_shm_table_exchange(&table, place, &entry, size, all);
}
