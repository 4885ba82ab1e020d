#include "cti/runtime/crew.h"

#include "cti/base/error.h"
#include "cti/p2p/handle.h"

#include <stdio.h>
#include <stdlib.h>

_Thread_local unsigned cti_team_inits;

typedef struct cti_hand {
    cti_crew *crew;
    int index;
    pthread_t thread;
} cti_hand;

static void record(cti_crew *crew, int result)
{
    if (result == CTI_SUCCESS) return;
    pthread_mutex_lock(&crew->lock);
    if (crew->result == CTI_SUCCESS) {
        crew->result = result;
        (void)snprintf(crew->result_text, sizeof crew->result_text, "%s", CTI_Error_message());
    }
    pthread_mutex_unlock(&crew->lock);
}

void cti_crew_work(cti_crew *crew, CTI_Group world)
{
    CTI_Group outer_world = cti_team_world;
    const unsigned outer_inits = cti_team_inits;
    cti_team_world = world;
    cti_team_inits = 0;
    const unsigned errors = cti_error_count();
    const int result = crew->body(crew->arg);
    if (result != CTI_SUCCESS && cti_error_count() == errors)
        (void)CTI_Error_set(result, "CTI_Run: the body returned %d on rank %d", result, world->rank);
    record(crew, result); /* before the peers can see this rank gone, and fail for that */
    record(crew, cti_endpoint_close(world->endpoint));
    cti_team_world = outer_world;
    cti_team_inits = outer_inits;
}

static cti_crew_order await_order(cti_crew *crew)
{
    pthread_mutex_lock(&crew->lock);
    if (++crew->joined == crew->size - crew->first) pthread_cond_broadcast(&crew->changed);
    while (crew->order == CTI_CREW_WAIT) pthread_cond_wait(&crew->changed, &crew->lock);
    const cti_crew_order order = crew->order;
    pthread_mutex_unlock(&crew->lock);
    return order;
}

static void *run_hand(void *argument)
{
    const cti_hand *hand = argument;
    cti_crew *crew = hand->crew;
    CTI_Group world = CTI_GROUP_NULL;
    record(crew, crew->join(crew->shared, hand->index, &world));
    const cti_crew_order order = await_order(crew);
    if (world && order == CTI_CREW_GO)
        cti_crew_work(crew, world);
    else if (world)
        (void)cti_endpoint_close(world->endpoint);
    if (crew->running) atomic_fetch_sub(crew->running, 1);
    return NULL;
}

int cti_crew_start(cti_crew *crew, int first)
{
    pthread_mutex_init(&crew->lock, NULL);
    pthread_cond_init(&crew->changed, NULL);
    crew->first = first;
    crew->hands = calloc((size_t)crew->size, sizeof *crew->hands);
    if (!crew->hands) return CTI_OUT_OF_MEMORY();
    for (; first + crew->started < crew->size; crew->started++) {
        cti_hand *hand = &crew->hands[crew->started];
        *hand = (cti_hand){.crew = crew, .index = first + crew->started};
        const int error = pthread_create(&hand->thread, NULL, run_hand, hand);
        if (error)
            return CTI_FAIL(CTI_ERR_SYSTEM, "cannot start thread %d of %d: %s", hand->index + 1, crew->size,
                            strerror(error));
    }
    pthread_mutex_lock(&crew->lock);
    while (crew->joined < crew->started) pthread_cond_wait(&crew->changed, &crew->lock);
    const int status = crew->result == CTI_SUCCESS ? CTI_SUCCESS : CTI_FAIL(crew->result, "%s", crew->result_text);
    pthread_mutex_unlock(&crew->lock);
    return status;
}

void cti_crew_release(cti_crew *crew, int status)
{
    record(crew, status);
    pthread_mutex_lock(&crew->lock);
    crew->order = status == CTI_SUCCESS ? CTI_CREW_GO : CTI_CREW_CALLED_OFF;
    pthread_cond_broadcast(&crew->changed);
    pthread_mutex_unlock(&crew->lock);
}

int cti_crew_finish(cti_crew *crew)
{
    for (int i = 0; i < crew->started; i++) pthread_join(crew->hands[i].thread, NULL);
    free(crew->hands);
    pthread_cond_destroy(&crew->changed);
    pthread_mutex_destroy(&crew->lock);
    return crew->result == CTI_SUCCESS ? CTI_SUCCESS : CTI_FAIL(crew->result, "%s", crew->result_text);
}
