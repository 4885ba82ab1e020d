/* Ranks that enter different collectives, or give different sizes. Each trial has a group of its own, which fails. */
#include "../data.h"

#include <string.h>

enum { SMALL = 24, OTHER = 40, LARGE = 3 * CTI_EAGER_LIMIT, MAX_RANKS = 5 };

/* Makes one collective call with parts of this size, and checks its data if it succeeds. */
typedef int collective(const party *p, size_t size);

static int barrier(const party *p, size_t size)
{
    (void)size;
    return CTI_Barrier(p->group);
}

/* A call that succeeds has the right data, and one that fails has still kept inside its buffer. */
static int judge(int result, const char *got, const char *wanted, size_t size)
{
    const size_t from = result == CTI_SUCCESS ? 0 : size;
    SAME_BUFFER(got + from, wanted + from, size - from);
    return result;
}

static int bcast(const party *p, size_t size)
{
    void *got = p->rank == 0 ? patterned(size, 0) : poisoned(size);
    return judge(CTI_Bcast(p->group, got, size, 0), got, patterned(size, 0), size);
}

static int scatter(const party *p, size_t size)
{
    void *got = poisoned(size);
    return judge(CTI_Scatter(p->group, all_parts(p, size, 0, 1), got, size, 0), got, patterned(size, p->rank), size);
}

static int gather(const party *p, size_t size)
{
    const size_t total = p->rank == 0 ? size * (size_t)p->size : 0;
    void *got = poisoned(total);
    const int result = CTI_Gather(p->group, patterned(size, p->rank), got, size, 0);
    return judge(result, got, total ? all_parts(p, size, 0, 1) : poisoned(0), total);
}

static int allgather(const party *p, size_t size)
{
    const size_t total = size * (size_t)p->size;
    void *got = poisoned(total);
    return judge(CTI_Allgather(p->group, patterned(size, p->rank), got, size), got, all_parts(p, size, 0, 1), total);
}

static int alltoall(const party *p, size_t size)
{
    const size_t total = size * (size_t)p->size;
    void *got = poisoned(total);
    return judge(CTI_Alltoall(p->group, all_parts(p, size, p->rank, 0), got, size), got, all_parts(p, size, 0, 1),
                 total);
}

static int allreduce(const party *p, size_t size)
{
    void *got = poisoned(size);
    const void *same = patterned(size, 0);
    return judge(CTI_Allreduce(p->group, same, got, size, CTI_BYTE, CTI_BOR), got, same, size);
}

static int alltoallv(const party *p, size_t size)
{
    const size_t total = size * (size_t)p->size;
    size_t *sizes = scratch((size_t)p->size * sizeof *sizes);
    for (int rank = 0; rank < p->size; rank++) sizes[rank] = size;
    void *got = poisoned(total);
    const int result = CTI_Alltoallv(p->group, all_parts(p, size, p->rank, 0), sizes, got, sizes);
    return judge(result, got, all_parts(p, size, 0, 1), total);
}

static int allreduce_and(const party *p, size_t size)
{
    return CTI_Allreduce(p->group, patterned(size, 0), poisoned(size), size, CTI_BYTE, CTI_BAND);
}

static int gather_at_last(const party *p, size_t size)
{
    return CTI_Gather(p->group, patterned(size, p->rank), poisoned(size * (size_t)p->size), size, p->last);
}

/* The mismatch is in the first of two operations in flight, and the second is waited for first. */
static int ibcast_from(const party *p, size_t size, int root)
{
    CTI_Request requests[2] = {0};
    int result = CTI_Ibcast(p->group, poisoned(size), size, root, &requests[1]);
    if (result == CTI_SUCCESS) result = CTI_Ibarrier(p->group, &requests[0]);
    const int waited = CTI_Waitall(LENGTH(requests), requests, NULL);
    return result != CTI_SUCCESS ? result : waited;
}

static int ibcast(const party *p, size_t size)
{
    return ibcast_from(p, size, 0);
}

static int ibcast_from_last(const party *p, size_t size)
{
    return ibcast_from(p, size, p->last);
}

/* The whole result goes to one rank, so only the counts differ between these two, and not their sum. */
static int reduce_scatter_to(const party *p, size_t size, int owner)
{
    size_t *counts = scratch((size_t)p->size * sizeof *counts);
    for (int rank = 0; rank < p->size; rank++) counts[rank] = rank == owner ? size : 0;
    return CTI_Reduce_scatterv(p->group, patterned(size, 0), poisoned(size), counts, CTI_BYTE, CTI_BOR);
}

static int reduce_scatter_to_first(const party *p, size_t size)
{
    return reduce_scatter_to(p, size, 0);
}

static int reduce_scatter_to_last(const party *p, size_t size)
{
    return reduce_scatter_to(p, size, p->last);
}

/* Its name is what the error must say of it. */
typedef struct {
    const char *name;
    collective *enter;
    size_t size;
} entry;

static bool names_both(const char *text, const entry *one, const entry *other)
{
    char sizes[2][24];
    (void)snprintf(sizes[0], sizeof sizes[0], "%zu", one->size);
    (void)snprintf(sizes[1], sizeof sizes[1], "%zu", other->size);
    if (one->enter == other->enter) return strstr(text, one->name) && strstr(text, sizes[0]) && strstr(text, sizes[1]);
    return strstr(text, one->name) && strstr(text, other->name);
}

