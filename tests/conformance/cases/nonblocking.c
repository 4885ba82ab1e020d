/* Non-blocking collectives on plain bytes, many at a time. */
#include "../data.h"
#include "../forms.h"

#include <string.h>

enum { LARGE = 3 * CTI_EAGER_LIMIT, FEW_RANKS = 4, MANY_RANKS = 16 };

/* What a collective must have left in a buffer once it is complete. */
typedef struct {
    void *got;
    const void *wanted;
    size_t size;
} result;

typedef struct {
    size_t size; /* of a part, or of the largest */
    int root;
    bool in_place;
    CTI_Request *request; /* NULL for the blocking form */
} call;

static result barrier(const party *p, const call *c)
{
    EITHER_FORM(c->request, CTI_Barrier, CTI_Ibarrier, p->group);
    return (result){poisoned(0), poisoned(0), 0};
}

static result bcast(const party *p, const call *c)
{
    void *got = p->rank == c->root ? patterned(c->size, c->root) : poisoned(c->size);
    EITHER_FORM(c->request, CTI_Bcast, CTI_Ibcast, p->group, got, c->size, c->root);
    return (result){got, patterned(c->size, c->root), c->size};
}

/* Every rank's part in rank order. Varying parts are whole, half and empty in turn. */
typedef struct {
    char *all;
    size_t total, own_offset, own_size;
} parts;

static size_t part_size(const call *c, bool varying, int turn)
{
    return varying ? c->size * (size_t)((turn + 2) % 3) / 2 : c->size;
}

static parts parts_of(const party *p, const call *c, bool varying)
{
    parts made = {.all = poisoned(c->size * (size_t)p->size)};
    for (int rank = 0; rank < p->size; rank++) {
        const size_t size = part_size(c, varying, rank);
        if (rank == p->rank) made.own_offset = made.total, made.own_size = size;
        fill(made.all + made.total, size, rank);
        made.total += size;
    }
    return made;
}

/* The buffer to gather into, and what to pass as `in`. */
static void *room_for(const parts *each, bool in_place, const void **in)
{
    char *room = poisoned(each->total);
    *in = in_place ? CTI_IN_PLACE : each->all + each->own_offset;
    if (in_place) memcpy(room + each->own_offset, each->all + each->own_offset, each->own_size);
    return room;
}

static result gather_parts(const party *p, const call *c, bool varying)
{
    const parts each = parts_of(p, c, varying);
    const void *in = NULL;
    void *got = room_for(&each, c->in_place && p->rank == c->root, &in);
    if (varying)
        EITHER_FORM(c->request, CTI_Gatherv, CTI_Igatherv, p->group, in, got, each.own_size, c->root);
    else
        EITHER_FORM(c->request, CTI_Gather, CTI_Igather, p->group, in, got, c->size, c->root);
    return (result){got, p->rank == c->root ? each.all : poisoned(each.total), each.total};
}

static result allgather_parts(const party *p, const call *c, bool varying)
{
    const parts each = parts_of(p, c, varying);
    const void *in = NULL;
    void *got = room_for(&each, c->in_place, &in);
    if (varying)
        EITHER_FORM(c->request, CTI_Allgatherv, CTI_Iallgatherv, p->group, in, got, each.own_size);
    else
        EITHER_FORM(c->request, CTI_Allgather, CTI_Iallgather, p->group, in, got, c->size);
    return (result){got, each.all, each.total};
}

static result scatter_parts(const party *p, const call *c, bool varying)
{
    const parts each = parts_of(p, c, varying);
    const bool in_place = c->in_place && p->rank == c->root;
    const void *in = p->rank == c->root ? each.all : NULL;
    void *out = in_place ? CTI_IN_PLACE : poisoned(each.own_size);
    if (varying)
        EITHER_FORM(c->request, CTI_Scatterv, CTI_Iscatterv, p->group, in, out, each.own_size, c->root);
    else
        EITHER_FORM(c->request, CTI_Scatter, CTI_Iscatter, p->group, in, out, c->size, c->root);
    if (in_place) return (result){each.all, parts_of(p, c, varying).all, each.total};
    return (result){out, patterned(each.own_size, p->rank), each.own_size};
}

static result alltoall_parts(const party *p, const call *c, bool varying)
{
    char *sent = poisoned(c->size * (size_t)p->size);
    char *wanted = poisoned(c->size * (size_t)p->size);
    size_t *sizes = scratch((size_t)p->size * sizeof *sizes);
    size_t total = 0;
    for (int rank = 0; rank < p->size; total += sizes[rank++]) {
        sizes[rank] = part_size(c, varying, p->rank + rank);
        fill(sent + total, sizes[rank], pair_key(p->rank, rank));
        fill(wanted + total, sizes[rank], pair_key(rank, p->rank));
    }
    const void *in = c->in_place ? CTI_IN_PLACE : sent;
    void *got = c->in_place ? sent : poisoned(total);
    if (varying)
        EITHER_FORM(c->request, CTI_Alltoallv, CTI_Ialltoallv, p->group, in, c->in_place ? NULL : sizes, got, sizes);
    else
        EITHER_FORM(c->request, CTI_Alltoall, CTI_Ialltoall, p->group, in, got, c->size);
    memset(sizes, POISON, (size_t)p->size * sizeof *sizes); /* the call has no more need of it */
    return (result){got, wanted, total};
}

