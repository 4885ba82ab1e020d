/* Ranks die with operations in flight and inside a shrink. The survivors must neither hang nor disagree.
 * DEATH_RUNS in the environment sets the number of seeds. */
#include "../chaos/chaos.h"
#include "cti/base/status.h"
#include "survive.h"
#include "tests/support/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int runs(int by_default)
{
    const char *text = getenv("DEATH_RUNS");
    return text ? (int)strtol(text, NULL, 10) : by_default;
}

static void use_chaos(void)
{
    setenv("CTI_BACKEND_PATH", build_path("tests/conformance/chaos"), 1);
    setenv("CTI_TIMEOUT", "30", 1);
}

typedef struct {
    chaos_network network;
    char histories[CHAOS_MAX_RANKS][HISTORY_SIZE];
} trial;

/* A leader sends two frames for each proposal and one for the decision, and a follower few more than the decision. */
static void limit_sends(void *arg, bool in_shrink, uint64_t random)
{
    const chaos_origin *origin = arg;
    const uint64_t most = in_shrink ? (random & 1 ? 4 * (uint64_t)origin->network->size : 4) : 60;
    origin->network->inboxes[origin->rank].dies_at_send = 1 + random / 2 % most;
}

static int run_on_chaos(void *arg)
{
    trial *self = arg;
    chaos_origin origin = {.network = &self->network};
    CTI_Group group = CTI_GROUP_NULL;
    int status = CTI_Group_rank(CTI_GROUP_WORLD, &origin.rank);
    if (status == CTI_SUCCESS) status = CTI_Group_open("chaos", &origin, &group);
    if (status != CTI_SUCCESS) return status;
    status = survive(group, self->network.seed, limit_sends, &origin, self->histories[origin.rank]);
    if (self->network.inboxes[origin.rank].dead) status = CTI_SUCCESS;
    if (status != CTI_SUCCESS) (void)fprintf(stderr, "rank %d: %s\n", origin.rank, CTI_Error_message());
    (void)CTI_Group_free(&group);
    return status;
}

/* Here a rank dies between any two frames, and its last frames may be lost. */
Test(simulated, deaths)
{
    use_chaos();
    for (int seed = 1; seed <= runs(6); seed++) {
        const int size = 2 + seed % 7;
        trial self = {.network = {.size = size,
                                  .seed = seed,
                                  .frame_limit = CTI_MIN_FRAME_LIMIT,
                                  .cores = 1,
                                  .copies = seed & 1,
                                  .transfers = seed & 2,
                                  .lock = PTHREAD_MUTEX_INITIALIZER,
                                  .naps = true,
                                  .slow_verdicts = true}};
        cr_assert_eq(CTI_Run(size, run_on_chaos, &self), CTI_SUCCESS, "seed %d", seed);
        const unsigned victims = victims_of(seed, size);
        const char *agreed = self.histories[__builtin_ctz(~victims)];
        for (int rank = 0; rank < size; rank++) {
            const char *own = self.histories[rank];
            const size_t compared = victims >> rank & 1 ? strlen(own) : HISTORY_SIZE; /* a victim's ends early */
            cr_assert_eq(strncmp(own, agreed, compared), 0, "seed %d: rank %d has '%s', not '%s'", seed, rank, own,
                         agreed);
        }
    }
}

typedef struct {
    chaos_network network;
    unsigned members[CHAOS_MAX_RANKS]; /* of the group that each rank got, as a bit each */
} single_shrink;

static int shrink_once(void *arg)
{
    single_shrink *self = arg;
    chaos_origin origin = {.network = &self->network};
    CTI_Group group = CTI_GROUP_NULL;
    CTI_Group survivors = CTI_GROUP_NULL;
    CTI_TRY(CTI_Group_rank(CTI_GROUP_WORLD, &origin.rank));
    CTI_TRY(CTI_Group_open("chaos", &origin, &group));
    const int status = CTI_Group_shrink(group, &survivors);
    for (int rank = 0, member = 0; survivors && CTI_Group_world_rank(survivors, rank, &member) == CTI_SUCCESS; rank++)
        self->members[origin.rank] |= 1U << member;
    if (survivors) CTI_TRY(CTI_Group_free(&survivors));
    CTI_TRY(CTI_Group_free(&group));
    return self->network.inboxes[origin.rank].dead ? CTI_SUCCESS : status;
}

/* The hard cases are narrow, such as a leader that dies when only some have its decision, so random moments miss them.
 */
Test(simulated, the_leader_and_one_more_die_at_every_step)
{
    enum { RANKS = 4, MOST_SENDS = 12 };
    use_chaos();
    for (int seed = 0; seed < MOST_SENDS * MOST_SENDS * (1 + runs(0) / 50); seed++) {
        single_shrink self = {.network = {.size = RANKS,
                                          .seed = seed,
                                          .frame_limit = CTI_MIN_FRAME_LIMIT,
                                          .cores = 1,
                                          .lock = PTHREAD_MUTEX_INITIALIZER,
                                          .naps = true}};
        self.network.inboxes[0].dies_at_send = 1 + seed % MOST_SENDS;
        self.network.inboxes[1 + rng_below(&(rng){seed}, 2)].dies_at_send = seed / MOST_SENDS % MOST_SENDS;
        cr_assert_eq(CTI_Run(RANKS, shrink_once, &self), CTI_SUCCESS, "seed %d: %s", seed, CTI_Error_message());
        const unsigned agreed = self.members[RANKS - 1];
        for (int rank = 0; rank < RANKS; rank++) {
            const bool is_dead = self.network.inboxes[rank].dead;
            if (is_dead && !self.members[rank]) continue;
            cr_assert(self.members[rank] == agreed && agreed >> rank & 1,
                      "seed %d: rank %d has %x, and the last has %x", seed, rank, self.members[rank], agreed);
        }
    }
}

static run_result launch_recoverable(launch_kind kind, int size, const char *program, const char *argument)
{
    const char *option = kind == LAUNCH_LOCAL ? "--keep-going" : "--enable-recovery";
    return launch_with(kind, size, LIST(option, program, argument), (run_options){.env = LIST("CTI_TIMEOUT=30")});
}

static void assert_survivors_agree(launch_kind kind)
{
    for (int seed = 1; seed <= runs(2); seed++) {
        const int size = 3 + seed % 4;
        const run_result result =
            launch_recoverable(kind, size, build_path("tests/conformance/deaths/killed"), text_format("%d", seed));
        const char *first = strstr(result.out, "survived");
        const char *line = first ? text_format("%.*s\n", (int)strcspn(first, "\n"), first) : "survived";
        cr_assert_eq((int)text_count(result.out, line), size - __builtin_popcount(victims_of(seed, size)),
                     "seed %d:\n%s%s", seed, result.out, result.err);
    }
}

Test(killed, under_cti_run)
{
    assert_survivors_agree(LAUNCH_LOCAL);
}

Test(killed, on_shared_memory)
{
    assert_survivors_agree(LAUNCH_PMIX);
}

Test(killed, over_libfabric)
{
    assert_survivors_agree(LAUNCH_PMIX_OFI);
}

Test(killed, in_the_example)
{
    const char *program = build_path("examples/recovery/surviving_profile");
    if (!file_exists(program)) cr_skip_test("the examples are not built");
    const char *out = launch_recoverable(LAUNCH_LOCAL, 4, program, "0").out;
    assert_contains(out, "round 1: 4 ranks, 4 calls");
    assert_contains(out, "lost rank 0\n");
    assert_contains(out, "round 5: 3 ranks, 15 calls");
}
