#include "cti/runtime/environment.h"

#include "cti/runtime.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The first variable that gives a size holds. */
static void read_size(cti_launcher *launcher, const char *variable)
{
    const char *text = getenv(variable);
    const long size = text ? strtol(text, NULL, 10) : 0;
    if (launcher->size > 0 || size <= 0 || size > INT_MAX) return;
    launcher->size = (int)size;
    launcher->size_source = variable;
}

cti_launcher cti_launcher_find(void)
{
    cti_launcher launcher = {.speaks_pmix = getenv("PMIX_NAMESPACE") && getenv("PMIX_RANK"),
                             .speaks_pmi = getenv("PMI_SIZE") || getenv("PMI_PORT")};
    launcher.size = launcher.speaks_pmix || launcher.speaks_pmi ? -1 : 0;
    read_size(&launcher, "OMPI_COMM_WORLD_SIZE");
    read_size(&launcher, "PMI_SIZE");
    /* Under another launcher inside an allocation, Slurm counts that launcher's daemons. */
    if (!getenv("PRTE_LAUNCHED") && !getenv("PMI_PORT")) read_size(&launcher, "SLURM_STEP_NUM_TASKS");
    return launcher;
}

int CTI_Launcher_size(void)
{
    return cti_launcher_find().size;
}

static bool mpi_flag(void *library, const char *function_name)
{
    int (*function)(int *) = NULL;
    void *symbol = dlsym(library, function_name);
    memcpy(&function, &symbol, sizeof function);
    int answer = 0;
    return function && function(&answer) == 0 && answer;
}

static cti_loaded_mpi examine(void *library)
{
    if (!dlsym(library, "PMPI_Initialized")) return (cti_loaded_mpi){CTI_MPI_NONE, false, false};
    return (cti_loaded_mpi){dlsym(library, "ompi_mpi_comm_world") ? CTI_MPI_OPEN_MPI : CTI_MPI_MPICH,
                            mpi_flag(library, "PMPI_Initialized"), mpi_flag(library, "PMPI_Finalized")};
}

typedef struct {
    int to_skip;
    char path[PATH_MAX];
} library_search;

static int find_mpi_library(struct dl_phdr_info *object, size_t size, void *arg)
{
    (void)size;
    library_search *search = arg;
    if (!strstr(object->dlpi_name, "/libmpi") || search->to_skip-- > 0) return 0;
    (void)snprintf(search->path, sizeof search->path, "%s", object->dlpi_name);
    return 1;
}

cti_loaded_mpi cti_loaded_mpi_find(void)
{
    /* An interpreter loads MPI privately, so the loaded libraries are asked one by one too. */
    cti_loaded_mpi best = examine(RTLD_DEFAULT);
    library_search search = {0};
    for (int seen = 1; !best.initialised && dl_iterate_phdr(find_mpi_library, &search); search.to_skip = seen++) {
        void *library = dlopen(search.path, RTLD_LAZY | RTLD_NOLOAD);
        if (!library) continue;
        const cti_loaded_mpi found = examine(library);
        if (found.initialised || best.family == CTI_MPI_NONE) best = found;
        dlclose(library);
    }
    return best;
}
