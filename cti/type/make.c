/* Turns a recipe into a type, in time and memory that grow with the recipe alone. */
#include "cti/base/array.h"
#include "cti/base/checked.h"
#include "cti/type/object.h"

#include <stdlib.h>

static int check_subarray(const cti_argument arguments[])
{
    const size_t dimensions = arguments[0].value.size;
    const size_t *sizes = arguments[1].array;
    const size_t *subsizes = arguments[2].array;
    const size_t *starts = arguments[3].array;
    if (dimensions == 0) return CTI_FAIL(CTI_ERR_ARGUMENT, "an array needs a dimension");
    if (dimensions > CTI_TYPE_MAX_DIMENSIONS)
        return CTI_FAIL(CTI_ERR_LIMIT, "%zu dimensions pass the limit of %d", dimensions, CTI_TYPE_MAX_DIMENSIONS);
    if (arguments[4].value.size > CTI_ORDER_FORTRAN)
        return CTI_FAIL(CTI_ERR_ARGUMENT, "the order is neither CTI_ORDER_C nor CTI_ORDER_FORTRAN");
    for (size_t i = 0; i < dimensions; i++)
        if (subsizes[i] > sizes[i] || starts[i] > sizes[i] - subsizes[i])
            return CTI_FAIL(CTI_ERR_ARGUMENT, "in dimension %zu, %zu items from %zu lie outside an array of %zu", i,
                            subsizes[i], starts[i], sizes[i]);
    return CTI_SUCCESS;
}

static int check_arrays(const cti_recipe *recipe)
{
    const cti_signature *signature = &cti_signatures[recipe->kind];
    for (size_t i = 0; i < signature->count; i++) {
        const size_t length = cti_recipe_length(recipe, i);
        if (length > PTRDIFF_MAX / sizeof(cti_value)) return CTI_FAIL(CTI_ERR_LIMIT, "the count %zu overflows", length);
        if (signature->parameters[i].is_array && length > 0 && !recipe->arguments[i].array)
            return CTI_FAIL(CTI_ERR_ARGUMENT, "argument %zu is NULL", i + 1);
    }
    return recipe->kind == CTI_RECIPE_SUBARRAY ? check_subarray(recipe->arguments) : CTI_SUCCESS;
}

static int check_items(const cti_recipe *recipe, size_t *depth)
{
    size_t deepest = 0;
    for (size_t i = 0; i < cti_recipe_item_count(recipe); i++) {
        CTI_Type item = cti_recipe_item(recipe, i);
        if (!cti_type_is_valid(item)) return CTI_FAIL(CTI_ERR_ARGUMENT, "the type of item %zu is null or invalid", i);
        deepest = cti_size_max(deepest, cti_type_properties_of(item)->depth);
    }
    if (deepest >= CTI_TYPE_MAX_DEPTH)
        return CTI_FAIL(CTI_ERR_LIMIT, "types nest deeper than the limit of %d", CTI_TYPE_MAX_DEPTH);
    *depth = deepest + 1;
    return CTI_SUCCESS;
}

static const cti_type_properties *item_properties(const cti_recipe *recipe, size_t index)
{
    return cti_type_properties_of(cti_recipe_item(recipe, index));
}

static cti_shape block_of(cti_pool *pool, size_t count, const cti_type_properties *item)
{
    cti_shape shape = item->shape;
    cti_shape_repeat(pool, &shape, count, item->extent, item->repeated);
    return shape;
}

static void repeat(cti_pool *pool, cti_shape *shape, size_t count, ptrdiff_t stride)
{
    cti_shape_repeat(pool, shape, count, stride, count > 1 ? cti_layout_repeat(pool, shape->layout, stride) : NULL);
}

static cti_shape vector(cti_pool *pool, const cti_recipe *recipe)
{
    const cti_type_properties *item = item_properties(recipe, 0);
    const size_t count = recipe->arguments[0].value.size;
    const size_t block = count > 0 ? recipe->arguments[1].value.size : 0;
    const ptrdiff_t unit = recipe->kind == CTI_RECIPE_VECTOR ? item->extent : 1;
    cti_shape shape = block_of(pool, block, item);
    if (count > 1 && block > 0)
        repeat(pool, &shape, count, cti_shape_scale(pool, recipe->arguments[2].value.offset, unit));
    return shape;
}

static cti_shape member(cti_pool *pool, const cti_recipe *recipe, size_t index)
{
    const cti_type_properties *item = item_properties(recipe, index);
    const size_t block = cti_recipe_value(recipe, 1, index).size;
    const ptrdiff_t unit = recipe->kind == CTI_RECIPE_HINDEXED || recipe->kind == CTI_RECIPE_STRUCT ? 1 : item->extent;
    cti_shape shape = block_of(pool, block, item);
    if (block > 0)
        cti_shape_shift(pool, &shape, cti_shape_scale(pool, cti_recipe_value(recipe, 2, index).offset, unit));
    return shape;
}

