/* Normalising: runs that touch are merged, loops that continue each other are collapsed, and a list takes the most
 * regular form that describes it. */
#include "cti/type/layout.h"

#include "cti/base/array.h"
#include "cti/base/checked.h"
#include "cti/type/plan.h"

#include <stdlib.h>

enum {
    INLINED_RUNS = 8, /* a part with at most this many is replaced by them */
    SPLIT_GROWTH = 4, /* equal pieces need no branches, which is worth this many times more of them */
    SPLIT_SIZE = 64   /* the widest such piece */
};

typedef CTI_ARRAY(cti_part) part_list;

static const cti_node *new_node(cti_pool *pool, cti_node node)
{
    if (pool->status != CTI_SUCCESS) return NULL;
    cti_plan_node(pool, &node);
    return cti_pool_copy(pool, &node, 1, sizeof node);
}

/* Whether the next copy of body starts just where its own loop would go on. */
static bool continues(cti_layout body, ptrdiff_t stride)
{
    const cti_node *node = body.node;
    if (!node) return stride == (ptrdiff_t)body.size;
    return node->kind == CTI_NODE_LOOP && (cti_int128)(body.size / node->body.size) * node->stride == stride;
}

const cti_node *cti_layout_repeat(cti_pool *pool, cti_layout body, ptrdiff_t stride)
{
    if (body.size == 0 || continues(body, stride)) return body.node;
    return new_node(pool, (cti_node){.kind = CTI_NODE_LOOP, .body = body, .stride = stride});
}

/* Adds a part after `count` others, or lengthens the last of them, and gives the new count. */
static size_t append(cti_part parts[], size_t count, cti_part part)
{
    if (count > 0) {
        cti_part *last = &parts[count - 1];
        if (!last->layout.node && !part.layout.node && last->offset + (ptrdiff_t)last->layout.size == part.offset) {
            last->layout.size += part.layout.size;
            return count;
        }
        part.start = last->start + last->layout.size;
    }
    parts[count] = part;
    return count + 1;
}

typedef struct {
    cti_part *runs;
    size_t count;
    size_t budget; /* counted before merging, so that it bounds the time too */
} flattening;

static bool flatten(flattening *flat, cti_layout layout, ptrdiff_t offset)
{
    const cti_node *node = layout.node;
    if (!node) {
        if (flat->budget == 0) return false;
        flat->budget--;
        flat->count = append(flat->runs, flat->count, (cti_part){.layout = layout, .offset = offset});
        return true;
    }
    const bool list = node->kind == CTI_NODE_LIST;
    const size_t count = list ? node->count : layout.size / node->body.size;
    if (count > flat->budget) return false;
    for (size_t i = 0; i < count; i++)
        if (list ? !flatten(flat, node->parts[i].layout, offset + node->parts[i].offset)
                 : !flatten(flat, node->body, offset + cti_node_offset(node, i)))
            return false;
    return true;
}

size_t cti_layout_flatten(cti_layout layout, ptrdiff_t offset, cti_part runs[], size_t limit)
{
    flattening flat = {.runs = runs, .budget = limit};
    return flatten(&flat, layout, offset) ? flat.count : 0;
}

static int merge(const cti_part parts[], size_t count, part_list *merged)
{
    for (size_t i = 0; i < count; i++) {
        CTI_TRY(CTI_ARRAY_RESERVE(merged, merged->count + INLINED_RUNS));
        cti_part runs[INLINED_RUNS];
        const size_t run_count = cti_layout_flatten(parts[i].layout, parts[i].offset, runs, INLINED_RUNS);
        for (size_t run = 0; run < run_count; run++) merged->count = append(merged->items, merged->count, runs[run]);
        if (run_count == 0) merged->count = append(merged->items, merged->count, parts[i]);
    }
    return CTI_SUCCESS;
}

static bool are_alike(const cti_part parts[], size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (parts[i].layout.node != parts->layout.node || parts[i].layout.size != parts->layout.size) return false;
    return true;
}

static bool form_a_loop(const cti_part parts[], size_t count)
{
    for (size_t i = 2; i < count; i++)
        if (parts[i].offset - parts[i - 1].offset != parts[1].offset) return false;
    return are_alike(parts, count);
}

/* There are at least two parts. */
static const cti_node *new_loop(cti_pool *pool, const cti_part parts[])
{
    return cti_layout_repeat(pool, parts[0].layout, parts[1].offset);
}

static size_t greatest_common_divisor(size_t a, size_t b)
{
    return b == 0 ? a : greatest_common_divisor(b, a % b);
}

/* The largest body that every part is made of, or an empty one. */
static cti_layout common_body(const cti_part parts[], size_t count)
{
    if (are_alike(parts, count)) return parts->layout;
    size_t width = 0;
    for (size_t i = 0; i < count; i++) {
        if (parts[i].layout.node) return (cti_layout){0};
        width = greatest_common_divisor(parts[i].layout.size, width);
    }
    /* A short list is better left whole, as the fields of a loop around it. */
    return (cti_layout){.size = width <= SPLIT_SIZE && count > CTI_MAX_FIELDS ? width : 0};
}

/* NULL where an index cannot describe the parts in few enough entries. */
static const cti_node *new_index(cti_pool *pool, const cti_part parts[], size_t count, size_t size, size_t limit)
{
    const cti_layout body = common_body(parts, count);
    if (body.size == 0 || size / body.size > limit) return NULL;
    for (size_t i = 0; i < count; i++)
        if (cti_distance(parts[i].offset) + parts[i].layout.size - body.size > INT32_MAX) return NULL;

    int32_t *offsets = cti_pool_take(pool, size / body.size + CTI_INDEX_AHEAD, sizeof *offsets);
    if (!offsets) return NULL;
    size_t entries = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t done = 0; done < parts[i].layout.size; done += body.size)
            offsets[entries++] = (int32_t)(parts[i].offset + (ptrdiff_t)done);
    return new_node(pool, (cti_node){.kind = CTI_NODE_INDEX, .body = body, .count = entries, .offsets = offsets});
}

static const cti_node *most_regular(cti_pool *pool, const cti_part parts[], size_t count, const part_list *merged,
                                    size_t size)
{
    if (merged->count == 1) return merged->items->layout.node;
    if (form_a_loop(merged->items, merged->count)) return new_loop(pool, merged->items);
    const size_t limit = merged->count * SPLIT_GROWTH;
    const cti_node *index = are_alike(parts, count) ? new_index(pool, parts, count, size, limit) : NULL;
    if (!index) index = new_index(pool, merged->items, merged->count, size, limit);
    if (index) return index;
    const cti_part *kept = cti_pool_copy(pool, merged->items, merged->count, sizeof *kept);
    return new_node(pool, (cti_node){.kind = CTI_NODE_LIST, .count = merged->count, .parts = kept});
}

const cti_node *cti_layout_join(cti_pool *pool, const cti_part parts[], size_t count, size_t size)
{
    if (count <= 1) return count == 1 ? parts->layout.node : NULL;
    if (form_a_loop(parts, count)) return new_loop(pool, parts);
    part_list merged = {0};
    pool->status = merge(parts, count, &merged);
    const cti_node *node = pool->status == CTI_SUCCESS ? most_regular(pool, parts, count, &merged, size) : NULL;
    free(merged.items);
    return node;
}
