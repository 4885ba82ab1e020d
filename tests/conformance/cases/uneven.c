/* Collectives whose parts differ in size, in both forms: into the caller's buffer, and into one that CTI allocates. */
#include "../data.h"

#include <stdlib.h>

/* The parts that one rank holds for, or from, all ranks. */
typedef struct {
    size_t *sizes;
    size_t total;
    char *bytes;
} parts;

/* Empty, tiny, half or whole, so that one call mixes protocols. */
static size_t part_size(size_t largest, int key)
{
    const size_t choices[] = {largest, 0, largest / 2, largest ? 3 : 0, largest};
    return choices[scramble((uint64_t)key + largest) % LENGTH(choices)];
}

static parts make_parts(const party *p, size_t largest, int first_key, int key_step)
{
    parts made = {.sizes = scratch((size_t)p->size * sizeof(size_t))};
    for (int rank = 0; rank < p->size; rank++) {
        made.sizes[rank] = part_size(largest, first_key + rank * key_step);
        made.total += made.sizes[rank];
    }
    made.bytes = poisoned(made.total);
    char *next = made.bytes;
    for (int rank = 0; rank < p->size; next += made.sizes[rank++])
        fill(next, made.sizes[rank], first_key + rank * key_step);
    return made;
}

static void check_allocated(void *got, size_t size, const void *wanted, size_t wanted_size)
{
    if (EQUAL(size, wanted_size)) SAME_BYTES(got, wanted, size);
    free(got);
}

static void gatherv_step(const party *p, size_t largest, int root)
{
    const size_t size = part_size(largest, p->rank);
    const void *mine = size ? patterned(size, p->rank) : NULL;
    const parts wanted = p->rank == root ? make_parts(p, largest, 0, 1) : (parts){0};
    void *got = wanted.total ? poisoned(wanted.total) : NULL;
    SUCCEEDS(CTI_Gatherv(p->group, mine, got, size, root));
    if (got) SAME_BUFFER(got, wanted.bytes, wanted.total);

    size_t total = 1;
    if (!SUCCEEDS(CTI_Gatherv_alloc(p->group, mine, size, root, &got, &total))) return;
    CHECK(p->rank == root || got == NULL);
    check_allocated(got, total, wanted.bytes, wanted.total);
}

static void scatterv_step(const party *p, size_t largest, int root)
{
    const size_t size = part_size(largest, p->rank);
    const void *wanted = patterned(size, p->rank);
    const parts all = p->rank == root ? make_parts(p, largest, 0, 1) : (parts){0};
    void *got = poisoned(size);
    SUCCEEDS(CTI_Scatterv(p->group, all.total ? all.bytes : NULL, size ? got : NULL, size, root));
    SAME_BUFFER(got, wanted, size);

    size_t got_size = 1;
    if (SUCCEEDS(CTI_Scatterv_alloc(p->group, all.bytes, all.sizes, root, &got, &got_size)))
        check_allocated(got, got_size, wanted, size);
}

static void allgatherv_step(const party *p, size_t largest)
{
    const size_t size = part_size(largest, p->rank);
    const void *mine = size ? patterned(size, p->rank) : NULL;
    const parts wanted = make_parts(p, largest, 0, 1);
    void *got = poisoned(wanted.total);
    SUCCEEDS(CTI_Allgatherv(p->group, mine, wanted.total ? got : NULL, size));
    SAME_BUFFER(got, wanted.bytes, wanted.total);

    size_t total = 1;
    if (SUCCEEDS(CTI_Allgatherv_alloc(p->group, mine, size, &got, &total)))
        check_allocated(got, total, wanted.bytes, wanted.total);
}

static void alltoallv_step(const party *p, size_t largest)
{
    const parts in = make_parts(p, largest, pair_key(p->rank, 0), 1);
    const parts wanted = make_parts(p, largest, pair_key(0, p->rank), pair_key(1, 0));
    void *got = poisoned(wanted.total);
    SUCCEEDS(CTI_Alltoallv(p->group, in.total ? in.bytes : NULL, in.sizes, wanted.total ? got : NULL, wanted.sizes));
    SAME_BUFFER(got, wanted.bytes, wanted.total);

    size_t *sizes = poisoned((size_t)p->size * sizeof *sizes);
    if (!SUCCEEDS(CTI_Alltoallv_alloc(p->group, in.bytes, in.sizes, &got, sizes))) return;
    if (SAME_BYTES(sizes, wanted.sizes, (size_t)p->size * sizeof *sizes)) SAME_BYTES(got, wanted.bytes, wanted.total);
    free(got);
}

static void gatherv(const party *p)
{
    sweep(p, 4 * (size_t)p->size, gatherv_step);
}

static void scatterv(const party *p)
{
    sweep(p, 4 * (size_t)p->size, scatterv_step);
}

static void allgatherv(const party *p)
{
    sweep_sizes(p, 2 * (size_t)p->size * (size_t)p->size, allgatherv_step);
}

static void alltoallv(const party *p)
{
    sweep_sizes(p, 2 * (size_t)p->size * (size_t)p->size, alltoallv_step);
}

const conformance_case uneven_cases[] = {
    {"uneven.gatherv", gatherv, 1},
    {"uneven.scatterv", scatterv, 1},
    {"uneven.allgatherv", allgatherv, 1},
    {"uneven.alltoallv", alltoallv, 1},
    {0},
};
