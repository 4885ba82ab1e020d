/* Moving a range of a layout's stream. */
#ifndef CTI_TYPE_WALK_H
#define CTI_TYPE_WALK_H

#include "cti/type/layout.h"

/* `memory` is the node's first byte, and `packed` is byte `offset` of its stream. */
void cti_walk(bool packing, const cti_node *node, char *memory, size_t offset, char *packed, size_t size);

#endif
