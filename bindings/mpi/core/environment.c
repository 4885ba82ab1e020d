/* Starting and ending, and what a program can ask about the library and the node. */
#include "bindings/mpi/core/environment.h"

#include "bindings/mpi/collective/op.h"
#include "bindings/mpi/comm/group.h"
#include "bindings/mpi/core/info.h"
#include "bindings/mpi/message/buffered.h"
#include "cti/runtime.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

/* Tells libcti that this process's MPI is not a host's. */
CTI_API const char CTI_Mpi_layer = 1;

/* Any thread may ask for it at any time. */
static _Atomic enum { NOT_STARTED, RUNNING, FINALIZED } phase;
static int thread_level;
static pthread_t main_thread;

int require_running(void)
{
    if (phase == RUNNING) return MPI_SUCCESS;
    return FAIL(MPI_ERR_OTHER, "called %s", phase == FINALIZED ? "after MPI_Finalize" : "before MPI_Init");
}

static int start(int *argc, char ***argv, int required)
{
    if (phase != NOT_STARTED) return FAIL(MPI_ERR_OTHER, "MPI can be started only once");
    CTI_TRY(CTI_Init(argc, argv));
    CTI_TRY(errhandlers_predefine());
    CTI_TRY(datatypes_predefine());
    CTI_TRY(operators_predefine());
    CTI_TRY(groups_predefine());
    CTI_TRY(comms_predefine());
    thread_level = required < MPI_THREAD_SERIALIZED ? required : MPI_THREAD_SERIALIZED;
    main_thread = pthread_self();
    phase = RUNNING;
    return MPI_SUCCESS;
}

int PMPI_Init(int *argc, char ***argv)
{
    return OUTCOME(SELF, start(argc, argv, MPI_THREAD_SINGLE));
}

int PMPI_Init_thread(int *argc, char ***argv, int required, int *provided)
{
    STEP(SELF, start(argc, argv, required));
    return PMPI_Query_thread(provided);
}

int PMPI_Finalize(void)
{
    Comm *self = NULL;
    Comm *world = NULL;
    STEP(SELF, find_comm(MPI_COMM_SELF, &self));
    STEP(SELF, find_comm(MPI_COMM_WORLD, &world));
    STEP(SELF, attributes_delete_all(&self->attributes, &self->object));
    STEP(SELF, attributes_delete_all(&world->attributes, &world->object));
    /* A message whose request was freed needs both its ranks until it has arrived. */
    int status = buffered_sends_flush();
    if (status == MPI_SUCCESS) status = CTI_Barrier(world->group);
    const int code = OUTCOME(MPI_COMM_WORLD, status); /* if the handler returns, MPI ends all the same */
    objects_end_communication();
    phase = FINALIZED;
    status = CTI_Finalize();
    return code != MPI_SUCCESS ? code : OUTCOME(SELF, status);
}

int PMPI_Abort(MPI_Comm comm, int errorcode)
{
    (void)comm; /* the whole job ends, as the standard allows */
    if (errorcode != 0 && (unsigned char)errorcode == 0) errorcode = EXIT_FAILURE; /* an exit status has 8 bits */
    (void)fflush(NULL);
    if (phase == RUNNING) (void)CTI_Abort(CTI_GROUP_WORLD, errorcode);
    _exit(errorcode);
}

int PMPI_Initialized(int *flag)
{
    return OUTCOME(SELF, give_int(phase != NOT_STARTED, flag));
}

int PMPI_Finalized(int *flag)
{
    return OUTCOME(SELF, give_int(phase == FINALIZED, flag));
}

int PMPI_Query_thread(int *provided)
{
    STEP(SELF, require_running());
    return OUTCOME(SELF, give_int(thread_level, provided));
}

int PMPI_Is_thread_main(int *flag)
{
    STEP(SELF, require_running());
    return OUTCOME(SELF, give_int(pthread_equal(pthread_self(), main_thread) != 0, flag));
}

int PMPI_Get_version(int *version, int *subversion)
{
    STEP(SELF, give_int(MPI_VERSION, version));
    return OUTCOME(SELF, give_int(MPI_SUBVERSION, subversion));
}

int PMPI_Abi_get_version(int *abi_major, int *abi_minor)
{
    STEP(SELF, give_int(MPI_ABI_VERSION, abi_major));
    return OUTCOME(SELF, give_int(MPI_ABI_SUBVERSION, abi_minor));
}

int PMPI_Get_library_version(char *version, int *resultlen)
{
    STEP(SELF, NEED(version));
    const int length = snprintf(version, MPI_MAX_LIBRARY_VERSION_STRING, "CTI %s", CTI_Version());
    return OUTCOME(SELF, give_int(length, resultlen));
}

int PMPI_Get_processor_name(char *name, int *resultlen)
{
    struct utsname node;
    STEP(SELF, NEED(name));
    (void)uname(&node); /* fails only for a bad address */
    return OUTCOME(SELF, give_int(copy_text(node.nodename, name, MPI_MAX_PROCESSOR_NAME), resultlen));
}

double PMPI_Wtime(void)
{
    return (double)CTI_Time() * 1e-9;
}

double PMPI_Wtick(void)
{
    struct timespec tick = {0};
    (void)clock_getres(CLOCK_MONOTONIC, &tick);
    return (double)tick.tv_sec + (double)tick.tv_nsec * 1e-9;
}

/* The standard leaves its meaning to profilers. */
int PMPI_Pcontrol(int level, ...)
{
    (void)level;
    return MPI_SUCCESS;
}

int PMPI_Alloc_mem(MPI_Aint size, MPI_Info info, void *baseptr)
{
    STEP(SELF, size >= 0 ? check_hints(info) : FAIL(MPI_ERR_SIZE, "the size is %jd", (intmax_t)size));
    STEP(SELF, NEED(baseptr));
    enum { CACHE_LINE = 64 };
    return OUTCOME(SELF, posix_memalign(baseptr, CACHE_LINE, (size_t)size) == 0 ? MPI_SUCCESS : CTI_OUT_OF_MEMORY());
}

int PMPI_Free_mem(void *base)
{
    free(base);
    return MPI_SUCCESS;
}