static result (*const with_parts[])(const party *p, const call *c, bool varying) = {gather_parts, allgather_parts,
                                                                                    scatter_parts, alltoall_parts};
enum { KINDS = 2 + 2 * LENGTH(with_parts) };

static result start(const party *p, const call *c, size_t kind)
{
    if (kind < 2) return (kind ? bcast : barrier)(p, c);
    return with_parts[kind / 2 - 1](p, c, kind % 2);
}

/* Each rank has an order and a means of its own. */
static void complete_all(const party *p, size_t count, CTI_Request requests[], uint64_t random)
{
    random += (uint64_t)p->rank << 32;
    const size_t means = random_below(&random, 4);
    if (means == 0) SUCCEEDS(CTI_Waitall(count, requests, NULL));
    for (size_t i = 0, index = 0; means == 1 && i < count; i++) SUCCEEDS(CTI_Waitany(count, requests, &index, NULL));
    for (size_t i = count; means == 2 && i-- > 0;) SUCCEEDS(CTI_Wait(&requests[i], NULL));
    for (size_t i = count; means == 3 && i-- > 0;)
        for (bool complete = false; !complete && SUCCEEDS(CTI_Test(&requests[i], &complete, NULL));) continue;
    for (size_t i = 0; i < count; i++) CHECK(requests[i] == CTI_REQUEST_NULL);
}

/* Every kind is in flight at once, and one of them is called blocking among the others. */
static void all_kinds_step(const party *p, size_t size, int root)
{
    CTI_Request requests[KINDS + 1] = {0};
    result results[KINDS + 1];
    uint64_t random = p->seed + size + (size_t)root;
    const size_t first = random_below(&random, KINDS);
    const size_t blocking = random_below(&random, KINDS + 1);
    for (size_t i = 0, started = 0; i <= KINDS; i++) {
        const call c = {size, root, random_below(&random, 2), i == blocking ? NULL : &requests[i]};
        results[i] = start(p, &c, c.request ? (first + started++) % KINDS : random_below(&random, KINDS));
    }
    complete_all(p, LENGTH(requests), requests, random);
    for (size_t i = 0; i <= KINDS; i++) SAME_BUFFER(results[i].got, results[i].wanted, results[i].size);
}

static void all_kinds(const party *p)
{
    if (p->size <= MANY_RANKS)
        sweep(p, 16 * (size_t)p->size * (size_t)p->size, all_kinds_step);
    else
        all_kinds_step(p, 12, p->size / 3);
}

static void large_bcast(const party *p)
{
    CTI_Request request = CTI_REQUEST_NULL;
    const result each = bcast(p, &(call){p->size <= MANY_RANKS ? 512 * 1024 + 1 : LARGE, p->last, false, &request});
    finish(&request);
    SAME_BUFFER(each.got, each.wanted, each.size);
}

static void in_place(const party *p)
{
    for (size_t kind = 2; kind < KINDS; kind++) {
        step("kind %zu", kind);
        const result each = start(p, &(call){24, p->size / 2, true, NULL}, kind);
        SAME_BUFFER(each.got, each.wanted, each.size);
    }
}

/* Enough for flow control to hold some back, with a blocking call behind them. */
static void many(const party *p)
{
    enum { COUNT = 300, SIZE = 4096 };
    party few = first_ranks(p, FEW_RANKS);
    if (!few.group) return;
    CTI_Request requests[COUNT] = {0};
    result results[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        const call c = {SIZE, (int)i % few.size, false, i == COUNT - 20 ? NULL : &requests[i]};
        results[i] = start(&few, &c, i % 4);
    }
    SUCCEEDS(CTI_Group_free(&few.group)); /* the requests keep it */
    complete_all(&few, COUNT, requests, p->seed);
    for (size_t i = 0; i < COUNT; i++) SAME_BUFFER(results[i].got, results[i].wanted, results[i].size);
}

