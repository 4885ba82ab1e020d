#include "cti/type/shape.h"

#include "cti/base/checked.h"
#include "cti/base/status.h"

static ptrdiff_t narrow(cti_pool *pool, cti_int128 value)
{
    if (value >= PTRDIFF_MIN && value <= PTRDIFF_MAX) return (ptrdiff_t)value;
    if (pool->status == CTI_SUCCESS) pool->status = CTI_FAIL(CTI_ERR_LIMIT, "a size, bound or extent overflows");
    return 0;
}

ptrdiff_t cti_shape_add(cti_pool *pool, ptrdiff_t a, ptrdiff_t b)
{
    return narrow(pool, (cti_int128)a + b);
}

ptrdiff_t cti_shape_scale(cti_pool *pool, ptrdiff_t a, ptrdiff_t b)
{
    return narrow(pool, (cti_int128)a * b);
}

ptrdiff_t cti_shape_times(cti_pool *pool, size_t count, ptrdiff_t step)
{
    return narrow(pool, (cti_int128)count * step);
}

/* Its length must fit too, so that any two offsets within it can be subtracted. */
static cti_interval interval(cti_pool *pool, cti_int128 low, cti_int128 high)
{
    const cti_interval made = {narrow(pool, low), narrow(pool, high)};
    (void)narrow(pool, (cti_int128)made.high - made.low);
    return pool->status == CTI_SUCCESS ? made : (cti_interval){0};
}

static cti_interval moved(cti_pool *pool, cti_interval old, ptrdiff_t offset)
{
    return interval(pool, (cti_int128)old.low + offset, (cti_int128)old.high + offset);
}

static cti_interval enclosing(cti_pool *pool, cti_interval a, cti_interval b)
{
    return interval(pool, a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high);
}

cti_interval cti_shape_bounds(cti_pool *pool, const cti_shape *shape)
{
    if (shape->resized) return shape->explicit_bounds;
    if (shape->layout.size == 0) return (cti_interval){0};
    const size_t padding = -(size_t)(shape->data.high - shape->data.low) & (shape->alignment - 1);
    return interval(pool, shape->data.low, (cti_int128)shape->data.high + padding);
}

void cti_shape_shift(cti_pool *pool, cti_shape *shape, ptrdiff_t offset)
{
    if (shape->resized) shape->explicit_bounds = moved(pool, shape->explicit_bounds, offset);
    if (shape->layout.size == 0) return;
    shape->data = moved(pool, shape->data, offset);
    shape->first = cti_shape_add(pool, shape->first, offset);
}

void cti_shape_repeat(cti_pool *pool, cti_shape *shape, size_t count, ptrdiff_t stride, const cti_node *loop)
{
    if (count == 0) *shape = (cti_shape){.element = shape->element};
    if (count <= 1) return;
    const ptrdiff_t last = cti_shape_times(pool, count - 1, stride);
    if (shape->resized)
        shape->explicit_bounds = enclosing(pool, shape->explicit_bounds, moved(pool, shape->explicit_bounds, last));
    if (shape->layout.size == 0) return;
    shape->data = enclosing(pool, shape->data, moved(pool, shape->data, last));
    shape->layout = (cti_layout){loop, (size_t)cti_shape_times(pool, count, (ptrdiff_t)shape->layout.size)};
    if (pool->status != CTI_SUCCESS) *shape = (cti_shape){0};
}

void cti_shape_append(cti_pool *pool, cti_shape *shape, const cti_shape *member)
{
    if (member->resized) {
        shape->explicit_bounds =
            shape->resized ? enclosing(pool, shape->explicit_bounds, member->explicit_bounds) : member->explicit_bounds;
        shape->resized = true;
    }
    if (member->layout.size == 0) return;
    if (shape->layout.size == 0) {
        shape->first = member->first;
        shape->data = member->data;
        shape->element = member->element;
    }
    shape->data = enclosing(pool, shape->data, member->data);
    shape->layout.size = (size_t)narrow(pool, (cti_int128)shape->layout.size + member->layout.size);
    shape->alignment = cti_size_max(shape->alignment, member->alignment);
    if (shape->element != member->element) shape->element = CTI_TYPE_NULL;
}
