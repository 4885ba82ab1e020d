/* Typed collectives, in which neighbours use different layouts and no gap may be written. Types and lists of parts are
 * destroyed as soon as a call returns, so while a non-blocking one is in flight. */
#include "../forms.h"
#include "../layout.h"

#include <string.h>

enum { SMALL = 12, FEW_RANKS = 4, MANY_RANKS = 16 };

typedef struct {
    size_t size; /* of a part, or of the largest */
    int root;
    bool varying, in_place;
    CTI_Request *request; /* NULL for the blocking form */
} call;

typedef void trial(const party *p, const call *c);

static size_t pick(const party *p, const call *c, int salt)
{
    return scramble(c->size + (size_t)c->root + (size_t)salt) % LAYOUT_COUNT + (size_t)p->rank;
}

/* Varying parts are whole, half and empty in turn. */
static size_t part_size(const call *c, int turn)
{
    return layout_size(c->varying ? c->size * (size_t)((turn + 2) % 3) / 2 : c->size);
}

/* A buffer with a part for each rank. Equal parts share a layout; varying ones have a layout and memory each. */
typedef struct {
    laid_out whole;
    laid_out *each;
    CTI_Part *list;
    int ranks; /* 0 on a rank that has no such buffer */
} divided;

static divided divide(const party *p, const call *c, int first_turn, int salt)
{
    divided made = {.ranks = p->size};
    if (!c->varying) {
        made.whole = layout_make(pick(p, c, salt), part_size(c, 0), p->size);
        return made;
    }
    made.each = scratch((size_t)p->size * sizeof *made.each);
    made.list = scratch((size_t)p->size * sizeof *made.list);
    for (int rank = p->last; rank >= 0; rank--) {
        const laid_out part = layout_make(pick(p, c, salt) + (size_t)rank, part_size(c, first_turn + rank), 1);
        if (rank == p->last) made.whole.buffer = part.buffer;
        made.each[rank] = part;
        made.list[rank] = (CTI_Part){part.count, (ptrdiff_t)((uintptr_t)part.buffer - (uintptr_t)made.whole.buffer),
                                     part.count ? part.type : CTI_TYPE_NULL};
    }
    return made;
}

static void fill_part(const divided *data, int rank, int key)
{
    layout_fill(data->each ? &data->each[rank] : &data->whole, data->each ? 0 : rank, key);
}

static void free_types(divided *data)
{
    layout_free(&data->whole);
    for (int rank = 0; data->each && rank < data->ranks; rank++) layout_free(&data->each[rank]);
    if (data->list) memset(data->list, POISON, (size_t)data->ranks * sizeof *data->list);
}

/* Part r must hold key first_key + r. */
static void check_parts(const divided *data, int first_key)
{
    const size_t word = sizeof(uint32_t);
    if (data->ranks && !data->each) layout_check(&data->whole, data->ranks, first_key, data->whole.words * word);
    for (int rank = 0; data->each && rank < data->ranks; rank++)
        layout_check(&data->each[rank], 1, first_key + rank, data->each[rank].words * word);
}

/* This rank's own part, or what stands for it in place. */
static laid_out own_part(const party *p, const call *c, bool in_place)
{
    return in_place ? (laid_out){.buffer = CTI_IN_PLACE, .count = 7}
                    : layout_make(pick(p, c, 0), part_size(c, p->rank), 1);
}

static void bcast_trial(const party *p, const call *c)
{
    laid_out data = own_part(p, c, false);
    if (p->rank == c->root) layout_fill(&data, 0, c->root);
    EITHER_FORM(c->request, CTI_Bcast_typed, CTI_Ibcast_typed, p->group, data.buffer, data.count, data.type, c->root);
    layout_free(&data);
    finish(c->request);
    layout_check(&data, 1, c->root, part_size(c, 0));
}

