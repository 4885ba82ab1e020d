#include "cti/runtime/thread_team.h"

#include "cti/base/error.h"
#include "cti/p2p/handle.h"

#include <stdio.h>
#include <stdlib.h>

_Thread_local unsigned cti_team_inits;

typedef struct cti_worker {
    cti_thread_team *team;
    int index;
    pthread_t thread;
} cti_worker;

static void record_result(cti_thread_team *team, int result)
{
    if (result == CTI_SUCCESS) return;
    pthread_mutex_lock(&team->lock);
    if (team->result == CTI_SUCCESS) {
        team->result = result;
        (void)snprintf(team->result_text, sizeof team->result_text, "%s", CTI_Error_message());
    }
    pthread_mutex_unlock(&team->lock);
}

void cti_thread_team_work(cti_thread_team *team, CTI_Group world)
{
    CTI_Group outer_world = cti_team_world;
    const unsigned outer_inits = cti_team_inits;
    cti_team_world = world;
    cti_team_inits = 0;
    const unsigned errors = cti_error_count();
    const int result = team->body(team->arg);
    if (result != CTI_SUCCESS && cti_error_count() == errors)
        (void)CTI_Error_set(result, "CTI_Run: the body returned %d on rank %d", result, world->rank);
    record_result(team, result); /* first, so that it outranks the errors that closing causes in peers */
    record_result(team, cti_endpoint_close(world->endpoint));
    cti_team_world = outer_world;
    cti_team_inits = outer_inits;
}

static cti_thread_team_state await_release(cti_thread_team *team)
{
    pthread_mutex_lock(&team->lock);
    if (++team->joined == team->size - team->first) pthread_cond_broadcast(&team->changed);
    while (team->state == CTI_TEAM_STARTING) pthread_cond_wait(&team->changed, &team->lock);
    const cti_thread_team_state state = team->state;
    pthread_mutex_unlock(&team->lock);
    return state;
}

static void *run_worker(void *argument)
{
    const cti_worker *worker = argument;
    cti_thread_team *team = worker->team;
    CTI_Group world = CTI_GROUP_NULL;
    record_result(team, team->join(team->shared, worker->index, &world));
    const cti_thread_team_state state = await_release(team);
    if (world && state == CTI_TEAM_RUNNING)
        cti_thread_team_work(team, world);
    else if (world)
        (void)cti_endpoint_close(world->endpoint);
    if (team->running) atomic_fetch_sub(team->running, 1);
    return NULL;
}

int cti_thread_team_start(cti_thread_team *team, int first)
{
    pthread_mutex_init(&team->lock, NULL);
    pthread_cond_init(&team->changed, NULL);
    team->first = first;
    team->workers = calloc((size_t)team->size, sizeof *team->workers);
    if (!team->workers) return CTI_OUT_OF_MEMORY();
    for (; first + team->started < team->size; team->started++) {
        cti_worker *worker = &team->workers[team->started];
        *worker = (cti_worker){.team = team, .index = first + team->started};
        const int error = pthread_create(&worker->thread, NULL, run_worker, worker);
        if (error)
            return CTI_FAIL(CTI_ERR_SYSTEM, "cannot start thread %d of %d: %s", worker->index + 1, team->size,
                            strerror(error));
    }
    pthread_mutex_lock(&team->lock);
    while (team->joined < team->started) pthread_cond_wait(&team->changed, &team->lock);
    const int status = team->result == CTI_SUCCESS ? CTI_SUCCESS : CTI_FAIL(team->result, "%s", team->result_text);
    pthread_mutex_unlock(&team->lock);
    return status;
}

void cti_thread_team_release(cti_thread_team *team, int status)
{
    record_result(team, status);
    pthread_mutex_lock(&team->lock);
    team->state = status == CTI_SUCCESS ? CTI_TEAM_RUNNING : CTI_TEAM_CANCELLED;
    pthread_cond_broadcast(&team->changed);
    pthread_mutex_unlock(&team->lock);
}

int cti_thread_team_finish(cti_thread_team *team)
{
    for (int i = 0; i < team->started; i++) pthread_join(team->workers[i].thread, NULL);
    free(team->workers);
    pthread_cond_destroy(&team->changed);
    pthread_mutex_destroy(&team->lock);
    return team->result == CTI_SUCCESS ? CTI_SUCCESS : CTI_FAIL(team->result, "%s", team->result_text);
}
