#include "backends/pmix/client.h"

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
static unsigned exchanges; /* names the keys, since peers would read the old value of one that is put again */

/* Static, since PMIx may call back after a wait has been given up. */
static struct {
    sem_t ended;
    _Atomic pmix_status_t status;
    bool abandoned;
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

static int put(const CTI_Backend_host *host, const char *key, pmix_value_t *value)
{
    pmix_status_t status = PMIx_Put(PMIX_GLOBAL, key, value);
    if (status == PMIX_SUCCESS) status = PMIx_Commit();
    return status == PMIX_SUCCESS ? CTI_SUCCESS : refuse(host, "publish this rank's data", status);
}

static int check_wait(const CTI_Backend_host *host, uint64_t deadline)
{
    if (atomic_load(&cti_pmix_launcher_lost)) return cti_pmix_report_lost(host);
    if (cti_clock_now() <= deadline) return CTI_SUCCESS;
    return host->fail(CTI_ERR_TIMEOUT, "not every rank called CTI_Init within CTI_TIMEOUT");
}

static void count_node(cti_pmix_client *client, char *ranks)
{
    char *rest = NULL;
    for (char *item = strtok_r(ranks, ",", &rest); item; item = strtok_r(NULL, ",", &rest)) {
        const int rank = (int)strtol(item, NULL, 10);
        if (rank < client->node) client->node = rank;
        client->node_size++;
    }
}

static int describe_job(cti_pmix_client *client)
{
    pmix_value_t *value = NULL;
    pmix_status_t status = get(PMIX_RANK_WILDCARD, PMIX_JOB_SIZE, NULL, &value);
    if (status != PMIX_SUCCESS) return refuse(client->host, "tell the size of the job", status);
    client->size = (int)value->data.uint32;
    client->node = client->rank = (int)self.rank;
    PMIX_VALUE_RELEASE(value);

    status = get(PMIX_RANK_WILDCARD, PMIX_LOCAL_PEERS, NULL, &value);
    if (status != PMIX_SUCCESS) return refuse(client->host, "tell the ranks on this node", status);
    count_node(client, value->data.string);
    PMIX_VALUE_RELEASE(value);
    return CTI_SUCCESS;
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

int cti_pmix_connect(const CTI_Backend_host *host, cti_pmix_client *client)
{
    /* Without a launcher, PMIx would carry on as a job of one. */
    if (!getenv("PMIX_NAMESPACE"))
        return host->fail(CTI_ERR_BACKEND, "no PMIx launcher started this process: use Open MPI's mpirun, prterun or "
                                           "srun --mpi=pmix, or choose another backend");
    if (fence.abandoned) return host->fail(CTI_ERR_STATE, "an earlier attempt to join the job did not end");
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
        handler = PMIx_Register_event_handler(codes, CTI_LENGTH(codes), NULL, 0, on_lost_connection, NULL, NULL);
    }
    users++;
    *client = (cti_pmix_client){.host = host};
    const int result = handler < 0 ? refuse(host, "watch the launcher", handler) : describe_job(client);
    if (result != CTI_SUCCESS) cti_pmix_disconnect();
    return result;
}

void cti_pmix_disconnect(void)
{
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

static int await_fence(const CTI_Backend_host *host)
{
    const uint64_t deadline = cti_clock_deadline(host->timeout);
    for (;;) {
        const struct timespec until = cti_clock_timespec(cti_clock_now() + 100 * CTI_MILLISECOND);
        if (sem_clockwait(&fence.ended, CLOCK_MONOTONIC, &until) == 0) break;
        const int result = check_wait(host, deadline);
        fence.abandoned = result != CTI_SUCCESS;
        if (fence.abandoned) return result;
    }
    const bool ended = fence.status == PMIX_SUCCESS || fence.status == PMIX_ERR_PARTIAL_SUCCESS;
    return ended ? CTI_SUCCESS : refuse(host, "gather the ranks", fence.status);
}

/* A value is a status byte, and then the data or the text of the error. */
static int publish(const CTI_Backend_host *host, const char *key, int status, const void *data, size_t size)
{
    char bytes[1 + CTI_ERROR_TEXT_SIZE] = {(char)status};
    size = cti_size_min(size, sizeof bytes - 1);
    if (size) memcpy(bytes + 1, data, size);
    pmix_value_t value = {.type = PMIX_BYTE_OBJECT, .data.bo = {.bytes = bytes, .size = size + 1}};
    CTI_TRY(put(host, key, &value));

    static const pmix_info_t collect = {.key = PMIX_COLLECT_DATA, .value = {.type = PMIX_BOOL, .data.flag = true}};
    sem_init(&fence.ended, 0, 0);
    const pmix_status_t code = PMIx_Fence_nb(NULL, 0, &collect, 1, on_fence, NULL);
    if (code == PMIX_OPERATION_SUCCEEDED) return CTI_SUCCESS;
    return code == PMIX_SUCCESS ? await_fence(host) : refuse(host, "gather the ranks", code);
}

/* Where the launcher lets survivors live, a fence ends without the dead. The timeout stops a wait for their data. */
static int fetch(const CTI_Backend_host *host, const char *key, int rank, void *data, size_t size)
{
    static const pmix_info_t brief = {.key = PMIX_TIMEOUT, .value = {.type = PMIX_INT, .data.integer = 2}};
    pmix_value_t *value = NULL;
    const pmix_status_t code = get((pmix_rank_t)rank, key, &brief, &value);
    if (code != PMIX_SUCCESS)
        return host->fail(CTI_ERR_PEER, "rank %d ended before it joined the job (%s)", rank, PMIx_Error_string(code));

    const pmix_byte_object_t *found = &value->data.bo;
    int result = CTI_SUCCESS;
    if (found->size > 0 && found->bytes[0] != CTI_SUCCESS)
        result = host->fail(found->bytes[0], "rank %d: %.*s", rank, (int)found->size - 1, found->bytes + 1);
    else if (found->size != size + 1)
        result = host->fail(CTI_ERR_BACKEND, "rank %d runs another version of CTI", rank);
    else if (size)
        memcpy(data, found->bytes + 1, size);
    PMIX_VALUE_RELEASE(value);
    return result;
}

int cti_pmix_exchange(const cti_pmix_client *client, int status, const void *own, size_t size, void *all)
{
    const CTI_Backend_host *host = client->host;
    pmix_key_t key;
    (void)snprintf(key, sizeof key, "cti.%u", exchanges++);
    if (status != CTI_SUCCESS) {
        CTI_TRY(publish(host, key, status, host->error_message(), strlen(host->error_message())));
        return status;
    }
    CTI_TRY(publish(host, key, status, own, size));
    for (int rank = 0; rank < client->size; rank++)
        CTI_TRY(fetch(host, key, rank, size ? (char *)all + (size_t)rank * size : NULL, size));
    return CTI_SUCCESS;
}
