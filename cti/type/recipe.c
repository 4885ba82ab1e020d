#include "cti/type/recipe.h"

#include <string.h>

_Static_assert(sizeof(size_t) == sizeof(cti_value) && sizeof(ptrdiff_t) == sizeof(cti_value) &&
                   sizeof(CTI_Type) == sizeof(cti_value),
               "arrays of every kind of value are read alike");

/* clang-format off */
#define SIZE {CTI_VALUE_SIZE, false}
#define SIZES {CTI_VALUE_SIZE, true}
#define OFFSET {CTI_VALUE_OFFSET, false}
#define OFFSETS {CTI_VALUE_OFFSET, true}
#define ORDER {CTI_VALUE_ORDER, false}
#define ITEM {CTI_VALUE_ITEM, false}
#define ITEMS {CTI_VALUE_ITEM, true}
/* clang-format on */

const cti_signature cti_signatures[CTI_RECIPE_KINDS] = {
    [CTI_RECIPE_CONTIGUOUS] = {"contiguous", 2, {SIZE, ITEM}},
    [CTI_RECIPE_VECTOR] = {"vector", 4, {SIZE, SIZE, OFFSET, ITEM}},
    [CTI_RECIPE_HVECTOR] = {"hvector", 4, {SIZE, SIZE, OFFSET, ITEM}},
    [CTI_RECIPE_INDEXED] = {"indexed", 4, {SIZE, SIZES, OFFSETS, ITEM}},
    [CTI_RECIPE_HINDEXED] = {"hindexed", 4, {SIZE, SIZES, OFFSETS, ITEM}},
    [CTI_RECIPE_INDEXED_BLOCK] = {"indexed_block", 4, {SIZE, SIZE, OFFSETS, ITEM}},
    [CTI_RECIPE_STRUCT] = {"struct", 4, {SIZE, SIZES, OFFSETS, ITEMS}},
    [CTI_RECIPE_SUBARRAY] = {"subarray", 6, {SIZE, SIZES, SIZES, SIZES, ORDER, ITEM}},
    [CTI_RECIPE_RESIZED] = {"resized", 3, {ITEM, OFFSET, OFFSET}},
    [CTI_RECIPE_DUP] = {"dup", 1, {ITEM}},
};

static bool is_array(const cti_recipe *recipe, size_t argument)
{
    return cti_signatures[recipe->kind].parameters[argument].is_array;
}

size_t cti_recipe_length(const cti_recipe *recipe, size_t argument)
{
    return is_array(recipe, argument) ? recipe->arguments[0].value.size : 1;
}

cti_value cti_recipe_value(const cti_recipe *recipe, size_t argument, size_t index)
{
    cti_value value = recipe->arguments[argument].value;
    if (is_array(recipe, argument))
        memcpy(&value, (const char *)recipe->arguments[argument].array + index * sizeof value, sizeof value);
    return value;
}

static size_t item_argument(const cti_recipe *recipe)
{
    size_t argument = 0;
    while (cti_signatures[recipe->kind].parameters[argument].kind != CTI_VALUE_ITEM) argument++;
    return argument;
}

size_t cti_recipe_item_count(const cti_recipe *recipe)
{
    return cti_recipe_length(recipe, item_argument(recipe));
}

CTI_Type cti_recipe_item(const cti_recipe *recipe, size_t index)
{
    return cti_recipe_value(recipe, item_argument(recipe), index).item;
}

void cti_recipe_keep(cti_recipe *recipe, cti_pool *pool)
{
    for (size_t i = 0; i < cti_signatures[recipe->kind].count; i++) {
        cti_argument *argument = &recipe->arguments[i];
        if (is_array(recipe, i))
            argument->array = cti_pool_copy(pool, argument->array, cti_recipe_length(recipe, i), sizeof(cti_value));
    }
}
