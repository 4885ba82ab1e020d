#include "cti/type/plan.h"

#include "cti/base/checked.h"
#include "cti/base/status.h"
#include "cti/type/kernels/kernels.h"

enum {
    TILE_MOVES = 3,     /* the plain moves that a tile must replace to be faster */
    GRID_COLUMNS = 8,   /* shorter rows are better moved as fields */
    BATCH_BYTES = 4096, /* both are shares of the first-level cache */
    CHUNK_BYTES = 8192
};

/* Leading runs that fit one tile. */
typedef struct {
    size_t count, size, moves;
    ptrdiff_t low, high;
} tile_fit;

/* Takes `group` runs at a time. */
static tile_fit fit_tile(const cti_part runs[], size_t count, size_t group, size_t size_limit)
{
    tile_fit fit = {.low = runs->offset, .high = runs->offset};
    for (tile_fit next = fit; next.count < count;) {
        const size_t size = runs[next.count].layout.size;
        const ptrdiff_t offset = runs[next.count++].offset;
        if (offset < next.low) next.low = offset;
        if (offset + (ptrdiff_t)size > next.high) next.high = offset + (ptrdiff_t)size;
        next.size += size;
        next.moves += size & (size - 1) ? 2 : 1;
        if (next.size > size_limit || next.high - next.low > CTI_TILE_SIZE) break;
        if (next.count % group == 0) fit = next;
    }
    return fit;
}

static bool is_worth_a_tile(tile_fit fit, const cti_kernels *kernels)
{
    const size_t span = (size_t)(fit.high - fit.low);
    if (fit.moves < TILE_MOVES) return false;
    /* Without masks, a tile takes a load and a shuffle for each lane that it spans. */
    return kernels->masked || (span >= CTI_LANE_SIZE && fit.moves > (span + CTI_LANE_SIZE - 1) / CTI_LANE_SIZE);
}

static cti_field new_tile(cti_pool *pool, const cti_part runs[], tile_fit fit)
{
    cti_tile tile = {.span = (size_t)(fit.high - fit.low)};
    uint8_t packed = 0;
    for (size_t i = 0; i < fit.count; i++) {
        for (size_t byte = 0; byte < runs[i].layout.size; byte++) {
            const size_t place = (size_t)(runs[i].offset - fit.low) + byte;
            tile.mask |= UINT64_C(1) << place;
            tile.to_memory[place] = packed;
            tile.to_packed[packed++] = (uint8_t)place;
        }
    }
    return (cti_field){fit.low, fit.size, .tile = cti_pool_copy(pool, &tile, 1, sizeof tile)};
}

static const cti_mover *mover_for(const cti_node *node, size_t width)
{
    const cti_mover *mover = node->kernels->movers;
    while (mover->widest < width) mover++;
    return mover;
}

static cti_field plain_field(const cti_node *node, cti_part run)
{
    return (cti_field){run.offset, run.layout.size, .mover = mover_for(node, run.layout.size)};
}

/* Puts as many of a loop's bodies into one tile as it holds. */
static void plan_tiled(cti_pool *pool, cti_node *loop, const cti_part body[], size_t count)
{
    const tile_fit one = fit_tile(body, count, count, loop->kernels->tile_size);
    if (one.count == 0) return;
    cti_part runs[CTI_TILE_SIZE];
    const size_t length = cti_distance(loop->stride) < CTI_TILE_SIZE ? CTI_TILE_SIZE : count;
    for (size_t i = 0; i < length; i++) {
        runs[i] = body[i % count];
        runs[i].offset += cti_node_offset(loop, i / count);
    }
    const tile_fit fit = fit_tile(runs, length, count, loop->kernels->tile_size);
    if (!is_worth_a_tile(fit, loop->kernels)) return;
    loop->plan.tiled = new_tile(pool, runs, fit);
    loop->plan.tiled_bodies = fit.count / count;
}

static cti_plan plan_fields(cti_pool *pool, const cti_node *node, const cti_part runs[], size_t count)
{
    const bool loop = node->kind == CTI_NODE_LOOP;
    const size_t tile_size = loop && node->kernels->masked ? node->kernels->tile_size : 0;
    cti_field fields[CTI_MAX_FIELDS];
    size_t field_count = 0;
    for (size_t i = 0; i < count;) {
        const tile_fit fit = fit_tile(runs + i, count - i, 1, tile_size);
        const bool tile = is_worth_a_tile(fit, node->kernels);
        fields[field_count++] = tile ? new_tile(pool, runs + i, fit) : plain_field(node, runs[i]);
        i += tile ? fit.count : 1;
    }
    const size_t lines = node->body.size + count * CTI_CACHE_LINE;
    const size_t footprint =
        cti_size_max(node->body.size, loop ? cti_size_min(lines, cti_distance(node->stride)) : lines);
    return (cti_plan){
        .method = CTI_BY_FIELD,
        .fields = cti_pool_copy(pool, fields, field_count, sizeof *fields),
        .field_count = field_count,
        .batch = field_count == 1 ? SIZE_MAX : cti_size_max(BATCH_BYTES / footprint, GRID_COLUMNS),
    };
}

static bool is_grid(const cti_node *node)
{
    const cti_node *inner = node->body.node;
    return node->kind == CTI_NODE_LOOP && inner && inner->kind == CTI_NODE_LOOP && !inner->body.node &&
           node->body.size / inner->body.size >= GRID_COLUMNS;
}

static cti_plan plan_grid(const cti_node *loop)
{
    const cti_node *inner = loop->body.node;
    const size_t width = inner->body.size;
    cti_plan plan = {.method = CTI_BY_GRID, .columns = loop->body.size / width, .mover = mover_for(loop, width)};
    const size_t rows_apart = cti_distance(loop->stride);
    const size_t columns_apart = cti_distance(inner->stride);
    if (rows_apart == 0 || rows_apart >= CTI_CACHE_LINE || rows_apart >= columns_apart) return plan;
    plan.method = columns_apart <= CTI_CACHE_LINE ? CTI_BY_CHUNK : CTI_BY_TRANSPOSE;
    plan.batch = CHUNK_BYTES / columns_apart;
    return plan;
}

void cti_plan_node(cti_pool *pool, cti_node *node)
{
    pool->status = cti_kernels_choose(&node->kernels);
    if (pool->status != CTI_SUCCESS || node->kind == CTI_NODE_LIST) return;
    cti_part runs[CTI_MAX_FIELDS];
    const size_t count = cti_layout_flatten(node->body, 0, runs, CTI_MAX_FIELDS);
    if (is_grid(node))
        node->plan = plan_grid(node);
    else if (count > 0)
        node->plan = plan_fields(pool, node, runs, count);
    if (count > 0 && node->kind == CTI_NODE_LOOP) plan_tiled(pool, node, runs, count);
}
