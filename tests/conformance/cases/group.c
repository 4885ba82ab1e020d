/* Making, querying and freeing groups. */
#include "../data.h"

#include <limits.h>

/* Checks that part holds these ranks of p's group in this order, and carries traffic. Then frees it. */
static void check_members(const party *p, CTI_Group part, const int members[], int count)
{
    const party inner = party_of(part, 0);
    if (EQUAL(inner.size, count)) {
        int *gathered = poisoned((size_t)count * sizeof(int));
        SUCCEEDS(CTI_Allgather(part, &p->rank, gathered, sizeof(int)));
        SAME_BYTES(gathered, members, (size_t)count * sizeof(int));

        CTI_Status status = {0};
        int neighbour = -1;
        SUCCEEDS(CTI_Sendrecv(part, &p->rank, 1, CTI_INT, inner.next, 0, &neighbour, 1, CTI_INT, CTI_ANY_SOURCE, 0,
                              &status));
        STATUS_IS(&status, inner.previous, 0, sizeof(int));
        EQUAL(neighbour, members[inner.previous]);

        int through_part = -1;
        int through_parent = -2;
        SUCCEEDS(CTI_Group_world_rank(part, inner.next, &through_part));
        SUCCEEDS(CTI_Group_world_rank(p->group, members[inner.next], &through_parent));
        EQUAL(through_part, through_parent);
    }
    SUCCEEDS(CTI_Group_free(&part));
    CHECK(part == CTI_GROUP_NULL);
}

/* Checks a part that holds ranks first, first + stride, and so on to the edge of the group. */
static void check_strided(const party *p, CTI_Group part, int first, int stride)
{
    int *members = scratch((size_t)p->size * sizeof *members);
    int count = 0;
    for (int rank = first; rank >= 0 && rank < p->size; rank += stride) members[count++] = rank;
    check_members(p, part, members, count);
}

static void duplicate(const party *p)
{
    int world_rank = -1;
    SUCCEEDS(CTI_Group_world_rank(p->group, p->last, &world_rank));
    EQUAL(world_rank, p->last);
    CTI_Group copy = CTI_GROUP_NULL;
    SUCCEEDS(CTI_Group_dup(p->group, &copy));
    SAME_TEXT(CTI_Backend_name(copy), CTI_Backend_name(p->group));
    check_strided(p, copy, 0, 1);
}

static void split(const party *p)
{
    CTI_Group part = CTI_GROUP_NULL;
    step("equal keys");
    SUCCEEDS(CTI_Group_split(p->group, p->rank % 3, 0, &part));
    check_strided(p, part, p->rank % 3, 3);

    step("falling keys that are far apart");
    const int key = p->rank == 0 ? INT_MAX : INT_MIN + p->last - p->rank;
    SUCCEEDS(CTI_Group_split(p->group, INT_MAX, key, &part));
    check_strided(p, part, p->last, -1);

    step("each rank alone");
    SUCCEEDS(CTI_Group_split(p->group, p->rank, 0, &part));
    check_members(p, part, &p->rank, 1);
}

static void opt_out(const party *p)
{
    CTI_Group part = p->group;
    SUCCEEDS(CTI_Group_split(p->group, p->rank % 2 ? 7 : CTI_NO_COLOR, 0, &part));
    if (p->rank % 2)
        check_strided(p, part, 1, 2);
    else
        CHECK(part == CTI_GROUP_NULL);
    part = p->group;
    SUCCEEDS(CTI_Group_split(p->group, CTI_NO_COLOR, 0, &part));
    CHECK(part == CTI_GROUP_NULL);
}

static void include(const party *p)
{
    int *list = scratch((size_t)p->size * sizeof *list);
    int count = 0;
    for (int rank = p->last; rank >= 0; rank -= 2) list[count++] = rank;
    CTI_Group part = p->group;
    SUCCEEDS(CTI_Group_include(p->group, (size_t)count, list, &part));
    if ((p->last - p->rank) % 2 == 0)
        check_members(p, part, list, count);
    else
        CHECK(part == CTI_GROUP_NULL);
    part = p->group;
    SUCCEEDS(CTI_Group_include(p->group, 0, NULL, &part));
    CHECK(part == CTI_GROUP_NULL);
}

/* The layout of nodes is the backend's, so this checks that the parts divide the group and keep its order. */
static void by_node(const party *p)
{
    CTI_Group part = CTI_GROUP_NULL;
    SUCCEEDS(CTI_Group_split_by_node(p->group, &part));
    int leader = p->rank;
    SUCCEEDS(CTI_Bcast(part, &leader, sizeof leader, 0));
    int *leaders = poisoned((size_t)p->size * sizeof *leaders);
    SUCCEEDS(CTI_Allgather(p->group, &leader, leaders, sizeof leader));
    int count = 0;
    for (int rank = 0; rank < p->size; rank++)
        if (leaders[rank] == leader) leaders[count++] = rank;
    check_members(p, part, leaders, count);
}

