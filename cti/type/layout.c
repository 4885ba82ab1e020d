#include "cti/type/layout.h"

#include "cti/base/checked.h"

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
    return cti_pool_copy(pool, &(cti_node){.kind = CTI_NODE_LOOP, .body = body, .stride = stride}, 1, sizeof(cti_node));
}

cti_layout cti_layout_join(cti_pool *pool, const cti_part parts[], size_t count)
{
    cti_part *merged = cti_pool_take(pool, count, sizeof *merged);
    if (!merged || count == 0) return (cti_layout){0};
    size_t kept = 0;
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        cti_part *last = kept ? &merged[kept - 1] : NULL;
        if (last && !last->layout.node && !parts[i].layout.node &&
            last->offset + (ptrdiff_t)last->layout.size == parts[i].offset)
            last->layout.size += parts[i].layout.size;
        else
            merged[kept++] = (cti_part){parts[i].layout, parts[i].offset, size};
        size += parts[i].layout.size;
    }
    if (kept == 1) return merged->layout;
    const cti_node list = {.kind = CTI_NODE_LIST, .count = kept, .parts = merged};
    return (cti_layout){cti_pool_copy(pool, &list, 1, sizeof list), size};
}
