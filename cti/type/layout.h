/* The normal form of a type: where its bytes lie, in the order of the packed stream. Bounds and basic types are gone,
 * no piece is empty, and every offset counts from the first byte of the layout that holds it. */
#ifndef CTI_TYPE_LAYOUT_H
#define CTI_TYPE_LAYOUT_H

#include "cti/type/pool.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct cti_node cti_node;

/* The first `size` bytes of a node's stream or, with no node, one run of adjacent bytes. */
typedef struct {
    const cti_node *node;
    size_t size;
} cti_layout;

typedef struct {
    cti_layout layout;
    ptrdiff_t offset;
    size_t start; /* in the packed stream */
} cti_part;

typedef enum {
    CTI_NODE_LOOP,  /* a body at every stride; it has no end, so one node serves every count */
    CTI_NODE_INDEX, /* a body at each of some offsets */
    CTI_NODE_LIST   /* parts that differ */
} cti_node_kind;

struct cti_node {
    cti_node_kind kind;
    cti_layout body;        /* loop, index */
    ptrdiff_t stride;       /* loop */
    size_t count;           /* index, list */
    const int32_t *offsets; /* index */
    const cti_part *parts;  /* list */
};

/* The node, NULL for a run, that repeats body at every stride. It may be one that body already has. */
const cti_node *cti_layout_repeat(cti_pool *pool, cti_layout body, ptrdiff_t stride);

/* Parts one after another. Only their layouts and offsets are read, and the first offset is 0. */
cti_layout cti_layout_join(cti_pool *pool, const cti_part parts[], size_t count);

#endif