static void gather_trial(const party *p, const call *c)
{
    const bool in_place = c->in_place && p->rank == c->root;
    laid_out in = own_part(p, c, in_place);
    divided out = p->rank == c->root ? divide(p, c, 0, 1) : (divided){0};
    layout_fill(&in, 0, p->rank);
    if (in_place) fill_part(&out, p->rank, p->rank);
    if (c->varying)
        EITHER_FORM(c->request, CTI_Gatherv_typed, CTI_Igatherv_typed, p->group, in.buffer, in.count, in.type,
                    out.whole.buffer, out.list, c->root);
    else
        EITHER_FORM(c->request, CTI_Gather_typed, CTI_Igather_typed, p->group, in.buffer, in.count, in.type,
                    out.whole.buffer, out.whole.count, out.whole.type, c->root);
    layout_free(&in);
    free_types(&out);
    finish(c->request);
    check_parts(&out, 0);
}

static void scatter_trial(const party *p, const call *c)
{
    const bool in_place = c->in_place && p->rank == c->root;
    divided in = p->rank == c->root ? divide(p, c, 0, 1) : (divided){0};
    laid_out out = own_part(p, c, in_place);
    for (int rank = 0; rank < in.ranks; rank++) fill_part(&in, rank, rank);
    if (c->varying)
        EITHER_FORM(c->request, CTI_Scatterv_typed, CTI_Iscatterv_typed, p->group, in.whole.buffer, in.list, out.buffer,
                    out.count, out.type, c->root);
    else
        EITHER_FORM(c->request, CTI_Scatter_typed, CTI_Iscatter_typed, p->group, in.whole.buffer, in.whole.count,
                    in.whole.type, out.buffer, out.count, out.type, c->root);
    free_types(&in);
    layout_free(&out);
    finish(c->request);
    if (in_place)
        check_parts(&in, 0);
    else
        layout_check(&out, 1, p->rank, part_size(c, p->rank));
}

static void allgather_trial(const party *p, const call *c)
{
    laid_out in = own_part(p, c, c->in_place);
    divided out = divide(p, c, 0, 1);
    layout_fill(&in, 0, p->rank);
    if (c->in_place) fill_part(&out, p->rank, p->rank);
    if (c->varying)
        EITHER_FORM(c->request, CTI_Allgatherv_typed, CTI_Iallgatherv_typed, p->group, in.buffer, in.count, in.type,
                    out.whole.buffer, out.list);
    else
        EITHER_FORM(c->request, CTI_Allgather_typed, CTI_Iallgather_typed, p->group, in.buffer, in.count, in.type,
                    out.whole.buffer, out.whole.count, out.whole.type);
    layout_free(&in);
    free_types(&out);
    finish(c->request);
    check_parts(&out, 0);
}

static void alltoall_trial(const party *p, const call *c)
{
    divided in = c->in_place ? (divided){.whole.buffer = CTI_IN_PLACE} : divide(p, c, p->rank, 0);
    divided out = divide(p, c, p->rank, 1);
    for (int rank = 0; rank < p->size; rank++) fill_part(c->in_place ? &out : &in, rank, pair_key(rank, p->rank));
    if (c->varying)
        EITHER_FORM(c->request, CTI_Alltoallv_typed, CTI_Ialltoallv_typed, p->group, in.whole.buffer, in.list,
                    out.whole.buffer, out.list);
    else
        EITHER_FORM(c->request, CTI_Alltoall_typed, CTI_Ialltoall_typed, p->group, in.whole.buffer, in.whole.count,
                    in.whole.type, out.whole.buffer, out.whole.count, out.whole.type);
    free_types(&in);
    free_types(&out);
    finish(c->request);
    check_parts(&out, pair_key(p->rank, 0));
}

/* The smallest trials run in every form, and the others in one that the seed picks. */
static void in_forms(const party *p, size_t size, int root, bool can_vary, trial *run)
{
    enum { NONBLOCKING = 1, IN_PLACE = 2, VARYING = 4, FORMS = 8 };
    const size_t forms = can_vary ? FORMS : NONBLOCKING + 1;
    const size_t picked = scramble(p->seed + size + (size_t)root) % forms;
    const bool every = p->size <= FEW_RANKS ? size <= 2 * SMALL : size == 2 * SMALL && p->size <= MANY_RANKS;
    for (size_t form = 0; form < forms; form++) {
        CTI_Request request = CTI_REQUEST_NULL;
        if (every || form == picked)
            run(p, &(call){size, root, form & VARYING, form & IN_PLACE, form & NONBLOCKING ? &request : NULL});
    }
}

