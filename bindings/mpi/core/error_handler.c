/* Raising errors, and the handlers that take them. */
#include "bindings/mpi/comm/comm.h"
#include "bindings/mpi/core/error_code.h"
#include "cti/base/checked.h"

#include <stdio.h>
#include <stdlib.h>

DEFINE_FIND(find_errhandler, MPI_Errhandler, Errhandler, KIND_ERRHANDLER)

int errhandlers_predefine(void)
{
    const MPI_Errhandler handles[] = {MPI_ERRORS_ARE_FATAL, MPI_ERRORS_ABORT, MPI_ERRORS_RETURN};
    Errhandler *made = NULL;
    for (size_t i = 0; i < CTI_LENGTH(handles); i++)
        CTI_TRY(object_create((Object){KIND_ERRHANDLER, .handle = handles[i]}, sizeof *made, &made));
    return MPI_SUCCESS;
}

/* Until MPI 4, the world's handler took the errors of no communicator, and older programs set only that. */
static const Comm *responsible_for(MPI_Comm comm)
{
    const Comm *found = object_at(comm, KIND_COMM);
    if (!found) found = object_at(MPI_COMM_SELF, KIND_COMM);
    if (found && !found->errhandler && found->object.handle == MPI_COMM_SELF)
        found = object_at(MPI_COMM_WORLD, KIND_COMM);
    return found;
}

static void call_handler(const Comm *comm, int code)
{
    const Errhandler *handler = comm ? comm->errhandler : NULL;
    if (handler && handler->function) {
        handler->function(&(MPI_Comm){comm->object.handle}, &code);
    } else if (!handler || handler->object.handle != MPI_ERRORS_RETURN) {
        const Comm *world = object_at(MPI_COMM_WORLD, KIND_COMM);
        char text[MPI_MAX_ERROR_STRING];
        error_describe(code, text);
        if (world)
            fprintf(stderr, "cti-mpi: rank %d: %s\n", world->rank, text);
        else
            fprintf(stderr, "cti-mpi: %s\n", text);
        PMPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
}

/* CTI's texts start with the name of its own call, which the program did not make. */
static const char *without_call(const char *text)
{
    int length = 0;
    (void)sscanf(text, "CTI_%*1[A-Z]%*[a-z]%*[^:]: %n", &length);
    return text + length;
}

int error_raise(const char *function, MPI_Comm comm, int status)
{
    const int code = error_code_of(status);
    error_remember(code, function + 1, without_call(CTI_Error_message()));
    call_handler(responsible_for(comm), code);
    return code;
}

int PMPI_Comm_call_errhandler(MPI_Comm comm, int errorcode)
{
    Comm *found = NULL;
    STEP(comm, find_comm(comm, &found));
    error_remember(errorcode, __func__ + 1, "raised by the program");
    call_handler(found, errorcode);
    return MPI_SUCCESS;
}

int PMPI_Comm_create_errhandler(MPI_Comm_errhandler_function *function, MPI_Errhandler *errhandler)
{
    Errhandler *made = NULL;
    STEP(SELF, NEED(function));
    STEP(SELF, NEED(errhandler));
    STEP(SELF, object_create((Object){.kind = KIND_ERRHANDLER}, sizeof *made, &made));
    made->function = function;
    *errhandler = made->object.handle;
    return MPI_SUCCESS;
}

int PMPI_Comm_set_errhandler(MPI_Comm comm, MPI_Errhandler errhandler)
{
    Comm *found = NULL;
    Errhandler *handler = NULL;
    STEP(comm, find_comm(comm, &found));
    STEP(comm, find_errhandler(errhandler, &handler));
    object_hold(handler);
    object_release(found->errhandler);
    found->errhandler = handler;
    return MPI_SUCCESS;
}

int PMPI_Comm_get_errhandler(MPI_Comm comm, MPI_Errhandler *errhandler)
{
    Comm *found = NULL;
    STEP(comm, find_comm(comm, &found));
    STEP(comm, NEED(errhandler));
    *errhandler = found->errhandler ? object_give(found->errhandler) : MPI_ERRORS_ARE_FATAL;
    return MPI_SUCCESS;
}

int PMPI_Errhandler_free(MPI_Errhandler *errhandler)
{
    Errhandler *handler = NULL;
    STEP(SELF, NEED(errhandler));
    STEP(SELF, find_errhandler(*errhandler, &handler));
    if (!is_predefined(*errhandler)) STEP(SELF, object_free(handler));
    *errhandler = MPI_ERRHANDLER_NULL;
    return MPI_SUCCESS;
}
