/* The conformance cases on the chaos backend. */
#include "chaos/chaos.h"
#include "suite.h"
#include "tests/support/support.h"

#include <stdlib.h>

typedef struct {
    chaos_network *network;
    selection chosen;
    FILE *verdicts;
} trial;

static int run_endpoint(void *arg)
{
    const trial *self = arg;
    chaos_origin origin = {.network = self->network};
    CTI_Group group = CTI_GROUP_NULL;
    int result = CTI_Group_rank(CTI_GROUP_WORLD, &origin.rank);
    if (result == CTI_SUCCESS) result = CTI_Group_open("chaos", &origin, &group);
    if (result != CTI_SUCCESS) return result;
    const bool passed = conformance_run(group, &self->chosen, self->verdicts);
    result = CTI_Group_free(&group);
    return passed ? result : CTI_Error_set(CTI_ERR_BACKEND, "not all cases passed");
}

/* With no pattern, all cases run. */
static int try_on(chaos_network *network, const char *pattern, FILE *verdicts)
{
    setenv("CTI_BACKEND_PATH", build_path("tests/conformance/chaos"), 1);
    setenv("CTI_TIMEOUT", "30", 1);
    char *patterns[] = {text_format("%s", pattern ? pattern : "")};
    if (!network->frame_limit) network->frame_limit = CTI_MIN_FRAME_LIMIT;
    if (!network->cores) network->cores = CHAOS_MAX_RANKS;
    pthread_mutex_init(&network->lock, NULL);
    const int result =
        CTI_Run(network->size, run_endpoint, &(trial){network, {patterns, pattern != NULL, network->seed}, verdicts});
    pthread_mutex_destroy(&network->lock);
    return result;
}

/* Gives the network as the cases left it. */
static chaos_network run_on(chaos_network network, const char *pattern)
{
    cr_assert_eq(try_on(&network, pattern, NULL), CTI_SUCCESS, "%d ranks, seed %d: %s", network.size, (int)network.seed,
                 CTI_Error_message());
    return network;
}

Test(chaos, frames_alone)
{
    const chaos_network after = run_on((chaos_network){.size = 7, .seed = 2}, NULL);
    cr_assert(after.refused && after.delayed && after.reordered);
}

Test(chaos, uneven_nodes_with_copies)
{
    const int nodes[] = {0, 0, 0, 3, 4, 4};
    cr_assert(run_on((chaos_network){.size = 6, .seed = 3, .nodes = nodes, .cores = 1, .copies = true}, NULL).copied);
}

Test(chaos, interleaved_nodes_with_transfers)
{
    const int nodes[] = {0, 1, 0, 1, 0};
    const chaos_network network = {.size = 5, .seed = 4, .frame_limit = 20001, .nodes = nodes, .transfers = true};
    cr_assert(run_on(network, NULL).transferred);
}

Test(chaos, even_nodes)
{
    const int nodes[] = {0, 0, 0, 3, 3, 3, 6, 6, 6};
    const chaos_network network = {.size = 9, .seed = 5, .nodes = nodes, .copies = true, .transfers = true};
    cr_assert(run_on(network, "collective.*").delayed && run_on(network, "reduce.*").delayed);
}

Test(chaos, random_traffic)
{
    size_t reordered = 0;
    for (int seed = 0; seed < 12; seed++) {
        const chaos_network network = {.size = 2 + seed, .seed = seed, .copies = seed & 1, .transfers = seed & 2};
        reordered += run_on(network, "traffic.random").reordered;
    }
    cr_assert_gt(reordered, 100);
}

Test(chaos, a_faulty_backend_is_reported_by_case_and_rank)
{
    const char *path = scratch_path("report");
    cr_assert_not_null(freopen(path, "w", stderr));
    cr_assert_neq(try_on(&(chaos_network){.size = 3, .corrupts = true}, "message.[rt][ia]*", stderr), CTI_SUCCESS);
    (void)fflush(stderr);
    const char *report = file_read(path, NULL);
    assert_contains(report, "message.ring, rank 2, size 8193: ");
    assert_contains(report, "FAILED  message.ring                   on rank 2 and 0 more\n");
    assert_contains(report, "backend chaos, ranks 3: 1 passed, 1 failed, 0 skipped\n");
}
