/* The tree reduction of blobs. */
#include "../data.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int merges;
    bool refuses;
} merger;

static int concatenate(const void *lower, size_t lower_size, const void *upper, size_t upper_size, void *arg,
                       void **merged, size_t *merged_size)
{
    merger *self = arg;
    self->merges++;
    CHECK(((uintptr_t)lower | (uintptr_t)upper) % alignof(max_align_t) == 0);
    if (self->refuses) return CTI_Error_set(CTI_ERR_FORMAT, "these do not merge");
    char *both = malloc(lower_size + upper_size + 1);
    if (!both) return CTI_Error_set(CTI_ERR_MEMORY, "out of memory");
    if (lower_size) memcpy(both, lower, lower_size);
    if (upper_size) memcpy(both + lower_size, upper, upper_size);
    *merged = both;
    *merged_size = lower_size + upper_size;
    return CTI_SUCCESS;
}

static void concatenate_step(const party *p, size_t size, int root)
{
    /* A blob at an odd address still reaches the merge function aligned. */
    char *mine = (char *)scratch(size + 1) + 1;
    fill(mine, size, p->rank);
    merger self = {0};
    void *got = &self;
    size_t total = 0;
    if (!SUCCEEDS(CTI_Reduce_blobs(p->group, size ? mine : NULL, size, concatenate, &self, root, &got, &total))) return;
    CHECK(self.merges == 0 || 1 << (self.merges - 1) < p->size);
    if (p->rank != root)
        CHECK(got == NULL);
    else if (EQUAL(total, size * (size_t)p->size))
        SAME_BYTES(got, all_parts(p, size, 0, 1), total);
    free(got);
}

static void rank_order(const party *p)
{
    sweep(p, 8 * (size_t)p->size, concatenate_step);
}

static void uneven(const party *p)
{
    const size_t size = p->rank % 3 == 1 ? 0 : (size_t)(p->rank % 7) * 3001;
    void *mine = patterned(size, p->rank);
    void *got = NULL;
    void *wanted = NULL;
    size_t total = 0;
    size_t wanted_total = 0;
    SUCCEEDS(CTI_Reduce_blobs(p->group, mine, size, concatenate, &(merger){0}, p->last, &got, &total));
    SUCCEEDS(CTI_Gatherv_alloc(p->group, mine, size, p->last, &wanted, &wanted_total));
    if (p->rank == p->last && EQUAL(total, wanted_total)) SAME_BYTES(got, wanted, total);
    free(got);
    free(wanted);
}

static void failed_merge(const party *p)
{
    const int root = p->size / 2;
    for (int root_refuses = 0; root_refuses < 2; root_refuses++) {
        merger self = {.refuses = (p->rank == root) == root_refuses};
        void *got = NULL;
        size_t total = 0;
        const int result = CTI_Reduce_blobs(p->group, "blob", 4, concatenate, &self, root, &got, &total);
        const bool explained = result == CTI_ERR_FORMAT && strstr(CTI_Error_message(), "these do not merge");
        const bool refused = self.refuses && self.merges;
        bool any_refused = false;
        SUCCEEDS(CTI_Allreduce(p->group, &refused, &any_refused, 1, CTI_BOOL, CTI_LOR));
        CHECK(refused || (any_refused && p->rank == root) ? explained : result == CTI_SUCCESS || explained);
        free(got);
    }
    concatenate_step(p, 5, root);
}

const conformance_case blob_cases[] = {
    {"blob.rank-order", rank_order, 1},
    {"blob.uneven", uneven, 1},
    {"blob.failed-merge", failed_merge, 2},
    {0},
};
