/* Each constructor writes down its arguments as a recipe. */
#include "cti/type/object.h"

/* clang-format off */
#define SIZE(argument) {.value.size = (argument)}
#define OFFSET(argument) {.value.offset = (argument)}
#define ITEM(argument) {.value.item = (argument)}
#define ARRAY(argument) {.array = (argument)}
/* clang-format on */
#define MAKE(made, kind, ...) cti_type_make(&(cti_recipe){kind, {__VA_ARGS__}}, made)

int CTI_Type_contiguous(size_t count, CTI_Type item, CTI_Type *made)
{
    return MAKE(made, CTI_RECIPE_CONTIGUOUS, SIZE(count), ITEM(item));
}

int CTI_Type_vector(size_t count, size_t block, ptrdiff_t stride, CTI_Type item, CTI_Type *made)
{
    return MAKE(made, CTI_RECIPE_VECTOR, SIZE(count), SIZE(block), OFFSET(stride), ITEM(item));
}

int CTI_Type_hvector(size_t count, size_t block, ptrdiff_t stride, CTI_Type item, CTI_Type *made)
{
    return MAKE(made, CTI_RECIPE_HVECTOR, SIZE(count), SIZE(block), OFFSET(stride), ITEM(item));
}

int CTI_Type_indexed(size_t count, const size_t blocks[], const ptrdiff_t offsets[], CTI_Type item, CTI_Type *made)
{
    return MAKE(made, CTI_RECIPE_INDEXED, SIZE(count), ARRAY(blocks), ARRAY(offsets), ITEM(item));
}

int CTI_Type_hindexed(size_t count, const size_t blocks[], const ptrdiff_t offsets[], CTI_Type item, CTI_Type *made)
{
    return MAKE(made, CTI_RECIPE_HINDEXED, SIZE(count), ARRAY(blocks), ARRAY(offsets), ITEM(item));
}

int CTI_Type_indexed_block(size_t count, size_t block, const ptrdiff_t offsets[], CTI_Type item, CTI_Type *made)
{
    return MAKE(made, CTI_RECIPE_INDEXED_BLOCK, SIZE(count), SIZE(block), ARRAY(offsets), ITEM(item));
}

int CTI_Type_struct(size_t count, const size_t blocks[], const ptrdiff_t offsets[], const CTI_Type items[],
                    CTI_Type *made)
{
    return MAKE(made, CTI_RECIPE_STRUCT, SIZE(count), ARRAY(blocks), ARRAY(offsets), ARRAY(items));
}

int CTI_Type_subarray(size_t dimensions, const size_t sizes[], const size_t subsizes[], const size_t starts[],
                      CTI_Order order, CTI_Type item, CTI_Type *made)
{
    return MAKE(made, CTI_RECIPE_SUBARRAY, SIZE(dimensions), ARRAY(sizes), ARRAY(subsizes), ARRAY(starts),
                SIZE((size_t)order), ITEM(item));
}

int CTI_Type_resized(CTI_Type item, ptrdiff_t lower_bound, ptrdiff_t extent, CTI_Type *made)
{
    return MAKE(made, CTI_RECIPE_RESIZED, ITEM(item), OFFSET(lower_bound), OFFSET(extent));
}

int CTI_Type_dup(CTI_Type item, CTI_Type *made)
{
    return MAKE(made, CTI_RECIPE_DUP, ITEM(item));
}
