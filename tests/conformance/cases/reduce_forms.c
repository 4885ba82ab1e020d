/* The other forms of a reduction, each against the plain blocking call that the other cases have checked. */
#include "../forms.h"
#include "../layout.h"

#include <string.h>

enum { SMALL = 24, FEW_RANKS = 16, LONGER_THAN_A_SEGMENT = 600 * 1024 };

typedef enum { REDUCE, ALLREDUCE, SCAN, EXSCAN, KINDS } kind;

static void reduce_as(const party *p, kind which, const void *in, void *out, size_t count, CTI_Type type, CTI_Op op,
                      CTI_Request *request)
{
    if (which == REDUCE) EITHER_FORM(request, CTI_Reduce, CTI_Ireduce, p->group, in, out, count, type, op, p->last);
    if (which == ALLREDUCE) EITHER_FORM(request, CTI_Allreduce, CTI_Iallreduce, p->group, in, out, count, type, op);
    if (which == SCAN) EITHER_FORM(request, CTI_Scan, CTI_Iscan, p->group, in, out, count, type, op);
    if (which == EXSCAN) EITHER_FORM(request, CTI_Exscan, CTI_Iexscan, p->group, in, out, count, type, op);
}

/* Their magnitudes differ so much that a sum's bits show its order. */
static double *doubles(const party *p, size_t count)
{
    double *values = poisoned(count * sizeof *values);
    uint64_t random = p->seed + ((uint64_t)p->rank << 32);
    for (size_t i = 0; i < count; i++) {
        const uint64_t bits = scramble(random++);
        values[i] = (double)(int32_t)bits / (double)((bits >> 40) + 1);
    }
    return values;
}

static void same_bits_step(const party *p, size_t size)
{
    const size_t count = size / sizeof(double);
    const double *in = doubles(p, count);
    CTI_Request requests[KINDS];
    double *got[KINDS];
    for (kind each = 0; each < KINDS; each++) {
        got[each] = memcpy(scratch(size + GUARD), in, count * sizeof *in + GUARD);
        reduce_as(p, each, (count + each) % 2 ? CTI_IN_PLACE : in, got[each], count, CTI_DOUBLE, CTI_SUM,
                  &requests[each]);
    }
    for (kind each = KINDS; each-- > 0;) {
        double *wanted = memcpy(scratch(size + GUARD), in, count * sizeof *in + GUARD);
        reduce_as(p, each, in, wanted, count, CTI_DOUBLE, CTI_SUM, NULL);
        finish(&requests[each]);
        SAME_BUFFER(got[each], wanted, count * sizeof *in);
    }
}

static void same_bits(const party *p)
{
    sweep_sizes(p, 64 * (size_t)p->size, same_bits_step);
}

/* Composes two linear maps, each a factor and a term of 16 bits. That is associative, and does not commute. */
static uint32_t compose(uint32_t lower, uint32_t upper)
{
    const uint32_t factor = (lower >> 16) * (upper >> 16);
    return factor << 16 | (((lower & 0xFFFF) * (upper >> 16) + upper) & 0xFFFF);
}

static void compose_into_lower(void *lower, const void *upper, size_t count, void *stride)
{
    uint32_t *kept = lower;
    for (size_t i = 0; i < count * *(size_t *)stride; i += *(size_t *)stride)
        kept[i] = compose(kept[i], ((const uint32_t *)upper)[i]);
}

static void compose_into_upper(const void *lower, void *upper, size_t count, void *stride)
{
    uint32_t *kept = upper;
    for (size_t i = 0; i < count * *(size_t *)stride; i += *(size_t *)stride)
        kept[i] = compose(((const uint32_t *)lower)[i], kept[i]);
}

/* The non-blocking call has the other direction of operator, and loses that and its type while in flight. */
static void freed_in_flight_step(const party *p, size_t size)
{
    size_t stride = 2;
    for (kind each = 0; each < KINDS; each++) {
        laid_out in = layout_make(SPACED, layout_size(size), 1);
        laid_out wanted = layout_make(SPACED, layout_size(size), 1);
        void *got = poisoned(in.span);
        layout_fill(&in, 0, p->rank);
        CTI_Op op = CTI_OP_NULL;
        CTI_Request request = CTI_REQUEST_NULL;
        SUCCEEDS(CTI_Op_create_into_upper(compose_into_upper, &stride, &op));
        reduce_as(p, each, in.buffer, got, in.count, in.type, op, &request);
        SUCCEEDS(CTI_Op_free(&op));
        layout_free(&in);

        SUCCEEDS(CTI_Op_create(compose_into_lower, &stride, &op));
        reduce_as(p, each, in.buffer, wanted.buffer, wanted.count, wanted.type, op, NULL);
        SUCCEEDS(CTI_Op_free(&op));
        layout_free(&wanted);
        finish(&request);
        SAME_BUFFER(got, wanted.memory, wanted.span);
    }
}

static void freed_in_flight(const party *p)
{
    freed_in_flight_step(p, SMALL);
    if (p->size <= FEW_RANKS) freed_in_flight_step(p, 2 * (size_t)CTI_EAGER_LIMIT);
}

enum { NONBLOCKING = 1, IN_PLACE = 2, VARYING = 4, STRIDED = 8, FORMS = 16 };

