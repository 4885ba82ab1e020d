#include "cti/coll/op.h"

#include "cti/base/checked.h"
#include "cti/base/status.h"
#include "cti/type/type.h"

#include <stdlib.h>

enum { TILE_BYTES = 16384, TILE_ALIGNMENT = 64 };

struct CTI_Op_s {
    CTI_Combine *combine;
    void *arg;
};

int CTI_Op_create(CTI_Combine *combine, void *arg, CTI_Op *made)
{
    if (!combine || !made)
        return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: the function or the output's address is null", __func__);
    CTI_Op op = malloc(sizeof *op);
    if (!op) return CTI_OUT_OF_MEMORY();
    *op = (struct CTI_Op_s){combine, arg};
    *made = op;
    return CTI_SUCCESS;
}

int CTI_Op_free(CTI_Op *op)
{
    if (!op || !*op) return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: the operator is null", __func__);
    if (cti_op_is_predefined(*op)) return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: the operator is predefined", __func__);
    free(*op);
    *op = CTI_OP_NULL;
    return CTI_SUCCESS;
}

static cti_int128 lesser(cti_int128 a, cti_int128 b)
{
    return a < b ? a : b;
}

static cti_int128 greater(cti_int128 a, cti_int128 b)
{
    return a > b ? a : b;
}

/* A tile covers its items' padding too, since the user's function may assign whole structs. */
static int make_tiles(cti_combiner *combiner, size_t count)
{
    ptrdiff_t bound = 0;
    ptrdiff_t extent = 0;
    ptrdiff_t true_bound = 0;
    ptrdiff_t true_extent = 0;
    CTI_TRY(CTI_Type_extent(combiner->type, &bound, &extent));
    CTI_TRY(CTI_Type_true_extent(combiner->type, &true_bound, &true_extent));
    const cti_int128 stride = greater(extent, -(cti_int128)extent);
    combiner->tile_items = stride ? (size_t)greater(1, lesser(TILE_BYTES / stride, count)) : 1;

    const cti_int128 last = (cti_int128)(combiner->tile_items - 1) * extent;
    const cti_int128 low =
        (lesser(lesser(bound, (cti_int128)bound + extent), true_bound) + lesser(last, 0)) & -TILE_ALIGNMENT;
    const cti_int128 high =
        greater(bound + greater(extent, 0), (cti_int128)true_bound + true_extent) + greater(last, 0);
    const cti_int128 size = (high - low + TILE_ALIGNMENT) & -TILE_ALIGNMENT;
    combiner->tiles = size < PTRDIFF_MAX / 2 ? aligned_alloc(TILE_ALIGNMENT, 2 * (size_t)size) : NULL;
    if (!combiner->tiles) return CTI_OUT_OF_MEMORY();
    combiner->lower_tile = combiner->tiles - (ptrdiff_t)low;
    combiner->upper_tile = combiner->lower_tile + (ptrdiff_t)size;
    return CTI_SUCCESS;
}

int cti_combiner_make(CTI_Op op, CTI_Type type, size_t count, cti_combiner *combiner)
{
    *combiner = (cti_combiner){.op = op, .type = type, .unit = 1};
    if (!op) return CTI_FAIL(CTI_ERR_ARGUMENT, "the operator is null");
    if (!cti_op_is_predefined(op)) {
        CTI_TRY(CTI_Type_size(type, &combiner->unit));
        combiner->unit = cti_size_max(combiner->unit, 1);
        return make_tiles(combiner, count);
    }
    combiner->element = cti_type_element(type);
    const cti_kernel_choice choice = cti_kernel_choose(op, combiner->element);
    if (!choice.kernel)
        return CTI_FAIL(CTI_ERR_ARGUMENT, "the operator is not defined on %s",
                        combiner->element ? "this type" : "a type that mixes basic types");
    combiner->kernel = choice.kernel;
    combiner->unit = choice.width;
    combiner->exact = choice.exact;
    return CTI_SUCCESS;
}

void cti_combine_unpacked(const cti_combiner *combiner, char *out, const char *lower, const char *upper, size_t size)
{
    for (size_t done = 0, step = 0; done < size; done += step) {
        const size_t count = cti_size_min(combiner->tile_items, (size - done) / combiner->unit);
        step = count * combiner->unit;
        (void)CTI_Unpack(combiner->lower_tile, count, combiner->type, 0, lower + done, step);
        (void)CTI_Unpack(combiner->upper_tile, count, combiner->type, 0, upper + done, step);
        combiner->op->combine(combiner->lower_tile, combiner->upper_tile, count, combiner->op->arg);
        (void)CTI_Pack(combiner->lower_tile, count, combiner->type, 0, out + done, step);
    }
}
