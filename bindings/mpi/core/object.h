/* The objects behind MPI's handles. A handle is an index into one table, so any value can be checked safely. */
#ifndef BINDINGS_MPI_CORE_OBJECT_H
#define BINDINGS_MPI_CORE_OBJECT_H

#include "cti/base/array.h"
#include "cti/base/specialised.h"

#include <mpi.h>

typedef enum {
    KIND_COMM,
    KIND_GROUP,
    KIND_DATATYPE,
    KIND_OP,
    KIND_REQUEST,
    KIND_MESSAGE,
    KIND_INFO,
    KIND_ERRHANDLER,
    KIND_KEYVAL,
    KIND_ENDED,
} Kind;

/* The first member of each kind's struct. The handle is valid until the last reference is released. */
typedef struct Object {
    Kind kind;
    size_t references;
    size_t given; /* how many of them are the program's, to free */
    void *handle;
    void (*destroy)(struct Object *object); /* frees what it holds; may be NULL */
} Object;

/* The standard ABI keeps the values below this for predefined handles. */
enum { FIRST_USER_HANDLE = 4096 };

typedef CTI_ARRAY(Object *) ObjectTable;
extern ObjectTable objects;

/* Makes a zeroed struct of `size` bytes that starts with `header`, with one reference, and stores its address in the
 * pointer at `made`. Unless the header has a predefined handle, it gets a free one. */
int object_create(Object header, size_t size, void *made);

static inline void *object_hold(void *object)
{
    ((Object *)object)->references++;
    return object;
}

/* Gives the program one more reference, as a handle. */
static inline void *object_give(void *object)
{
    Object *given = object_hold(object);
    given->given++;
    return given->handle;
}

/* Takes NULL too. */
void object_release(void *object);

/* Releases a program's own reference. It fails if there is none, as with a predefined object. */
int object_free(void *object);

static inline bool is_predefined(const void *handle)
{
    return (uintptr_t)handle < FIRST_USER_HANDLE;
}

/* Never returns success. */
int object_refuse(const void *handle, Kind kind);

static inline void *object_at(const void *handle, Kind kind)
{
    Object *object = (uintptr_t)handle < objects.count ? objects.items[(uintptr_t)handle] : NULL;
    return object && object->kind == kind ? object : NULL;
}

/* Defines `int function(Handle, Struct **found)`, which fails with the error class of that kind of handle. */
#define DEFINE_FIND(function, Handle, Struct, kind)                                             \
    static inline int function(Handle handle, Struct **found) /* NOLINT(*-macro-parentheses) */ \
    {                                                                                           \
        *found = object_at(handle, kind);                                                       \
        if (CTI_LIKELY(*found)) return MPI_SUCCESS;                                             \
        const int refusal = object_refuse(handle, kind);                                        \
        if (refusal == MPI_SUCCESS) __builtin_unreachable();                                    \
        return refusal;                                                                         \
    }

/* At MPI_Finalize: the handles of communicators, groups, requests and messages stop being valid. */
void objects_end_communication(void);

#endif