/* Rank 0's broadcast finishes while its earlier gather cannot, since rank 1 has yet to start either. */
static void later_finishes_first(const party *p)
{
    party two = first_ranks(p, 2);
    if (!two.group) return;
    CTI_Request requests[2] = {0};
    if (two.rank == 1) SUCCEEDS(CTI_Recv(two.group, NULL, 0, CTI_BYTE, 0, 0, NULL));
    const result earlier = gather_parts(&two, &(call){8, 0, false, &requests[0]}, false);
    const result later = bcast(&two, &(call){8, 0, false, &requests[1]});
    finish(&requests[1]);
    if (two.rank == 0) {
        bool complete = true;
        SUCCEEDS(CTI_Test(&requests[0], &complete, NULL));
        CHECK(!complete);
        SUCCEEDS(CTI_Send(two.group, NULL, 0, CTI_BYTE, 1, 0));
    }
    finish(&requests[0]);
    SAME_BUFFER(earlier.got, earlier.wanted, earlier.size);
    SAME_BUFFER(later.got, later.wanted, later.size);
    SUCCEEDS(CTI_Group_free(&two.group));
}

/* Rank 0 waits in another group for word that the last rank has finished, which takes several steps of its own. */
static void advances_in_other_calls(const party *p)
{
    party other = first_ranks(p, p->size);
    CTI_Request request = CTI_REQUEST_NULL;
    const result each = allgather_parts(p, &(call){p->size <= MANY_RANKS ? LARGE : 8, 0, false, &request}, true);
    if (p->rank == 0) SUCCEEDS(CTI_Recv(other.group, NULL, 0, CTI_BYTE, p->last, 0, NULL));
    finish(&request);
    if (p->rank == p->last) SUCCEEDS(CTI_Send(other.group, NULL, 0, CTI_BYTE, 0, 0));
    SAME_BUFFER(each.got, each.wanted, each.size);
    SUCCEEDS(CTI_Group_free(&other.group));
}

/* Rank 1 joins a run of small broadcasts only after a message that the root sends once it has finished them all.
 * The run is long enough for flow control to ask rank 1 twice. */
static void root_runs_ahead(const party *p)
{
    enum { COUNT = 140, SIZE = CTI_EAGER_LIMIT };
    party two = first_ranks(p, 2);
    if (!two.group) return;
    for (int polls = 0; polls < 2; polls++) {
        for (bool found = false; two.rank == 1 && polls && !found;)
            if (!SUCCEEDS(CTI_Iprobe(two.group, 0, 0, &found, NULL))) break;
        if (two.rank == 1) SUCCEEDS(CTI_Recv(two.group, NULL, 0, CTI_BYTE, 0, 0, NULL));
        for (int i = 0; i < COUNT; i++) {
            const result each = bcast(&two, &(call){SIZE, 0, false, NULL});
            SAME_BUFFER(each.got, each.wanted, each.size);
        }
        if (two.rank == 0) SUCCEEDS(CTI_Send(two.group, NULL, 0, CTI_BYTE, 1, 0));
    }
    SUCCEEDS(CTI_Group_free(&two.group));
}

static void arguments(const party *p)
{
    int *data = patterned(sizeof(int) * (size_t)p->size, 0);
    CTI_Request request = CTI_REQUEST_NULL;
    REFUSED(CTI_Ibarrier(p->group, NULL));
    REFUSED(CTI_Ibarrier(CTI_GROUP_NULL, &request));
    REFUSED(CTI_Ibcast(p->group, data, 4, p->size, &request));
    REFUSED(CTI_Ibcast(p->group, CTI_IN_PLACE, 4, 0, &request));
    REFUSED(CTI_Igather(p->group, NULL, data, 4, 0, &request));
    REFUSED(CTI_Iscatterv(p->group, data, data, 4, -1, &request));
    REFUSED(CTI_Iallgather(p->group, data, CTI_IN_PLACE, 4, &request));
    REFUSED(CTI_Iallgatherv(p->group, data, data, 4, NULL));
    REFUSED(CTI_Ialltoall(p->group, data, data, 4, &request));
    REFUSED(CTI_Iallreduce(p->group, data, data, 1, CTI_INT, CTI_MINLOC, &request));
    REFUSED(CTI_Ireduce(p->group, data, data, 1, CTI_INT, CTI_SUM, 0, NULL));
    if (p->rank != 0) REFUSED(CTI_Gather(p->group, CTI_IN_PLACE, data, 4, 0));
    if (p->rank != 0) REFUSED(CTI_Scatterv(p->group, data, CTI_IN_PLACE, 4, 0));
    CHECK(request == CTI_REQUEST_NULL);
    SUCCEEDS(CTI_Barrier(p->group));
}

const conformance_case nonblocking_cases[] = {
    {"nonblocking.all_kinds", all_kinds, 1},
    {"nonblocking.large_bcast", large_bcast, 1},
    {"nonblocking.many", many, 1},
    {"nonblocking.later_first", later_finishes_first, 2},
    {"nonblocking.in_other_calls", advances_in_other_calls, 2},
    {"nonblocking.arguments", arguments, 1},
    {"collective.in_place", in_place, 1},
    {"collective.root_runs_ahead", root_runs_ahead, 2},
    {0},
};