/* Ranks make different numbers of groups, and then must still agree on a common one. */
static void nested(const party *p)
{
    CTI_Group groups[8] = {p->group};
    size_t depth = 0;
    for (party inner = *p; inner.size > 1 && depth + 1 < LENGTH(groups); depth++) {
        SUCCEEDS(CTI_Group_split(inner.group, inner.rank < (inner.size + 2) / 3, -inner.rank, &groups[depth + 1]));
        inner = party_of(groups[depth + 1], 0);
        int members = 1;
        SUCCEEDS(CTI_Allreduce(inner.group, &members, &members, 1, CTI_INT, CTI_SUM));
        EQUAL(members, inner.size);
    }
    duplicate(p);
    for (size_t i = 1; i <= depth; i++) {
        SUCCEEDS(CTI_Barrier(groups[i]));
        SUCCEEDS(CTI_Group_free(&groups[i]));
    }
}

static void isolation(const party *p)
{
    CTI_Group groups[3] = {CTI_GROUP_NULL};
    for (int i = 0; i < 3; i++) {
        SUCCEEDS(CTI_Group_dup(p->group, &groups[i]));
        SUCCEEDS(CTI_Send(groups[i], &i, 1, CTI_INT, p->next, 0));
    }
    for (int i = 2; i >= 0; i--) {
        int got = -1;
        bool found = true;
        SUCCEEDS(CTI_Barrier(groups[i]));
        SUCCEEDS(CTI_Recv(groups[i], &got, 1, CTI_INT, CTI_ANY_SOURCE, CTI_ANY_TAG, NULL));
        EQUAL(got, i);
        SUCCEEDS(CTI_Iprobe(groups[i], CTI_ANY_SOURCE, CTI_ANY_TAG, &found, NULL));
        CHECK(!found);
        SUCCEEDS(CTI_Group_free(&groups[i]));
    }
}

/* A message that nobody received, arriving before or after its group is freed, never shows in a later group. */
static void leftovers(const party *p)
{
    for (int round = 0; round < 4; round++) {
        CTI_Group group = CTI_GROUP_NULL;
        int got = -1;
        SUCCEEDS(CTI_Group_dup(p->group, &group));
        SUCCEEDS(CTI_Sendrecv(group, &round, 1, CTI_INT, p->next, 0, &got, 1, CTI_INT, p->previous, 0, NULL));
        EQUAL(got, round);
        SUCCEEDS(CTI_Send(group, &round, 1, CTI_INT, p->next, 0));
        SUCCEEDS(CTI_Group_free(&group));
    }
}

static void free_in_flight(const party *p)
{
    enum { SIZE = 5 * CTI_EAGER_LIMIT };
    CTI_Group group = CTI_GROUP_NULL;
    CTI_Request requests[2] = {CTI_REQUEST_NULL};
    void *got = poisoned(SIZE);
    SUCCEEDS(CTI_Group_dup(p->group, &group));
    SUCCEEDS(CTI_Irecv(group, got, SIZE, CTI_BYTE, p->previous, 0, &requests[0]));
    SUCCEEDS(CTI_Isend(group, patterned(SIZE, p->rank), SIZE, CTI_BYTE, p->next, 0, &requests[1]));
    SUCCEEDS(CTI_Group_free(&group));
    SUCCEEDS(CTI_Waitall(2, requests, NULL));
    SAME_BUFFER(got, patterned(SIZE, p->previous), SIZE);
}

static void traffic(const party *p)
{
    enum { SMALL = 100, LARGE = 3 * CTI_EAGER_LIMIT };
    uint64_t before[2] = {0};
    uint64_t after[2] = {0};
    void *in = patterned(LARGE, 0);
    void *out = poisoned(LARGE);
    SUCCEEDS(CTI_Group_traffic(p->group, &before[0], &before[1]));
    SUCCEEDS(CTI_Sendrecv(p->group, in, SMALL, CTI_BYTE, p->next, 0, out, LARGE, CTI_BYTE, p->previous, 0, NULL));
    SUCCEEDS(CTI_Sendrecv(p->group, in, LARGE, CTI_BYTE, p->next, 0, out, LARGE, CTI_BYTE, p->previous, 0, NULL));
    SUCCEEDS(CTI_Group_traffic(p->group, &after[0], &after[1]));
    EQUAL(after[0] - before[0], SMALL + LARGE);
    EQUAL(after[1] - before[1], SMALL + LARGE);

    SUCCEEDS(CTI_Bcast(p->group, in, SMALL, 0));
    SUCCEEDS(CTI_Group_traffic(p->group, &after[0], &after[1]));
    CHECK(p->rank == 0 ? after[0] - before[0] >= 2 * SMALL + LARGE : after[1] - before[1] >= 2 * SMALL + LARGE);
}

