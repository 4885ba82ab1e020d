/* Typed collectives, in which neighbours use different layouts and no gap may be written. */
#include "../layout.h"

static size_t pick(const party *p, size_t size, int root)
{
    return scramble(size + (size_t)root) % LAYOUT_COUNT + (size_t)p->rank;
}

/* A root's layout for all parts. Elsewhere it is nothing. */
static laid_out root_layout(const party *p, size_t size, int root)
{
    if (p->rank != root) return (laid_out){.type = CTI_BYTE};
    return layout_make(scramble(pick(p, size, root)), layout_size(size), p->size);
}

static void bcast_step(const party *p, size_t size, int root)
{
    laid_out data = layout_make(pick(p, size, root), layout_size(size), 1);
    if (p->rank == root) layout_fill(&data, 0, root);
    SUCCEEDS(CTI_Bcast_typed(p->group, data.buffer, data.count, data.type, root));
    layout_check(&data, 1, root, layout_size(size));
    layout_free(&data);
}

static void gather_step(const party *p, size_t size, int root)
{
    laid_out in = layout_make(pick(p, size, root), layout_size(size), 1);
    laid_out out = root_layout(p, size, root);
    layout_fill(&in, 0, p->rank);
    SUCCEEDS(CTI_Gather_typed(p->group, in.buffer, in.count, in.type, out.buffer, out.count, out.type, root));
    if (p->rank == root) layout_check(&out, p->size, 0, layout_size(size));
    layout_free(&in);
    layout_free(&out);
}

static void scatter_step(const party *p, size_t size, int root)
{
    laid_out in = root_layout(p, size, root);
    laid_out out = layout_make(pick(p, size, root), layout_size(size), 1);
    for (int rank = 0; p->rank == root && rank < p->size; rank++) layout_fill(&in, rank, rank);
    SUCCEEDS(CTI_Scatter_typed(p->group, in.buffer, in.count, in.type, out.buffer, out.count, out.type, root));
    layout_check(&out, 1, p->rank, layout_size(size));
    layout_free(&in);
    layout_free(&out);
}

static void allgather_step(const party *p, size_t size)
{
    laid_out in = layout_make(pick(p, size, 0), layout_size(size), 1);
    laid_out out = layout_make(pick(p, size, 1), layout_size(size), p->size);
    layout_fill(&in, 0, p->rank);
    SUCCEEDS(CTI_Allgather_typed(p->group, in.buffer, in.count, in.type, out.buffer, out.count, out.type));
    layout_check(&out, p->size, 0, layout_size(size));
    layout_free(&in);
    layout_free(&out);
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

const conformance_case typed_cases[] = {
    {"typed.bcast", bcast, 1},
    {"typed.gather", gather, 1},
    {"typed.scatter", scatter, 1},
    {"typed.allgather", allgather, 1},
    {0},
};