static void check_stays_failed(const party *p)
{
    CTI_Group copy = CTI_GROUP_NULL;
    FAILS(CTI_ERR_MISMATCH, CTI_Send(p->group, NULL, 0, CTI_BYTE, p->next, 0));
    FAILS(CTI_ERR_MISMATCH, CTI_Recv(p->group, NULL, 0, CTI_BYTE, p->previous, 0, NULL));
    FAILS(CTI_ERR_MISMATCH, CTI_Bcast(p->group, NULL, 0, 0));
    FAILS(CTI_ERR_MISMATCH, CTI_Group_dup(p->group, &copy));
    EQUAL(party_of(p->group, 0).size, p->size);
}

/* A rank that only sends cannot see the mismatch at once, but no rank gets through the barrier after it. */
static void trial(const party *p, const entry *usual, const entry *odd, int odd_rank)
{
    step("%s of %zu, but %s of %zu on rank %d", usual->name, usual->size, odd->name, odd->size, odd_rank);
    CTI_Group group = CTI_GROUP_NULL;
    if (!SUCCEEDS(CTI_Group_dup(p->group, &group))) return;
    const party doomed = party_of(group, p->seed);
    const entry *mine = p->rank == odd_rank ? odd : usual;
    const int result = mine->enter(&doomed, mine->size);
    FAILS(CTI_ERR_MISMATCH, result == CTI_SUCCESS ? CTI_Barrier(group) : result);
    bool explained = names_both(CTI_Error_message(), usual, odd);
    check_stays_failed(&doomed);
    SUCCEEDS(CTI_Group_free(&group));
    SUCCEEDS(CTI_Allreduce(p->group, &explained, &explained, 1, CTI_BOOL, CTI_LOR));
    CHECK(explained);

    /* Nothing of a transfer that was cut off reaches a later one. */
    void *got = poisoned(LARGE);
    SUCCEEDS(CTI_Sendrecv(p->group, patterned(LARGE, -1), LARGE, CTI_BYTE, p->next, 0, got, LARGE, CTI_BYTE,
                          p->previous, 0, NULL));
    SAME_BUFFER(got, patterned(LARGE, -1), LARGE);
}

static void sizes(const party *p)
{
    const entry calls[] = {
        {"CTI_Bcast", bcast, 0},         {"CTI_Scatter", scatter, 0},   {"CTI_Gather", gather, 0},
        {"CTI_Allgather", allgather, 0}, {"CTI_Alltoall", alltoall, 0}, {"CTI_Allreduce", allreduce, 0},
        {"CTI_Alltoallv", alltoallv, 0},
    };
    const size_t pairs[][2] = {{SMALL, OTHER}, {OTHER, 0}, {SMALL, LARGE}, {LARGE, LARGE - 8}};
    for (size_t i = 0; i < LENGTH(calls); i++)
        for (size_t j = 0; j < (p->size <= MAX_RANKS ? LENGTH(pairs) : 1); j++) {
            entry usual = calls[i];
            entry odd = calls[i];
            usual.size = pairs[j][0];
            odd.size = pairs[j][1];
            trial(p, &usual, &odd, (i + j) % 2 ? p->last : 0);
        }
}

static void kinds(const party *p)
{
    const entry pairs[][2] = {
        {{"CTI_Barrier", barrier, 0}, {"CTI_Allreduce", allreduce, SMALL}},
        {{"CTI_Allgather", allgather, SMALL}, {"CTI_Allreduce", allreduce, SMALL}},
        {{"CTI_Bcast", bcast, SMALL}, {"CTI_Scatter", scatter, SMALL}},
        {{"CTI_Allreduce", allreduce, LARGE}, {"CTI_Bcast", bcast, LARGE}},
        {{"CTI_BOR on CTI_BYTE", allreduce, SMALL}, {"CTI_BAND", allreduce_and, SMALL}},
        {{"CTI_Bcast", ibcast, SMALL}, {"CTI_Bcast", ibcast, LARGE}},
        {{"CTI_Reduce_scatterv", reduce_scatter_to_first, SMALL}, {"with counts", reduce_scatter_to_last, SMALL}},
    };
    for (size_t i = 0; i < LENGTH(pairs); i++) trial(p, &pairs[i][0], &pairs[i][1], 0);
}

/* Each rank waits for the other, and neither has sent any data. */
static void standoff(const party *p)
{
    party two = first_ranks(p, 2);
    if (!two.group) return;
    trial(&two, &(entry){"root 1", gather_at_last, SMALL}, &(entry){"root 0", gather, SMALL}, 0);
    trial(&two, &(entry){"root 0", ibcast, SMALL}, &(entry){"root 1", ibcast_from_last, SMALL}, 0);
    SUCCEEDS(CTI_Group_free(&two.group));
}

const conformance_case mismatch_cases[] = {
    {"mismatch.sizes", sizes, 2},
    {"mismatch.kinds", kinds, 2},
    {"mismatch.standoff", standoff, 2},
    {0},
};
