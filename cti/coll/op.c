#include "cti/coll/op.h"

#include "cti/base/checked.h"
#include "cti/base/status.h"
#include "cti/type/type.h"

#include <stdlib.h>

enum { TILE_BYTES = 16384 };

static int create(const char *call, struct CTI_Op_s user, CTI_Op *made)
{
    if (!(user.into_lower || user.into_upper) || !made)
        return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: the function or the output's address is null", call);
    CTI_Op op = malloc(sizeof *op);
    if (!op) return CTI_OUT_OF_MEMORY();
    *op = user;
    *made = op;
    return CTI_SUCCESS;
}

int CTI_Op_create(CTI_Combine *combine, void *arg, CTI_Op *made)
{
    return create(__func__, (struct CTI_Op_s){.into_lower = combine, .arg = arg}, made);
}

int CTI_Op_create_into_upper(CTI_Combine_into_upper *combine, void *arg, CTI_Op *made)
{
    return create(__func__, (struct CTI_Op_s){.into_upper = combine, .arg = arg}, made);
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
static int size_tiles(cti_combiner *combiner, size_t count)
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
        (lesser(lesser(bound, (cti_int128)bound + extent), true_bound) + lesser(last, 0)) & -CTI_TILE_ALIGNMENT;
    const cti_int128 high =
        greater(bound + greater(extent, 0), (cti_int128)true_bound + true_extent) + greater(last, 0);
    const cti_int128 size = (high - low + CTI_TILE_ALIGNMENT) & -CTI_TILE_ALIGNMENT;
    if (size >= PTRDIFF_MAX / 4) return CTI_OUT_OF_MEMORY();
    combiner->tiles_size = 2 * (size_t)size;
    combiner->origin = (ptrdiff_t)-low;
    return CTI_SUCCESS;
}

int cti_combiner_make(CTI_Op op, CTI_Type type, size_t count, cti_combiner *combiner)
{
    if (!op) return CTI_FAIL(CTI_ERR_ARGUMENT, "the operator is null");
    if (!cti_op_is_predefined(op)) {
        *combiner = (cti_combiner){.type = type, .user = *op};
        CTI_TRY(CTI_Type_size(type, &combiner->unit));
        combiner->unit = cti_size_max(combiner->unit, 1);
        return size_tiles(combiner, count);
    }
    combiner->type = type;
    combiner->tiles_size = 0;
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
    const struct CTI_Op_s *user = &combiner->user;
    char *lower_tile = combiner->tiles + combiner->origin;
    char *upper_tile = lower_tile + combiner->tiles_size / 2;
    for (size_t done = 0, step = 0; done < size; done += step) {
        const size_t count = cti_size_min(combiner->tile_items, (size - done) / combiner->unit);
        step = count * combiner->unit;
        (void)CTI_Unpack(lower_tile, count, combiner->type, 0, lower + done, step);
        (void)CTI_Unpack(upper_tile, count, combiner->type, 0, upper + done, step);
        if (user->into_lower)
            user->into_lower(lower_tile, upper_tile, count, user->arg);
        else
            user->into_upper(lower_tile, upper_tile, count, user->arg);
        (void)CTI_Pack(user->into_lower ? lower_tile : upper_tile, count, combiner->type, 0, out + done, step);
    }
}
