/* A type's lifetime, and questions about it. */
#include "cti/type/object.h"

#include "cti/base/checked.h"
#include "cti/base/status.h"

void cti_type_retain(CTI_Type type)
{
    if (cti_type_is_derived(type)) atomic_fetch_add_explicit(&type->references, 1, memory_order_relaxed);
}

void cti_type_release(CTI_Type type)
{
    if (!cti_type_is_derived(type) || atomic_fetch_sub_explicit(&type->references, 1, memory_order_acq_rel) > 1) return;
    const size_t count = cti_recipe_item_count(&type->recipe);
    for (size_t i = 0; i < count; i++) cti_type_release(cti_recipe_item(&type->recipe, i));
    cti_pool pool = type->pool; /* which holds the type itself */
    cti_pool_free(&pool);
}

int CTI_Type_free(CTI_Type *type)
{
    if (!type) return CTI_FAIL(CTI_ERR_ARGUMENT, "CTI_Type_free: the handle's address is NULL");
    CTI_TRY(cti_type_check(__func__, *type, true));
    if (!cti_type_is_derived(*type))
        return CTI_FAIL(CTI_ERR_ARGUMENT, "CTI_Type_free: a predefined type cannot be freed");
    cti_type_release(*type);
    *type = CTI_TYPE_NULL;
    return CTI_SUCCESS;
}

int cti_type_check(const char *operation, CTI_Type type, bool has_outputs)
{
    if (!cti_type_is_valid(type)) return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: the type is null or invalid", operation);
    return has_outputs ? CTI_SUCCESS : CTI_FAIL(CTI_ERR_ARGUMENT, "%s: an output is NULL", operation);
}

int CTI_Type_size(CTI_Type type, size_t *size)
{
    CTI_TRY(cti_type_check(__func__, type, size != NULL));
    *size = cti_type_properties_of(type)->shape.layout.size;
    return CTI_SUCCESS;
}

int CTI_Type_extent(CTI_Type type, ptrdiff_t *lower_bound, ptrdiff_t *extent)
{
    CTI_TRY(cti_type_check(__func__, type, lower_bound && extent));
    *lower_bound = cti_type_properties_of(type)->lower_bound;
    *extent = cti_type_properties_of(type)->extent;
    return CTI_SUCCESS;
}

int CTI_Type_true_extent(CTI_Type type, ptrdiff_t *lower_bound, ptrdiff_t *extent)
{
    CTI_TRY(cti_type_check(__func__, type, lower_bound && extent));
    const cti_interval data = cti_type_properties_of(type)->shape.data;
    *lower_bound = data.low;
    *extent = data.high - data.low;
    return CTI_SUCCESS;
}

CTI_Type cti_type_element(CTI_Type type)
{
    return cti_type_is_valid(type) ? cti_type_properties_of(type)->shape.element : CTI_TYPE_NULL;
}

/* Whether the offset of each byte of count items fits, and so does the distance between any two. */
static bool addressable(const cti_type_properties *properties, size_t count)
{
    cti_interval data = properties->shape.data;
    ptrdiff_t last = 0;
    return CTI_CHECKED_MUL(count - 1, properties->extent, &last) &&
           (last < 0 ? CTI_CHECKED_ADD(data.low, last, &data.low) : CTI_CHECKED_ADD(data.high, last, &data.high)) &&
           CTI_CHECKED_SUB(data.high, data.low, &last);
}

int cti_type_measure(CTI_Type type, size_t count, size_t *size, bool *contiguous, ptrdiff_t *start)
{
    if (CTI_UNLIKELY(!cti_type_is_valid(type))) return CTI_FAIL(CTI_ERR_ARGUMENT, "the type is null or invalid");
    const cti_type_properties *properties = cti_type_properties_of(type);
    ptrdiff_t total = 0;
    if (CTI_UNLIKELY(!CTI_CHECKED_MUL(count, properties->shape.layout.size, &total) ||
                     (cti_type_is_derived(type) && total > 0 && !addressable(properties, count))))
        return CTI_FAIL(CTI_ERR_LIMIT, "the size or extent of %zu items of the type overflows", count);
    *size = (size_t)total;
    *contiguous = !properties->repeated || count == 0 || (count == 1 && !properties->shape.layout.node);
    *start = total > 0 ? properties->shape.first : 0;
    return CTI_SUCCESS;
}