static void bcast_step(const party *p, size_t size, int root)
{
    in_forms(p, size, root, false, bcast_trial);
}

static void gather_step(const party *p, size_t size, int root)
{
    in_forms(p, size, root, true, gather_trial);
}

static void scatter_step(const party *p, size_t size, int root)
{
    in_forms(p, size, root, true, scatter_trial);
}

static void allgather_step(const party *p, size_t size)
{
    in_forms(p, size, 0, true, allgather_trial);
}

static void alltoall_step(const party *p, size_t size)
{
    in_forms(p, size, 0, true, alltoall_trial);
}

static void bcast(const party *p)
{
    sweep(p, 2 * (size_t)p->size, bcast_step);
}

static void gather(const party *p)
{
    sweep(p, 4 * (size_t)p->size, gather_step);
}

static void scatter(const party *p)
{
    sweep(p, 4 * (size_t)p->size, scatter_step);
}

static void allgather(const party *p)
{
    sweep_sizes(p, 2 * (size_t)p->size * (size_t)p->size, allgather_step);
}

static void alltoall(const party *p)
{
    sweep_sizes(p, 8 * (size_t)p->size * (size_t)p->size, alltoall_step);
}

/* Parts that follow each other, from some way into the buffer, are gathered without a copy. */
static void adjoining(const party *p)
{
    CTI_Part *list = scratch((size_t)p->size * sizeof *list);
    char *wanted = poisoned(SMALL * (size_t)(p->size + 1));
    char *got = poisoned(SMALL * (size_t)(p->size + 1));
    ptrdiff_t end = SMALL;
    for (int rank = 0; rank < p->size; end += (ptrdiff_t)list[rank++].count) {
        list[rank] = (CTI_Part){rank % 3 == 1 ? 0 : SMALL, end, CTI_BYTE};
        fill(wanted + end, list[rank].count, rank);
    }
    const CTI_Part *own = &list[p->rank];
    SUCCEEDS(CTI_Allgatherv_typed(p->group, wanted + own->offset, own->count, CTI_BYTE, got, list));
    SAME_BUFFER(got, wanted, (size_t)end);
}

static void arguments(const party *p)
{
    int *data = patterned(sizeof(int), 0);
    CTI_Part *list = scratch((size_t)p->size * sizeof *list);
    for (int rank = 0; rank < p->size; rank++) list[rank] = (CTI_Part){1, 0, CTI_INT};
    REFUSED(CTI_Gatherv_typed(p->group, data, 1, CTI_INT, data, NULL, p->rank));
    REFUSED(CTI_Scatterv_typed(p->group, NULL, list, data, 1, CTI_INT, p->rank));
    REFUSED(CTI_Scatterv_typed(p->group, data, list, data, 1, CTI_INT, p->size));
    REFUSED(CTI_Alltoall_typed(p->group, data, 1, CTI_TYPE_NULL, data, 1, CTI_INT));
    REFUSED(CTI_Alltoallv_typed(p->group, data, list, CTI_IN_PLACE, list));
    list[p->last].type = CTI_TYPE_NULL;
    REFUSED(CTI_Allgatherv_typed(p->group, data, 1, CTI_INT, data, list));
    list[p->last] = (CTI_Part){SIZE_MAX / 2, 0, CTI_INT};
    FAILS(CTI_ERR_LIMIT, CTI_Alltoallv_typed(p->group, CTI_IN_PLACE, NULL, data, list));
    SUCCEEDS(CTI_Barrier(p->group));
}

const conformance_case typed_cases[] = {
    {"typed.bcast", bcast, 1},         {"typed.gather", gather, 1},
    {"typed.scatter", scatter, 1},     {"typed.allgather", allgather, 1},
    {"typed.alltoall", alltoall, 1},   {"typed.adjoining", adjoining, 1},
    {"typed.arguments", arguments, 1}, {0},
};
