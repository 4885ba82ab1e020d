/* The inner loops, with one table for each instruction set. All of them move data either way: from memory to the
 * packed stream when packing, and back when not. */
#ifndef CTI_TYPE_KERNELS_KERNELS_H
#define CTI_TYPE_KERNELS_KERNELS_H

#include "cti/type/layout.h"

enum { CTI_CACHE_LINE = 64, CTI_LANE_SIZE = 16, CTI_PREFETCH_BYTES = 4096 };

/* Rows of equal pieces. Steps go from one piece to the next, and row steps from one row's start to the next. */
typedef struct {
    bool packing;
    bool uncached; /* the data is too large to be in the caches already */
    char *memory;
    char *packed;
    size_t width;
    size_t count, rows;
    ptrdiff_t step, row_step;
    size_t packed_step, packed_row_step;
    ptrdiff_t ahead; /* from a piece to the memory that is prefetched with it, or 0 */
} cti_grid;

/* The loops for pieces up to some width. */
typedef struct cti_mover {
    size_t widest;
    void (*strided)(const cti_grid *grid);

    /* One row, whose pieces lie at offsets from memory. Here `ahead` counts offsets. */
    void (*indexed)(const cti_grid *grid, const int32_t offsets[]);
} cti_mover;

typedef struct cti_kernels {
    const char *name;        /* as in CTI_SIMD */
    const cti_mover *movers; /* by rising width; the last takes any */

    /* A grid whose rows interleave in memory, in blocks that use each cache line fully. */
    void (*transposed)(const cti_grid *grid, const cti_mover *mover);

    /* Moves leading parts while they are runs that fit in size, and gives their number. */
    size_t (*listed)(bool packing, char *memory, const cti_part parts[], char *packed, size_t size);

    /* One row, whose pieces are tiles. Unless masked, it only packs, and only with no gap in the packed stream. */
    void (*tiled)(const cti_grid *grid, const cti_tile *tile);
    size_t tile_size; /* the most packed bytes in a tile, or 0 if there are no tiles */
    bool masked;

    /* For runs of several lines: stores past the cache, or is NULL. The fence orders those stores before later ones. */
    const cti_mover *nontemporal;
    void (*fence)(void);
} cti_kernels;

extern const cti_kernels cti_portable_kernels, cti_avx2_kernels, cti_avx512_kernels;

/* The widest that this processor has and CTI_SIMD allows. */
int cti_kernels_choose(const cti_kernels **chosen);

#endif
