/* Cuts a range into whole bodies and parts, and the pieces of them at its two ends. */
#include "cti/type/walk.h"

#include "cti/base/checked.h"
#include "cti/type/kernels/kernels.h"

#include <string.h>

static void walk_bodies(cti_transfer transfer, const cti_node *node, char *memory, size_t offset, char *packed,
                        size_t size)
{
    const cti_layout body = node->body;
    size_t index = offset / body.size;
    const size_t skipped = offset % body.size;
    if (skipped > 0) {
        const size_t taken = cti_size_min(size, body.size - skipped);
        cti_walk(transfer, body.node, memory + cti_node_offset(node, index++), skipped, packed, taken);
        packed += taken;
        size -= taken;
    }
    const size_t whole = size / body.size;
    const size_t rest = size % body.size;
    if (whole > 0) cti_move_bodies(transfer, node, memory, index, whole, packed);
    if (rest > 0)
        cti_walk(transfer, body.node, memory + cti_node_offset(node, index + whole), 0, packed + size - rest, rest);
}

static const cti_part *find_part(const cti_node *list, size_t offset)
{
    const cti_part *part = list->parts;
    for (size_t count = list->count; count > 1; count -= count / 2)
        part += part[count / 2].start <= offset ? count / 2 : 0;
    return part;
}

static void walk_list(cti_transfer transfer, const cti_node *list, char *memory, size_t offset, char *packed,
                      size_t size)
{
    const size_t end = offset + size;
    for (const cti_part *part = offset == 0 ? list->parts : find_part(list, offset); offset < end;) {
        size_t moved = 0;
        if (offset == part->start) moved = list->kernels->listed(transfer.packing, memory, part, packed, end - offset);
        const cti_part *last = moved > 0 ? part + moved - 1 : part;
        const size_t taken = cti_size_min(end, last->start + last->layout.size) - offset;
        if (moved == 0)
            cti_walk(transfer, part->layout.node, memory + part->offset, offset - part->start, packed, taken);
        part = last + 1;
        offset += taken;
        packed += taken;
    }
}

void cti_walk(cti_transfer transfer, const cti_node *node, char *memory, size_t offset, char *packed, size_t size)
{
    if (!node)
        memcpy(transfer.packing ? packed : memory + offset, transfer.packing ? memory + offset : packed, size);
    else if (node->kind == CTI_NODE_LIST)
        walk_list(transfer, node, memory, offset, packed, size);
    else
        walk_bodies(transfer, node, memory, offset, packed, size);
}

void cti_transfer_range(cti_transfer transfer, const cti_node *node, char *memory, size_t offset, char *packed,
                        size_t size)
{
    cti_walk(transfer, node, memory, offset, packed, size);
    if (transfer.nontemporal && node && node->kernels->fence) node->kernels->fence();
}
