/* An operator bound to a type, so that it combines packed bytes. */
#ifndef CTI_COLL_OP_H
#define CTI_COLL_OP_H

#include "cti/base/assert.h"
#include "cti/coll/kernels.h"

typedef struct {
    cti_kernel *kernel; /* NULL for a user's operator */
    size_t unit;        /* the bytes that cannot be divided */
    bool exact;
    CTI_Op op;
    CTI_Type type, element;

    /* A user's function gets its items unpacked, a tile at a time. */
    char *tiles;
    char *lower_tile, *upper_tile;
    size_t tile_items;
} cti_combiner;

/* count is the most items that it will be given. Afterwards, free(combiner->tiles). */
int cti_combiner_make(CTI_Op op, CTI_Type type, size_t count, cti_combiner *combiner);

void cti_combine_unpacked(const cti_combiner *combiner, char *out, const char *lower, const char *upper, size_t size);

/* out may be either input. */
static inline void cti_combine(const cti_combiner *combiner, char *out, const char *lower, const char *upper,
                               size_t size)
{
    CTI_ASSERT(size % combiner->unit == 0);
    if (combiner->kernel)
        combiner->kernel(out, lower, upper, size);
    else
        cti_combine_unpacked(combiner, out, lower, upper, size);
}

#endif
