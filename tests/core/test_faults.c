/* Thread ranks that leave early or never answer, in one team and across two. */
#include "cti.h"
#include "cti/p2p/handle.h"
#include "cti/p2p/match.h"
#include "tests/support/support.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { RANKS = 6, LEAVER = 4, LARGE = 1 << 20 };

typedef struct {
    int (*call)(int rank);
    int results[RANKS];
    int later_results[RANKS];
    char texts[RANKS][256];
} outcome;

static int play(void *arg)
{
    outcome *seen = arg;
    int rank = 0;
    (void)CTI_Group_rank(CTI_GROUP_WORLD, &rank);
    if (rank == LEAVER) return CTI_Error_set(42, "left early");
    seen->results[rank] = seen->call(rank);
    (void)snprintf(seen->texts[rank], sizeof seen->texts[rank], "%s", CTI_Error_message());
    seen->later_results[rank] = CTI_Barrier(CTI_GROUP_WORLD);
    return seen->results[rank];
}

static void assert_all_blame_the_leaver(const outcome *seen)
{
    for (int rank = 0; rank < RANKS; rank++) {
        if (rank == LEAVER) continue;
        cr_assert(seen->results[rank] == CTI_ERR_PEER && seen->later_results[rank] == CTI_ERR_PEER, "%s",
                  seen->texts[rank]);
        assert_contains(seen->texts[rank], "rank 4 finalised");
    }
}

static void assert_survivors_fail(int (*call)(int rank))
{
    outcome seen = {.call = call};
    cr_assert_eq(CTI_Run(RANKS, play, &seen), 42);
    cr_assert_str_eq(CTI_Error_message(), "left early");
    assert_all_blame_the_leaver(&seen);
}

static int barrier(int rank)
{
    (void)rank;
    return CTI_Barrier(CTI_GROUP_WORLD);
}

static int large_allreduce(int rank)
{
    (void)rank;
    int *values = calloc(LARGE, sizeof *values);
    const int result = CTI_Allreduce(CTI_GROUP_WORLD, values, values, LARGE, CTI_INT, CTI_SUM);
    free(values); /* a peer that still copied would now be caught */
    return result;
}

static int chain_of_receives(int rank)
{
    return CTI_Recv(CTI_GROUP_WORLD, NULL, 0, CTI_BYTE, (rank + 1) % RANKS, 0, NULL);
}

static int chain_of_probes(int rank)
{
    return CTI_Probe(CTI_GROUP_WORLD, (rank + 1) % RANKS, 0, NULL);
}

static int polled_large_send(int rank)
{
    static const char data[LARGE];
    CTI_Request request = CTI_REQUEST_NULL;
    int result = CTI_Isend(CTI_GROUP_WORLD, data, LARGE, CTI_BYTE, (rank + 1) % RANKS, 0, &request);
    for (bool complete = false; result == CTI_SUCCESS && !complete;) result = CTI_Test(&request, &complete, NULL);
    return result;
}

static int flood(int rank)
{
    int result = CTI_SUCCESS;
    while (result == CTI_SUCCESS) result = CTI_Send(CTI_GROUP_WORLD, &rank, 1, CTI_INT, LEAVER, 0);
    return result;
}

static int wait_for_either(int rank)
{
    CTI_Request requests[2] = {0};
    for (int tag = 0; tag < 2; tag++)
        (void)CTI_Irecv(CTI_GROUP_WORLD, NULL, 0, CTI_BYTE, (rank + 1) % RANKS, tag, &requests[tag]);
    return CTI_Waitany(2, requests, &(size_t){0}, NULL);
}

static int wait_for_both(int rank)
{
    CTI_Request requests[2] = {0};
    (void)CTI_Irecv(CTI_GROUP_WORLD, NULL, 0, CTI_BYTE, rank == 0 ? 1 : 0, 0, &requests[0]);
    (void)CTI_Irecv(CTI_GROUP_WORLD, NULL, 0, CTI_BYTE, LEAVER, 0, &requests[1]);
    return CTI_Waitall(2, requests, NULL);
}

static int poll_twice_between_naps(int rank)
{
    (void)rank;
    CTI_Request request = CTI_REQUEST_NULL;
    int result = CTI_Irecv(CTI_GROUP_WORLD, NULL, 0, CTI_BYTE, LEAVER, 0, &request);
    for (bool complete = false; result == CTI_SUCCESS && !complete; usleep(110000)) {
        (void)CTI_Iprobe(CTI_GROUP_WORLD, CTI_ANY_SOURCE, 1, &(bool){false}, NULL);
        result = CTI_Test(&request, &complete, NULL);
    }
    return result;
}

static int synchronous_send(int rank)
{
    (void)rank;
    return CTI_Ssend(CTI_GROUP_WORLD, NULL, 0, CTI_BYTE, LEAVER, 0);
}

