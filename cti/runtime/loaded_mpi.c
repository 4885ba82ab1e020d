#include "cti/runtime/loaded_mpi.h"

#include "cti/base/log.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* Constants that the ABIs fix. Open MPI's thread levels are MPICH's. */
enum {
    MPICH_COMM_WORLD = 0x44000000,
    MPICH_THREAD_SERIALIZED = 2,
    STANDARD_COMM_WORLD = 0x101,
    STANDARD_THREAD_SERIALIZED = 2048,
    HIGHEST_PORTABLE_TAG = 32767,
};

typedef int query_function(int *answer);

static bool look_up(void *library, const char *name, void *function_address)
{
    void *function = dlsym(library, name);
    memcpy(function_address, &function, sizeof function);
    return function != NULL;
}

static int ask(query_function *function)
{
    int answer = 0;
    return function && function(&answer) == 0 ? answer : 0;
}

static int ask_by_name(void *library, const char *name)
{
    query_function *function = NULL;
    return look_up(library, name, &function) ? ask(function) : 0;
}

static cti_mpi_abi find_abi(void *library)
{
    if (dlsym(library, "CTI_Mpi_layer")) return CTI_MPI_LAYER;
    /* Every MPI 5 has this function, which gives -1 unless it was built for the standard ABI. */
    int (*get_version)(int *major, int *minor) = NULL;
    int major = -1, minor = -1;
    if (look_up(library, "PMPI_Abi_get_version", &get_version) && get_version(&major, &minor) == 0 && major >= 0)
        return major == 1 ? CTI_MPI_STANDARD : CTI_MPI_UNKNOWN;
    if (dlsym(library, "ompi_mpi_comm_world")) return CTI_MPI_OPEN_MPI;
    return dlsym(library, "MPIR_Dup_fn") ? CTI_MPI_MPICH : CTI_MPI_UNKNOWN;
}

const void *cti_mpi_identity(void *library)
{
    return dlsym(library, "PMPI_Initialized");
}

/* Finds none in a library that only depends on an MPI. */
static cti_loaded_mpi examine(void *library)
{
    const void *identity = cti_mpi_identity(library);
    struct link_map *object = NULL, *definer = NULL;
    Dl_info symbol;
    if (!identity || dlinfo(library, RTLD_DI_LINKMAP, &object) != 0 ||
        !dladdr1(identity, &symbol, (void **)&definer, RTLD_DL_LINKMAP) || definer != object)
        return (cti_loaded_mpi){.abi = CTI_MPI_NONE};
    const cti_mpi_abi abi = find_abi(library);
    return (cti_loaded_mpi){.abi = abi,
                            .initialised = abi != CTI_MPI_LAYER && ask_by_name(library, "PMPI_Initialized"),
                            .finalised = abi != CTI_MPI_LAYER && ask_by_name(library, "PMPI_Finalized"),
                            .library = library,
                            .path = object->l_name,
                            .identity = identity};
}

typedef struct {
    int to_skip;
    char path[PATH_MAX];
} library_search;

/* The path is copied out, since dlopen must not be called from here. */
static int find_next_library(struct dl_phdr_info *object, size_t size, void *arg)
{
    (void)size;
    library_search *search = arg;
    if (search->to_skip-- > 0) return 0;
    (void)snprintf(search->path, sizeof search->path, "%s", object->dlpi_name);
    return 1;
}

cti_loaded_mpi cti_loaded_mpi_find(void)
{
    /* An interpreter loads MPI privately and under any name, so every library is examined. */
    cti_loaded_mpi best = {.abi = CTI_MPI_NONE};
    library_search search = {0};
    for (int seen = 1; !best.initialised && dl_iterate_phdr(find_next_library, &search); search.to_skip = seen++) {
        void *library = dlopen(*search.path ? search.path : NULL, RTLD_LAZY | RTLD_NOLOAD);
        if (!library) continue;
        const cti_loaded_mpi found = examine(library);
        if (found.initialised || best.abi == CTI_MPI_NONE) best = found;
        if (found.abi == CTI_MPI_NONE) dlclose(library);
    }
    return best;
}

bool cti_loaded_mpi_make_global(const cti_loaded_mpi *mpi)
{
    void *program = dlopen(NULL, RTLD_LAZY);
    if (!cti_mpi_identity(program)) (void)dlopen(mpi->path, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
    return cti_mpi_identity(program) == mpi->identity;
}

/* Written once, before the first poll. */
static struct {
    query_function *finalized;
    query_function *is_thread_main; /* NULL if any thread may call */
    int (*probe_by_number)(int source, int tag, int comm, int *found, void *status);
    int (*probe_by_address)(int source, int tag, uintptr_t comm, int *found, void *status);
    uintptr_t world;
} polled;

/* A probe that finds nothing makes progress, and takes no message from the host. */
static void poll_mpi(void)
{
    if (ask(polled.finalized) || (polled.is_thread_main && !ask(polled.is_thread_main))) return;
    uint64_t status[8];
    int found = 0;
    if (polled.probe_by_number)
        (void)polled.probe_by_number(0, HIGHEST_PORTABLE_TAG, MPICH_COMM_WORLD, &found, status);
    else
        (void)polled.probe_by_address(0, HIGHEST_PORTABLE_TAG, polled.world, &found, status);
}

static bool prepare_polls(const cti_loaded_mpi *mpi)
{
    const int serialized = mpi->abi == CTI_MPI_STANDARD ? STANDARD_THREAD_SERIALIZED : MPICH_THREAD_SERIALIZED;
    const int level = ask_by_name(mpi->library, "PMPI_Query_thread");
    if (mpi->abi == CTI_MPI_UNKNOWN || level == serialized) {
        cti_log("waits do not keep the host's MPI moving: %s",
                mpi->abi == CTI_MPI_UNKNOWN ? "its ABI is unknown" : "under MPI_THREAD_SERIALIZED no call is safe");
        return false;
    }
    if (!look_up(mpi->library, "PMPI_Finalized", &polled.finalized) ||
        (level < serialized && !look_up(mpi->library, "PMPI_Is_thread_main", &polled.is_thread_main)))
        return false;
    if (mpi->abi == CTI_MPI_MPICH) return look_up(mpi->library, "PMPI_Iprobe", &polled.probe_by_number);

    /* Open MPI's world is an object that the program may have relocated. Its Fortran handle is 0. */
    uintptr_t (*from_fortran)(int comm) = NULL;
    if (mpi->abi == CTI_MPI_OPEN_MPI && !look_up(mpi->library, "PMPI_Comm_f2c", &from_fortran)) return false;
    polled.world = from_fortran ? from_fortran(0) : STANDARD_COMM_WORLD;
    return look_up(mpi->library, "PMPI_Iprobe", &polled.probe_by_address);
}

cti_poll_function *cti_loaded_mpi_poller(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static bool prepared;
    const cti_loaded_mpi mpi = cti_loaded_mpi_find();
    if (!mpi.initialised || mpi.finalised) return NULL;
    pthread_mutex_lock(&lock);
    const bool usable = prepared = prepared || prepare_polls(&mpi);
    pthread_mutex_unlock(&lock);
    return usable ? poll_mpi : NULL;
}
