#include "survive.h"

#include "cti/base/status.h"
#include "tests/support/random.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_RANKS = 16, LONGEST = 20000 };

typedef struct {
    CTI_Group group;
    int rank, size;
    unsigned members; /* world ranks, as a bit each */
} view;

unsigned victims_of(uint64_t seed, int size)
{
    rng random = {seed};
    unsigned victims = 0;
    for (int64_t count = rng_between(&random, 1, size - 1); count > 0; count--)
        victims |= rng_below(&random, 2) ? victims + 1 : 1U << rng_below(&random, (uint64_t)size);
    return victims;
}

static int wrong(const char *what)
{
    return CTI_Error_set(CTI_ERR_MISMATCH, "wrong %s (the latest error was: %s)", what, CTI_Error_message());
}

static int view_of(CTI_Group group, view *made)
{
    *made = (view){.group = group};
    CTI_TRY(CTI_Group_rank(group, &made->rank));
    CTI_TRY(CTI_Group_size(group, &made->size));
    for (int rank = 0, world_rank = 0; rank < made->size; rank++) {
        CTI_TRY(CTI_Group_world_rank(group, rank, &world_rank));
        if (made->members >> world_rank) return wrong("order of ranks");
        made->members |= 1U << world_rank;
    }
    return CTI_SUCCESS;
}

typedef struct {
    int own[LONGEST], received[LONGEST], sums[LONGEST], broadcast[LONGEST];
} buffers;

enum { RECEIVE, SEND, SUM, BROADCAST, BARRIER, REQUESTS };

static int start_round(const view *v, buffers *data, size_t count, int root, CTI_Request requests[REQUESTS])
{
    for (size_t i = 0; i < count; i++) data->own[i] = data->broadcast[i] = v->rank + (int)i;
    CTI_TRY(CTI_Irecv(v->group, data->received, count, CTI_INT, CTI_ANY_SOURCE, 0, &requests[RECEIVE]));
    CTI_TRY(CTI_Iallreduce(v->group, data->own, data->sums, count, CTI_INT, CTI_SUM, &requests[SUM]));
    CTI_TRY(CTI_Issend(v->group, data->own, count, CTI_INT, (v->rank + 1) % v->size, 0, &requests[SEND]));
    CTI_TRY(CTI_Ibcast(v->group, data->broadcast, count * sizeof(int), root, &requests[BROADCAST]));
    CTI_TRY(CTI_Ibarrier(v->group, &requests[BARRIER]));
    return root % 2 ? CTI_Barrier(v->group) : CTI_SUCCESS;
}

static int run_round(const view *v, rng *random)
{
    const size_t count = rng_below(random, 3) ? 2 : (size_t)rng_between(random, 1, LONGEST);
    const int root = (int)rng_below(random, (uint64_t)v->size);
    buffers *data = malloc(sizeof *data);
    if (!data) return CTI_OUT_OF_MEMORY();
    CTI_Request requests[REQUESTS] = {CTI_REQUEST_NULL};
    const int started = start_round(v, data, count, root, requests);
    int status = CTI_SUCCESS;
    size_t index = 0;
    if (rng_below(random, 2)) status = CTI_Waitany(REQUESTS, requests, &index, NULL);
    const int finished = CTI_Waitall(REQUESTS, requests, NULL);
    if (status == CTI_SUCCESS) status = started != CTI_SUCCESS ? started : finished;
    for (int i = 0; status == CTI_SUCCESS && i < (int)count; i++) {
        if (data->received[i] != (v->rank + v->size - 1) % v->size + i || data->broadcast[i] != root + i ||
            data->sums[i] != v->size * (v->size - 1) / 2 + v->size * i)
            status = wrong("data");
    }
    free(data); /* a sanitizer would now catch a peer that still copied */
    return status;
}

/* All who were left out are known to have failed, and only victims are. */
static int check_failed(const view *old, const view *shrunk, unsigned victims)
{
    int ranks[MAX_RANKS];
    size_t count = 0;
    CTI_TRY(CTI_Group_failed(old->group, MAX_RANKS, ranks, &count));
    unsigned failed = 0;
    for (size_t i = 0; i < count; i++) {
        CTI_TRY(CTI_Group_world_rank(old->group, ranks[i], &ranks[i]));
        failed |= 1U << ranks[i];
    }
    const unsigned left_out = old->members & ~shrunk->members;
    return left_out && !(left_out & ~failed) && !(failed & ~victims) ? CTI_SUCCESS : wrong("failed ranks");
}

static int shrink(view *current, unsigned victims)
{
    view old = *current;
    CTI_Group survivors = CTI_GROUP_NULL;
    CTI_TRY(CTI_Group_shrink(old.group, &survivors));
    int status = view_of(survivors, current);
    if (status == CTI_SUCCESS) status = check_failed(&old, current, victims);
    (void)CTI_Group_free(&old.group);
    return status;
}

static int outlive_victims(view *current, uint64_t seed, doom_function *doom, void *arg, char *history)
{
    const unsigned own = 1U << current->rank;
    const unsigned victims = victims_of(seed, current->size);
    const bool dies_first = (victims & own) && victims < 2 * own; /* the highest of them */
    rng own_random = {seed * MAX_RANKS + (uint64_t)current->rank};
    if (dies_first) doom(arg, false, rng_next(&own_random));

    for (bool is_doomed = dies_first; current->members & victims; is_doomed = true) {
        int status = CTI_SUCCESS;
        for (rng random = {seed}; status == CTI_SUCCESS;) status = run_round(current, &random);
        if (status != CTI_ERR_PEER) return status;
        if ((victims & own) && !is_doomed) doom(arg, true, rng_next(&own_random));
        CTI_TRY(shrink(current, victims));
        const size_t length = strlen(history);
        (void)snprintf(history + length, HISTORY_SIZE - length, "%x ", current->members);
    }
    rng random = {seed};
    for (int round = 0; round < 3; round++) CTI_TRY(run_round(current, &random));
    return CTI_SUCCESS;
}

/* Nobody dies before all have a group of their own to lose. */
int survive(CTI_Group world, uint64_t seed, doom_function *doom, void *arg, char history[HISTORY_SIZE])
{
    view current;
    CTI_Group copy = CTI_GROUP_NULL;
    history[0] = '\0';
    CTI_TRY(CTI_Group_dup(world, &copy));
    int status = view_of(copy, &current);
    if (status == CTI_SUCCESS) status = CTI_Barrier(copy);
    if (status == CTI_SUCCESS || status == CTI_ERR_PEER) status = outlive_victims(&current, seed, doom, arg, history);
    (void)CTI_Group_free(&current.group);
    return status;
}