static int polled_barrier(int rank)
{
    (void)rank;
    CTI_Request request = CTI_REQUEST_NULL;
    int result = CTI_Ibarrier(CTI_GROUP_WORLD, &request);
    for (size_t done = 0; result == CTI_SUCCESS && !done; usleep(1000))
        result = CTI_Testsome(1, &request, &done, &(size_t){0}, NULL);
    return result;
}

static int create_with_everyone(int rank)
{
    (void)rank;
    return CTI_Group_create(CTI_GROUP_WORLD, RANKS, (int[]){0, 1, 2, 3, 4, 5}, &(CTI_Group){CTI_GROUP_NULL});
}

Test(faults, a_rank_that_leaves_fails_every_kind_of_wait, .timeout = 60)
{
    assert_survivors_fail(barrier);
    assert_survivors_fail(large_allreduce);
    assert_survivors_fail(chain_of_receives);
    assert_survivors_fail(chain_of_probes);
    assert_survivors_fail(polled_large_send);
    assert_survivors_fail(flood);
    assert_survivors_fail(wait_for_either);
    assert_survivors_fail(wait_for_both);
    assert_survivors_fail(poll_twice_between_naps);
    assert_survivors_fail(synchronous_send);
    assert_survivors_fail(polled_barrier);
    assert_survivors_fail(create_with_everyone);
}

static int play_across(void *seen)
{
    return CTI_Run_across(CTI_GROUP_WORLD, RANKS / 2, play, seen);
}

Test(faults, a_rank_that_leaves_is_missed_in_other_processes_too, .timeout = 60)
{
    outcome seen = {.call = chain_of_receives};
    cr_assert_neq(CTI_Run(2, play_across, &seen), CTI_SUCCESS);
    assert_all_blame_the_leaver(&seen);
}

static int go_on_without_the_leaver(void *unused)
{
    (void)unused;
    int rank = 0;
    CTI_TRY(CTI_Group_rank(CTI_GROUP_WORLD, &rank));
    if (rank == LEAVER) return CTI_SUCCESS;
    int failed[2] = {-1, -1};
    size_t count = 0;
    if (CTI_Barrier(CTI_GROUP_WORLD) != CTI_ERR_PEER) return CTI_Error_set(-1, "the barrier did not fail");
    CTI_TRY(CTI_Group_failed(CTI_GROUP_WORLD, 2, failed, &count));
    if (count != 1 || failed[0] != LEAVER) return CTI_Error_set(-1, "%zu ranks failed, first %d", count, failed[0]);

    CTI_Group survivors = CTI_GROUP_NULL;
    int order[RANKS] = {0};
    CTI_TRY(CTI_Group_shrink(CTI_GROUP_WORLD, &survivors));
    CTI_TRY(CTI_Allgather(survivors, &rank, order, sizeof rank));
    return memcmp(order, (int[RANKS]){0, 1, 2, 3, 5}, sizeof order) ? CTI_Error_set(-1, "wrong members") : CTI_SUCCESS;
}

static int go_on_across(void *unused)
{
    return CTI_Run_across(CTI_GROUP_WORLD, RANKS / 2, go_on_without_the_leaver, unused);
}

Test(faults, a_shrink_leaves_out_a_rank_that_has_left, .timeout = 60)
{
    cr_assert_eq(CTI_Run(RANKS, go_on_without_the_leaver, NULL), CTI_SUCCESS, "%s", CTI_Error_message());
    cr_assert_eq(CTI_Run(2, go_on_across, NULL), CTI_SUCCESS, "%s", CTI_Error_message());
}

/* Rank 1 does not come before rank 0 has given up. */
static int shrink_alone(void *arg)
{
    atomic_int *results = arg;
    int rank = 0;
    CTI_TRY(CTI_Group_rank(CTI_GROUP_WORLD, &rank));
    for (int i = 0; rank == 0 && i < 2; i++)
        results[i] = CTI_Group_shrink(CTI_GROUP_WORLD, &(CTI_Group){CTI_GROUP_NULL});
    while (!results[1]) usleep(1000);
    return CTI_SUCCESS;
}

Test(faults, the_timeout_bounds_a_shrink, .timeout = 60)
{
    atomic_int results[2] = {0};
    setenv("CTI_TIMEOUT", "0.05", 1);
    cr_assert_eq(CTI_Run(2, shrink_alone, results), CTI_SUCCESS);
    cr_assert(results[0] == CTI_ERR_TIMEOUT && results[1] == CTI_ERR_STATE);
}

static int await_anyone(void *count)
{
    int rank = 0;
    (void)CTI_Group_rank(CTI_GROUP_WORLD, &rank);
    if (rank != 0) return CTI_Send(CTI_GROUP_WORLD, NULL, 0, CTI_BYTE, 0, 0);
    size_t index = 0;
    for (CTI_Request requests[2] = {0};; ++*(int *)count) {
        int result = CTI_Irecv(CTI_GROUP_WORLD, NULL, 0, CTI_BYTE, CTI_ANY_SOURCE, 0, &requests[1]);
        if (result == CTI_SUCCESS) result = CTI_Waitany(2, requests, &index, NULL);
        if (result != CTI_SUCCESS) return result;
    }
}

