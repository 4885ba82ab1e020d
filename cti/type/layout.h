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
    CTI_NODE_LOOP,  /* a body at every stride. It holds no count, so one node serves all counts */
    CTI_NODE_INDEX, /* a body at each of some offsets */
    CTI_NODE_LIST   /* parts that differ */
} cti_node_kind;

enum {
    CTI_TILE_SIZE = 64,
    CTI_MAX_FIELDS = 32,
    CTI_INDEX_AHEAD = 128 /* zeros after the offsets of an index, so that prefetching needs no test */
};

/* Runs that together span at most one vector, so that one permutation of bytes moves them all. */
typedef struct {
    uint8_t to_packed[CTI_TILE_SIZE]; /* for each packed byte, its place in memory */
    uint8_t to_memory[CTI_TILE_SIZE]; /* the inverse */
    uint64_t mask;                    /* the places that hold data */
    size_t span;                      /* from the lowest of them to just past the highest */
} cti_tile;

/* A piece of a short body: a run or, if it has one, a tile. */
typedef struct {
    ptrdiff_t offset;
    size_t size;
    const struct cti_mover *mover;
    const cti_tile *tile;
} cti_field;

/* How a loop or an index moves whole bodies. In the last three, a loop's body is a loop of runs. */
typedef enum {
    CTI_BY_BODY,     /* walks each in turn */
    CTI_BY_FIELD,    /* one field of a batch of bodies, and then the next */
    CTI_BY_GRID,     /* one kernel runs both loops */
    CTI_BY_CHUNK,    /* a few dense bodies interleave: all of them on one chunk of memory, and then on the next */
    CTI_BY_TRANSPOSE /* bodies interleave like the columns of a matrix */
} cti_method;

typedef struct {
    cti_method method;
    const cti_field *fields;
    size_t field_count;
    size_t columns;                /* the runs in a body that is a loop of them */
    const struct cti_mover *mover; /* for those runs */
    size_t batch;                  /* the bodies, or the columns of a chunk, that the cache holds at once */
    cti_field tiled;               /* if it has a tile, that holds `tiled_bodies` whole bodies */
    size_t tiled_bodies;
} cti_plan;

struct cti_node {
    cti_node_kind kind;
    const struct cti_kernels *kernels;
    cti_layout body;        /* loop, index */
    cti_plan plan;          /* loop, index */
    ptrdiff_t stride;       /* loop */
    size_t count;           /* index, list */
    const int32_t *offsets; /* index */
    const cti_part *parts;  /* list */
};

/* The node, NULL for a run, that repeats body at every stride. It may be one that body already has. */
const cti_node *cti_layout_repeat(cti_pool *pool, cti_layout body, ptrdiff_t stride);

/* The node for parts of `size` bytes in all, one after another. The first offset is 0, and starts are ignored. */
const cti_node *cti_layout_join(cti_pool *pool, const cti_part parts[], size_t count, size_t size);

/* Writes a layout's runs, as parts from `offset` on, and gives their number: 0 if that would pass limit. */
size_t cti_layout_flatten(cti_layout layout, ptrdiff_t offset, cti_part runs[], size_t limit);

/* Where a loop or an index has a body. */
static inline ptrdiff_t cti_node_offset(const cti_node *node, size_t index)
{
    return node->kind == CTI_NODE_LOOP ? (ptrdiff_t)index * node->stride : node->offsets[index];
}

static inline size_t cti_distance(ptrdiff_t offset)
{
    return offset < 0 ? -(size_t)offset : (size_t)offset;
}

#endif
