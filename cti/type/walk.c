#include "cti/type/walk.h"

#include "cti/base/checked.h"

#include <string.h>

static size_t find_part(const cti_node *list, size_t offset)
{
    size_t low = 0;
    for (size_t count = list->count; count > 1; count -= count / 2)
        if (list->parts[low + count / 2].start <= offset) low += count / 2;
    return low;
}

void cti_walk(bool packing, const cti_node *node, char *memory, size_t offset, char *packed, size_t size)
{
    if (!node) {
        memcpy(packing ? packed : memory + offset, packing ? memory + offset : packed, size);
        return;
    }
    const bool list = node->kind == CTI_NODE_LIST;
    size_t index = list ? find_part(node, offset) : offset / node->body.size;
    offset -= list ? node->parts[index].start : index * node->body.size;
    for (; size > 0; index++, offset = 0) {
        const cti_layout layout = list ? node->parts[index].layout : node->body;
        const size_t taken = cti_size_min(size, layout.size - offset);
        cti_walk(packing, layout.node, memory + (list ? node->parts[index].offset : (ptrdiff_t)index * node->stride),
                 offset, packed, taken);
        packed += taken;
        size -= taken;
    }
}
