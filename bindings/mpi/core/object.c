#include "bindings/mpi/core/object.h"

#include "bindings/mpi/core/environment.h"
#include "bindings/mpi/core/error.h"

#include <stdlib.h>
#include <string.h>

ObjectTable objects;

/* It has room for every handle, so that releasing cannot fail. */
static CTI_ARRAY(void *) free_handles;

static const struct {
    const char *name;
    const void *null;
    int error_class;
} kinds[] = {
    [KIND_COMM] = {"communicator", MPI_COMM_NULL, MPI_ERR_COMM},
    [KIND_GROUP] = {"group", MPI_GROUP_NULL, MPI_ERR_GROUP},
    [KIND_DATATYPE] = {"datatype", MPI_DATATYPE_NULL, MPI_ERR_TYPE},
    [KIND_OP] = {"operator", MPI_OP_NULL, MPI_ERR_OP},
    [KIND_REQUEST] = {"request", MPI_REQUEST_NULL, MPI_ERR_REQUEST},
    [KIND_MESSAGE] = {"message", MPI_MESSAGE_NULL, MPI_ERR_REQUEST},
    [KIND_INFO] = {"info object", MPI_INFO_NULL, MPI_ERR_INFO},
    [KIND_ERRHANDLER] = {"error handler", MPI_ERRHANDLER_NULL, MPI_ERR_ERRHANDLER},
    [KIND_KEYVAL] = {"attribute key", NULL, MPI_ERR_KEYVAL},
};

static int add_free_handle(void)
{
    const size_t index = objects.count;
    CTI_TRY(CTI_ARRAY_RESERVE(&free_handles, index + 1 - FIRST_USER_HANDLE));
    CTI_TRY(CTI_ARRAY_PUSH(&objects, NULL));
    free_handles.items[free_handles.count++] = (void *)index;
    return MPI_SUCCESS;
}

int object_create(Object header, size_t size, void *made)
{
    if (objects.count == 0) {
        CTI_TRY(CTI_ARRAY_RESERVE(&objects, FIRST_USER_HANDLE));
        objects.count = FIRST_USER_HANDLE;
    }
    if (!header.handle && free_handles.count == 0) CTI_TRY(add_free_handle());
    Object *object = calloc(1, size);
    if (!object) return CTI_OUT_OF_MEMORY();
    *object = header;
    object->references = object->given = 1;
    if (!object->handle) object->handle = free_handles.items[--free_handles.count];
    objects.items[(uintptr_t)object->handle] = object;
    memcpy(made, &object, sizeof object);
    return MPI_SUCCESS;
}

void object_release(void *object)
{
    Object *released = object;
    if (!released || is_predefined(released->handle) || --released->references > 0) return;
    if (released->destroy) released->destroy(released);
    objects.items[(uintptr_t)released->handle] = NULL;
    free_handles.items[free_handles.count++] = released->handle;
    free(released);
}

int object_free(void *object)
{
    Object *freed = object;
    if (is_predefined(freed->handle))
        return FAIL(kinds[freed->kind].error_class, "a predefined %s cannot be freed", kinds[freed->kind].name);
    if (freed->given == 0)
        return FAIL(kinds[freed->kind].error_class, "the %s was freed already", kinds[freed->kind].name);
    freed->given--;
    object_release(object);
    return MPI_SUCCESS;
}

int object_refuse(const void *handle, Kind kind)
{
    if (kind != KIND_INFO && kind != KIND_ERRHANDLER) CTI_TRY(require_running());
    return FAIL(kinds[kind].error_class, "the %s is %s", kinds[kind].name,
                handle == kinds[kind].null ? "null" : "not valid, or was freed");
}

/* What they hold of CTI goes with CTI_Finalize. The rest stays in the table, under a kind that nothing finds. */
void objects_end_communication(void)
{
    for (size_t i = 0; i < objects.count; i++) {
        Object *object = objects.items[i];
        const Kind kind = object ? object->kind : KIND_ENDED;
        if (kind == KIND_COMM || kind == KIND_GROUP || kind == KIND_REQUEST || kind == KIND_MESSAGE)
            object->kind = KIND_ENDED;
    }
}

#define DEFINE_CONVERSIONS(name, Handle)    \
    int PMPI_##name##_toint(Handle handle)  \
    {                                       \
        return (int)(intptr_t)handle;       \
    }                                       \
    Handle PMPI_##name##_fromint(int value) \
    {                                       \
        return (Handle)(intptr_t)value;     \
    }

DEFINE_CONVERSIONS(Comm, MPI_Comm)
DEFINE_CONVERSIONS(Errhandler, MPI_Errhandler)
DEFINE_CONVERSIONS(File, MPI_File)
DEFINE_CONVERSIONS(Group, MPI_Group)
DEFINE_CONVERSIONS(Info, MPI_Info)
DEFINE_CONVERSIONS(Message, MPI_Message)
DEFINE_CONVERSIONS(Op, MPI_Op)
DEFINE_CONVERSIONS(Request, MPI_Request)
DEFINE_CONVERSIONS(Session, MPI_Session)
DEFINE_CONVERSIONS(Type, MPI_Datatype)
DEFINE_CONVERSIONS(Win, MPI_Win)
