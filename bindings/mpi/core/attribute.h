/* Attributes: values that a program caches on a communicator or a datatype, under keys with callbacks. */
#ifndef BINDINGS_MPI_CORE_ATTRIBUTE_H
#define BINDINGS_MPI_CORE_ATTRIBUTE_H

#include "bindings/mpi/core/error.h"

typedef struct {
    struct Keyval *key;
    void *value;
} Attribute;

/* In the order that they were set. */
typedef CTI_ARRAY(Attribute) Attributes;

/* The owner is the communicator or datatype that has the attributes. */
int attribute_set(Attributes *attributes, const Object *owner, int keyval, void *value);
int attribute_get(const Attributes *attributes, const Object *owner, int keyval, void *value, int *flag);
int attribute_delete(Attributes *attributes, const Object *owner, int keyval);

/* Asks each key's callback what the copy gets. After a failure, the copy has those made so far. */
int attributes_copy(const Attributes *attributes, const Object *owner, Attributes *copy);

/* The latest first. It stops at a callback that fails, and otherwise frees the array. */
int attributes_delete_all(Attributes *attributes, const Object *owner);

/* The same for an owner that goes regardless. */
void attributes_discard(Attributes *attributes, const Object *owner);

#endif
