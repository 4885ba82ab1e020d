/* An operator bound to a type, so that it combines packed bytes. */
#ifndef CTI_COLL_OP_H
#define CTI_COLL_OP_H

#include "cti/base/assert.h"
#include "cti/coll/kernels.h"

/* A user's operator. It has one of the two functions. */
struct CTI_Op_s {
    CTI_Combine *into_lower;
    CTI_Combine_into_upper *into_upper;
    void *arg;
};

enum { CTI_TILE_ALIGNMENT = 64 };

typedef struct {
    cti_kernel *kernel; /* NULL for a user's operator */
    size_t unit;        /* the bytes that cannot be divided */
    bool exact;
    CTI_Type type, element;
    size_t tiles_size;

    /* The rest is for a user's operator, whose function gets its items unpacked, a tile at a time. */
    struct CTI_Op_s user; /* a copy, so that the caller may free the operator */
    char *tiles;          /* the lower tile and then the upper */
    ptrdiff_t origin;     /* from a tile's start to the address of its first item */
    size_t tile_items;
} cti_combiner;

/* count is the most items that it will be given. For a user's operator, the caller then points `tiles` at tiles_size
 * bytes, aligned to CTI_TILE_ALIGNMENT. */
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