static void scatter_trial(const party *p, size_t count, unsigned form)
{
    step("%zu items, form %u", count, form);
    size_t *counts = scratch((size_t)p->size * sizeof *counts);
    size_t before = 0;
    size_t total = 0;
    for (int rank = 0; rank < p->size; total += counts[rank++]) {
        counts[rank] = form & VARYING ? count * (size_t)((rank + 1) % 3) / 2 : count;
        if (rank == p->rank) before = total;
    }
    const size_t own = counts[p->rank];
    const size_t stride = form & STRIDED ? 2 : 1;
    CTI_Type type = CTI_TYPE_NULL;
    SUCCEEDS(CTI_Type_resized(CTI_DOUBLE, 0, (ptrdiff_t)(stride * sizeof(double)), &type));
    double *values = doubles(p, total * stride);
    double *sums = poisoned(total * stride * sizeof *sums);
    SUCCEEDS(CTI_Allreduce(p->group, values, sums, total, type, CTI_SUM));

    const size_t size = (form & IN_PLACE ? total : own) * stride * sizeof *sums;
    double *got = form & IN_PLACE ? values : poisoned(size);
    double *wanted = memcpy(scratch(size + GUARD), got, size + GUARD);
    for (size_t i = 0; i < own; i++) wanted[i * stride] = sums[(before + i) * stride];
    const void *in = form & IN_PLACE ? CTI_IN_PLACE : values;
    CTI_Request *request = form & NONBLOCKING ? &(CTI_Request){CTI_REQUEST_NULL} : NULL;
    if (form & VARYING)
        EITHER_FORM(request, CTI_Reduce_scatterv, CTI_Ireduce_scatterv, p->group, in, got, counts, type, CTI_SUM);
    else
        EITHER_FORM(request, CTI_Reduce_scatter, CTI_Ireduce_scatter, p->group, in, got, count, type, CTI_SUM);
    memset(counts, POISON, (size_t)p->size * sizeof *counts);
    SUCCEEDS(CTI_Type_free(&type));
    finish(request);
    SAME_BUFFER(got, wanted, size);
}

static void scatter(const party *p)
{
    scatter_trial(p, 0, 0);
    for (unsigned form = 0; form < FORMS; form += p->size <= FEW_RANKS ? 1 : 5) scatter_trial(p, 3, form);
    party two = first_ranks(p, 2);
    if (!two.group) return;
    scatter_trial(&two, LONGER_THAN_A_SEGMENT / sizeof(double) / 2, NONBLOCKING | IN_PLACE);
    scatter_trial(&two, LONGER_THAN_A_SEGMENT / sizeof(double) * 2 / 3, VARYING | STRIDED);
    SUCCEEDS(CTI_Group_free(&two.group));
}

/* `op` does what `expected` does, on words that are `stride` apart. The result goes to each place in turn. */
static void local_trial(CTI_Op op, uint32_t (*expected)(uint32_t, uint32_t), size_t stride)
{
    enum { WORDS = 5001 };
    for (int target = 0; target < 3; target++) {
        laid_out data[3];
        for (int i = 0; i < 3; i++) data[i] = layout_make(stride == 1 ? DENSE : SPACED, WORDS * sizeof(uint32_t), 1);
        layout_fill(&data[0], 0, 0);
        layout_fill(&data[1], 0, 1);
        uint32_t *wanted = poisoned(data->span);
        for (size_t i = 0; i < WORDS * stride; i += stride) wanted[i] = expected(data[0].memory[i], data[1].memory[i]);
        SUCCEEDS(CTI_Reduce_local(data[0].buffer, data[1].buffer, data[target].buffer, WORDS, data->type, op));
        SAME_BUFFER(data[target].memory, wanted, data->span);
        for (int i = 0; i < 3; i++) layout_free(&data[i]);
    }
}

static uint32_t add(uint32_t lower, uint32_t upper)
{
    return lower + upper;
}

static void local(const party *p)
{
    for (size_t stride = 1; stride <= 2 && p->rank == 0; stride++) {
        CTI_Op ops[2] = {0};
        SUCCEEDS(CTI_Op_create(compose_into_lower, &stride, &ops[0]));
        SUCCEEDS(CTI_Op_create_into_upper(compose_into_upper, &stride, &ops[1]));
        local_trial(CTI_SUM, add, stride);
        for (size_t i = 0; i < LENGTH(ops); i++) {
            local_trial(ops[i], compose, stride);
            SUCCEEDS(CTI_Op_free(&ops[i]));
        }
    }
}

static void arguments(const party *p)
{
    int *data = patterned(sizeof(int) * (size_t)p->size, 0);
    CTI_Op op = CTI_OP_NULL;
    SUCCEEDS(CTI_Reduce_local(NULL, NULL, NULL, 0, CTI_INT, CTI_SUM));
    REFUSED(CTI_Reduce_local(data, NULL, data, 1, CTI_INT, CTI_SUM));
    REFUSED(CTI_Reduce_local(CTI_IN_PLACE, data, data, 1, CTI_INT, CTI_SUM));
    REFUSED(CTI_Reduce_local(data, data, data, 1, CTI_FLOAT, CTI_BOR));
    REFUSED(CTI_Reduce_scatter(p->group, data, NULL, 1, CTI_INT, CTI_SUM));
    REFUSED(CTI_Reduce_scatterv(p->group, data, data, NULL, CTI_INT, CTI_SUM));
    REFUSED(CTI_Allreduce(p->group, data, CTI_IN_PLACE, 1, CTI_INT, CTI_SUM));
    REFUSED(CTI_Op_create_into_upper(NULL, NULL, &op));
    FAILS(CTI_ERR_LIMIT, CTI_Reduce_scatter(p->group, data, data, SIZE_MAX / 2, CTI_INT, CTI_SUM));
    SUCCEEDS(CTI_Barrier(p->group));
}

const conformance_case reduce_form_cases[] = {
    {"nonblocking.same_bits", same_bits, 1}, {"nonblocking.freed_in_flight", freed_in_flight, 1},
    {"reduce.scatter", scatter, 1},          {"reduce.local", local, 1},
    {"reduce.arguments", arguments, 1},      {0},
};
