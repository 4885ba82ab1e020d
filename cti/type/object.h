/* What a CTI_Type is. Only its reference count changes after it is made. */
#ifndef CTI_TYPE_OBJECT_H
#define CTI_TYPE_OBJECT_H

#include "cti/type/recipe.h"
#include "cti/type/shape.h"
#include "cti/type/type.h"

#include <stdatomic.h>

/* Handles below this are numbers, not addresses. */
enum { CTI_FIRST_DERIVED = 64, CTI_PREDEFINED_END = 34 };

/* What predefined and derived types both have. */
typedef struct {
    cti_shape shape;
    ptrdiff_t lower_bound, extent;
    const cti_node *repeated; /* the stream of any number of items */
    size_t depth;
    const char *name; /* if predefined */
} cti_type_properties;

/* It holds a reference to each item of its recipe, since it shares their nodes. */
struct CTI_Type_s {
    cti_type_properties properties;
    cti_recipe recipe;
    cti_pool pool;
    atomic_size_t references;
};

extern const cti_type_properties cti_predefined[CTI_PREDEFINED_END];

static inline bool cti_type_is_derived(CTI_Type type)
{
    return (uintptr_t)type >= CTI_FIRST_DERIVED;
}

static inline bool cti_type_is_valid(CTI_Type type)
{
    return (uintptr_t)type - 1 < CTI_PREDEFINED_END - 1 || cti_type_is_derived(type);
}

/* The type must be valid. */
static inline const cti_type_properties *cti_type_properties_of(CTI_Type type)
{
    return cti_type_is_derived(type) ? &type->properties : &cti_predefined[(uintptr_t)type];
}

/* Checks a public call's type, and that its outputs are not NULL. */
int cti_type_check(const char *operation, CTI_Type type, bool has_outputs);

/* Does the work of every constructor, with all of its checks. */
int cti_type_make(const cti_recipe *recipe, CTI_Type *made);

#endif
