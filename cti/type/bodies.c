/* Hands whole bodies to the kernels, by the method that the node's plan names. */
#include "cti/base/checked.h"
#include "cti/type/kernels/kernels.h"
#include "cti/type/walk.h"

enum {
    NONTEMPORAL_RUN = 4 * CTI_CACHE_LINE, /* a shorter run has too few whole lines for these stores to pay */
    DENSE_STEP = CTI_CACHE_LINE,          /* up to this, the processor's own prefetcher does better */
    PAGE_STEP = 4096,                     /* from this on, pieces tend to share one set of the cache ... */
    CACHE_WAYS = 8,                       /* ... which holds about this many */
    FARTHEST_STEP = 1 << 30
};

/* How many pieces ahead to prefetch, if each brings in `footprint` bytes. */
static size_t lead(size_t footprint)
{
    return CTI_PREFETCH_BYTES / footprint + 1;
}

static size_t footprint_of(size_t width, ptrdiff_t step)
{
    return cti_size_min(cti_distance(step), width + CTI_CACHE_LINE);
}

/* The same in bytes of memory, for pieces a step apart. */
static ptrdiff_t bytes_ahead(size_t footprint, ptrdiff_t step)
{
    const size_t apart = cti_distance(step);
    if (apart <= DENSE_STEP || apart > FARTHEST_STEP) return 0;
    return (ptrdiff_t)(apart < PAGE_STEP ? lead(footprint) : cti_size_min(lead(footprint), CACHE_WAYS)) * step;
}

static const cti_mover *mover_of(cti_transfer transfer, const cti_node *node, const cti_mover *planned, size_t width)
{
    return transfer.nontemporal && width >= NONTEMPORAL_RUN && node->kernels->nontemporal ? node->kernels->nontemporal
                                                                                          : planned;
}

/* Every member is named, or GCC would first clear them all with an instruction that is slow to start. */
static cti_grid row_of(cti_transfer transfer, char *memory, char *packed, size_t width, size_t count, ptrdiff_t step)
{
    return (cti_grid){
        .packing = transfer.packing,
        .uncached = transfer.prefetching,
        .memory = memory,
        .packed = packed,
        .width = width,
        .count = count,
        .rows = 1,
        .step = step,
        .row_step = 0,
        .packed_step = width,
        .packed_row_step = 0,
        .ahead = transfer.prefetching ? bytes_ahead(footprint_of(width, step), step) : 0,
    };
}

static void by_body(cti_transfer transfer, const cti_node *node, char *memory, size_t first, size_t count, char *packed)
{
    for (size_t i = first; i < first + count; i++, packed += node->body.size)
        cti_walk(transfer, node->body.node, memory + cti_node_offset(node, i), 0, packed, node->body.size);
}

static void by_field(cti_transfer transfer, const cti_node *node, char *memory, size_t first, size_t count,
                     char *packed)
{
    const bool loop = node->kind == CTI_NODE_LOOP;
    cti_grid grid = row_of(transfer, memory, packed, node->body.size, count, node->stride);
    if (!loop && transfer.prefetching) grid.ahead = (ptrdiff_t)cti_size_min(lead(node->body.size), CTI_INDEX_AHEAD);
    for (size_t done = 0; done < count; done += grid.count) {
        grid.count = cti_size_min(count - done, node->plan.batch);
        grid.packed = packed + done * node->body.size;
        for (size_t i = 0; i < node->plan.field_count; i++, grid.packed += grid.width) {
            const cti_field *field = &node->plan.fields[i];
            grid.memory = memory + field->offset + (loop ? cti_node_offset(node, first + done) : 0);
            grid.width = field->size;
            if (field->tile)
                node->kernels->tiled(&grid, field->tile);
            else if (loop)
                mover_of(transfer, node, field->mover, grid.width)->strided(&grid);
            else
                mover_of(transfer, node, field->mover, grid.width)->indexed(&grid, node->offsets + first + done);
        }
    }
}

