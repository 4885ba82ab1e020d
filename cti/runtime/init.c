/* Joining and leaving a job. */
#include "cti/base/log.h"
#include "cti/base/long_start.h"
#include "cti/p2p/handle.h"
#include "cti/runtime.h"
#include "cti/runtime/choice.h"
#include "cti/runtime/launcher.h"
#include "cti/runtime/loaded_mpi.h"
#include "cti/runtime/modules.h"
#include "cti/runtime/thread_team.h"

#include <errno.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static pthread_mutex_t process_lock = PTHREAD_MUTEX_INITIALIZER;
static unsigned process_inits;

static void *announce_long_start(void *started)
{
    const int ranks = cti_launcher_find().size;
    const struct timespec until = cti_clock_timespec(cti_clock_now() + cti_long_start_time(ranks > 0 ? ranks : 0));
    while (sem_clockwait(started, CLOCK_MONOTONIC, &until) != 0) {
        if (errno == EINTR) continue;
        cti_long_start_announce(0, "other ranks");
        break;
    }
    return NULL;
}

/* MPI_Init waits for the other ranks in silence, so on rank 0 a thread tells of a long wait. */
static int open_starting_mpi(const CTI_Backend *backend, CTI_Group *group)
{
    sem_t started;
    pthread_t watcher;
    sem_init(&started, 0, 0);
    const bool watched = CTI_Launcher_rank() == 0 && pthread_create(&watcher, NULL, announce_long_start, &started) == 0;
    const int status = cti_endpoint_open(backend, NULL, NULL, group);
    sem_post(&started);
    if (watched) pthread_join(watcher, NULL);
    sem_destroy(&started);
    return status;
}

static int open_backend(const CTI_Backend *backend, const void *origin, CTI_Group *group)
{
    if (!origin && cti_backend_starts_mpi(backend)) return open_starting_mpi(backend, group);
    const bool polls_mpi_itself = strcmp(backend->name, "mpi") == 0;
    return cti_endpoint_open(backend, origin, polls_mpi_itself ? NULL : cti_loaded_mpi_poller(), group);
}

static int join_job(void)
{
    const CTI_Backend *backend = NULL;
    const char *reason = NULL;
    CTI_Group world = CTI_GROUP_NULL;
    CTI_TRY(cti_backend_choose(&backend, &reason));
    cti_log("backend %s: %s", backend->name, reason);
    CTI_TRY(open_backend(backend, NULL, &world));
    const int size = world->size;
    if (cti_check_job_size(backend, size) == CTI_SUCCESS) {
        cti_process_world = world;
        return CTI_SUCCESS;
    }
    (void)cti_endpoint_close(world->endpoint);
    return cti_check_job_size(backend, size); /* again, since closing may have changed the text */
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the signature is MPI_Init's */
int CTI_Init(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    if (cti_team_world) {
        cti_team_inits++;
        return CTI_SUCCESS;
    }
    pthread_mutex_lock(&process_lock);
    const int status = process_inits ? CTI_SUCCESS : join_job();
    process_inits += status == CTI_SUCCESS;
    pthread_mutex_unlock(&process_lock);
    return cti_return(__func__, CTI_GROUP_NULL, status);
}

static int leave(unsigned *inits, CTI_Group *world, bool closes)
{
    if (*inits == 0) return CTI_FAIL(CTI_ERR_STATE, "there is no CTI_Init to match");
    CTI_TRY(cti_check_outside_callback(*world));
    if (--*inits || !closes) return CTI_SUCCESS;
    cti_endpoint *endpoint = (*world)->endpoint;
    *world = CTI_GROUP_NULL;
    return cti_endpoint_close(endpoint);
}

int CTI_Finalize(void)
{
    /* Inside CTI_Run the world is closed when the body returns, and not here. */
    if (cti_team_world) return cti_return(__func__, CTI_GROUP_WORLD, leave(&cti_team_inits, &cti_team_world, false));
    pthread_mutex_lock(&process_lock);
    const int status = leave(&process_inits, &cti_process_world, true);
    pthread_mutex_unlock(&process_lock);
    return cti_return(__func__, CTI_GROUP_NULL, status);
}

static int open_group(const char *name, const void *origin, CTI_Group *group)
{
    const CTI_Backend *backend = NULL;
    if (!name) return CTI_FAIL(CTI_ERR_ARGUMENT, "the backend's name is null");
    CTI_TRY(cti_check_output(group));
    CTI_TRY(cti_backend_load(name, &backend));
    return open_backend(backend, origin, group);
}

int CTI_Group_open(const char *backend, const void *origin, CTI_Group *group)
{
    return cti_return(__func__, CTI_GROUP_NULL, open_group(backend, origin, group));
}

int CTI_Abort(CTI_Group group, int code)
{
    /* There may be no world, as after a CTI_Init that failed. The process still ends. */
    if (group != CTI_GROUP_WORLD) CTI_TRY(cti_return(__func__, group, cti_handle_resolve(group, &group)));
    group = cti_handle_group(group);
    (void)fflush(NULL);
    const cti_endpoint *endpoint = group ? group->endpoint : NULL;
    if (endpoint && endpoint->backend.abort) endpoint->backend.abort(endpoint->state, code);
    _Exit(code); /* exit handlers would run beside other thread ranks, or wait for peers */
}

const char *CTI_Version(void)
{
    return CTI_VERSION_TEXT;
}