/* The odd ranks take no part, and are meanwhile in a collective of the parent. */
static void create(const party *p)
{
    CTI_Group part = CTI_GROUP_NULL;
    CTI_Request any = CTI_REQUEST_NULL;
    CTI_Status status = {0};
    SUCCEEDS(CTI_Irecv(p->group, NULL, 0, CTI_BYTE, CTI_ANY_SOURCE, CTI_ANY_TAG, &any));
    for (int extra = 0; extra < p->rank % 3; extra++) { /* so that ranks have made different numbers of groups */
        SUCCEEDS(CTI_Group_create(p->group, 1, &p->rank, &part));
        check_members(p, part, &p->rank, 1);
    }
    int *falling = scratch((size_t)p->size * sizeof *falling);
    int count = 0;
    for (int rank = p->last / 2 * 2; rank >= 0; rank -= 2) falling[count++] = rank;
    for (int round = 0; round < 2 && p->rank % 2 == 0; round++) {
        SUCCEEDS(CTI_Group_create(p->group, (size_t)count, falling, &part));
        check_members(p, part, falling, count);
    }
    if (p->rank % 2) REFUSED(CTI_Group_create(p->group, (size_t)count, falling, &part));
    SUCCEEDS(CTI_Barrier(p->group));
    SUCCEEDS(CTI_Cancel(any));
    SUCCEEDS(CTI_Wait(&any, &status));
    CHECK(status.cancelled);
    SUCCEEDS(CTI_Group_dup(p->group, &part));
    check_strided(p, part, 0, 1);
}

static void create_with_different_lists(const party *p)
{
    CTI_Group part = CTI_GROUP_NULL;
    if (p->rank < 2) FAILS(CTI_ERR_MISMATCH, CTI_Group_create(p->group, 2, (int[]){p->rank, 1 - p->rank}, &part));
    FAILS(CTI_ERR_MISMATCH, CTI_Barrier(p->group));
}

static void shrink_to_everyone(const party *p)
{
    CTI_Group survivors = CTI_GROUP_NULL;
    size_t failed = 1;
    SUCCEEDS(CTI_Group_shrink(p->group, &survivors));
    SUCCEEDS(CTI_Group_failed(p->group, 0, NULL, &failed));
    EQUAL(failed, 0);
    check_strided(p, survivors, 0, 1);
}

/* With nobody lost, it gives a copy as often as it is asked, and the old group and its requests go on. */
static void shrink_healthy(const party *p)
{
    CTI_Request barrier = CTI_REQUEST_NULL;
    SUCCEEDS(CTI_Ibarrier(p->group, &barrier));
    shrink_to_everyone(p);
    shrink_to_everyone(p);
    SUCCEEDS(CTI_Wait(&barrier, NULL));
    SUCCEEDS(CTI_Barrier(p->group));
}

/* A shrink is a mismatch for ranks that are in another collective, and they can then join it. */
static void shrink_failed(const party *p)
{
    CTI_Request to_self = CTI_REQUEST_NULL;
    if (p->rank == 0)
        SUCCEEDS(CTI_Issend(p->group, NULL, 0, CTI_BYTE, 0, 0, &to_self));
    else
        FAILS(CTI_ERR_MISMATCH, CTI_Barrier(p->group));
    shrink_to_everyone(p);
    if (p->rank == 0) FAILS(CTI_ERR_MISMATCH, CTI_Wait(&to_self, NULL));
    FAILS(CTI_ERR_MISMATCH, CTI_Barrier(p->group));
}

const conformance_case group_cases[] = {
    {"group.dup", duplicate, 1},
    {"group.split", split, 1},
    {"group.opt-out", opt_out, 1},
    {"group.include", include, 1},
    {"group.by-node", by_node, 1},
    {"group.nested", nested, 1},
    {"group.isolation", isolation, 1},
    {"group.leftovers", leftovers, 1},
    {"group.free-in-flight", free_in_flight, 1},
    {"group.traffic", traffic, 2},
    {"group.create", create, 1},
    {"group.create-mismatch", create_with_different_lists, 2},
    {"group.shrink-healthy", shrink_healthy, 1},
    {"group.shrink-failed", shrink_failed, 2},
    {0},
};