/* Each body is a row. */
static cti_grid grid_of(cti_transfer transfer, const cti_node *loop, char *memory, size_t count, char *packed)
{
    const cti_node *inner = loop->body.node;
    cti_grid grid = row_of(transfer, memory, packed, inner->body.size, loop->plan.columns, inner->stride);
    grid.rows = count;
    grid.row_step = loop->stride;
    grid.packed_row_step = loop->body.size;
    return grid;
}

static void by_grid(cti_transfer transfer, const cti_node *loop, char *memory, size_t count, char *packed)
{
    cti_grid grid = grid_of(transfer, loop, memory, count, packed);
    /* The processor's own prefetcher mispredicts at the end of each short row, so prefetch even for little data. */
    const size_t row = grid.count * footprint_of(grid.width, grid.step);
    if (row > 0 && row <= CTI_PREFETCH_BYTES && (transfer.prefetching || cti_distance(grid.step) >= CTI_CACHE_LINE))
        grid.ahead = bytes_ahead(row, grid.row_step);
    mover_of(transfer, loop, loop->plan.mover, grid.width)->strided(&grid);
}

static void by_chunk(cti_transfer transfer, const cti_node *loop, char *memory, size_t count, char *packed)
{
    const cti_node *inner = loop->body.node;
    const size_t columns = loop->plan.columns;
    for (size_t column = 0; column < columns; column += loop->plan.batch)
        for (size_t row = 0; row < count; row++)
            cti_move_bodies(transfer, inner, memory + cti_node_offset(loop, row), column,
                            cti_size_min(loop->plan.batch, columns - column),
                            packed + row * loop->body.size + column * inner->body.size);
}

static void by_transpose(cti_transfer transfer, const cti_node *loop, char *memory, size_t count, char *packed)
{
    const cti_grid grid = grid_of(transfer, loop, memory, count, packed);
    loop->kernels->transposed(&grid, loop->plan.mover);
}

/* Gives the number of bodies that filled whole tiles. */
static size_t by_tile(cti_transfer transfer, const cti_node *loop, char *memory, size_t count, char *packed)
{
    const cti_plan *plan = &loop->plan;
    cti_grid grid = row_of(transfer, memory + plan->tiled.offset, packed, plan->tiled.size, count / plan->tiled_bodies,
                           cti_node_offset(loop, plan->tiled_bodies));
    /* However dense they are: on Zen 5, masked moves run at half speed when left to the processor's prefetcher. */
    if (transfer.prefetching && loop->kernels->masked && cti_distance(grid.step) <= DENSE_STEP)
        grid.ahead = (ptrdiff_t)lead(CTI_CACHE_LINE) * grid.step;
    loop->kernels->tiled(&grid, plan->tiled.tile);
    return grid.count * plan->tiled_bodies;
}

void cti_move_bodies(cti_transfer transfer, const cti_node *node, char *memory, size_t first, size_t count,
                     char *packed)
{
    if (node->plan.tiled.tile && count >= node->plan.tiled_bodies && (transfer.packing || node->kernels->masked)) {
        const size_t moved = by_tile(transfer, node, memory + cti_node_offset(node, first), count, packed);
        if (moved == count) return;
        first += moved;
        count -= moved;
        packed += moved * node->body.size;
    }
    switch (node->plan.method) {
    case CTI_BY_BODY: by_body(transfer, node, memory, first, count, packed); break;
    case CTI_BY_FIELD: by_field(transfer, node, memory, first, count, packed); break;
    case CTI_BY_GRID: by_grid(transfer, node, memory + cti_node_offset(node, first), count, packed); break;
    case CTI_BY_CHUNK: by_chunk(transfer, node, memory + cti_node_offset(node, first), count, packed); break;
    case CTI_BY_TRANSPOSE: by_transpose(transfer, node, memory + cti_node_offset(node, first), count, packed); break;
    }
}
