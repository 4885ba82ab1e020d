/* CTI_Run and CTI_Run_across. */
#include "backends/threads/bridge.h"
#include "backends/threads/threads.h"
#include "cti/collective.h"
#include "cti/p2p/handle.h"
#include "cti/runtime.h"
#include "cti/runtime/crew.h"

#include <limits.h>
#include <stdlib.h>

static int check_arguments(int ranks, int (*body)(void *))
{
    if (!body) return CTI_FAIL(CTI_ERR_ARGUMENT, "the body is null");
    if (ranks < 1) return CTI_FAIL(CTI_ERR_ARGUMENT, "%d ranks are too few", ranks);
    if (ranks > CTI_MAX_THREAD_RANKS)
        return CTI_FAIL(CTI_ERR_LIMIT, "%d thread ranks are more than the limit of %d", ranks, CTI_MAX_THREAD_RANKS);
    return CTI_SUCCESS;
}

static int join_team(void *segment, int index, CTI_Group *world)
{
    return cti_endpoint_open(&cti_threads_backend, &(cti_seat){*(cti_shm_segment *)segment, index}, world);
}

int CTI_Run(int ranks, int (*body)(void *arg), void *arg)
{
    cti_shm_segment segment;
    CTI_TRY(cti_return(__func__, CTI_GROUP_NULL, check_arguments(ranks, body)));
    CTI_TRY(cti_return(__func__, CTI_GROUP_NULL, cti_shm_create(&cti_unattached_host, ranks, NULL, &segment)));

    cti_crew crew = {.size = ranks, .body = body, .arg = arg, .join = join_team, .shared = &segment};
    CTI_Group world = CTI_GROUP_NULL;
    int status = cti_crew_start(&crew, 1);
    if (status == CTI_SUCCESS) status = join_team(&segment, 0, &world);
    cti_crew_release(&crew, cti_return(__func__, CTI_GROUP_NULL, status));
    if (world) cti_crew_work(&crew, world);
    status = cti_crew_finish(&crew);
    cti_shm_unmap(&segment);
    return status;
}

static int join_bridge(void *bridge, int index, CTI_Group *world)
{
    return cti_endpoint_open(&cti_bridge_backend, &(cti_bridge_seat){bridge, index}, world);
}

/* A thread is on its member's node, which the job names by its lowest rank. */
static int place_threads(cti_bridge *bridge)
{
    CTI_Group outer = bridge->outer;
    const int threads = bridge->threads;
    if (bridge->members > INT_MAX / threads)
        return CTI_FAIL(CTI_ERR_LIMIT, "%d times %d ranks are too many", bridge->members, threads);
    bridge->nodes = malloc((size_t)bridge->members * (size_t)threads * sizeof *bridge->nodes);
    int *lowest_plus_one = calloc((size_t)outer->endpoint->job.size, sizeof *lowest_plus_one);
    const bool allocated = bridge->nodes && lowest_plus_one;
    for (int rank = 0; allocated && rank < bridge->members * threads; rank++) {
        int *lowest = &lowest_plus_one[cti_endpoint_node(outer->endpoint, cti_group_member(outer, rank / threads))];
        if (*lowest == 0) *lowest = rank + 1;
        bridge->nodes[rank] = *lowest - 1;
    }
    free(lowest_plus_one);
    return allocated ? CTI_SUCCESS : CTI_OUT_OF_MEMORY();
}

static int build_bridge(cti_bridge *bridge)
{
    int first_threads = bridge->threads;
    CTI_TRY(CTI_Bcast(bridge->outer, &first_threads, sizeof first_threads, 0));
    if (bridge->threads != first_threads)
        return CTI_FAIL(CTI_ERR_MISMATCH, "rank 0 runs %d threads, and rank %d runs %d", first_threads, bridge->member,
                        bridge->threads);
    CTI_TRY(place_threads(bridge));
    return cti_shm_create(&cti_unattached_host, bridge->threads + 1, NULL, &bridge->segment);
}

static int run_bridged(cti_bridge *bridge, int (*body)(void *), void *arg)
{
    cti_crew crew = {.size = bridge->threads,
                     .body = body,
                     .arg = arg,
                     .join = join_bridge,
                     .shared = bridge,
                     .running = &bridge->running};
    const int started = CTI_Agree(bridge->outer, cti_return("CTI_Run_across", bridge->outer, cti_crew_start(&crew, 0)));
    cti_crew_release(&crew, started);
    const int routed = started == CTI_SUCCESS ? cti_bridge_route(bridge) : CTI_SUCCESS;
    const int result = cti_crew_finish(&crew);
    return result != CTI_SUCCESS ? result : routed;
}

int CTI_Run_across(CTI_Group group, int ranks, int (*body)(void *arg), void *arg)
{
    CTI_Group outer = CTI_GROUP_NULL;
    CTI_TRY(cti_return(__func__, group, cti_handle_enter(group, &outer)));
    CTI_TRY(cti_return(__func__, group, check_arguments(ranks, body)));
    CTI_TRY(CTI_Group_dup(group, &outer));

    cti_bridge bridge = {.outer = outer,
                         .member = outer->rank,
                         .members = outer->size,
                         .threads = ranks,
                         .cores = outer->endpoint->job.cores,
                         .running = ranks};
    int status = CTI_Agree(outer, cti_return(__func__, group, build_bridge(&bridge)));
    if (status == CTI_SUCCESS) status = run_bridged(&bridge, body, arg);
    if (bridge.segment.inboxes) cti_shm_unmap(&bridge.segment);
    free(bridge.nodes);
    (void)CTI_Group_free(&outer); /* the caller's group keeps the backend open, so this cannot fail */
    return status;
}
