/* The constructor call that made a type, kept for printing and serialising. */
#ifndef CTI_TYPE_RECIPE_H
#define CTI_TYPE_RECIPE_H

#include "cti/type.h"
#include "cti/type/pool.h"

/* Serialised types hold these numbers, so new ones go at the end. */
typedef enum {
    CTI_RECIPE_CONTIGUOUS,
    CTI_RECIPE_VECTOR,
    CTI_RECIPE_HVECTOR,
    CTI_RECIPE_INDEXED,
    CTI_RECIPE_HINDEXED,
    CTI_RECIPE_INDEXED_BLOCK,
    CTI_RECIPE_STRUCT,
    CTI_RECIPE_SUBARRAY,
    CTI_RECIPE_RESIZED,
    CTI_RECIPE_DUP,
    CTI_RECIPE_KINDS
} cti_recipe_kind;

enum { CTI_RECIPE_MAX_ARGUMENTS = 6 };

typedef union {
    size_t size;
    ptrdiff_t offset;
    CTI_Type item;
} cti_value;

/* An array has as many values as the first argument says. */
typedef union {
    cti_value value;
    const void *array;
} cti_argument;

typedef struct {
    cti_recipe_kind kind;
    cti_argument arguments[CTI_RECIPE_MAX_ARGUMENTS];
} cti_recipe;

typedef enum { CTI_VALUE_SIZE = 1, CTI_VALUE_OFFSET, CTI_VALUE_ORDER, CTI_VALUE_ITEM } cti_value_kind;

typedef struct {
    cti_value_kind kind;
    bool is_array;
} cti_parameter;

typedef struct {
    const char *name;
    size_t count;
    cti_parameter parameters[CTI_RECIPE_MAX_ARGUMENTS];
} cti_signature;

extern const cti_signature cti_signatures[CTI_RECIPE_KINDS];

/* The values of an argument. One that is not an array has a single value. */
size_t cti_recipe_length(const cti_recipe *recipe, size_t argument);
cti_value cti_recipe_value(const cti_recipe *recipe, size_t argument, size_t index);

/* The types that a recipe names, with any repeats. */
size_t cti_recipe_item_count(const cti_recipe *recipe);
CTI_Type cti_recipe_item(const cti_recipe *recipe, size_t index);

/* Replaces the caller's arrays with copies in the pool. */
void cti_recipe_keep(cti_recipe *recipe, cti_pool *pool);

#endif
