#include "bindings/mpi/core/attribute.h"

#include <stdlib.h>
#include <string.h>

/* It has one of the two pairs of callbacks. */
typedef struct Keyval {
    Object object;
    Kind owners;
    MPI_Comm_copy_attr_function *copy_for_comm;
    MPI_Comm_delete_attr_function *delete_for_comm;
    MPI_Type_copy_attr_function *copy_for_type;
    MPI_Type_delete_attr_function *delete_for_type;
    void *extra_state;
} Keyval;

DEFINE_FIND(find_any_keyval, const void *, Keyval, KIND_KEYVAL)

static int number_of(const Keyval *key)
{
    return (int)(intptr_t)key->object.handle;
}

static int find_keyval(int keyval, Kind owners, Keyval **found)
{
    CTI_TRY(find_any_keyval((const void *)(intptr_t)keyval, found));
    if ((*found)->owners == owners) return MPI_SUCCESS;
    return FAIL(MPI_ERR_KEYVAL, "the attribute key is for %s", owners == KIND_COMM ? "datatypes" : "communicators");
}

static int create(Keyval description, int *keyval)
{
    Keyval *made = NULL;
    CTI_TRY(NEED(keyval));
    CTI_TRY(object_create((Object){.kind = KIND_KEYVAL}, sizeof *made, &made));
    description.object = made->object;
    *made = description;
    *keyval = number_of(made);
    return MPI_SUCCESS;
}

int PMPI_Comm_create_keyval(MPI_Comm_copy_attr_function *copy_fn, MPI_Comm_delete_attr_function *delete_fn, int *keyval,
                            void *extra_state)
{
    const Keyval key = {
        .owners = KIND_COMM, .copy_for_comm = copy_fn, .delete_for_comm = delete_fn, .extra_state = extra_state};
    return OUTCOME(SELF, create(key, keyval));
}

int PMPI_Type_create_keyval(MPI_Type_copy_attr_function *copy_fn, MPI_Type_delete_attr_function *delete_fn, int *keyval,
                            void *extra_state)
{
    const Keyval key = {
        .owners = KIND_DATATYPE, .copy_for_type = copy_fn, .delete_for_type = delete_fn, .extra_state = extra_state};
    return OUTCOME(SELF, create(key, keyval));
}

static int free_keyval(int *keyval, Kind owners)
{
    Keyval *key = NULL;
    CTI_TRY(NEED(keyval));
    CTI_TRY(find_keyval(*keyval, owners, &key));
    *keyval = MPI_KEYVAL_INVALID;
    return key->object.given ? object_free(key) : MPI_SUCCESS;
}

int PMPI_Comm_free_keyval(int *keyval)
{
    return OUTCOME(SELF, free_keyval(keyval, KIND_COMM));
}

int PMPI_Type_free_keyval(int *keyval)
{
    return OUTCOME(SELF, free_keyval(keyval, KIND_DATATYPE));
}

static int callback_status(const char *which, int code)
{
    if (code == MPI_SUCCESS) return MPI_SUCCESS;
    return FAIL(code > 0 ? code : MPI_ERR_OTHER, "an attribute's %s function returned %d", which, code);
}

static int call_delete(Attribute attribute, const Object *owner)
{
    const Keyval *key = attribute.key;
    int code = MPI_SUCCESS;
    if (key->delete_for_comm)
        code = key->delete_for_comm(owner->handle, number_of(key), attribute.value, key->extra_state);
    if (key->delete_for_type)
        code = key->delete_for_type(owner->handle, number_of(key), attribute.value, key->extra_state);
    return callback_status("delete", code);
}

static int call_copy(Attribute attribute, const Object *owner, void **copy, int *wanted)
{
    const Keyval *key = attribute.key;
    int code = MPI_SUCCESS;
    if (key->copy_for_comm == MPI_COMM_DUP_FN || key->copy_for_type == MPI_TYPE_DUP_FN) {
        *copy = attribute.value;
        *wanted = 1;
    } else if (key->copy_for_comm) {
        code = key->copy_for_comm(owner->handle, number_of(key), key->extra_state, attribute.value, copy, wanted);
    } else if (key->copy_for_type) {
        code = key->copy_for_type(owner->handle, number_of(key), key->extra_state, attribute.value, copy, wanted);
    }
    return callback_status("copy", code);
}

static Attribute *attribute_of(const Attributes *attributes, const Keyval *key)
{
    for (size_t i = 0; i < attributes->count; i++)
        if (attributes->items[i].key == key) return &attributes->items[i];
    return NULL;
}

static int append(Attributes *attributes, Keyval *key, void *value)
{
    CTI_TRY(CTI_ARRAY_PUSH(attributes, (Attribute){key, value}));
    object_hold(key);
    return MPI_SUCCESS;
}

/* With `regardless`, it goes even if its callback fails. A callback may set or delete others, so it is found again. */
static int delete_one(Attributes *attributes, const Object *owner, Keyval *key, bool regardless)
{
    const Attribute *before = attribute_of(attributes, key);
    const int status = before ? call_delete(*before, owner) : MPI_SUCCESS;
    Attribute *after = attribute_of(attributes, key);
    if (!after || (status != MPI_SUCCESS && !regardless)) return status;
    memmove(after, after + 1, (size_t)(&attributes->items[--attributes->count] - after) * sizeof *after);
    object_release(key);
    return status;
}

int attribute_set(Attributes *attributes, const Object *owner, int keyval, void *value)
{
    Keyval *key = NULL;
    CTI_TRY(find_keyval(keyval, owner->kind, &key));
    object_hold(key);
    int status = delete_one(attributes, owner, key, false);
    if (status == MPI_SUCCESS) status = append(attributes, key, value);
    object_release(key);
    return status;
}

int attribute_get(const Attributes *attributes, const Object *owner, int keyval, void *value, int *flag)
{
    Keyval *key = NULL;
    CTI_TRY(find_keyval(keyval, owner->kind, &key));
    CTI_TRY(NEED(value));
    const Attribute *attribute = attribute_of(attributes, key);
    if (attribute) *(void **)value = attribute->value;
    return give_int(attribute != NULL, flag);
}

int attribute_delete(Attributes *attributes, const Object *owner, int keyval)
{
    Keyval *key = NULL;
    CTI_TRY(find_keyval(keyval, owner->kind, &key));
    return delete_one(attributes, owner, key, false);
}

int attributes_copy(const Attributes *attributes, const Object *owner, Attributes *copy)
{
    for (size_t i = 0; i < attributes->count; i++) {
        const Attribute attribute = attributes->items[i];
        void *value = NULL;
        int wanted = 0;
        CTI_TRY(call_copy(attribute, owner, &value, &wanted));
        if (wanted) CTI_TRY(append(copy, attribute.key, value));
    }
    return MPI_SUCCESS;
}

int attributes_delete_all(Attributes *attributes, const Object *owner)
{
    while (attributes->count)
        CTI_TRY(delete_one(attributes, owner, attributes->items[attributes->count - 1].key, false));
    attributes_discard(attributes, owner);
    return MPI_SUCCESS;
}

void attributes_discard(Attributes *attributes, const Object *owner)
{
    while (attributes->count) (void)delete_one(attributes, owner, attributes->items[attributes->count - 1].key, true);
    free(attributes->items);
    *attributes = (Attributes){0};
}