Test(faults, any_source_gets_all_that_was_sent_and_then_an_error, .timeout = 60)
{
    int count = 0;
    cr_assert_eq(CTI_Run(4, await_anyone, &count), CTI_ERR_PEER);
    cr_assert_eq(count, 3);
}

/* Ranks 0 and 1 fail in one group, while rank 2 waits in another for them to go on. */
static int fail_in_a_part(void *unused)
{
    (void)unused;
    int rank = 0;
    CTI_Group part = CTI_GROUP_NULL;
    if (CTI_Group_rank(CTI_GROUP_WORLD, &rank) || CTI_Group_split(CTI_GROUP_WORLD, rank / 2, 0, &part)) return -1;
    char byte = 0;
    if (rank < 2 && CTI_Bcast(part, &byte, 1, 1 - rank) != CTI_ERR_MISMATCH) return -2;
    if (rank < 2 && !(strstr(CTI_Error_message(), "with root 0") && strstr(CTI_Error_message(), "with root 1")))
        return -3;
    return CTI_Barrier(CTI_GROUP_WORLD);
}

Test(faults, a_mismatch_that_sends_nothing_is_found_and_spares_other_groups, .timeout = 60)
{
    cr_assert_eq(CTI_Run(3, fail_in_a_part, NULL), CTI_SUCCESS, "%s", CTI_Error_message());
}

/* Only rank 0 can see the mismatch, and it makes no call after the one that fails. */
static int find_mismatch_by_polling(void *arg)
{
    atomic_int *heard = arg;
    int rank = 0;
    int result = CTI_Group_rank(CTI_GROUP_WORLD, &rank);
    if (rank == 2)
        *heard = CTI_Recv(CTI_GROUP_WORLD, NULL, 0, CTI_BYTE, 0, 0, NULL);
    else
        result = CTI_Bcast(CTI_GROUP_WORLD, NULL, 0, rank);
    while (rank == 0 && result == CTI_SUCCESS) result = CTI_Iprobe(CTI_GROUP_WORLD, 1, 0, &(bool){false}, NULL);
    while (!*heard) sched_yield();
    return CTI_SUCCESS;
}

Test(faults, a_failure_that_a_poll_finds_reaches_the_others, .timeout = 60)
{
    atomic_int heard = 0;
    cr_assert_eq(CTI_Run(3, find_mismatch_by_polling, &heard), CTI_SUCCESS);
    cr_assert_eq(heard, CTI_ERR_MISMATCH);
}

static int wait_for_each_other(void *unused)
{
    (void)unused;
    int rank = 0;
    return CTI_Group_rank(CTI_GROUP_WORLD, &rank) ? -1
                                                  : CTI_Recv(CTI_GROUP_WORLD, NULL, 0, CTI_BYTE, 1 - rank, 0, NULL);
}

Test(faults, the_timeout_names_who_was_awaited, .timeout = 60)
{
    setenv("CTI_TIMEOUT", "0.05", 1);
    cr_assert_eq(CTI_Run(2, wait_for_each_other, NULL), CTI_ERR_TIMEOUT);
    const char *text = CTI_Error_message();
    cr_assert(strstr(text, "rank 0 gave up after CTI_TIMEOUT, 0.05 s, waiting for rank 1") ||
                  strstr(text, "rank 1 gave up after CTI_TIMEOUT, 0.05 s, waiting for rank 0"),
              "%s", text);
}

/* What a rank of a group that was never made here would send, in the context that comes next. */
static void hear_stranger(cti_endpoint *endpoint, uint32_t context)
{
    const cti_header header = {.kind = CTI_FRAME_EAGER, .context = context};
    cti_deliver(endpoint, 1, &header, sizeof header);
}

static int ignore_stranger(void *found)
{
    int rank = 0;
    CTI_Group alone = CTI_GROUP_NULL;
    cti_endpoint *endpoint = cti_handle_group(CTI_GROUP_WORLD)->endpoint;
    const uint32_t context = endpoint->next_context;
    CTI_TRY(CTI_Group_rank(CTI_GROUP_WORLD, &rank));
    if (rank == 0) hear_stranger(endpoint, context);
    CTI_TRY(CTI_Group_split(CTI_GROUP_WORLD, rank, 0, &alone));
    if (rank != 0) return CTI_SUCCESS;
    hear_stranger(endpoint, context);
    return alone->context == context ? CTI_Iprobe(alone, CTI_ANY_SOURCE, CTI_ANY_TAG, found, NULL) : -1;
}

Test(faults, a_group_takes_no_frames_from_outside_it)
{
    bool found = true;
    cr_assert_eq(CTI_Run(2, ignore_stranger, &found), CTI_SUCCESS);
    cr_assert_not(found);
}
