/* Collectives in which every rank's part has one size. */
#include "../data.h"

#include <stdlib.h>
#include <string.h>

/* One rank stays outside until all others have said that they go in, and listens for word that one has come out. */
static void barrier(const party *p)
{
    const int late_ranks[] = {0, p->size / 2, p->last};
    for (int round = 0; round < (int)LENGTH(late_ranks); round++) {
        const int late = late_ranks[round];
        step("rank %d late", late);
        if (p->rank != late) SUCCEEDS(CTI_Send(p->group, NULL, 0, CTI_BYTE, late, 2 * round));
        for (int i = 0; p->rank == late && i < p->last; i++)
            SUCCEEDS(CTI_Recv(p->group, NULL, 0, CTI_BYTE, CTI_ANY_SOURCE, 2 * round, NULL));
        for (int i = 0; p->rank == late && i < 20; i++) {
            bool one_left = false;
            SUCCEEDS(CTI_Iprobe(p->group, CTI_ANY_SOURCE, 2 * round + 1, &one_left, NULL));
            CHECK(!one_left);
        }
        SUCCEEDS(CTI_Barrier(p->group));
        if (p->rank != late) SUCCEEDS(CTI_Send(p->group, NULL, 0, CTI_BYTE, late, 2 * round + 1));
    }
}

static void agree(const party *p)
{
    SUCCEEDS(CTI_Agree(p->group, CTI_SUCCESS));
    const int lowest = p->size / 2;
    int result = CTI_SUCCESS;
    if (p->rank >= lowest)
        result = CTI_Error_set(p->rank == lowest ? CTI_ERR_FORMAT : CTI_ERR_ARGUMENT, "trouble <%d>", p->rank);
    FAILS(CTI_ERR_FORMAT, CTI_Agree(p->group, result));
    char text[32];
    (void)snprintf(text, sizeof text, "trouble <%d>", lowest);
    CHECK(strstr(CTI_Error_message(), text) != NULL);
    SUCCEEDS(CTI_Agree(p->group, CTI_SUCCESS));
}

static void bcast_step(const party *p, size_t size, int root)
{
    void *buffer = p->rank == root ? patterned(size, root) : poisoned(size);
    SUCCEEDS(CTI_Bcast(p->group, size ? buffer : NULL, size, root));
    SAME_BUFFER(buffer, patterned(size, root), size);
}

static void bcast_alloc_step(const party *p, size_t size, int root)
{
    void *wanted = patterned(size, root);
    void *got = NULL;
    size_t total = 1;
    SUCCEEDS(
        CTI_Bcast_alloc(p->group, p->rank == root ? wanted : NULL, p->rank == root ? size : 0, root, &got, &total));
    if (EQUAL(total, size)) SAME_BYTES(got, wanted, size);
    free(got);
}

static void gather_step(const party *p, size_t size, int root)
{
    const size_t total = size * (size_t)p->size;
    void *got = p->rank == root ? poisoned(total) : NULL;
    SUCCEEDS(CTI_Gather(p->group, size ? patterned(size, p->rank) : NULL, size ? got : NULL, size, root));
    if (got) SAME_BUFFER(got, all_parts(p, size, 0, 1), total);
}

static void scatter_step(const party *p, size_t size, int root)
{
    void *got = poisoned(size);
    const void *parts = p->rank == root && size ? all_parts(p, size, 0, 1) : NULL;
    SUCCEEDS(CTI_Scatter(p->group, parts, size ? got : NULL, size, root));
    SAME_BUFFER(got, patterned(size, p->rank), size);
}

static void allgather_step(const party *p, size_t size)
{
    const size_t total = size * (size_t)p->size;
    void *got = poisoned(total);
    SUCCEEDS(CTI_Allgather(p->group, size ? patterned(size, p->rank) : NULL, size ? got : NULL, size));
    SAME_BUFFER(got, all_parts(p, size, 0, 1), total);
}

static void alltoall_step(const party *p, size_t size)
{
    const size_t total = size * (size_t)p->size;
    void *got = poisoned(total);
    SUCCEEDS(
        CTI_Alltoall(p->group, size ? all_parts(p, size, pair_key(p->rank, 0), 1) : NULL, size ? got : NULL, size));
    SAME_BUFFER(got, all_parts(p, size, pair_key(0, p->rank), pair_key(1, 0)), total);
}

static void bcast(const party *p)
{
    sweep(p, (size_t)p->size, bcast_step);
}

static void bcast_alloc(const party *p)
{
    sweep(p, 8 * (size_t)p->size, bcast_alloc_step);
}

static void gather(const party *p)
{
    sweep(p, 2 * (size_t)p->size, gather_step);
}

static void scatter(const party *p)
{
    sweep(p, 2 * (size_t)p->size, scatter_step);
}

static void allgather(const party *p)
{
    sweep_sizes(p, (size_t)p->size * (size_t)p->size, allgather_step);
}

static void alltoall(const party *p)
{
    sweep_sizes(p, (size_t)p->size * (size_t)p->size, alltoall_step);
}

/* Roots and leaves may run many calls ahead of the others, and a waiting wildcard receive takes none of their data. */
static void run_ahead(const party *p)
{
    int marker = -1;
    CTI_Request request = CTI_REQUEST_NULL;
    SUCCEEDS(CTI_Irecv(p->group, &marker, 1, CTI_INT, CTI_ANY_SOURCE, CTI_ANY_TAG, &request));
    for (int i = 0; i < 30; i++) bcast_step(p, (size_t)i, 0);
    for (int i = 0; i < 30; i++) gather_step(p, (size_t)i, p->last);
    SUCCEEDS(CTI_Send(p->group, &p->rank, 1, CTI_INT, p->next, 0));
    SUCCEEDS(CTI_Wait(&request, NULL));
    EQUAL(marker, p->previous);
}

/* Ranks of one node are scattered over this group, whose order is not the world's. */
static void shuffled(const party *p)
{
    CTI_Group group = CTI_GROUP_NULL;
    SUCCEEDS(CTI_Group_split(p->group, p->rank % 5 == 1, (int)(scramble(p->seed + (uint64_t)p->rank) >> 40), &group));
    const party inner = party_of(group, p->seed);
    const size_t sizes[] = {40, 1000000 / (size_t)p->size / (size_t)p->size};
    for (size_t i = 0; i < LENGTH(sizes); i++) {
        step("size %zu", sizes[i]);
        bcast_step(&inner, sizes[i] * (size_t)p->size, inner.last);
        gather_step(&inner, sizes[i], inner.size / 2);
        scatter_step(&inner, sizes[i], inner.size / 3);
        allgather_step(&inner, sizes[i]);
        alltoall_step(&inner, sizes[i]);
        SUCCEEDS(CTI_Barrier(group));
    }
    SUCCEEDS(CTI_Group_free(&group));
}

const conformance_case collective_cases[] = {
    {"collective.barrier", barrier, 1},
    {"collective.agree", agree, 1},
    {"collective.bcast", bcast, 1},
    {"collective.bcast-alloc", bcast_alloc, 1},
    {"collective.gather", gather, 1},
    {"collective.scatter", scatter, 1},
    {"collective.allgather", allgather, 1},
    {"collective.alltoall", alltoall, 1},
    {"collective.run-ahead", run_ahead, 1},
    {"collective.shuffled", shuffled, 1},
    {0},
};
