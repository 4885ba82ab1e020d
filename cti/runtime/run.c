/* CTI_Run and CTI_Run_across. */
#include "backends/threads/across.h"
#include "backends/threads/threads.h"
#include "cti/collective.h"
#include "cti/p2p/handle.h"
#include "cti/runtime.h"
#include "cti/runtime/thread_team.h"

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
    return cti_endpoint_open(&cti_threads_backend, &(cti_threads_origin){*(cti_shm_segment *)segment, index}, NULL,
                             world);
}

int CTI_Run(int ranks, int (*body)(void *arg), void *arg)
{
    cti_shm_segment segment;
    CTI_TRY(cti_return(__func__, CTI_GROUP_NULL, check_arguments(ranks, body)));
    CTI_TRY(cti_return(__func__, CTI_GROUP_NULL, cti_shm_create(&cti_unattached_host, ranks, NULL, &segment)));

    cti_thread_team team = {.size = ranks, .body = body, .arg = arg, .join = join_team, .shared = &segment};
    CTI_Group world = CTI_GROUP_NULL;
    int status = cti_thread_team_start(&team, 1);
    if (status == CTI_SUCCESS) status = join_team(&segment, 0, &world);
    cti_thread_team_release(&team, cti_return(__func__, CTI_GROUP_NULL, status));
    if (world) cti_thread_team_work(&team, world);
    status = cti_thread_team_finish(&team);
    cti_shm_unmap(&segment);
    return status;
}

static int join_across(void *across, int index, CTI_Group *world)
{
    return cti_endpoint_open(&cti_across_backend, &(cti_across_origin){across, index}, NULL, world);
}

/* Fills in `nodes`: for each thread rank, the lowest thread rank that runs on the same node. */
static int place_threads(cti_across *across)
{
    CTI_Group outer = across->outer;
    const int threads = across->threads;
    if (across->members > INT_MAX / threads)
        return CTI_FAIL(CTI_ERR_LIMIT, "%d times %d ranks are too many", across->members, threads);
    across->nodes = malloc((size_t)across->members * (size_t)threads * sizeof *across->nodes);
    int *lowest_plus_one = calloc((size_t)outer->endpoint->job.size, sizeof *lowest_plus_one);
    const bool allocated = across->nodes && lowest_plus_one;
    for (int rank = 0; allocated && rank < across->members * threads; rank++) {
        int *lowest = &lowest_plus_one[cti_endpoint_node(outer->endpoint, cti_group_member(outer, rank / threads))];
        if (*lowest == 0) *lowest = rank + 1;
        across->nodes[rank] = *lowest - 1;
    }
    free(lowest_plus_one);
    return allocated ? CTI_SUCCESS : CTI_OUT_OF_MEMORY();
}

static int prepare_across(cti_across *across)
{
    int first_threads = across->threads;
    CTI_TRY(CTI_Bcast(across->outer, &first_threads, sizeof first_threads, 0));
    if (across->threads != first_threads)
        return CTI_FAIL(CTI_ERR_MISMATCH, "rank 0 runs %d threads, and rank %d runs %d", first_threads, across->member,
                        across->threads);
    CTI_TRY(place_threads(across));
    return cti_shm_create(&cti_unattached_host, across->threads + 1, NULL, &across->segment);
}

static int run_across(cti_across *across, int (*body)(void *), void *arg)
{
    cti_thread_team team = {.size = across->threads,
                            .body = body,
                            .arg = arg,
                            .join = join_across,
                            .shared = across,
                            .running = &across->running};
    const int started =
        CTI_Agree(across->outer, cti_return("CTI_Run_across", across->outer, cti_thread_team_start(&team, 0)));
    cti_thread_team_release(&team, started);
    const int routed = started == CTI_SUCCESS ? cti_across_route(across) : CTI_SUCCESS;
    const int result = cti_thread_team_finish(&team);
    return result != CTI_SUCCESS ? result : routed;
}

int CTI_Run_across(CTI_Group group, int ranks, int (*body)(void *arg), void *arg)
{
    CTI_Group outer = CTI_GROUP_NULL;
    CTI_TRY(cti_return(__func__, group, cti_handle_enter(group, &outer)));
    CTI_TRY(cti_return(__func__, group, check_arguments(ranks, body)));
    CTI_TRY(CTI_Group_dup(group, &outer));

    cti_across across = {.outer = outer,
                         .member = outer->rank,
                         .members = outer->size,
                         .threads = ranks,
                         .cores = outer->endpoint->job.cores,
                         .running = ranks};
    int status = CTI_Agree(outer, cti_return(__func__, group, prepare_across(&across)));
    if (status == CTI_SUCCESS) status = run_across(&across, body, arg);
    cti_shm_unmap(&across.segment);
    free(across.nodes);
    (void)CTI_Group_free(&outer); /* the caller's group keeps the backend open, so this cannot fail */
    return status;
}