/* A struct, or any of the indexed types. */
static cti_shape members(cti_pool *pool, const cti_recipe *recipe)
{
    const size_t count = recipe->arguments[0].value.size;
    cti_shape shape = {.element =
                           cti_recipe_item_count(recipe) > 0 ? item_properties(recipe, 0)->shape.element : CTI_BYTE};
    CTI_ARRAY(cti_part) parts = {0};
    pool->status = CTI_ARRAY_RESERVE(&parts, count);
    for (size_t i = 0; i < count && pool->status == CTI_SUCCESS; i++) {
        const cti_shape next = member(pool, recipe, i);
        cti_shape_append(pool, &shape, &next);
        if (next.layout.size > 0 && pool->status == CTI_SUCCESS)
            parts.items[parts.count++] = (cti_part){.layout = next.layout, .offset = next.first - shape.first};
    }
    if (pool->status == CTI_SUCCESS)
        shape.layout.node = cti_layout_join(pool, parts.items, parts.count, shape.layout.size);
    free(parts.items);
    return shape;
}

static cti_shape resized(cti_pool *pool, cti_shape shape, ptrdiff_t lower_bound, ptrdiff_t extent)
{
    shape.explicit_bounds = (cti_interval){lower_bound, cti_shape_add(pool, lower_bound, extent)};
    shape.resized = true;
    return shape;
}

static cti_shape subarray(cti_pool *pool, const cti_recipe *recipe)
{
    const size_t dimensions = recipe->arguments[0].value.size;
    const size_t *sizes = recipe->arguments[1].array;
    const size_t *subsizes = recipe->arguments[2].array;
    const size_t *starts = recipe->arguments[3].array;
    cti_shape shape = item_properties(recipe, 0)->shape;
    ptrdiff_t stride = item_properties(recipe, 0)->extent;
    for (size_t level = 0; level < dimensions; level++) {
        const size_t i = recipe->arguments[4].value.size == CTI_ORDER_C ? dimensions - 1 - level : level;
        repeat(pool, &shape, subsizes[i], stride);
        cti_shape_shift(pool, &shape, cti_shape_times(pool, starts[i], stride));
        stride = cti_shape_times(pool, sizes[i], stride);
    }
    return resized(pool, shape, 0, stride);
}

static cti_shape shape_of(cti_pool *pool, const cti_recipe *recipe)
{
    const cti_argument *arguments = recipe->arguments;
    switch (recipe->kind) {
    case CTI_RECIPE_CONTIGUOUS: return block_of(pool, arguments[0].value.size, item_properties(recipe, 0));
    case CTI_RECIPE_VECTOR:
    case CTI_RECIPE_HVECTOR: return vector(pool, recipe);
    case CTI_RECIPE_SUBARRAY: return subarray(pool, recipe);
    case CTI_RECIPE_RESIZED:
        return resized(pool, item_properties(recipe, 0)->shape, arguments[1].value.offset, arguments[2].value.offset);
    case CTI_RECIPE_DUP: return item_properties(recipe, 0)->shape;
    default: return members(pool, recipe);
    }
}

static int make(const cti_recipe *recipe, CTI_Type *made)
{
    if (!made) return CTI_FAIL(CTI_ERR_ARGUMENT, "the output is NULL");
    cti_type_properties properties = {0};
    CTI_TRY(check_arrays(recipe));
    CTI_TRY(check_items(recipe, &properties.depth));

    cti_pool pool = {0};
    properties.shape = shape_of(&pool, recipe);
    const cti_interval bounds = cti_shape_bounds(&pool, &properties.shape);
    properties.lower_bound = bounds.low;
    if (pool.status == CTI_SUCCESS) properties.extent = bounds.high - bounds.low;
    properties.repeated = recipe->kind == CTI_RECIPE_DUP
                              ? item_properties(recipe, 0)->repeated
                              : cti_layout_repeat(&pool, properties.shape.layout, properties.extent);
    cti_recipe kept = *recipe;
    cti_recipe_keep(&kept, &pool);
    CTI_Type type = cti_pool_take(&pool, 1, sizeof *type);
    if (!type) {
        cti_pool_free(&pool);
        return pool.status;
    }
    *type = (struct CTI_Type_s){.properties = properties, .recipe = kept, .pool = pool, .references = 1};
    for (size_t i = 0; i < cti_recipe_item_count(recipe); i++) cti_type_retain(cti_recipe_item(recipe, i));
    *made = type;
    return CTI_SUCCESS;
}

int cti_type_make(const cti_recipe *recipe, CTI_Type *made)
{
    const int status = make(recipe, made);
    if (status == CTI_SUCCESS) return status;
    return CTI_FAIL(status, "CTI_Type_%s: %s", cti_signatures[recipe->kind].name, CTI_Error_message());
}
