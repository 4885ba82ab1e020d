/* The conformance cases on the chaos backend. */
#include "chaos/chaos.h"
#include "suite.h"
#include "tests/support/support.h"

#include <stdlib.h>

typedef struct {
    chaos_network network;
    selection chosen;
} trial;

static int run_endpoint(void *arg)
{
    trial *self = arg;
    chaos_origin origin = {.network = &self->network};
    CTI_Group group = CTI_GROUP_NULL;
    int result = CTI_Group_rank(CTI_GROUP_WORLD, &origin.rank);
    if (result == CTI_SUCCESS) result = CTI_Group_open("chaos", &origin, &group);
    if (result != CTI_SUCCESS) return result;
    const bool passed = conformance_run(group, &self->chosen, NULL);
    result = CTI_Group_free(&group);
    return passed ? result : CTI_Error_set(CTI_ERR_BACKEND, "not all cases passed");
}

/* Gives the network as the cases left it. With no pattern, all of them run. */
static chaos_network run_on(chaos_network network, const char *pattern)
{
    setenv("CTI_BACKEND_PATH", build_path("tests/conformance/chaos"), 1);
    setenv("CTI_TIMEOUT", "30", 1);
    char *patterns[] = {text_format("%s", pattern ? pattern : "")};
    trial self = {network, {patterns, pattern != NULL, network.seed}};
    if (!network.frame_limit) self.network.frame_limit = CTI_MIN_FRAME_LIMIT;
    if (!network.cores) self.network.cores = CHAOS_MAX_RANKS;
    pthread_mutex_init(&self.network.lock, NULL);
    cr_assert_eq(CTI_Run(network.size, run_endpoint, &self), CTI_SUCCESS, "%d ranks, seed %d: %s", network.size,
                 (int)network.seed, CTI_Error_message());
    pthread_mutex_destroy(&self.network.lock);
    return self.network;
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
