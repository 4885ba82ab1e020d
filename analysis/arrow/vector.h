/* The columns of an Arrow table, while they are filled. */
#ifndef ANALYSIS_ARROW_VECTOR_H
#define ANALYSIS_ARROW_VECTOR_H

#include "analysis/arrow/dictionary.h"

typedef enum {
    VECTOR_BOOL,
    VECTOR_INT32,
    VECTOR_UINT32,
    VECTOR_INT64,
    VECTOR_UINT64,
    VECTOR_INT128, /* a decimal of 38 digits, since Arrow has no such integer */
    VECTOR_DOUBLE,
    VECTOR_NAME, /* int32_t codes of a dictionary */
} VectorType;

/* Set the first three, and zero the rest. */
typedef struct {
    const char *name;
    VectorType type;
    Dictionary *dictionary;

    char *values;
    bool *is_valid; /* NULL as long as no value could be missing */
    size_t count, capacity;
} Vector;

size_t vector_value_size(VectorType type);

/* is_valid says which of the values are there, or is NULL for all; a vector gets it always or never.
 * A missing name must have code 0, since some readers look at it anyway. */
int vector_append(Vector *vector, const void *values, const bool is_valid[], size_t count);

/* Moves the values of equally long vectors into a table, and leaves them empty. */
int vectors_export(Vector vectors[], size_t count, const char *name, struct ArrowSchema *schema,
                   struct ArrowArray *table);

void vector_free(Vector *vector);

#endif
