/* The four reductions: rank order, sizes, roots, in place, and the bits of floating-point results. */
#include "../data.h"

#include <string.h>

typedef enum { REDUCE, ALLREDUCE, SCAN, EXSCAN } reduction;

static int call(const party *p, reduction kind, const void *in, void *out, size_t count, CTI_Type type, CTI_Op op,
                int root)
{
    switch (kind) {
    case REDUCE: return CTI_Reduce(p->group, in, p->rank == root ? out : NULL, count, type, op, root);
    case ALLREDUCE: return CTI_Allreduce(p->group, in, out, count, type, op);
    case SCAN: return CTI_Scan(p->group, in, out, count, type, op);
    default: return CTI_Exscan(p->group, in, out, count, type, op);
    }
}

/* How many ranks, from rank 0 on, this rank's result covers. With none, its buffer stays as it was. */
static int covered(const party *p, reduction kind, int root)
{
    const int counts[] = {p->rank == root ? p->size : 0, p->size, p->rank + 1, p->rank};
    return counts[kind];
}

/* A range of ranks. Only ranges that adjoin, lower first, combine into a range again. */
typedef struct {
    uint32_t before;
    int16_t first, last;
    uint32_t between;
    uint32_t sum;
} range;

enum { RANGE_SIZE = 8, BROKEN = -2 };

static CTI_Type range_type(void)
{
    CTI_Type fields = CTI_TYPE_NULL;
    CTI_Type type = CTI_TYPE_NULL;
    SUCCEEDS(CTI_Type_struct(2, (size_t[]){2, 1}, (ptrdiff_t[]){offsetof(range, first), offsetof(range, sum)},
                             (CTI_Type[]){CTI_INT16, CTI_UINT32}, &fields));
    SUCCEEDS(CTI_Type_resized(fields, 0, sizeof(range), &type));
    SUCCEEDS(CTI_Type_free(&fields));
    return type;
}

static void join_ranges(void *lower, const void *upper, size_t count, void *arg)
{
    range *left = lower;
    const range *right = upper;
    for (size_t i = 0; i < count; i++) {
        if (left[i].last + 1 != right[i].first || right[i].first == BROKEN) left[i].first = *(const int16_t *)arg;
        left[i].last = right[i].last;
        left[i].sum += right[i].sum;
    }
}

static range *make_ranges(size_t count, int first, int last)
{
    range *made = poisoned(count * sizeof *made);
    for (size_t i = 0; i < count; i++) {
        made[i].first = (int16_t)first;
        made[i].last = (int16_t)last;
        made[i].sum = (uint32_t)i * (uint32_t)(last - first + 1);
    }
    return made;
}

static void reduce_ranges(const party *p, reduction kind, size_t count, int root, bool in_place)
{
    int16_t broken = BROKEN;
    CTI_Type type = range_type();
    CTI_Op op = CTI_OP_NULL;
    SUCCEEDS(CTI_Op_create(join_ranges, &broken, &op));
    range *in = make_ranges(count, p->rank, p->rank);
    range *out = in_place ? in : poisoned(count * sizeof *out);
    SUCCEEDS(call(p, kind, in, out, count, type, op, root));

    const int ranks = covered(p, kind, root);
    if (ranks) SAME_BUFFER(out, make_ranges(count, 0, ranks - 1), count * sizeof *out);
    if (!ranks && !in_place) SAME_BUFFER(out, poisoned(count * sizeof *out), count * sizeof *out);
    if (!ranks || !in_place) SAME_BUFFER(in, make_ranges(count, p->rank, p->rank), count * sizeof *in);
    SUCCEEDS(CTI_Op_free(&op));
    CHECK(op == CTI_OP_NULL);
    SUCCEEDS(CTI_Type_free(&type));
}

static void reduce_sums(const party *p, reduction kind, size_t count, int root, bool in_place)
{
    const uint64_t ranks = (uint64_t)covered(p, kind, root);
    uint64_t *in = poisoned(count * sizeof *in);
    uint64_t *wanted = poisoned(count * sizeof *wanted);
    uint64_t *out = in_place ? in : poisoned(count * sizeof *out);
    for (size_t i = 0; i < count; i++) {
        in[i] = (i + 1) * (uint64_t)(p->rank + 1);
        if (ranks || in_place) wanted[i] = ranks ? (i + 1) * (ranks * (ranks + 1) / 2) : in[i];
    }
    SUCCEEDS(call(p, kind, count ? in : NULL, count ? out : NULL, count, CTI_UINT64, CTI_SUM, root));
    SAME_BUFFER(out, wanted, count * sizeof *out);
}

/* Each size runs both operators, one of them in place. Which one changes with the seed. */
static void reduce_both(const party *p, reduction kind, size_t size, int root)
{
    const size_t count = (size + RANGE_SIZE - 1) / RANGE_SIZE;
    const bool in_place = scramble(p->seed + size + (size_t)root) % 2;
    reduce_sums(p, kind, count, root, in_place);
    reduce_ranges(p, kind, count, root, !in_place);
}

