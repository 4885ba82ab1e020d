/* The size, bounds and layout of an MPI type map, computed without listing its entries. An overflow sets the pool's
 * status, and later results are then meaningless. */
#ifndef CTI_TYPE_SHAPE_H
#define CTI_TYPE_SHAPE_H

#include "cti/type.h"
#include "cti/type/layout.h"

typedef struct {
    ptrdiff_t low, high;
} cti_interval;

/* A zeroed one is the empty map. */
typedef struct {
    cti_layout layout;
    ptrdiff_t first; /* where the layout starts */
    cti_interval data;
    cti_interval explicit_bounds; /* if resized */
    bool resized;
    size_t alignment;
    CTI_Type element; /* see cti_type_element */
} cti_shape;

ptrdiff_t cti_shape_add(cti_pool *pool, ptrdiff_t a, ptrdiff_t b);
ptrdiff_t cti_shape_scale(cti_pool *pool, ptrdiff_t a, ptrdiff_t b);
ptrdiff_t cti_shape_times(cti_pool *pool, size_t count, ptrdiff_t step);

/* The explicit bounds if there are any, or else those of the data, padded to a multiple of its alignment. */
cti_interval cti_shape_bounds(cti_pool *pool, const cti_shape *shape);

void cti_shape_shift(cti_pool *pool, cti_shape *shape, ptrdiff_t offset);

/* Makes count copies, a stride apart. `loop` is what cti_layout_repeat gives for that stride. */
void cti_shape_repeat(cti_pool *pool, cti_shape *shape, size_t count, ptrdiff_t stride, const cti_node *loop);

/* Accounts for one more member in all but the layout's node, which the caller joins at the end. */
void cti_shape_append(cti_pool *pool, cti_shape *shape, const cti_shape *member);

#endif
