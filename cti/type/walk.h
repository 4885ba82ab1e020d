/* Moving a range of a layout's stream. */
#ifndef CTI_TYPE_WALK_H
#define CTI_TYPE_WALK_H

#include "cti/type/layout.h"

/* The options of one call. They are bits so that they are passed in one register. */
typedef struct {
    unsigned packing : 1;
    unsigned prefetching : 1; /* the data is unlikely to be in the nearest caches */
    unsigned nontemporal : 1; /* it is too large to stay in any cache, so stores may bypass them */
} cti_transfer;

/* `memory` is the node's first byte, and `packed` is byte `offset` of its stream. The size is not 0. */
void cti_transfer_range(cti_transfer transfer, const cti_node *node, char *memory, size_t offset, char *packed,
                        size_t size);

/* The same for a piece of such a range: it leaves non-temporal stores unfenced. */
void cti_walk(cti_transfer transfer, const cti_node *node, char *memory, size_t offset, char *packed, size_t size);

/* Moves `count` whole bodies of a loop or an index, from body `first` on, as its plan says. */
void cti_move_bodies(cti_transfer transfer, const cti_node *node, char *memory, size_t first, size_t count,
                     char *packed);

#endif