static void reduce_step(const party *p, size_t size, int root)
{
    reduce_both(p, REDUCE, size, root);
}

static void allreduce_step(const party *p, size_t size)
{
    reduce_both(p, ALLREDUCE, size, 0);
}

static void scan_step(const party *p, size_t size)
{
    reduce_both(p, SCAN, size, 0);
    reduce_both(p, EXSCAN, size, 0);
}

static void reduce(const party *p)
{
    sweep(p, 2 * (size_t)p->size, reduce_step);
}

static void allreduce(const party *p)
{
    sweep_sizes(p, 2 * (size_t)p->size, allreduce_step);
}

static void scan(const party *p)
{
    sweep_sizes(p, 16 * (size_t)p->size, scan_step);
}

/* Long enough to be reduced in several segments, on few enough ranks to be quick. */
static void segments(const party *p)
{
    party few = first_ranks(p, 3);
    if (!few.group) return;
    for (reduction kind = REDUCE; kind <= EXSCAN; kind++) {
        step("reduction %d", (int)kind);
        reduce_both(&few, kind, 800000, few.last);
    }
    SUCCEEDS(CTI_Group_free(&few.group));
}

/* Rank order is the group's own, wherever its ranks are. */
static void shuffled(const party *p)
{
    CTI_Group group = CTI_GROUP_NULL;
    SUCCEEDS(CTI_Group_split(p->group, 0, (int)(scramble(p->seed + (uint64_t)p->rank) >> 40), &group));
    const party inner = party_of(group, p->seed);
    for (reduction kind = REDUCE; kind <= EXSCAN; kind++) {
        step("reduction %d", (int)kind);
        reduce_both(&inner, kind, 40, inner.last);
        reduce_both(&inner, kind, 600000 / (size_t)p->size, inner.size / 2);
    }
    SUCCEEDS(CTI_Group_free(&group));
}

enum { FEW_NUMBERS = 16 };

/* The first numbers of each kind of sum. */
typedef struct {
    double few[EXSCAN + 1][FEW_NUMBERS];
    double many[EXSCAN + 1][FEW_NUMBERS];
} sums;

/* Magnitudes and signs vary so much that nearly every order of addition rounds differently. */
static sums sum_numbers(const party *p)
{
    const size_t count = FEW_NUMBERS + 150000 / (size_t)p->size;
    double *in = scratch(count * sizeof *in);
    double *out = scratch(count * sizeof *out);
    for (size_t i = 0; i < count; i++) {
        const uint64_t bits = scramble((uint64_t)p->rank << 32 | i);
        in[i] = (double)(int64_t)bits / (double)(1U << bits % 8) / 3;
    }
    sums made = {0};
    for (reduction kind = REDUCE; kind <= EXSCAN; kind++) {
        memset(out, 0, sizeof made.many[kind]);
        SUCCEEDS(call(p, kind, in, made.few[kind], FEW_NUMBERS, CTI_DOUBLE, CTI_SUM, p->last));
        SUCCEEDS(call(p, kind, in, out, count, CTI_DOUBLE, CTI_SUM, p->last));
        memcpy(made.many[kind], out, sizeof made.many[kind]);
    }
    return made;
}

static int sum_on_threads(void *all)
{
    const party p = party_of(CTI_GROUP_WORLD, 0);
    if (p.rank != 0) check_begin("reduce.float-bits on threads", p.rank);
    ((sums *)all)[p.rank] = sum_numbers(&p);
    return p.rank == 0 || check_end() ? CTI_SUCCESS : CTI_Error_set(CTI_ERR_BACKEND, "rank %d failed", p.rank);
}

/* The bits depend on the number of ranks alone: not on the count, the root or the backend. */
static void float_bits(const party *p)
{
    const sums mine = sum_numbers(p);
    SAME_BYTES(mine.many, mine.few, sizeof mine.few);
    if (p->rank == p->last) SAME_BYTES(mine.few[REDUCE], mine.few[ALLREDUCE], sizeof mine.few[REDUCE]);

    sums *all = p->rank == 0 ? poisoned((size_t)p->size * sizeof *all) : NULL;
    sums on_threads = {0};
    if (all) SUCCEEDS(CTI_Run(p->size, sum_on_threads, all));
    SUCCEEDS(CTI_Scatter(p->group, all, &on_threads, sizeof on_threads, 0));
    SAME_BYTES(&mine, &on_threads, sizeof mine);
}

const conformance_case reduce_cases[] = {
    {"reduce.reduce", reduce, 1},
    {"reduce.allreduce", allreduce, 1},
    {"reduce.scan", scan, 1},
    {"reduce.segments", segments, 1},
    {"reduce.shuffled", shuffled, 1},
    {"reduce.float-bits", float_bits, 1},
    {0},
};
